//! Walking the graph, and remembering a shortest chain to each block.

use super::answer::{Affected, ClosedModule, UnknownInstances};
use crate::graph::{Graph, Hop, Link, Node, far_end};
use iac_sema::Unexpanded;
use iac_value::Cause;
use petgraph::Direction;
use petgraph::graph::EdgeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// What a mode works out.
pub(super) struct Outcome {
    pub(super) reached: Reached,
    pub(super) resources: Vec<Affected>,
    pub(super) excluded: Vec<Affected>,
    pub(super) outputs: Vec<String>,
}

/// The nodes of one walk.
#[derive(Default)]
pub(super) struct Reached {
    /// Nearest first.
    pub(super) order: Vec<Node>,
    pub(super) arrivals: FxHashMap<Node, Arrival>,
}

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The previous node and the edge from it. A seed has none.
    pub(super) from: Option<(Node, EdgeIndex)>,
    is_uncertain: bool,
}

impl Reached {
    /// All that the seeds need (`Outgoing`) or that needs them (`Incoming`). Distance is counted in
    /// resources, so locals and the like cost nothing.
    pub(super) fn walk(
        graph: &Graph,
        seeds: impl IntoIterator<Item = Node>,
        direction: Direction,
    ) -> Self {
        let mut reached = Self::default();
        let mut resources = VecDeque::new();
        for seed in seeds {
            if reached.arrive(
                seed,
                Arrival {
                    from: None,
                    is_uncertain: false,
                },
            ) {
                resources.push_back(seed);
            }
        }

        let mut between = VecDeque::new();
        // Doubtful edges wait until all that is certain has been reached.
        let mut doubtful = VecDeque::new();
        loop {
            let Some(node) = between.pop_front().or_else(|| resources.pop_front()) else {
                let Some((next, arrival)) = doubtful.pop_front() else {
                    return reached;
                };
                if reached.arrive(next, arrival) {
                    resources.push_back(next);
                }
                continue;
            };

            // The graph lists the latest edge first, but the first reference should win.
            let edges: Vec<_> = graph.edges.edges_directed(node, direction).collect();
            let is_uncertain = reached.arrivals[&node].is_uncertain;
            for edge in edges.into_iter().rev() {
                let next = far_end(edge, direction);
                let from = Some((node, edge.id()));

                if matches!(edge.weight(), Link::Possible(..)) {
                    doubtful.push_back((
                        next,
                        Arrival {
                            from,
                            is_uncertain: true,
                        },
                    ));
                } else if reached.arrive(next, Arrival { from, is_uncertain }) {
                    let queue = if graph.is_resource(next) {
                        &mut resources
                    } else {
                        &mut between
                    };
                    queue.push_back(next);
                }
            }
        }
    }

    /// Says whether the node is new.
    fn arrive(&mut self, node: Node, arrival: Arrival) -> bool {
        if self.contains(node) {
            return false;
        }

        self.arrivals.insert(node, arrival);
        self.order.push(node);
        true
    }

    pub(super) fn contains(&self, node: Node) -> bool {
        self.arrivals.contains_key(&node)
    }

    /// The managed resources and data sources for which `instances` has an answer, each with its chain.
    pub(super) fn list(
        &self,
        graph: &Graph,
        mut instances: impl FnMut(Node) -> Option<Result<Vec<String>, UnknownInstances>>,
    ) -> Vec<Affected> {
        let mut listed = Vec::new();
        let mut places = FxHashMap::default();

        for &node in &self.order {
            if !graph.is_listed(node) {
                continue;
            }
            let Some(mut block) =
                instances(node).and_then(|instances| unchained(graph, node, instances))
            else {
                continue;
            };

            self.add_chain(graph, &places, &mut block);
            places.insert(node, listed.len());
            listed.push(block);
        }
        listed
    }

    /// The modules on the way that we cannot see into, each with its chain from one of `listed`.
    pub(super) fn closed_modules(&self, graph: &Graph, listed: &[Affected]) -> Vec<ClosedModule> {
        let nodes = listed.iter().map(|block| block.node);
        let places = nodes.zip(0..).collect();

        let mut closed = Vec::new();
        for &node in &self.order {
            let scope = graph.scope(node);
            let (Err(reason), Some(call)) =
                (&graph.tree.scope(scope).module, graph.tree.call(scope))
            else {
                continue;
            };

            let unknown = Unexpanded::Unknown(Cause::ModuleUnavailable(graph.address(node).into()));
            let Some(mut block) = unchained(
                graph,
                graph.node(call.caller, call.block.id),
                Err(unknown.into()),
            ) else {
                continue;
            };
            block.node = node;
            self.add_chain(graph, &places, &mut block);

            closed.push(ClosedModule {
                call: block,
                reason: reason.clone(),
            });
        }
        closed
    }

    /// Goes back from a block to the nearest one that has a place in the list, or to a seed.
    fn add_chain(&self, graph: &Graph, places: &FxHashMap<Node, usize>, block: &mut Affected) {
        let mut previous = block.node;
        while !places.contains_key(&previous)
            && let Some((from, edge)) = self.arrivals[&previous].from
        {
            block.via.extend(hop(graph, edge));
            previous = from;

            if block.behind.is_none() && graph.is_unseen(previous) {
                block.behind = Some(graph.address(previous));
            }
        }
        block.via.reverse();

        block.is_uncertain = self.arrivals[&block.node].is_uncertain;
        block.requested = previous == block.node;
        if !block.requested {
            block.pulled_by = Some(graph.address(previous));
            block.parent = places.get(&previous).copied();
        }
    }
}

fn hop(graph: &Graph, edge: EdgeIndex) -> Option<Hop> {
    let (from, to) = graph.edges.edge_endpoints(edge)?;
    graph.hop(from, to, graph.edges[edge])
}

/// A block with no chain yet.
pub(super) fn unchained(
    graph: &Graph,
    node: Node,
    instances: Result<Vec<String>, UnknownInstances>,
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
        depends_on_state: false,
        pulled_by: None,
        parent: None,
        via: Vec::new(),
        behind: None,
        node,
    })
}
