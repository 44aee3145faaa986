//! `-destroy -target` (rules 23 and 24).

use super::chains::Reached;
use super::request::Instances;
use super::{Outcome, Request};
use crate::{InstanceId, Node, ScopeId};
use iac_model::Kind;
use petgraph::Direction::Incoming;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};

/// Where the destroyed instances are that a node depends on. It only ever grows, in this order.
#[derive(Clone, PartialEq)]
enum Doomed {
    /// All in these instances of one module, so a dependent in that module goes only from those.
    Within(ScopeId, BTreeSet<InstanceId>),
    /// Unknown, perhaps none.
    Unknown,
    /// In more than one module, so any dependent is in another module than one of them.
    Widely,
}

fn join(left: Option<Doomed>, right: Option<Doomed>) -> Option<Doomed> {
    match (left, right) {
        (None, only) | (only, None) => only,
        (Some(Doomed::Within(scope, left)), Some(Doomed::Within(other, right)))
            if scope == other =>
        {
            Some(Doomed::Within(scope, &left | &right))
        }
        (Some(Doomed::Widely), _) | (_, Some(Doomed::Widely)) => Some(Doomed::Widely),
        (Some(Doomed::Unknown), other) | (other, Some(Doomed::Unknown)) => match other {
            // The root has one instance, so nothing unknown can widen the answer within it.
            Some(Doomed::Within(ScopeId::ROOT, _)) => other,
            _ => Some(Doomed::Unknown),
        },
        _ => Some(Doomed::Widely),
    }
}

pub(super) fn destroy(request: &Request) -> Outcome {
    let graph = request.graph;
    let mut inherited: FxHashMap<Node, Option<Doomed>> = FxHashMap::default();
    let mut taken: FxHashMap<Node, Instances> = FxHashMap::default();
    let mut pending: VecDeque<Node> = request.matched.keys().copied().collect();
    while let Some(node) = pending.pop_front() {
        let mut doomed = inherited.get(&node).cloned().flatten();
        if super::chains::is_listed(graph, node) {
            let instances = destroyed(request, node, doomed.as_ref());
            doomed = join(doomed, own_share(graph.scope(node), &instances));
            taken.insert(node, instances);
        } else if graph.is_unseen(node) && request.matched.contains_key(&node) {
            doomed = Some(Doomed::Widely);
        }
        for dependent in graph.edges.neighbors_directed(node, Incoming) {
            let known = inherited.entry(dependent).or_default();
            let joined = join(known.clone(), doomed.clone());
            if joined != *known {
                *known = joined;
                pending.push_back(dependent);
            }
        }
    }
    let has_share = |node: &Node| {
        taken
            .get(node)
            .is_none_or(|instances| own_share(graph.scope(*node), instances).is_some())
    };
    let reached = Reached::walk(
        graph,
        request.matched.keys().copied().filter(has_share),
        Incoming,
    );
    let resources = reached.list(graph, |node| {
        let instances = taken
            .remove(&node)
            .filter(|_| graph.kind(node) == Some(Kind::Resource))?;
        Some(request.addresses(node, instances))
            .filter(|addresses| !addresses.as_ref().is_ok_and(Vec::is_empty))
    });
    Outcome {
        reached,
        resources,
        excluded: Vec::new(),
        outputs: Vec::new(),
    }
}

fn destroyed(request: &Request, node: Node, doomed: Option<&Doomed>) -> Instances {
    let selected = || request.selected_instances(node);
    match doomed {
        None => selected(),
        Some(Doomed::Within(scope, modules)) if *scope == request.graph.scope(node) => {
            Ok(&selected()?
                | &request.instances_in(node, &modules.iter().copied().collect::<Vec<_>>())?)
        }
        Some(Doomed::Unknown) => match request.all_instances(node)? {
            all if all == selected()? => Ok(all),
            _ => Err(
                "it goes only if what it depends on has instances, and those are unknown".into(),
            ),
        },
        Some(_) => request.all_instances(node),
    }
}

fn own_share(scope: ScopeId, instances: &Instances) -> Option<Doomed> {
    match instances {
        Ok(instances) if instances.is_empty() => None,
        Ok(instances) => Some(Doomed::Within(
            scope,
            instances.iter().map(|(module, _)| *module).collect(),
        )),
        Err(_) => Some(Doomed::Unknown),
    }
}
