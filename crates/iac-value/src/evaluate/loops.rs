//! `for` expressions, and the iteration that they share with templates.

use super::{Evaluation, Taint};
use crate::budget::OBJECT_STEPS;
use crate::value::Value;
use crate::value::fault::{Fault, Occasion, Problem, Purpose};
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::reconcile::one_of;
use crate::value::types::Type;
use iac_syntax::{ExprKind, For, Loop};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// What the rounds of a `for` expression have given so far.
#[derive(Default)]
struct Collected {
    /// The values that have no key, or none that is known.
    items: Vec<Value>,
    groups: BTreeMap<SmolStr, Vec<Value>>,
    taint: Taint,
}

impl Evaluation<'_> {
    pub(super) fn for_expression(&mut self, clause: &For) -> Outcome {
        if matches!(clause.value.kind, ExprKind::Invalid(_)) {
            return Err(Stop::Unknown(Cause::Error));
        }

        let collection = self.value(&clause.head.collection)?;
        self.replace_last_input(collection.keys_or_whole());
        if clause.key.is_some() {
            self.budget.spend(OBJECT_STEPS)?;
        }

        let mut collected = Collected::default();
        collected.taint.read(&collection);

        let known = self.fault_count();
        self.try_filter(clause, &collection)?;
        self.iterate(&clause.head, &collection, &mut |this| {
            this.round(clause, &mut collected)
        })?;

        // A loop that failed has no value to speak of.
        if self.fault_count() > known {
            collected.taint.cause.get_or_insert(Cause::Error);
        }
        Ok(collected.finish(clause))
    }

    /// Terraform first tries the filter on an element of which it knows nothing. That tells more
    /// than the rounds do only where there may be none.
    fn try_filter(&mut self, clause: &For, collection: &Value) -> Outcome<()> {
        let Some(condition) = &clause.condition else {
            return Ok(());
        };

        let plain = collection.unmarked();
        let is_empty = plain.is_empty_collection();
        let has_only_type = self.is_inspecting()
            && !self.is_symbolic()
            && plain.is_unknown()
            && !plain.is_loose()
            && plain.ty().element().is_some();
        if !is_empty && !has_only_type {
            return Ok(());
        }

        let anything = Value::unknown(Type::Any, Cause::AnyInstance);
        self.with_iterators(&clause.head, anything.clone(), anything, &mut |this| {
            // What we cannot compute may be an error.
            match this
                .primitive(condition, &Type::Bool, Purpose::Condition)?
                .cause()
            {
                Some(cause @ Cause::NotComputed(_)) if is_empty => {
                    Err(Stop::Unknown(cause.clone()))
                }
                _ => Ok(()),
            }
        })
    }

    /// Runs `body` for each element. If they are unknown, runs it once and forgives its faults.
    pub(super) fn iterate(
        &mut self,
        head: &Loop,
        collection: &Value,
        body: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        // What is made of the elements is marked as a whole, so they carry no marks themselves.
        let is_hidden = collection.is_sensitive();
        let collection = collection.disclosed();

        let is_plain = collection.ty().is_primitive() && !collection.is_loose();
        if (collection.is_unknown() || collection.is_partial()) && !is_plain {
            let (key, value) = self.any_round(collection);
            let mut round =
                |this: &mut Self| this.with_iterators(head, key.clone(), value.clone(), body);
            if self.is_inspecting() {
                return self.on(Occasion::ForAnyElement, round);
            }
            return forgive(self.tentatively(&mut round));
        }

        let mut body = |this: &mut Self| {
            let known = this.fault_count();
            let outcome = body(this);
            if is_hidden && let Some(found) = &mut this.found {
                found[known..].iter_mut().for_each(Fault::conceal);
            }
            outcome
        };
        let body = &mut body;

        if let Ok(entries) = collection.entries() {
            for (key, value) in entries {
                self.with_iterators(head, Value::String(key.clone()), value.clone(), body)?;
            }
        } else if let Ok(items) = collection.items() {
            let is_set = collection.is_set();
            for (index, item) in (0..).zip(items) {
                let key = if is_set {
                    item.clone()
                } else {
                    Value::integer(index)
                };
                self.with_iterators(head, key, item.clone(), body)?;
            }
        } else {
            let (wanted, found) = ("a collection", collection.ty());
            let stop = if collection.is_null() {
                Stop::from(Problem::Null)
            } else {
                Stop::from(Problem::WrongKind { wanted, found })
                    .uncertain_if(collection.is_unknown())
            };
            self.settle(
                Err(stop.needed_for(Purpose::Iteration)),
                head.collection.span,
            )?;
        }
        Ok(())
    }

    fn with_iterators(
        &mut self,
        head: &Loop,
        key: Value,
        value: Value,
        body: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        self.budget.spend(1)?;

        let outer = self.iterators.len();
        if let Some(name) = &head.key {
            self.iterators.push((name.text.clone(), key));
        }
        self.iterators.push((head.value.text.clone(), value));

        let outcome = body(self);
        self.iterators.truncate(outer);
        outcome
    }

    fn round(&mut self, clause: &For, collected: &mut Collected) -> Outcome<()> {
        let Some(condition) = &clause.condition else {
            return self.collect(clause, collected);
        };

        let condition = self.primitive(condition, &Type::Bool, Purpose::Condition)?;
        match collected.taint.read(&condition) {
            Some(Value::Bool(false)) => Ok(()),
            Some(_) => self.collect(clause, collected),
            None => forgive(self.tentatively(|this| this.collect(clause, collected))),
        }
    }

    fn collect(&mut self, clause: &For, collected: &mut Collected) -> Outcome<()> {
        let Some(key_expr) = &clause.key else {
            collected.items.push(self.value(&clause.value)?);
            return Ok(());
        };

        let marked_key = self.primitive(key_expr, &Type::String, Purpose::Key)?;
        let value = self.value(&clause.value)?;
        let key = collected.taint.read(&marked_key);
        let (Some(key), None) = (key, &collected.taint.cause) else {
            collected.items.push(value);
            return Ok(());
        };

        let group = collected.groups.entry(key.to_text()?).or_default();
        if !clause.groups && !group.is_empty() {
            let problem = Problem::DuplicateKey(marked_key.clone());
            self.settle(Err(problem.into()), key_expr.span)?;
        }
        group.push(value);
        Ok(())
    }
}

impl Collected {
    fn finish(self, clause: &For) -> Value {
        let result = if let Some(cause) = self.taint.cause {
            // It is really a tuple or an object, of a size that is not known.
            let values = self.items.iter().chain(self.groups.values().flatten());
            let element = one_of(values, cause.clone());
            let ty = match clause.key {
                None => Type::list(element.ty()),
                Some(_) if clause.groups => Type::map(Type::list(element.ty())),
                Some(_) => Type::map(element.ty()),
            };
            Value::unknown(ty, cause)
                .loose_if(true)
                .sensitive_if(element.is_sensitive())
        } else if clause.key.is_none() {
            Value::tuple(self.items)
        } else {
            Value::object(self.groups.into_iter().map(|(key, mut group)| {
                let value = if clause.groups {
                    Value::tuple(group)
                } else {
                    group.swap_remove(0)
                };
                (key, value)
            }))
        };
        result.marked(self.taint.marks)
    }
}

/// Drops the fault of a part that may not run.
pub(super) fn forgive(outcome: Outcome<()>) -> Outcome<()> {
    match outcome {
        Err(Stop::OverBudget) => Err(Stop::OverBudget),
        _ => Ok(()),
    }
}
