//! Dependency cycles that belong to the root module.

use crate::graph::{Edge, Link};
use crate::{Graph, Hop, ModuleTree, Node, ScopeId};
use iac_model::{DeclarationId, Kind, Module, Role};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::DiGraph;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::Arc;

/// The references around a cycle, starting with one in the root module.
pub struct Cycle {
    pub start: String,
    pub hops: Vec<Hop>,
}

pub fn cycles(tree: &Arc<ModuleTree>) -> Vec<Cycle> {
    let suspects = suspects(tree.root());
    if suspects.is_empty() {
        return Vec::new();
    }
    let graph = Graph::build_part(tree.clone(), |declaration| {
        suspects.contains(&declaration.id) || declaration.kind() == Kind::Unnamed
    });
    if toposort(&graph.edges, None).is_ok() {
        return Vec::new();
    }
    let components = kosaraju_scc(&EdgeFiltered::from_fn(&graph.edges, |edge| {
        orders(&graph, edge)
    }));
    let is_loop =
        |nodes: &&Vec<Node>| nodes.len() > 1 || graph.edges.contains_edge(nodes[0], nodes[0]);
    components
        .iter()
        .filter(is_loop)
        .filter_map(|nodes| shortest_cycle(&graph, &nodes.iter().copied().collect()))
        .collect()
}

/// The declarations that may be on a cycle. Each module call counts as one node that needs every provider, which can
/// add cycles but hide none. That spares most modules the graph of all that they call.
fn suspects(module: &Module) -> FxHashSet<DeclarationId> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<Node> = module.declarations().map(|_| graph.add_node(())).collect();
    let any_provider = graph.add_node(());
    for declaration in module.declarations() {
        let mut user = nodes[declaration.id.0 as usize];
        match declaration.kind() {
            Kind::Provider => _ = graph.add_edge(any_provider, user, ()),
            Kind::Module => _ = graph.add_edge(user, any_provider, ()),
            Kind::Unnamed => {
                let mut mentioned = declaration
                    .references()
                    .filter(|(_, reference)| reference.role == Role::Mention);
                let Some(imported) =
                    mentioned.find_map(|(_, reference)| module.get(&reference.target))
                else {
                    continue;
                };
                user = nodes[imported.id.0 as usize];
            }
            kind if kind.is_typed() => {
                module
                    .get(&declaration.provider())
                    .map(|provider| graph.add_edge(user, nodes[provider.id.0 as usize], ()));
            }
            _ => {}
        }
        for (_, reference) in declaration.references().filter(|(_, reference)| {
            reference.role != Role::Mention && reference.target.kind != Kind::Builtin
        }) {
            let needed = module
                .get(&reference.target)
                .filter(|needed| needed.id != declaration.id || needed.kind() != Kind::Variable);
            needed.map(|needed| graph.add_edge(user, nodes[needed.id.0 as usize], ()));
        }
    }
    let components = kosaraju_scc(&graph)
        .into_iter()
        .filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    components
        .flatten()
        .map(|node| DeclarationId(node.index() as u32))
        .collect()
}

/// Whether Terraform is sure to order the two ends of this edge.
fn orders(graph: &Graph, edge: Edge) -> bool {
    let is_doubtful = graph.reference(*edge.weight()).is_some_and(|found| {
        let target = &found.node.target;
        // An action may run after its trigger, and an output may be lost in damage.
        target.kind == Kind::Action
            || matches!(found.node.role, Role::Salvaged | Role::ProviderFunction)
            || (target.kind == Kind::Module
                && found.node.member.is_some()
                && is_damaged_call(graph, edge.target()))
    });
    !is_doubtful && !matches!(edge.weight(), Link::Possible(..))
}

fn is_damaged_call(graph: &Graph, node: Node) -> bool {
    let child = graph
        .declaration(node)
        .and_then(|call| graph.tree.child(graph.scope(node), call.id));
    child
        .and_then(|child| graph.tree.module(child))
        .is_some_and(Module::is_damaged)
}

fn shortest_cycle(graph: &Graph, members: &FxHashSet<Node>) -> Option<Cycle> {
    let inner = |node: Node| {
        graph
            .edges
            .edges(node)
            .filter(|&edge| members.contains(&edge.target()) && orders(graph, edge))
    };
    let is_in_root = |edge: &Edge| matches!(edge.weight(), Link::Reference(ScopeId::ROOT, _));
    let first = members
        .iter()
        .flat_map(|&node| inner(node))
        .filter(is_in_root)
        .min_by_key(|edge| edge.id())?;
    let mut arrivals = FxHashMap::from_iter([(first.target(), first)]);
    let mut queue = VecDeque::from([first.target()]);
    while let Some(node) = queue.pop_front().filter(|&node| node != first.source()) {
        for edge in inner(node) {
            arrivals.entry(edge.target()).or_insert_with(|| {
                queue.push_back(edge.target());
                edge
            });
        }
    }
    let backwards = std::iter::successors(arrivals.get(&first.source()), |edge| {
        arrivals
            .get(&edge.source())
            .filter(|_| edge.id() != first.id())
    });
    let mut hops: Vec<Hop> = backwards
        .filter_map(|edge| graph.hop(edge.source(), edge.target(), *edge.weight()))
        .collect();
    hops.reverse();
    Some(Cycle {
        start: hops.last()?.address.clone(),
        hops,
    })
}
