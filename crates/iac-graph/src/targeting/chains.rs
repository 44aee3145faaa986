//! Walking the graph, and remembering a shortest chain to each block.

use super::Affected;
use crate::graph::Link;
use crate::{Graph, Hop, Node, ScopeId, Values};
use iac_model::Kind;
use petgraph::Direction;
use petgraph::graph::EdgeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The previous node and the edge from it. A seed has none.
    pub(super) from: Option<(Node, EdgeIndex)>,
    is_uncertain: bool,
}

#[derive(Default)]
pub(super) struct Reached {
    pub(super) order: Vec<Node>,
    pub(super) arrivals: FxHashMap<Node, Arrival>,
}

impl Reached {
    /// All that the seeds need (`Outgoing`) or that needs them (`Incoming`), nearest first, counting resources.
    pub(super) fn walk(
        graph: &Graph,
        seeds: impl IntoIterator<Item = Node>,
        direction: Direction,
    ) -> Self {
        let mut reached = Self::default();
        let mut resources: VecDeque<Node> = seeds
            .into_iter()
            .filter(|&seed| reached.arrive(seed, None, false))
            .collect();
        let mut between = VecDeque::new();
        // Doubtful edges wait until all that is certain has been reached.
        let mut doubtful = VecDeque::new();
        loop {
            let Some(node) = between.pop_front().or_else(|| resources.pop_front()) else {
                let Some((next, from)) = doubtful.pop_front() else {
                    return reached;
                };
                resources.extend(reached.arrive(next, Some(from), true).then_some(next));
                continue;
            };
            let is_uncertain = reached.arrivals[&node].is_uncertain;
            let edges: Vec<_> = graph.edges.edges_directed(node, direction).collect();
            for edge in edges.into_iter().rev() {
                let next = if direction == Direction::Outgoing {
                    edge.target()
                } else {
                    edge.source()
                };
                if matches!(edge.weight(), Link::Possible(..)) {
                    doubtful.push_back((next, (node, edge.id())));
                } else if reached.arrive(next, Some((node, edge.id())), is_uncertain) {
                    if graph.is_resource(next) {
                        &mut resources
                    } else {
                        &mut between
                    }
                    .push_back(next);
                }
            }
        }
    }

    fn arrive(&mut self, node: Node, from: Option<(Node, EdgeIndex)>, is_uncertain: bool) -> bool {
        let is_new = !self.contains(node);
        if is_new {
            self.arrivals.insert(node, Arrival { from, is_uncertain });
            self.order.push(node);
        }
        is_new
    }

    pub(super) fn contains(&self, node: Node) -> bool {
        self.arrivals.contains_key(&node)
    }

    /// The managed resources and data sources for which `instances` has an answer, each with its chain.
    pub(super) fn list(
        &self,
        graph: &Graph,
        mut instances: impl FnMut(Node) -> Option<Result<Vec<String>, String>>,
    ) -> Vec<Affected> {
        let mut listed: Vec<Affected> = Vec::new();
        let mut places: FxHashMap<Node, usize> = FxHashMap::default();
        for &node in self.order.iter().filter(|&&node| is_listed(graph, node)) {
            let Some(mut affected) =
                instances(node).and_then(|instances| affected(graph, node, instances))
            else {
                continue;
            };
            let mut previous = node;
            while let Some((from, edge)) = self.arrivals[&previous]
                .from
                .filter(|_| !places.contains_key(&previous))
            {
                affected.via.extend(hop(graph, edge));
                previous = from;
            }
            affected.via.reverse();
            affected.requested = previous == node;
            affected.is_uncertain = self.arrivals[&node].is_uncertain;
            affected.pulled_by = (previous != node).then(|| graph.address(previous));
            affected.parent = places.get(&previous).copied();
            places.insert(node, listed.len());
            listed.push(affected);
        }
        listed
    }
}

fn hop(graph: &Graph, edge: EdgeIndex) -> Option<Hop> {
    let (from, to) = graph.edges.edge_endpoints(edge)?;
    graph.hop(from, to, graph.edges[edge])
}

/// A plan never lists an ephemeral resource.
pub(super) fn is_listed(graph: &Graph, node: Node) -> bool {
    matches!(graph.kind(node), Some(Kind::Resource | Kind::Data))
}

/// A block with no chain yet.
pub(super) fn affected(
    graph: &Graph,
    node: Node,
    instances: Result<Vec<String>, String>,
) -> Option<Affected> {
    let block = graph.declaration(node)?;
    Some(Affected {
        address: graph.address(node),
        module: graph.tree.scope(graph.scope(node)).address().to_owned(),
        kind: block.kind(),
        location: block.location(),
        requested: false,
        is_uncertain: false,
        instances,
        pulled_by: None,
        parent: None,
        via: Vec::new(),
        node,
    })
}

/// Every resource of a root, and what could hide more.
pub fn whole_graph(graph: &Graph, values: &Values) -> (Vec<Affected>, Vec<super::Gap>) {
    let request = super::Request::new(graph, values, super::Mode::Target, &[]);
    let reached = Reached::walk(
        graph,
        super::request::resources_under(graph, ScopeId::ROOT),
        Direction::Outgoing,
    );
    let mut resources = reached.list(graph, |node| {
        Some(request.addresses(node, request.all_instances(node)))
    });
    resources
        .iter_mut()
        .for_each(|resource| resource.requested = false);
    (
        resources,
        super::gaps::gaps(graph, values, super::Mode::Exclude, &reached),
    )
}

/// The pairs of places in a list where the first block needs the second, with no other of the list in between.
pub fn dependencies_among(graph: &Graph, resources: &[Affected]) -> Vec<(usize, usize)> {
    let places: FxHashMap<Node, usize> = resources
        .iter()
        .enumerate()
        .map(|(place, resource)| (resource.node, place))
        .collect();
    let mut pairs = Vec::new();
    let mut last_visitor = vec![usize::MAX; graph.edges.node_count()];
    for (place, resource) in resources.iter().enumerate() {
        let mut pending = vec![resource.node];
        while let Some(node) = pending.pop() {
            for next in graph
                .edges
                .neighbors(node)
                .filter(|next| std::mem::replace(&mut last_visitor[next.index()], place) != place)
            {
                match places.get(&next) {
                    Some(&needed) => pairs.push((place, needed)),
                    None => pending.push(next),
                }
            }
        }
    }
    pairs
}
