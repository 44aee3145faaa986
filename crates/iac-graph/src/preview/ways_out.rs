//! The `moved` and `removed` blocks that would keep objects from being deleted.

use super::answer::{Effect, WayOut};
use super::applied::Prior;
use super::differences::differences;
use super::inventory::{Object, has_unknown_key};
use super::planner::Planner;
use super::shape::Shape;
use iac_model::{Key, Target};
use iac_sema::{ModuleTree, ScopeId, Values};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

/// Comparing every deletion with every creation of its type takes the product of their numbers.
const MAX_COMPARISONS: usize = 250_000;

/// A stored object by its address, and the address at which it is declared again.
pub(super) type Pair = (Target, Target);

/// What came of comparing deletions with creations.
#[derive(Default)]
pub(super) struct Matches {
    pub(super) pairs: Vec<Pair>,
    /// The types with too many of both to compare each with each.
    pub(super) crowded_types: BTreeSet<SmolStr>,
}

/// Deletions and creations that may make up for one another.
#[derive(Default)]
struct Group<'a> {
    deleted: Vec<&'a Prior>,
    created: Vec<&'a Object>,
}

/// Two addresses, after how much their objects and the addresses themselves differ.
type Candidate<'a> = ((usize, usize), &'a Target, &'a Target);

impl<'a> Group<'a> {
    fn comparisons(&self) -> usize {
        self.deleted.len() * self.created.len()
    }

    /// Its parts in which the keys are the same, as they are after a rename.
    fn by_keys(self) -> Vec<Self> {
        let mut parts: BTreeMap<_, Self> = BTreeMap::new();

        for prior in self.deleted {
            let keys = (module_keys(&prior.moved), prior.moved.resource_key());
            parts.entry(keys).or_default().deleted.push(prior);
        }
        for new in self.created {
            let keys = (module_keys(&new.address), new.address.resource_key());
            parts.entry(keys).or_default().created.push(new);
        }
        parts.into_values().collect()
    }
}

/// The deletions that a creation makes up for. Where two fit equally well, neither is taken.
pub(super) fn matches(
    planner: &Planner,
    values: &Values,
    deleted: &[usize],
    created: &[&Object],
) -> Matches {
    let mut by_type: BTreeMap<&SmolStr, Group> = BTreeMap::new();
    for prior in deleted.iter().map(|&index| &planner.priors[index]) {
        if let Some(ty) = type_if_known(&prior.moved) {
            by_type.entry(ty).or_default().deleted.push(prior);
        }
    }
    for &new in created {
        if let Some(ty) = type_if_known(&new.address) {
            by_type.entry(ty).or_default().created.push(new);
        }
    }

    let mut found = Matches::default();
    let mut candidates = Vec::new();
    let mut comparisons_left = MAX_COMPARISONS;
    for (ty, group) in by_type {
        let mut parts = vec![group];
        if parts[0].comparisons() > comparisons_left {
            found.crowded_types.insert(ty.clone());
            parts = parts.remove(0).by_keys();
        }

        for part in parts {
            if let Some(left) = comparisons_left.checked_sub(part.comparisons()) {
                comparisons_left = left;
                add_candidates(planner, values, &part, &mut candidates);
            }
        }
    }

    found.pairs = unrivalled(candidates);
    found
}

/// The type of the resource at an address, unless a key in that is unknown.
fn type_if_known(address: &Target) -> Option<&SmolStr> {
    if has_unknown_key(address) {
        return None;
    }
    Some(&address.resource.as_ref()?.address.ty)
}

fn add_candidates<'a>(
    planner: &Planner,
    values: &Values,
    group: &Group<'a>,
    candidates: &mut Vec<Candidate<'a>>,
) {
    for &prior in &group.deleted {
        for &new in &group.created {
            let block = new.declaration(values);
            let shape = Shape::of(values.unit, values.scope(new.frame.module()), block);
            let record = planner.applied.record_of(planner.old, prior, shape);
            let found = differences(
                shape,
                &record.arguments,
                &planner.plan(values, new).arguments,
            );

            let is_alike =
                found.is_empty() || shares_more_than_it_lacks(&record.arguments, found.len());
            if is_alike
                && found
                    .iter()
                    .all(|difference| difference.effect == Effect::Updates)
            {
                let distance = (found.len(), unlikeness(&prior.moved, &new.address));
                candidates.push((distance, &prior.moved, &new.address));
            }
        }
    }
}

