//! Taking the stored objects to their new addresses, as `moved` blocks and `count` ask.

use super::applied::Prior;
use super::inventory::declared;
use iac_model::{Key, Repetition, Target};
use iac_sema::{ModuleTree, ScopeId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A move, for every instance of the module that it is written in.
#[derive(Clone)]
pub(super) struct Statement {
    /// How many calls lead to that module. Their keys are left open in both addresses.
    depth: usize,
    from: Target,
    to: Target,
    /// Without a key at either end, a written one is about all instances of a block.
    is_of_whole_block: bool,
}

impl Statement {
    /// The addresses are relative to the module of `scope`.
    pub(super) fn new(tree: &ModuleTree, scope: ScopeId, from: Target, to: Target) -> Self {
        Self {
            is_of_whole_block: last_key(&from).is_none() && last_key(&to).is_none(),
            depth: tree.ancestry(scope).count() - 1,
            from: tree.target_from_root(scope, from),
            to: tree.target_from_root(scope, to),
        }
    }

    /// The address of an object after this move, and of what must be free for it to take place.
    fn apply(&self, address: &Target) -> Option<(Target, Target)> {
        let is_whole = self.is_of_whole_block;
        let count = self.from.modules.len();
        if address.modules.len() < count
            || self.from.resource.is_some() != self.to.resource.is_some()
        {
            return None;
        }

        for (index, (wanted, step)) in self.from.modules.iter().zip(&address.modules).enumerate() {
            let takes_any_key = index < self.depth
                || (is_whole && self.from.resource.is_none() && index + 1 == count);
            if wanted.name != step.name || (!takes_any_key && wanted.key != step.key) {
                return None;
            }
        }

        if let Some(wanted) = &self.from.resource {
            let own = address.resource.as_ref()?;
            if address.modules.len() != count
                || own.address != wanted.address
                || (!is_whole && own.key != wanted.key)
            {
                return None;
            }
        }

        let mut place = self.to.clone();
        place.modules[..self.depth].clone_from_slice(&address.modules[..self.depth]);
        let mut moved = place.clone();

        if let Some(resource) = &mut moved.resource {
            if is_whole {
                resource.key = address.resource_key().cloned();
            }
            return Some((moved, place));
        }

        if is_whole {
            moved.modules.last_mut()?.key = address.modules[count.checked_sub(1)?].key.clone();
        }
        let place = moved.clone();
        moved.modules.extend_from_slice(&address.modules[count..]);
        moved.resource = address.resource.clone();
        Some((moved, place))
    }

    fn is_taken(&self, place: &Target, address: &Target) -> bool {
        match place.resource {
            Some(_) if self.is_of_whole_block => place.contains(address),
            Some(_) => place == address,
            None => address.modules.starts_with(&place.modules),
        }
    }

    /// Whether what this one moves may be moved on by the other.
    fn feeds(&self, other: &Self) -> bool {
        let (arrival, departure) = (&self.to, &other.from);
        let fits = |one: Option<&Key>, other: Option<&Key>| {
            one.is_none() || other.is_none() || one == other
        };
        let share_calls = arrival
            .modules
            .iter()
            .zip(&departure.modules)
            .all(|(one, other)| {
                one.name == other.name && fits(one.key.as_ref(), other.key.as_ref())
            });

        share_calls
            && match (&arrival.resource, &departure.resource) {
                (Some(one), Some(other)) => {
                    arrival.modules.len() == departure.modules.len()
                        && one.address == other.address
                        && fits(one.key.as_ref(), other.key.as_ref())
                }
                (Some(_), None) => departure.modules.len() <= arrival.modules.len(),
                (None, Some(_)) => arrival.modules.len() <= departure.modules.len(),
                (None, None) => true,
            }
    }
}

fn last_key(address: &Target) -> Option<&Key> {
    match &address.resource {
        Some(resource) => resource.key.as_ref(),
        None => address.modules.last()?.key.as_ref(),
    }
}

pub(super) fn statements(tree: &ModuleTree) -> Vec<Statement> {
    let mut all = Vec::new();
    for (scope, module) in tree.modules() {
        all.extend(
            module
                .moves()
                .map(|written| Statement::new(tree, scope, written.from, written.to)),
        );
    }
    all
}

/// Moves single objects, as `moved` blocks that are not written yet would.
fn suppose(moves: &[(Target, Target)], priors: &mut [Prior]) {
    let destinations: FxHashMap<&Target, &Target> =
        moves.iter().map(|(from, to)| (from, to)).collect();

    for prior in priors {
        if let Some(&destination) = destinations.get(&prior.moved) {
            prior.moved = destination.clone();
        }
    }
}

pub(super) fn apply(
    tree: &ModuleTree,
    statements: &[Statement],
    supposed: &[(Target, Target)],
    priors: &mut [Prior],
) {
    // In this order, whatever takes a place comes right at or after it.
    let mut occupied = BTreeSet::new();
    if !statements.is_empty() {
        occupied.extend(priors.iter().map(|prior| prior.moved.clone()));
    }

    for statement in in_order(statements) {
        iac_value::checkpoint();
        let arrivals: Vec<_> = priors
            .iter()
            .enumerate()
            .filter_map(|(index, prior)| Some((index, statement.apply(&prior.moved)?)))
            .collect();

        let places: FxHashSet<&Target> = arrivals.iter().map(|(_, (_, place))| place).collect();
        let is_taken = |place: &&Target| {
            let next = occupied.range::<Target, _>(*place..).next();
            next.is_some_and(|address| statement.is_taken(place, address))
        };
        let taken: FxHashSet<&Target> = places.into_iter().filter(is_taken).collect();

        for (index, (moved, place)) in &arrivals {
            if !taken.contains(place) {
                occupied.remove(&priors[*index].moved);
                occupied.insert(moved.clone());
                priors[*index].moved = moved.clone();
            }
        }
    }

    let ends = statements
        .iter()
        .flat_map(|statement| [&statement.from, &statement.to]);
    let ends = ends.chain(supposed.iter().map(|(_, to)| to));
    let mentioned: FxHashSet<Target> = ends.map(Target::without_keys).collect();
    let taken: FxHashSet<Target> = priors.iter().map(|prior| prior.moved.clone()).collect();

    for prior in priors.iter_mut() {
        if prior.moved == prior.address
            && let Some(moved) = implied(tree, &prior.address)
            && !mentioned.contains(&moved.without_keys())
            && !taken.contains(&moved)
        {
            prior.moved = moved;
        }
    }

    suppose(supposed, priors);
}

/// Gaining or losing `count` moves a resource to or from the index 0.
fn implied(tree: &ModuleTree, address: &Target) -> Option<Target> {
    let resource = address.resource.as_ref()?;
    let key = match (declared(tree, address)?.repetition(), &resource.key) {
        (Repetition::Count(_), None) => Some(Key::Index(0)),
        (Repetition::Single | Repetition::Enabled(_), Some(Key::Index(0))) => None,
        _ => return None,
    };

    let mut moved = address.clone();
    moved.resource.as_mut()?.key = key;
    Some(moved)
}

/// Each after those that feed it, as far as no cycle prevents that.
fn in_order(statements: &[Statement]) -> Vec<&Statement> {
    let mut ordered = Vec::new();
    let mut is_seen = vec![false; statements.len()];

    for first in 0..statements.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }

        let mut path = vec![first];
        while let Some(&last) = path.last() {
            match (0..statements.len())
                .find(|&other| !is_seen[other] && statements[other].feeds(&statements[last]))
            {
                Some(earlier) => {
                    is_seen[earlier] = true;
                    path.push(earlier);
                }
                None => ordered.extend(path.pop().map(|index| &statements[index])),
            }
        }
    }
    ordered
}
