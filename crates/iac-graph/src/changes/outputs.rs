//! Which outputs of a root may have other values after a change.

use super::blind_spots;
use super::edits::Edits;
use super::meaning::Version;
use crate::gap::GapReason;
use crate::graph::{Graph, Link, Node};
use crate::history::History;
use iac_model::{DeclarationId, Kind};
use iac_sema::ScopeId;
use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// The outputs of the root that may differ, or that are gone. `None` if any may.
///
/// `tainted` are blocks of the new version that get other values from outside.
pub fn changed_outputs(
    old: Version,
    new: Version,
    history: &dyn History,
    tainted: &[(ScopeId, DeclarationId)],
) -> Option<BTreeSet<SmolStr>> {
    // What git does not know of is the same for every version that CI compares.
    let gaps = blind_spots::gaps(old, new, history);
    if gaps
        .iter()
        .any(|gap| !matches!(gap.reason, GapReason::Untracked(_)))
    {
        return None;
    }

    let edits = Edits::between(old, new, history);
    if edits.passed_limit.is_some() {
        return None;
    }

    let graph = new.graph;
    let mut seeds = edits.seeds;
    seeds.extend(edits.doubts.into_iter().map(|(node, _)| node));
    seeds.extend(
        tainted
            .iter()
            .map(|&(scope, block)| graph.node(scope, block)),
    );

    let mut names = root_outputs(graph, readers(graph, seeds));
    names.extend(root_outputs(old.graph, edits.gone));
    Some(names)
}

/// The seeds, and all whose values may follow from theirs, through resources too.
fn readers(graph: &Graph, mut pending: Vec<Node>) -> BTreeSet<Node> {
    let mut seen: BTreeSet<Node> = pending.iter().copied().collect();

    while let Some(node) = pending.pop() {
        for edge in graph.edges.edges_directed(node, Incoming) {
            let reader = edge.source();

            // A data source that waits for a resource mostly looks at what that makes.
            let passes_on = match graph.reference(*edge.weight()) {
                Some(reference) => {
                    reference.node.place.gives_value()
                        || matches!(graph.kind(reader), None | Some(Kind::Data))
                }
                None => {
                    !matches!(edge.weight(), Link::Contains)
                        || matches!(graph.kind(node), None | Some(Kind::Output))
                }
            };

            if passes_on && seen.insert(reader) {
                pending.push(reader);
            }
        }
    }

    seen
}

fn root_outputs(graph: &Graph, nodes: BTreeSet<Node>) -> BTreeSet<SmolStr> {
    let in_root = nodes
        .into_iter()
        .filter(|&node| graph.scope(node) == ScopeId::ROOT);
    let blocks = in_root.filter_map(|node| graph.declaration(node));

    blocks
        .filter(|block| block.kind() == Kind::Output)
        .map(|output| output.name().into())
        .collect()
}
