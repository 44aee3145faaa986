//! Dependency cycles that belong to the root module.

use crate::graph::{Edge, Graph, Hop, Link, Node};
use iac_model::{Declaration, DeclarationId, Kind, Module, Role};
use iac_sema::{ModuleTree, ScopeId};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::DiGraph;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// The references around a cycle, starting with one in the root module.
pub struct Cycle {
    /// The address that the last hop leads back to.
    pub start: String,
    pub hops: Vec<Hop>,
}

/// A shortest cycle of each group of blocks that depend on each other.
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

    let mut cycles = Vec::new();
    for component in kosaraju_scc(&EdgeFiltered::from_fn(&graph.edges, |edge| {
        orders(&graph, edge)
    })) {
        if is_cyclic(&graph.edges, &component) {
            cycles.extend(shortest_cycle(&graph, &component.into_iter().collect()));
        }
    }
    cycles
}

fn is_cyclic<N, E>(graph: &DiGraph<N, E>, component: &[Node]) -> bool {
    component.len() > 1 || graph.contains_edge(component[0], component[0])
}

/// The declarations that may be on a cycle. Each module call counts as one node that needs every
/// provider, which can add cycles but hide none. That spares most modules the graph of all that
/// they call.
fn suspects(module: &Module) -> FxHashSet<DeclarationId> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in module.declarations() {
        graph.add_node(());
    }
    let any_provider = graph.add_node(());
    let node = |declaration: Declaration| Node::from(declaration.id.0);

    for declaration in module.declarations() {
        let mut user = node(declaration);
        match declaration.kind() {
            Kind::Provider => {
                graph.add_edge(any_provider, user, ());
            }
            Kind::Module => {
                graph.add_edge(user, any_provider, ());
            }
            Kind::Unnamed => match first_mentioned(declaration) {
                Some(imported) => user = node(imported),
                None => continue,
            },
            kind if kind.is_typed()
                && let Some(provider) = module.get(&declaration.provider()) =>
            {
                graph.add_edge(user, node(provider), ());
            }
            _ => {}
        }

        for reference in declaration.references() {
            if reference.node.role == Role::Mention || reference.node.target.kind == Kind::Builtin {
                continue;
            }
            let Some(needed) = reference.declaration() else {
                continue;
            };

            let is_own_validation = needed.id == declaration.id && needed.kind() == Kind::Variable;
            if !is_own_validation {
                graph.add_edge(user, node(needed), ());
            }
        }
    }

    let cyclic = kosaraju_scc(&graph)
        .into_iter()
        .filter(|component| is_cyclic(&graph, component));
    cyclic
        .flatten()
        .map(|node| DeclarationId(node.index() as u32))
        .collect()
}

fn first_mentioned(block: Declaration) -> Option<Declaration> {
    block
        .references()
        .filter(|reference| reference.node.role == Role::Mention)
        .find_map(|reference| reference.declaration())
}

/// Whether Terraform is sure to order the two ends of this edge.
fn orders(graph: &Graph, edge: Edge) -> bool {
    if matches!(edge.weight(), Link::Possible(..)) {
        return false;
    }
    let Some(reference) = graph.reference(*edge.weight()) else {
        return true;
    };
    if reference.node.is_doubtful() || reference.node.role == Role::ProviderFunction {
        return false;
    }

    match reference.node.target.kind {
        // An action may run after its trigger.
        Kind::Action => false,
        // The output that it reads may be lost in damage.
        Kind::Module => reference.node.member().is_none() || !is_damaged_call(graph, edge.target()),
        _ => true,
    }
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
    let inner_edges = |node: Node| {
        graph
            .edges
            .edges(node)
            .filter(|&edge| members.contains(&edge.target()) && orders(graph, edge))
    };
    let is_in_root = |edge: &Edge| matches!(edge.weight(), Link::Reference(ScopeId::ROOT, _));
    let first = members
        .iter()
        .flat_map(|&node| inner_edges(node))
        .filter(is_in_root)
        .min_by_key(|edge| edge.id())?;

    // Search from the end of the first reference until its start is reached again.
    let mut arrivals = FxHashMap::from_iter([(first.target(), first)]);
    let mut queue = VecDeque::from([first.target()]);
    while let Some(node) = queue.pop_front()
        && node != first.source()
    {
        for edge in inner_edges(node) {
            if let Entry::Vacant(arrival) = arrivals.entry(edge.target()) {
                arrival.insert(edge);
                queue.push_back(edge.target());
            }
        }
    }

    let mut hops = Vec::new();
    let mut edge = arrivals.get(&first.source())?;
    loop {
        hops.extend(graph.hop(edge.source(), edge.target(), *edge.weight()));
        if edge.id() == first.id() {
            break;
        }
        edge = arrivals.get(&edge.source())?;
    }

    hops.reverse();
    Some(Cycle {
        start: hops.last()?.address.clone(),
        hops,
    })
}
