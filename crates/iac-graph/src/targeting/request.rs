//! Which blocks and instances the addresses of a request select.

use super::answer::{Mode, UnknownInstances};
use crate::graph::{Graph, Node};
use iac_model::{Declaration, Key, Target};
use iac_sema::{InstanceId, ScopeId, Values};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::rc::Rc;

/// Instances of one block, each as its module instance and its key.
pub(super) type Instances = Result<BTreeSet<(InstanceId, Option<Key>)>, UnknownInstances>;

pub(super) struct Request<'a> {
    pub(super) graph: &'a Graph,
    pub(super) values: &'a Values<'a>,
    pub(super) mode: Mode,
    pub(super) targets: &'a [Target],
    /// The resources and unseen modules that targets match when keys are left aside (rule 16).
    pub(super) matched: Rc<BTreeMap<Node, Vec<&'a Target>>>,
    /// The targets that only a `moved` or `removed` block knows, each with that block.
    pub(super) former: Vec<(&'a Target, Declaration<'a>)>,
    pub(super) unmatched: Vec<&'a Target>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        values: &'a Values<'a>,
        mode: Mode,
        targets: &'a [Target],
    ) -> Self {
        let mut matched: BTreeMap<Node, Vec<&Target>> = BTreeMap::new();
        let mut absent = Vec::new();

        for target in targets {
            let nodes = match graph.locate(ScopeId::ROOT, target) {
                Some(node) if graph.declaration(node).is_some() => vec![node],
                Some(entry) => graph.resources_under(graph.scope(entry)),
                None => {
                    absent.push(target);
                    continue;
                }
            };
            for node in nodes {
                matched.entry(node).or_default().push(target);
            }
        }

        let mut request = Self {
            graph,
            values,
            mode,
            targets,
            matched: Rc::new(matched),
            former: Vec::new(),
            unmatched: Vec::new(),
        };
        if !absent.is_empty() {
            request.sort_absent(absent);
        }
        request
    }

    /// An address that has been moved or removed may still be in the state, so it is no mistake.
    fn sort_absent(&mut self, absent: Vec<&'a Target>) {
        let tree = &self.graph.tree;
        let mut old_addresses = Vec::new();
        for (scope, module) in tree.modules() {
            for (block, from) in module.old_addresses() {
                old_addresses.push((tree.target_from_root(scope, from.without_keys()), block));
            }
        }

        for target in absent {
            let wanted = target.without_keys();
            match old_addresses
                .iter()
                .find(|(old, _)| old.contains(&wanted) || wanted.contains(old))
            {
                Some(&(_, block)) => self.former.push((target, block)),
                None => self.unmatched.push(target),
            }
        }
    }

    /// The same question, answered from other values.
    pub(super) fn with_values<'b>(&self, values: &'b Values<'b>) -> Request<'b>
    where
        'a: 'b,
    {
        Request {
            graph: self.graph,
            values,
            mode: self.mode,
            targets: self.targets,
            matched: self.matched.clone(),
            former: self.former.clone(),
            unmatched: self.unmatched.clone(),
        }
    }

    /// Whether some target may select only some instances of a block that it matches.
    pub(super) fn selects_partly(&self) -> bool {
        self.targets
            .iter()
            .any(|target| target.has_keys() || self.missing_key(target).is_some())
    }

    /// The depth of the first repeated call that a target passes through without a key, and its scope.
    pub(super) fn missing_key(&self, target: &Target) -> Option<(usize, ScopeId)> {
        let node = self.graph.locate(ScopeId::ROOT, target)?;
        let calls = self.graph.tree.calls_to(self.graph.scope(node));

        let depth =
            (0..calls.len()).find(|&depth| self.lacks_key(target, depth, calls[depth].block))?;
        Some((depth, calls[depth].callee))
    }

    /// Only the last step of a target may leave out its key (rule 19), except in an `-exclude` with
    /// no key at all.
    fn lacks_key(&self, target: &Target, depth: usize, call: Declaration) -> bool {
        let Some(step) = target.modules.get(depth) else {
            return false;
        };

        let is_last = target.resource.is_none() && depth + 1 == target.modules.len();
        let needs_keys = self.mode != Mode::Exclude || target.has_keys();
        !is_last && step.key.is_none() && needs_keys && call.is_repeated()
    }

    /// What `-target` plans of a block that it keeps (rule 16).
    pub(super) fn planned_instances(&self, node: Node) -> Instances {
        if self.matched.contains_key(&node) {
            self.selected_instances(node)
        } else {
            self.all_instances(node)
        }
    }

    pub(super) fn all_instances(&self, node: Node) -> Instances {
        self.instances_in(node, self.values.module_instances(self.graph.scope(node))?)
    }

    pub(super) fn instances_in(
        &self,
        node: Node,
        modules: impl IntoIterator<Item = InstanceId>,
    ) -> Instances {
        let mut found = BTreeSet::new();
        let Some(block) = self.graph.declaration(node) else {
            return Ok(found);
        };

        for module in modules {
            for instance in self.values.expansion(module, block)?.iter() {
                found.insert((module, instance.key.clone()));
            }
        }
        Ok(found)
    }

    /// The instances of a matched block that some target contains.
    pub(super) fn selected_instances(&self, node: Node) -> Instances {
        let mut found = BTreeSet::new();
        let (Some(block), Some(targets)) = (self.graph.declaration(node), self.matched.get(&node))
        else {
            return Ok(found);
        };

        for target in targets {
            let modules = self.selected_modules(self.graph.scope(node), target)?;
            let Some(key) = target.resource_key() else {
                found.extend(self.instances_in(node, modules)?);
                continue;
            };

            for module in modules {
                if self.has_key(module, block, key)? {
                    found.insert((module, Some(key.clone())));
                }
            }
        }
        Ok(found)
    }

    pub(super) fn has_key(
        &self,
        module: InstanceId,
        block: Declaration,
        key: &Key,
    ) -> Result<bool, UnknownInstances> {
        let instances = self.values.expansion(module, block)?;
        Ok(instances
            .binary_search_by(|instance| instance.key.as_ref().cmp(&Some(key)))
            .is_ok())
    }

    /// The instances of a scope that a target leads into.
    pub(super) fn selected_modules(
        &self,
        scope: ScopeId,
        target: &Target,
    ) -> Result<Vec<InstanceId>, UnknownInstances> {
        let mut modules = vec![InstanceId::ROOT];

        for (depth, call) in self.graph.tree.calls_to(scope).into_iter().enumerate() {
            if self.lacks_key(target, depth, call.block) {
                return Ok(Vec::new());
            }

            let key = target.modules.get(depth).and_then(|step| step.key.as_ref());
            for parent in std::mem::take(&mut modules) {
                if key.is_some() {
                    modules.extend(self.values.child_with_key(parent, call.callee, key)?);
                } else {
                    modules.extend_from_slice(&self.values.children(parent, call.callee)?);
                }
            }
        }
        Ok(modules)
    }

    /// The instances as the engines print them.
    pub(super) fn addresses(
        &self,
        node: Node,
        instances: Instances,
    ) -> Result<Vec<String>, UnknownInstances> {
        let Some(block) = self.graph.declaration(node) else {
            return Ok(Vec::new());
        };
        let name = block.address().to_string();

        let mut addresses = Vec::new();
        for (module, key) in instances? {
            let mut address = format!("{}{name}", self.values.prefix(module));
            if let Some(key) = key {
                write!(address, "{key}").expect("a string takes any text");
            }
            addresses.push(address);
        }
        Ok(addresses)
    }
}
