//! Attributes, indexes and splats.

use super::Evaluation;
use crate::value::Value;
use crate::value::fault::{Occasion, Problem, Purpose};
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::types::Type;
use iac_syntax::{Span, Step, StepKind};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

impl Evaluation<'_> {
    /// Takes `steps` into `value`, which the text at `subject` gave.
    pub(super) fn follow(
        &mut self,
        mut value: Value,
        mut subject: Span,
        mut steps: &[Step],
    ) -> Outcome {
        while let Some((step, rest)) = steps.split_first() {
            let mapped = match step.kind {
                StepKind::FullSplat => rest.len(),
                StepKind::AttributeSplat => rest.iter().take_while(|step| is_dotted(step)).count(),
                _ => 0,
            };
            let (taken, left) = steps.split_at(1 + mapped);

            value = self.take(&value, subject, step, &taken[1..])?;
            subject = subject.to(taken[mapped].span);
            steps = left;
        }
        Ok(value)
    }

    /// Takes one step. A splat takes the steps `mapped` into each element.
    fn take(&mut self, value: &Value, subject: Span, step: &Step, mapped: &[Step]) -> Outcome {
        let mut key = None;
        let outcome = match &step.kind {
            // The name after the dot is still to be typed.
            StepKind::Attribute(name) if name.is_empty() => Err(Stop::Unknown(Cause::Error)),
            StepKind::Attribute(name) => {
                let name = &normalised(name);
                if self.is_inspecting() {
                    value.listed_attribute(name)
                } else {
                    value.attribute(name)
                }
            }
            StepKind::Index(written) => {
                let key = key.insert(self.value(written)?);
                if key.is_unknown() {
                    self.budget.spend(value.size() / 64)?;
                }
                value.index(key)
            }
            StepKind::LegacyIndex(index) => {
                let index = i64::try_from(*index).unwrap_or(i64::MAX);
                value.index(key.insert(Value::integer(index)))
            }
            StepKind::FullSplat | StepKind::AttributeSplat => {
                self.splat(value, subject.to(step.span), mapped)
            }
        };

        let outcome = outcome.map_err(|stop| {
            stop.at(step.span).needed_for(Purpose::Step {
                subject,
                value: value.clone(),
                key: key.clone(),
            })
        });
        if !self.is_symbolic() {
            return outcome;
        }

        // A step that fails is named too, so that it does not seem to differ from itself.
        let result = self.settle(outcome, step.span)?;
        Ok(self.name_step(value, step, key.as_ref(), result))
    }

    fn splat(&mut self, marked: &Value, subject: Span, steps: &[Step]) -> Outcome {
        let source = marked.disclosed();
        let outcome = match source.firm() {
            Value::Unknown(_) => self.splat_unknown(source, subject, steps),
            Value::Null(_) if source.is_loose() => Err(Stop::not_computed("[*]")),
            Value::Null(ty) if ty.is_sequence() => Err(Problem::Null.into()),
            Value::Null(_) => Ok(Value::tuple([])),
            Value::Sequence(_) => self.splat_sequence(marked, subject, steps),
            _ => {
                let only = self.follow(marked.clone(), subject, steps)?;
                Ok(Value::tuple([only]))
            }
        };
        Ok(outcome?.marked(marked.marks()))
    }

    fn splat_unknown(&mut self, source: &Value, subject: Span, steps: &[Step]) -> Outcome {
        let ty = source.ty();
        if let Some((keys, element)) = source.as_each()
            && ty.is_sequence()
        {
            let result = self.follow(element.clone(), subject, steps)?;
            return Ok(Value::each(Type::list(result.ty()), keys.clone(), result));
        }

        let element = if ty.is_sequence() {
            self.any_round(source).1
        } else {
            source.clone()
        };
        let cause = source.cause().cloned().unwrap_or(Cause::AnyInstance);

        // There may be no element, so no fault in the steps is certain. Terraform looks at the
        // element type of a list or set, but anything else may be null, which gives no element.
        let is_list = matches!(ty, Type::List(_) | Type::Set(_));
        let occasion = if is_list {
            Occasion::Always
        } else {
            Occasion::ForAnyElement
        };
        let result = self
            .follow(element, subject, steps)
            .map_err(|stop| stop.uncertain_if(true).on(occasion))?;

        // Anything but a list or set gives a tuple.
        let mut list = Value::unknown(Type::list(result.ty()), cause);
        if self.is_symbolic() {
            list = list.named(("splat", result.digest()), source.standing());
        }
        let is_loose = !is_list || source.is_loose() || result.has_loose();
        Ok(list.loose_if(is_loose).sensitive_if(result.has_sensitive()))
    }

    fn splat_sequence(&mut self, marked: &Value, subject: Span, steps: &[Step]) -> Outcome {
        let source = marked.disclosed();
        let items = source.items()?;
        self.budget.spend(items.len())?;

        // Each item carries the marks of the whole, so that a fault in it shows no secret.
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            let result = self.follow(item.clone().marked(marked.marks()), subject, steps)?;
            results.push(result.without_marks(marked.marks() - item.deep_marks()));
        }
        if source.collection_type().is_none() {
            return Ok(Value::tuple(results).loose_if(source.is_loose()));
        }

        let sample = match results.first() {
            Some(first) => first.clone(),
            None => self.follow(source.any_element().1, subject, steps)?,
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

/// As keys are.
fn normalised(name: &SmolStr) -> SmolStr {
    if name.is_ascii() {
        return name.clone();
    }
    name.nfc().collect()
}
