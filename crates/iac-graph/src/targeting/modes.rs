//! `-target` and `-exclude`, and the root outputs that each changes.

use super::chains::{Reached, affected, is_listed};
use super::{Outcome, Request};
use crate::{InstanceId, Node, ScopeId};
use iac_model::Kind;
use iac_value::Value;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::{Dfs, Reversed, VisitMap};

pub(super) fn target(request: &Request) -> Outcome {
    let reached = Reached::walk(request.graph, request.matched.keys().copied(), Outgoing);
    let resources = reached.list(request.graph, |node| {
        let is_matched = request.matched.contains_key(&node);
        Some(request.addresses(
            node,
            if is_matched {
                request.selected_instances(node)
            } else {
                request.all_instances(node)
            },
        ))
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
    let is_narrowed = |node: Node| {
        request
            .matched
            .get(&node)
            .is_some_and(|targets| targets.iter().all(|target| target.has_keys()))
            && !graph
                .edges
                .neighbors(node)
                .any(|needed| reached.contains(needed))
    };
    let is_kept = |node: Node| !reached.contains(node) || is_narrowed(node);
    let kept_instances =
        |node: Node| Ok(&request.all_instances(node)? - &request.selected_instances(node)?);
    let kept = graph
        .edges
        .node_indices()
        .filter(|&node| is_listed(graph, node) && is_kept(node));
    let resources = kept
        .filter_map(|node| affected(graph, node, request.addresses(node, kept_instances(node))))
        .collect();
    let excluded = reached.list(graph, |node| {
        Some(request.addresses(
            node,
            if is_kept(node) {
                request.selected_instances(node)
            } else {
                request.all_instances(node)
            },
        ))
    });
    let outputs = changed_outputs(request, is_kept);
    Outcome {
        reached,
        resources,
        excluded,
        outputs,
    }
}

/// Rule 22: an output changes if it reaches some resource, and only kept ones.
fn changed_outputs(request: &Request, is_kept: impl Fn(Node) -> bool) -> Vec<String> {
    let graph = request.graph;
    let root = graph.tree.root();
    if root.of_kind(Kind::Output).next().is_none() {
        return Vec::new();
    }
    let dependents = |kept: bool| {
        let mut walk = Dfs::empty(&graph.edges);
        let resources = graph
            .edges
            .node_indices()
            .filter(|&node| graph.is_resource(node) || graph.is_unseen(node));
        walk.stack
            .extend(resources.filter(|&node| is_kept(node) == kept));
        while walk.next(Reversed(&graph.edges)).is_some() {}
        walk.discovered
    };
    let (on_kept, on_dropped) = (dependents(true), dependents(false));
    let changed = root.of_kind(Kind::Output).filter(|output| {
        let node = graph.node(ScopeId::ROOT, output.id);
        on_kept.is_visited(&node)
            && !on_dropped.is_visited(&node)
            && *request
                .values
                .declaration(InstanceId::ROOT, *output)
                .unmarked()
                .0
                != Value::Null
    });
    let mut names: Vec<String> = changed.map(|output| output.name().to_owned()).collect();
    names.sort();
    names
}