/// The best candidates, apart from those that share an address with one as good.
fn unrivalled(mut candidates: Vec<Candidate>) -> Vec<Pair> {
    candidates.sort();

    let mut pairs = Vec::new();
    let mut settled = FxHashSet::default();
    for equals in candidates.chunk_by(|one, other| one.0 == other.0) {
        let open: Vec<_> = equals
            .iter()
            .filter(|(_, from, to)| !settled.contains(from) && !settled.contains(to))
            .collect();

        let mut uses: FxHashMap<&Target, usize> = FxHashMap::default();
        for (_, from, to) in &open {
            *uses.entry(from).or_default() += 1;
            *uses.entry(to).or_default() += 1;
        }

        for (_, from, to) in &open {
            if uses[from] == 1 && uses[to] == 1 {
                pairs.push(((*from).clone(), (*to).clone()));
            }
        }
        settled.extend(open.iter().flat_map(|(_, from, to)| [*from, *to]));
    }
    pairs
}

/// Two objects that could be updated into each other need not be the same thing.
fn shares_more_than_it_lacks(arguments: &iac_value::Value, differences: usize) -> bool {
    super::arguments::entries(arguments).len() > 2 * differences
}

/// In how many of their parts two addresses differ.
fn unlikeness(one: &Target, other: &Target) -> usize {
    let name = |address: &Target| {
        address
            .resource
            .as_ref()
            .map(|resource| resource.address.name.clone())
    };

    let differences = [
        name(one) != name(other),
        one.resource_key() != other.resource_key(),
        module_keys(one) != module_keys(other),
        one.without_keys().modules != other.without_keys().modules,
    ];
    differences.into_iter().filter(|&differs| differs).count()
}

fn module_keys(address: &Target) -> Vec<&Key> {
    address
        .modules
        .iter()
        .filter_map(|step| step.key.as_ref())
        .collect()
}

/// As few blocks as say the same. `stored` are the addresses of all stored objects, and `declared`
/// those of the new version.
pub(super) fn moved_blocks(
    tree: &ModuleTree,
    pairs: &[Pair],
    stored: &[&Target],
    declared: &[&Target],
) -> Vec<WayOut> {
    let (stored_in, declared_in) = (count_by_container(stored), count_by_container(declared));
    let mut paired_by: FxHashMap<Pair, usize> = FxHashMap::default();
    for wider in pairs.iter().flat_map(widenings) {
        *paired_by.entry(wider).or_default() += 1;
    }

    // It moves nothing but these pairs, to a place that is free, from one that is given up.
    let is_exact = |wider: &&Pair| {
        let (from, to) = wider;
        stored_in.get(from) == paired_by.get(wider)
            && !stored_in.contains_key(to)
            && !declared_in.contains_key(from)
    };

    let mut ways = Vec::new();
    for pair in pairs {
        let all = widenings(pair);
        let (from, to) = all.iter().find(is_exact).unwrap_or(pair).clone();
        ways.push(WayOut {
            scope: ScopeId::ROOT,
            from,
            to: Some(to),
            saves: vec![pair.0.clone()],
        });
    }

    merged(ways.into_iter().map(|way| localised(tree, way)))
}

/// For each address that [contains](Target::contains) any of these, how many it does.
fn count_by_container(addresses: &[&Target]) -> FxHashMap<Target, usize> {
    let mut counts = FxHashMap::default();

    for &address in addresses {
        let mut containers: Vec<Target> = address.calls().collect();
        if address.resource.is_some() {
            containers.push(address.clone());
        }

        for mut container in containers {
            *counts.entry(container.clone()).or_default() += 1;
            if take_last_key(&mut container).is_some() {
                *counts.entry(container).or_default() += 1;
            }
        }
    }
    counts
}

