//! `count`, `for_each` and `enabled`.

use super::{InstanceId, ModuleInstance, Reason, Repetition, Values};
use crate::{Key, ScopeId};
use iac_model::Declaration;
use iac_value::{SequenceKind, Value};
use std::rc::Rc;

/// Of one block in one module instance. All the blocks of an answer may have ten times as many.
pub const MAX_INSTANCES: usize = 100_000;

/// The instances of a block, in order of key.
pub(crate) type Expansion = Result<Rc<[Repetition]>, Reason>;

impl Values<'_> {
    pub(crate) fn expansion(&self, instance: InstanceId, block: Declaration) -> Expansion {
        let key = (instance, block.id);
        if let Some(known) = self.expansions.borrow().get(&key) {
            return known.clone();
        }
        self.expansions
            .borrow_mut()
            .insert(key, Err("it depends on itself".into()));
        let (found, reason) = self.blaming(|| self.expand(instance, block));
        let expansion = found.map_err(|own| {
            own.or(reason)
                .unwrap_or_else(|| "it uses something that only a plan can work out".into())
        });
        self.expansions.borrow_mut().insert(key, expansion.clone());
        expansion
    }

    /// Fails with `None` when the reason lies in something that was read.
    fn expand(
        &self,
        instance: InstanceId,
        block: Declaration,
    ) -> Result<Rc<[Repetition]>, Option<Reason>> {
        let known = |expr| {
            Some(self.evaluate(instance, expr))
                .filter(|value| *value.unmarked().0 != Value::Unknown)
                .ok_or(None)
        };
        let refused = |reason: &str| Some(Reason::from(reason));
        if block.is_damaged() {
            return Err(refused("its block has a syntax error"));
        }
        if let Some(count) = block.expression("count") {
            let count = known(count)?
                .unmarked()
                .0
                .to_integer()
                .ok()
                .and_then(|count| usize::try_from(count).ok());
            let count =
                self.afford(count.ok_or(refused("its `count` is not a whole number from 0 up"))?)?;
            return Ok((0..count as u64)
                .map(|index| Repetition {
                    key: Some(Key::Index(index)),
                    value: Value::Unknown,
                })
                .collect());
        }
        if let Some(collection) = block.expression("for_each") {
            let pairs: Option<Vec<_>> = match known(collection)? {
                Value::Sensitive(_) => return Err(refused("its `for_each` is sensitive")),
                Value::Sequence(kind, items) if kind == SequenceKind::Set || items.is_empty() => {
                    items
                        .iter()
                        .map(|item| {
                            if let Value::String(key) = item {
                                Some((key.clone(), item.clone()))
                            } else {
                                None
                            }
                        })
                        .collect()
                }
                map @ Value::Mapping(..) => Some(
                    map.entries()
                        .map_err(|_| None)?
                        .clone()
                        .into_iter()
                        .collect(),
                ),
                _ => None,
            };
            let pairs = pairs.ok_or(refused(
                "its `for_each` is neither a map nor a set of strings",
            ))?;
            self.afford(pairs.len())?;
            return Ok(pairs
                .into_iter()
                .map(|(key, value)| Repetition {
                    key: Some(Key::Name(key)),
                    value,
                })
                .collect());
        }
        let is_enabled = match block.lifecycle("enabled") {
            Some(flag) => known(&flag.node.value)?
                .unmarked()
                .0
                .to_bool()
                .map_err(|_| refused("its `enabled` is not a bool"))?,
            None => true,
        };
        Ok(std::iter::repeat_n(Repetition::UNKNOWN, self.afford(is_enabled.into())?).collect())
    }

    fn afford(&self, count: usize) -> Result<usize, Option<Reason>> {
        let Some(left) = self
            .instances_left
            .get()
            .checked_sub(count.max(1))
            .filter(|_| count <= MAX_INSTANCES)
        else {
            let reason = format!(
                "there are more than the limit of {MAX_INSTANCES} instances in a block, or ten times that in all"
            );
            return Err(Some(self.pass_limit(reason.into())));
        };
        self.instances_left.set(left);
        Ok(count)
    }

    /// The instances of the module `child` that one instance of its caller makes, in order of key.
    pub(crate) fn children(
        &self,
        parent: InstanceId,
        child: ScopeId,
    ) -> Result<Rc<[InstanceId]>, Reason> {
        let Some((_, call)) = self.tree.call(child) else {
            return Ok([InstanceId::ROOT].into());
        };
        if let Some(known) = self.children.borrow().get(&(parent, call.id)) {
            return known.clone();
        }
        let made = self
            .expansion(parent, call)?
            .iter()
            .map(|repetition| self.add_instance(parent, child, repetition.clone()))
            .collect();
        self.children
            .borrow_mut()
            .entry((parent, call.id))
            .or_insert(Ok(made))
            .clone()
    }

    fn add_instance(
        &self,
        parent: InstanceId,
        scope: ScopeId,
        repetition: Repetition,
    ) -> InstanceId {
        let name = self.tree.call(scope).map_or("", |(_, call)| call.name());
        let key = repetition
            .key
            .as_ref()
            .map(Key::to_string)
            .unwrap_or_default();
        let prefix = format!("{}module.{name}{key}.", self.prefix(parent)).into();
        let mut instances = self.instances.borrow_mut();
        instances.push(ModuleInstance {
            scope,
            parent,
            repetition,
            prefix,
        });
        InstanceId(instances.len() as u32 - 1)
    }

    /// Every instance of a scope.
    pub(crate) fn module_instances(&self, scope: ScopeId) -> Result<Vec<InstanceId>, Reason> {
        let Some((parent, _)) = self.tree.scope(scope).parent else {
            return Ok(vec![InstanceId::ROOT]);
        };
        let mut all = Vec::new();
        for instance in self.module_instances(parent)? {
            all.extend_from_slice(&self.children(instance, scope)?);
        }
        Ok(all)
    }

    /// An instance that stands for any instance of the scope: what differs between them is unknown in it.
    pub fn any_instance(&self, scope: ScopeId) -> InstanceId {
        let Some((parent, _)) = self.tree.scope(scope).parent else {
            return InstanceId::ROOT;
        };
        let known = self.stand_ins.borrow().get(&scope).copied();
        known.unwrap_or_else(|| {
            let instance = self.add_instance(self.any_instance(parent), scope, Repetition::UNKNOWN);
            self.stand_ins.borrow_mut().insert(scope, instance);
            instance
        })
    }

    /// The value of an expression in each instance of its block, or in one that stands for all if those are unknown.
    pub fn in_each_instance(
        &self,
        instance: InstanceId,
        block: Declaration,
        expr: &iac_syntax::Expr,
    ) -> Vec<Value> {
        let repetitions = self
            .expansion(instance, block)
            .unwrap_or_else(|_| [Repetition::UNKNOWN].into());
        repetitions
            .iter()
            .map(|repetition| self.evaluate_with(instance, repetition, expr))
            .collect()
    }

    /// How many instances a block has in one module instance.
    pub fn count(&self, instance: InstanceId, block: Declaration) -> Option<usize> {
        self.expansion(instance, block)
            .ok()
            .map(|instances| instances.len())
    }
}
