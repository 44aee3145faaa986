//! Finding real addresses: near a mistyped one, or by pattern or file.

use super::Unmatched;
use crate::{Graph, Key, ScopeId, Target, Values};
use iac_model::{Declaration, Kind};

const MAX_SUGGESTIONS: usize = 3;
/// Each costs a pass over all addresses.
const MAX_ADDRESSES_HELPED: usize = 20;

/// Every block that can be targeted.
fn blocks(graph: &Graph) -> impl Iterator<Item = (ScopeId, Declaration<'_>)> {
    let all = graph
        .tree
        .modules()
        .flat_map(|(scope, module)| module.declarations().map(move |block| (scope, block)));
    all.filter(|(_, block)| block.kind().is_targetable())
}

pub(super) fn unmatched(graph: &Graph, target: &Target, among: usize) -> Unmatched {
    let typed = target.without_keys().to_string();
    let stem = typed.trim_end_matches(|each: char| each.is_ascii_digit());
    let (index, stem) = (
        typed[stem.len()..].parse::<u64>().ok(),
        stem.trim_end_matches(['_', '-']),
    );
    let mut scored = Vec::new();
    for (scope, block) in blocks(graph).filter(|_| among <= MAX_ADDRESSES_HELPED) {
        let address = graph.address(graph.node(scope, block.id));
        let distance = if address.len().abs_diff(typed.len()) <= 4 {
            strsim::osa_distance(&typed.to_lowercase(), &address.to_lowercase())
        } else {
            usize::MAX
        };
        match index {
            Some(index) if address == stem && block.attribute("count").is_some() => {
                scored.push((0, format!("{address}[{index}]")))
            }
            _ if distance <= 4 => scored.push((1 + distance, with_keys_of(target, &address))),
            // The module path or `data.` is missing.
            _ if address.ends_with(&format!(".{typed}")) => scored.push((2, address)),
            _ if target
                .resource
                .as_ref()
                .is_some_and(|(wanted, _)| wanted.name == block.name()) =>
            {
                scored.push((6, address))
            }
            _ if target
                .resource
                .as_ref()
                .is_some_and(|(wanted, _)| wanted.ty == block.address().ty) =>
            {
                scored.push((7, address))
            }
            _ => {}
        }
    }
    scored.sort();
    let best = scored.first().map_or(0, |(score, _)| *score);
    let near = scored
        .into_iter()
        .filter(|(score, _)| *score <= best + 1)
        .take(MAX_SUGGESTIONS);
    Unmatched {
        address: target.to_string(),
        suggestions: near.map(|(_, address)| address).collect(),
    }
}

fn with_keys_of(typed: &Target, address: &str) -> String {
    let Ok(mut meant) = Target::parse(address, iac_model::Engine::Tofu) else {
        return address.to_owned();
    };
    meant
        .modules
        .iter_mut()
        .zip(&typed.modules)
        .for_each(|(meant, typed)| meant.1.clone_from(&typed.1));
    meant
        .resource
        .iter_mut()
        .zip(&typed.resource)
        .for_each(|(meant, typed)| meant.1.clone_from(&typed.1));
    meant.to_string()
}

/// Targets for the blocks that `is_wanted` picks, given each with its address.
pub fn matching_targets(
    graph: &Graph,
    values: &Values,
    is_wanted: &dyn Fn(&str, Declaration) -> bool,
) -> Vec<Target> {
    let mut covered = vec![false; graph.tree.ids().count()];
    let mut targets = Vec::new();
    for (scope, block) in blocks(graph) {
        let is_covered = covered[scope.0 as usize];
        let is_picked =
            !is_covered && is_wanted(&graph.address(graph.node(scope, block.id)), block);
        if let Some(child) = graph.tree.child(scope, block.id) {
            covered[child.0 as usize] = is_covered || is_picked;
        }
        if is_picked {
            targets.extend(graph.targets_for(values, scope, block));
        }
    }
    targets
}

impl Graph {
    /// Targets that select every instance of a block. Inside a repeated module that takes one per module instance
    /// (rule 19) or, if those are unknown, the whole of the call whose instances are.
    pub fn targets_for(&self, values: &Values, scope: ScopeId, block: Declaration) -> Vec<Target> {
        let extended = |target: &Target, call: Declaration, key: Option<Key>| Target {
            modules: [&target.modules[..], &[(call.name().into(), key)]].concat(),
            resource: None,
        };
        let mut widened = Vec::new();
        let mut paths = vec![(Target::default(), crate::InstanceId::ROOT)];
        for (inner, call) in self.tree.calls_to(scope) {
            for (path, instance) in std::mem::take(&mut paths) {
                match values.children(instance, inner) {
                    Ok(children) => paths.extend(children.iter().map(|&child| {
                        (extended(&path, call, values.repetition(child).key), child)
                    })),
                    Err(_) if call.is_repeated() => widened.push(extended(&path, call, None)),
                    Err(_) => paths.push((extended(&path, call, None), values.any_instance(inner))),
                }
            }
        }
        let ends = paths.into_iter().map(|(path, _)| match block.kind() {
            Kind::Module => extended(&path, block, None),
            _ => Target {
                resource: Some((block.address().clone(), None)),
                ..path
            },
        });
        ends.chain(widened).collect()
    }

    /// The address of a block, with no keys.
    pub fn block_target(&self, scope: ScopeId, block: Declaration) -> Target {
        let mut modules: Vec<_> = self
            .tree
            .calls_to(scope)
            .iter()
            .map(|(_, call)| (call.name().into(), None))
            .collect();
        modules.extend((block.kind() == Kind::Module).then(|| (block.name().into(), None)));
        Target {
            modules,
            resource: (block.kind() != Kind::Module).then(|| (block.address().clone(), None)),
        }
    }
}
