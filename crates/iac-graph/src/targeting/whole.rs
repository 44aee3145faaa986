//! Every resource of a root, and the edges between listed blocks.

use super::answer::{Affected, ClosedModule, Mode};
use super::chains::Reached;
use super::gaps::gaps;
use super::request::Request;
use crate::gap::Gap;
use crate::graph::{Graph, Node};
use iac_sema::{ScopeId, Values};
use petgraph::Direction;
use rustc_hash::FxHashMap;

/// Every resource of a root, and what could hide more.
pub struct WholeGraph {
    pub resources: Vec<Affected>,
    pub closed: Vec<ClosedModule>,
    pub incomplete: Vec<Gap>,
}

/// Lists a root's resources with all their instances.
pub fn whole_graph(graph: &Graph, values: &Values) -> WholeGraph {
    let request = Request::new(graph, values, Mode::Target, &[]);
    let reached = Reached::walk(
        graph,
        graph.resources_under(ScopeId::ROOT),
        Direction::Outgoing,
    );

    let mut resources = reached.list(graph, |node| {
        Some(request.addresses(node, request.all_instances(node)))
    });
    let mut closed = reached.closed_modules(graph, &resources);
    let calls = closed.iter_mut().map(|module| &mut module.call);
    for block in resources.iter_mut().chain(calls) {
        block.requested = false;
    }

    // As with `-exclude`, anything that cannot be read may hide a part of the answer.
    WholeGraph {
        resources,
        closed,
        incomplete: gaps(graph, values, Mode::Exclude, &reached),
    }
}

/// The pairs of places in a list where the first block needs the second, with no other of the list
/// in between. There may be far more pairs than blocks, so they are found as they are asked for.
pub fn dependencies_among<'a>(
    graph: &'a Graph,
    blocks: impl IntoIterator<Item = &'a Affected>,
) -> impl Iterator<Item = (usize, usize)> {
    let nodes: Vec<Node> = blocks.into_iter().map(|block| block.node).collect();
    let places: FxHashMap<Node, usize> = nodes.iter().copied().zip(0..).collect();
    let mut last_visitor = vec![usize::MAX; graph.edges.node_count()];

    nodes
        .into_iter()
        .enumerate()
        .flat_map(move |(place, start)| {
            let mut pairs = Vec::new();
            let mut pending = vec![start];

            while let Some(node) = pending.pop() {
                for next in graph.edges.neighbors(node) {
                    if last_visitor[next.index()] == place {
                        continue;
                    }
                    last_visitor[next.index()] = place;

                    match places.get(&next) {
                        Some(&needed) => pairs.push((place, needed)),
                        None => pending.push(next),
                    }
                }
            }
            pairs
        })
}
