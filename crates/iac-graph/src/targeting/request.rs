//! Which blocks and instances the addresses of a request select.

use crate::values::Reason;
use crate::{Graph, InstanceId, Key, Mode, Node, ScopeId, Target, Values};
use iac_model::Declaration;
use std::collections::{BTreeMap, BTreeSet};

/// Instances of one block.
pub(super) type Instances = Result<BTreeSet<(InstanceId, Option<Key>)>, Reason>;

pub(super) struct Request<'a> {
    pub(super) graph: &'a Graph,
    pub(super) values: &'a Values<'a>,
    pub(super) mode: Mode,
    pub(super) targets: &'a [Target],
    /// The resources and unseen modules that targets match when keys are left aside (rule 16).
    pub(super) matched: BTreeMap<Node, Vec<&'a Target>>,
    pub(super) unmatched: Vec<&'a Target>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        values: &'a Values<'a>,
        mode: Mode,
        targets: &'a [Target],
    ) -> Self {
        let mut request = Self {
            graph,
            values,
            mode,
            targets,
            matched: BTreeMap::new(),
            unmatched: Vec::new(),
        };
        for target in targets {
            let Some(node) = graph.locate(ScopeId::ROOT, target) else {
                request.unmatched.push(target);
                continue;
            };
            let nodes = if graph.declaration(node).is_some() {
                vec![node]
            } else {
                resources_under(graph, graph.scope(node))
            };
            nodes
                .into_iter()
                .for_each(|node| request.matched.entry(node).or_default().push(target));
        }
        request
    }

    pub(super) fn all_instances(&self, node: Node) -> Instances {
        self.instances_in(node, &self.values.module_instances(self.graph.scope(node))?)
    }

    pub(super) fn instances_in(&self, node: Node, modules: &[InstanceId]) -> Instances {
        let mut found = BTreeSet::new();
        let Some(block) = self.graph.declaration(node) else {
            return Ok(found);
        };
        for &module in modules {
            found.extend(
                self.values
                    .expansion(module, block)?
                    .iter()
                    .map(|each| (module, each.key.clone())),
            );
        }
        Ok(found)
    }

    /// The instances of a matched block that some target contains.
    pub(super) fn selected_instances(&self, node: Node) -> Instances {
        let mut found = BTreeSet::new();
        let Some(block) = self.graph.declaration(node) else {
            return Ok(found);
        };
        for target in self.matched.get(&node).into_iter().flatten() {
            let modules = self.selected_modules(self.graph.scope(node), target)?;
            let Some((_, key @ Some(_))) = &target.resource else {
                found.extend(self.instances_in(node, &modules)?);
                continue;
            };
            for module in modules {
                let exists = self
                    .values
                    .expansion(module, block)?
                    .binary_search_by(|each| each.key.cmp(key))
                    .is_ok();
                found.extend(exists.then(|| (module, key.clone())));
            }
        }
        Ok(found)
    }

    pub(super) fn selected_modules(
        &self,
        scope: ScopeId,
        target: &Target,
    ) -> Result<Vec<InstanceId>, Reason> {
        let mut instances = vec![InstanceId::ROOT];
        for (depth, (scope, call)) in self.graph.tree.calls_to(scope).into_iter().enumerate() {
            let key = target.modules.get(depth).and_then(|(_, key)| key.clone());
            if self.lacks_key(target, depth, call) {
                return Ok(Vec::new());
            }
            let mut inner = Vec::new();
            for instance in instances {
                let children = self.values.children(instance, scope)?;
                match key {
                    None => inner.extend_from_slice(&children),
                    Some(_) => inner.extend(
                        children
                            .binary_search_by(|&child| self.values.repetition(child).key.cmp(&key))
                            .map(|at| children[at]),
                    ),
                }
            }
            instances = inner;
        }
        Ok(instances)
    }

    /// Only the last step of a target may leave out its key (rule 19), except in an `-exclude` with no key at all.
    pub(super) fn lacks_key(&self, target: &Target, depth: usize, call: Declaration) -> bool {
        let is_inner = depth + usize::from(target.resource.is_none()) < target.modules.len();
        is_inner
            && target.modules[depth].1.is_none()
            && call.is_repeated()
            && (self.mode != Mode::Exclude || target.has_keys())
    }

    pub(super) fn addresses(
        &self,
        node: Node,
        instances: Instances,
    ) -> Result<Vec<String>, String> {
        let block = self
            .graph
            .declaration(node)
            .map(|block| block.address().to_string())
            .unwrap_or_default();
        let address = |(module, key): (InstanceId, Option<Key>)| {
            format!(
                "{}{block}{}",
                self.values.prefix(module),
                key.as_ref().map(Key::to_string).unwrap_or_default()
            )
        };
        Ok(instances
            .map_err(|reason| reason.to_string())?
            .into_iter()
            .map(address)
            .collect())
    }
}

/// Every resource in and below a scope, and the entry of each unseen module there.
pub(super) fn resources_under(graph: &Graph, top: ScopeId) -> Vec<Node> {
    let mut nodes = Vec::new();
    for scope in graph.tree.descendants(top) {
        match graph.tree.module(scope) {
            Some(module) => nodes.extend(
                module
                    .declarations()
                    .filter(|each| each.kind().is_resource())
                    .map(|each| graph.node(scope, each.id)),
            ),
            None => nodes.push(graph.entry(scope)),
        }
    }
    nodes
}
