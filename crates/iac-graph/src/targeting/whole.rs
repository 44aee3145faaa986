//! Every resource of a root, and the edges between listed blocks.

use super::answer::{Affected, Mode};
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
    for resource in &mut resources {
        resource.requested = false;
    }

    // As with `-exclude`, anything that cannot be read may hide a part of the answer.
    WholeGraph {
        resources,
        incomplete: gaps(graph, values, Mode::Exclude, &reached),
    }
}

/// The pairs of places in a list where the first block needs the second, with no other of the list
/// in between. There may be far more pairs than blocks, so they are found as they are asked for.
pub fn dependencies_among<'a>(
    graph: &'a Graph,
    resources: &'a [Affected],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let places: FxHashMap<Node, usize> = resources
        .iter()
        .enumerate()
        .map(|(place, resource)| (resource.node, place))
        .collect();
    let mut last_visitor = vec![usize::MAX; graph.edges.node_count()];

    resources
        .iter()
        .enumerate()
        .flat_map(move |(place, resource)| {
            let mut pairs = Vec::new();
            let mut pending = vec![resource.node];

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
