//! Real addresses near a mistyped one.

use super::answer::Unmatched;
use super::selectors::targetable_blocks;
use crate::graph::Graph;
use iac_model::{Declaration, Repetition, Target};
use iac_sema::{ModuleTree, ScopeId};

const MAX_SUGGESTIONS: usize = 3;
const MAX_DISTANCE: usize = 4;

/// Each costs a pass over all addresses.
const MAX_ADDRESSES_HELPED: usize = 20;

/// An address that may be the one that was meant. A lower score is likelier.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: usize,
    address: String,
}

pub(super) fn unmatched(graph: &Graph, targets: &[&Target]) -> Vec<Unmatched> {
    let mut unmatched = Vec::new();

    for target in targets {
        let suggestions = if targets.len() <= MAX_ADDRESSES_HELPED {
            suggestions(&graph.tree, target)
        } else {
            Vec::new()
        };
        unmatched.push(Unmatched {
            address: target.to_string(),
            suggestions,
        });
    }
    unmatched
}

fn suggestions(tree: &ModuleTree, target: &Target) -> Vec<String> {
    let typed = target.without_keys().to_string();
    let mut candidates: Vec<Candidate> = targetable_blocks(tree)
        .filter_map(|(scope, block)| candidate(tree, target, &typed, scope, block))
        .collect();
    candidates.sort();

    let best = candidates.first().map_or(0, |candidate| candidate.score);
    let close = candidates
        .into_iter()
        .filter(|candidate| candidate.score <= best + 1);
    close
        .take(MAX_SUGGESTIONS)
        .map(|candidate| candidate.address)
        .collect()
}

/// `typed` is the target without its keys.
fn candidate(
    tree: &ModuleTree,
    target: &Target,
    typed: &str,
    scope: ScopeId,
    block: Declaration,
) -> Option<Candidate> {
    let address = tree.address(scope, block);

    // `web_1` for `web[1]`.
    let stem = typed.trim_end_matches(|character: char| character.is_ascii_digit());
    if let Ok(index) = typed[stem.len()..].parse::<u64>()
        && address == stem.trim_end_matches(['_', '-'])
        && matches!(block.repetition(), Repetition::Count(_))
    {
        return Some(Candidate {
            score: 0,
            address: format!("{address}[{index}]"),
        });
    }

    if address.len().abs_diff(typed.len()) <= MAX_DISTANCE {
        let distance = strsim::osa_distance(&typed.to_lowercase(), &address.to_lowercase());
        if distance <= MAX_DISTANCE {
            let meant = with_keys_of(target, tree.target_from_root(scope, block.address().into()));
            return Some(Candidate {
                score: 1 + distance,
                address: meant.to_string(),
            });
        }
    }

    // The module path or `data.` is missing.
    if address.ends_with(&format!(".{typed}")) {
        return Some(Candidate { score: 2, address });
    }

    let wanted = &target.resource.as_ref()?.address;
    if wanted.name == block.name() {
        Some(Candidate { score: 6, address })
    } else if wanted.ty == block.address().ty {
        Some(Candidate { score: 7, address })
    } else {
        None
    }
}

fn with_keys_of(typed: &Target, mut meant: Target) -> Target {
    for (meant, typed) in meant.modules.iter_mut().zip(&typed.modules) {
        meant.key.clone_from(&typed.key);
    }
    if let Some(resource) = &mut meant.resource {
        resource.key = typed.resource_key().cloned();
    }
    meant
}
