//! Following a change to what reads it.

use crate::graph::{Graph, Link, Node};
use iac_model::Kind;
use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use std::collections::BTreeSet;

/// What has changed of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Meaning,
    /// It only carries a changed managed resource. What reads that means what it did, unless it is
    /// repeated over it.
    Resource,
}

/// The seeds, and every node whose meaning they change.
pub(super) fn spread(graph: &Graph, seeds: Vec<Node>) -> BTreeSet<Node> {
    let mut pending: Vec<(Node, Change)> = seeds
        .into_iter()
        .map(|seed| (seed, Change::Meaning))
        .collect();
    let mut seen: BTreeSet<(Node, Change)> = pending.iter().copied().collect();

    while let Some((node, change)) = pending.pop() {
        let carried = if graph.kind(node) == Some(Kind::Resource) {
            Change::Resource
        } else {
            change
        };

        for edge in graph.edges.edges_directed(node, Incoming) {
            let reader = edge.source();
            if let Some(change) = passed_on(graph, node, *edge.weight(), reader, carried)
                && seen.insert((reader, change))
            {
                pending.push((reader, change));
            }
        }
    }

    seen.into_iter()
        .filter(|(_, change)| *change == Change::Meaning)
        .map(|(node, _)| node)
        .collect()
}

/// What an edge makes of a change to the node that it leads to.
fn passed_on(
    graph: &Graph,
    node: Node,
    link: Link,
    reader: Node,
    change: Change,
) -> Option<Change> {
    let Some(reference) = graph.reference(link) else {
        // The value of a whole module is made of its instances and outputs, not of its other parts.
        let is_hidden_part = matches!(link, Link::Contains)
            && !matches!(graph.kind(node), None | Some(Kind::Output));
        return if is_hidden_part { None } else { Some(change) };
    };

    let place = &reference.node.place;
    let only_carries = matches!(
        graph.kind(reader),
        Some(Kind::Local | Kind::Variable | Kind::Output)
    );
    if !place.gives_value() {
        None
    } else if change == Change::Meaning || place.slot.is_repetition() {
        Some(Change::Meaning)
    } else if only_carries {
        Some(Change::Resource)
    } else {
        None
    }
}
