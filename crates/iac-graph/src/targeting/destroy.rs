//! `-destroy -target` (rules 23 and 24).

use super::answer::UnknownInstances;
use super::chains::{Outcome, Reached};
use super::request::{Instances, Request};
use crate::graph::Node;
use iac_model::Kind;
use iac_sema::{InstanceId, ScopeId};
use petgraph::Direction::Incoming;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};

/// Where the destroyed instances are that a node depends on. It only ever grows, in this order.
#[derive(Clone, Default, PartialEq)]
enum Doomed {
    #[default]
    Nowhere,
    /// All in these instances of one module, so a dependent in that module goes only from those.
    Within(ScopeId, BTreeSet<InstanceId>),
    /// Unknown, perhaps none.
    Unknown,
    /// In more than one module, so any dependent is in another module than one of them.
    Widely,
}

pub(super) fn destroy(request: &Request) -> Outcome {
    let graph = request.graph;
    let mut taken = destroyed_instances(request);

    // A target with no instances destroys nothing, so no chain starts there.
    let loses_something =
        |node: &Node| !matches!(taken.get(node), Some(Ok(instances)) if instances.is_empty());
    let reached = Reached::walk(
        graph,
        request.matched.keys().copied().filter(loses_something),
        Incoming,
    );

    let resources = reached.list(graph, |node| {
        let instances = taken.remove(&node)?;
        if graph.kind(node) != Some(Kind::Resource)
            || instances.as_ref().is_ok_and(BTreeSet::is_empty)
        {
            return None;
        }
        Some(request.addresses(node, instances))
    });

    Outcome {
        reached,
        resources,
        excluded: Vec::new(),
        outputs: Vec::new(),
    }
}

/// Passes the destruction on from the targets to their dependents, until nothing grows.
fn destroyed_instances(request: &Request) -> FxHashMap<Node, Instances> {
    let graph = request.graph;
    let mut inherited: FxHashMap<Node, Doomed> = FxHashMap::default();
    let mut taken = FxHashMap::default();
    let mut pending: VecDeque<Node> = request.matched.keys().copied().collect();

    while let Some(node) = pending.pop_front() {
        let mut doomed = inherited.get(&node).cloned().unwrap_or_default();
        if graph.is_listed(node) {
            let instances = destroyed(request, node, &doomed);
            doomed = doomed.join(&Doomed::of(graph.scope(node), &instances));
            taken.insert(node, instances);
        } else if graph.is_unseen(node) && request.matched.contains_key(&node) {
            doomed = Doomed::Widely;
        }

        for dependent in graph.edges.neighbors_directed(node, Incoming) {
            let known = inherited.entry(dependent).or_default();
            let joined = known.join(&doomed);
            if joined != *known {
                *known = joined;
                pending.push_back(dependent);
            }
        }
    }
    taken
}

fn destroyed(request: &Request, node: Node, doomed: &Doomed) -> Instances {
    match doomed {
        Doomed::Nowhere => request.selected_instances(node),
        Doomed::Within(scope, modules) if *scope == request.graph.scope(node) => {
            let mut instances = request.selected_instances(node)?;
            instances.extend(request.instances_in(node, modules.iter().copied())?);
            Ok(instances)
        }
        Doomed::Unknown => {
            let all = request.all_instances(node)?;
            if all == request.selected_instances(node)? {
                Ok(all)
            } else {
                Err(UnknownInstances::DependsOnUnknown)
            }
        }
        Doomed::Within(..) | Doomed::Widely => request.all_instances(node),
    }
}

impl Doomed {
    fn of(scope: ScopeId, instances: &Instances) -> Self {
        match instances {
            Ok(instances) if instances.is_empty() => Self::Nowhere,
            Ok(instances) => {
                Self::Within(scope, instances.iter().map(|(module, _)| *module).collect())
            }
            Err(_) => Self::Unknown,
        }
    }

    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Nowhere, only) | (only, Self::Nowhere) => only.clone(),
            (Self::Within(scope, left), Self::Within(other_scope, right))
                if scope == other_scope =>
            {
                Self::Within(*scope, left | right)
            }
            (Self::Within(..), Self::Within(..)) | (Self::Widely, _) | (_, Self::Widely) => {
                Self::Widely
            }
            // The root has one instance, so nothing unknown can widen the answer within it.
            (Self::Unknown, root @ Self::Within(ScopeId::ROOT, _))
            | (root @ Self::Within(ScopeId::ROOT, _), Self::Unknown) => root.clone(),
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
        }
    }
}
