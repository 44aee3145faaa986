//! `-target` and `-exclude`, and the root outputs that each changes.

use super::chains::{Outcome, Reached, unchained};
use super::request::{Instances, Request};
use crate::graph::Node;
use iac_model::Kind;
use iac_sema::{InstanceId, ScopeId};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::{Dfs, Reversed, VisitMap};

pub(super) fn target(request: &Request) -> Outcome {
    let reached = Reached::walk(request.graph, request.matched.keys().copied(), Outgoing);
    let resources = reached.list(request.graph, |node| {
        Some(request.addresses(node, request.planned_instances(node)))
    });
    let outputs = changed_outputs(request, |node| reached.contains(node));

    Outcome {
        reached,
        resources,
        excluded: Vec::new(),
        outputs,
    }
}

pub(super) fn exclude(request: &Request) -> Outcome {
    let graph = request.graph;
    let reached = Reached::walk(graph, request.matched.keys().copied(), Incoming);

    // A block that is matched by key stays, unless it depends on something excluded.
    let is_matched_by_key = |node: Node| {
        request
            .matched
            .get(&node)
            .is_some_and(|targets| targets.iter().all(|target| target.has_keys()))
    };
    let needs_excluded = |node: Node| {
        graph
            .edges
            .neighbors(node)
            .any(|needed| reached.contains(needed))
    };
    let is_kept =
        |node: Node| !reached.contains(node) || (is_matched_by_key(node) && !needs_excluded(node));

    let mut resources = Vec::new();
    for node in graph.edges.node_indices() {
        if graph.is_listed(node) && is_kept(node) {
            resources.extend(unchained(
                graph,
                node,
                request.addresses(node, unselected_instances(request, node)),
            ));
        }
    }

    let excluded = reached.list(graph, |node| {
        let instances = if is_kept(node) {
            request.selected_instances(node)
        } else {
            request.all_instances(node)
        };
        Some(request.addresses(node, instances))
    });

    let outputs = changed_outputs(request, is_kept);
    Outcome {
        reached,
        resources,
        excluded,
        outputs,
    }
}

fn unselected_instances(request: &Request, node: Node) -> Instances {
    Ok(&request.all_instances(node)? - &request.selected_instances(node)?)
}

/// Rule 22: an output changes if it reaches some resource, and only kept ones.
fn changed_outputs(request: &Request, is_kept: impl Fn(Node) -> bool) -> Vec<String> {
    let graph = request.graph;
    let root = graph.tree.root();
    if root.of_kind(Kind::Output).next().is_none() {
        return Vec::new();
    }

    let resources = graph
        .edges
        .node_indices()
        .filter(|&node| graph.is_resource(node) || graph.is_unseen(node));
    let (kept, dropped): (Vec<Node>, Vec<Node>) = resources.partition(|&node| is_kept(node));
    let dependents_of = |seeds: Vec<Node>| {
        let mut walk = Dfs::empty(&graph.edges);
        walk.stack = seeds;
        while walk.next(Reversed(&graph.edges)).is_some() {}
        walk.discovered
    };
    let on_kept = dependents_of(kept);
    let on_dropped = dependents_of(dropped);

    let mut names = Vec::new();
    for output in root.of_kind(Kind::Output) {
        let node = graph.node(ScopeId::ROOT, output.id);
        let is_evaluated = on_kept.is_visited(&node) && !on_dropped.is_visited(&node);

        // From an empty state, null is no change.
        if is_evaluated
            && !request
                .values
                .declaration(InstanceId::ROOT, output)
                .is_null()
        {
            names.push(output.name().to_owned());
        }
    }

    names.sort();
    names
}