fn take_last_key(address: &mut Target) -> Option<Key> {
    match &mut address.resource {
        Some(resource) => resource.key.take(),
        None => address.modules.last_mut()?.key.take(),
    }
}

/// The moves that would take in this one, the widest first.
fn widenings((from, to): &Pair) -> Vec<Pair> {
    let mut all = Vec::new();
    let mut push = |from: &Target, to: &Target| {
        let (mut whole_from, mut whole_to) = (from.clone(), to.clone());

        all.push((from.clone(), to.clone()));
        let key = take_last_key(&mut whole_from);
        if key.is_some() && key == take_last_key(&mut whole_to) {
            all.push((whole_from, whole_to));
        }
    };
    push(from, to);

    let (mut from, mut to) = (from.clone(), to.clone());
    let mut is_same_inside = from.resource.take() == to.resource.take();
    while is_same_inside && !from.modules.is_empty() && !to.modules.is_empty() {
        push(&from, &to);
        is_same_inside = from.modules.pop() == to.modules.pop();
    }

    all.reverse();
    all
}

/// For each block that is gone, the `removed` block that keeps its objects. `deleted` are addresses
/// that nothing makes up for. No block takes in one of those that were not compared.
pub(super) fn removed_blocks(
    tree: &ModuleTree,
    deleted: Vec<Target>,
    uncompared: &[&Target],
) -> Vec<WayOut> {
    let mut modules_in_doubt = FxHashSet::default();
    for address in uncompared {
        modules_in_doubt.extend(address.without_keys().calls());
    }
    let mut ways = Vec::new();

    for address in deleted {
        let mut from = address.without_keys();
        let mut scope = Some(ScopeId::ROOT);
        for (depth, step) in address.modules.iter().enumerate() {
            scope = scope.and_then(|scope| tree.child_named(scope, &step.name));
            if scope.is_none() {
                from.modules.truncate(depth + 1);
                from.resource = None;
                break;
            }
        }

        let module = scope.and_then(|scope| tree.module(scope));
        let is_declared = scope.is_some()
            && module
                .zip(from.resource.as_ref())
                .is_none_or(|(module, resource)| module.get(&resource.address).is_some());
        if !is_declared && !modules_in_doubt.contains(&from) {
            ways.push(localised(
                tree,
                WayOut {
                    scope: ScopeId::ROOT,
                    from,
                    to: None,
                    saves: vec![address],
                },
            ));
        }
    }
    merged(ways.into_iter())
}

/// Takes a block into the innermost of the user's own modules that holds both of its addresses.
/// One that names keys stays where it is, since those may differ between the module's instances.
fn localised(tree: &ModuleTree, mut way: WayOut) -> WayOut {
    let mut candidate = way.clone();

    while let Some(step) = candidate.from.modules.first().cloned() {
        let has_more = |address: &Target| {
            address.modules.first() == Some(&step)
                && (address.modules.len() > 1 || address.resource.is_some())
        };
        let inner = tree
            .child_named(candidate.scope, &step.name)
            .filter(|&inner| {
                let call = tree.call(inner);
                tree.module(inner).is_some()
                    && call.is_some_and(|call| call.block.local_source().is_some())
            });
        let Some(inner) = inner else {
            break;
        };
        if !has_more(&candidate.from) || !candidate.to.as_ref().is_none_or(has_more) {
            break;
        }

        candidate.scope = inner;
        for address in std::iter::once(&mut candidate.from).chain(&mut candidate.to) {
            address.modules.remove(0);
        }
        if !candidate.from.has_keys() && !candidate.to.as_ref().is_some_and(Target::has_keys) {
            way = candidate.clone();
        }
    }
    way
}

fn merged(ways: impl Iterator<Item = WayOut>) -> Vec<WayOut> {
    let mut all: Vec<WayOut> = Vec::new();
    let mut places = FxHashMap::default();

    for way in ways {
        let block = (way.scope, way.from.clone(), way.to.clone());
        let place = *places.entry(block).or_insert(all.len());
        match all.get_mut(place) {
            Some(known) => known.saves.extend(way.saves),
            None => all.push(way),
        }
    }
    all
}
