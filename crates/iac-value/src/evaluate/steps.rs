//! Attributes, indexes and splats.

use super::Evaluation;
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome, Problem, Stop};
use crate::value::types::Type;
use iac_syntax::{Step, StepKind};

impl Evaluation<'_> {
    pub(super) fn follow(&mut self, mut value: Value, mut steps: &[Step]) -> Outcome {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            value = match &step.kind {
                // The name after the dot is still to be typed.
                StepKind::Attribute(name) if name.is_empty() => {
                    return Err(Stop::Unknown(Cause::Error));
                }
                StepKind::Attribute(name) => value.attribute(name)?,
                StepKind::Index(key) => {
                    let key = self.value(key)?;
                    if key.is_unknown() {
                        self.budget.spend(value.size() / 64)?;
                    }
                    value.index(&key)?
                }
                StepKind::LegacyIndex(index) => {
                    value.index(&Value::integer(i64::try_from(*index).unwrap_or(i64::MAX)))?
                }
                StepKind::FullSplat => return self.splat(&value, rest),
                StepKind::AttributeSplat => {
                    let length = rest.iter().take_while(|step| is_dotted(step)).count();
                    steps = &rest[length..];
                    self.splat(&value, &rest[..length])?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, marked: &Value, steps: &[Step]) -> Outcome {
        let source = marked.disclosed();
        let result = match source.firm() {
            Value::Unknown(_) => self.splat_unknown(source, steps)?,
            Value::Null(_) if source.is_loose() => return Err(Stop::not_computed("[*]")),
            Value::Null(ty) if ty.is_sequence() => return Err(Problem::Null.into()),
            Value::Null(_) => Value::tuple([]),
            Value::Sequence(_) => self.splat_sequence(source, steps)?,
            _ => Value::tuple([self.follow(source.clone(), steps)?]),
        };
        Ok(result.sensitive_if(marked.is_sensitive()))
    }

    fn splat_unknown(&mut self, source: &Value, steps: &[Step]) -> Outcome {
        let ty = source.ty();
        let element = if ty.is_sequence() {
            source.any_element().1
        } else {
            source.clone()
        };
        let cause = source.cause().cloned().unwrap_or(Cause::AnyInstance);

        // There may be no element, so no fault in the steps is certain.
        let result = self
            .follow(element, steps)
            .map_err(|stop| stop.uncertain_if(true))?;

        // Anything but a list or set gives a tuple.
        let is_list = matches!(ty, Type::List(_) | Type::Set(_));
        let list = Value::unknown(Type::list(result.ty()), cause);
        let is_loose = !is_list || source.is_loose() || result.has_loose();
        Ok(list.loose_if(is_loose).sensitive_if(result.has_sensitive()))
    }

    fn splat_sequence(&mut self, source: &Value, steps: &[Step]) -> Outcome {
        let items = source.items()?;
        self.budget.spend(items.len())?;

        let mut results = Vec::with_capacity(items.len());
        for item in items {
            results.push(self.follow(item.clone(), steps)?);
        }
        if source.collection_type().is_none() {
            return Ok(Value::tuple(results).loose_if(source.is_loose()));
        }

        let sample = match results.first() {
            Some(first) => first.clone(),
            None => self.follow(source.any_element().1, steps)?,
        };
        let element = sample.ty();
        if results.iter().any(|result| result.ty() != element) {
            return Ok(Value::tuple(results).loosened());
        }
        Ok(Value::list(element, results).loose_if(source.is_loose() || sample.has_loose()))
    }
}

fn is_dotted(step: &Step) -> bool {
    matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_))
}
