//! References to resources, as they are written. Both engines check those before they evaluate
//! anything, so neither `try` nor a branch hides a mistake in one.

use super::walk::Walk;
use super::{Reason, Refusal};
use iac_model::{
    Access, AccessKind, Declaration, Guards, Located, Reading, Repetition, Resolved, Slot,
};
use iac_syntax::Span;
use iac_value::{Cause, Purpose, Stop, Type, Value};

impl<'a> Walk<'_, 'a> {
    pub(super) fn references(&mut self) {
        for reference in self.block.references() {
            let node = reference.node;
            let is_read = node.target.kind.is_resource()
                && !node.steps.is_empty()
                && node.is_dependency()
                && !node.is_doubtful()
                && node.place.slot.reading() == Reading::Value;
            if !is_read {
                continue;
            }

            if let Some(resource) = reference.declaration()
                && !resource.is_damaged()
                && let Some((span, reason)) = self.misstep(reference, resource)
            {
                self.refuse_reference(reference, span, reason);
            }
        }
    }

    /// The first step that the resource does not allow, up to any that is computed.
    fn misstep(&self, reference: Resolved, resource: Declaration) -> Option<(Span, Reason)> {
        let mut subject = reference.node.span;
        let mut steps = &reference.node.steps[..];

        let repeated_by = match resource.repetition() {
            Repetition::Count(_) => Some(Slot::Count),
            Repetition::ForEach(_) => Some(Slot::ForEach),
            Repetition::Single | Repetition::Enabled(_) => None,
        };
        let first = &steps[0];
        match (&first.kind, repeated_by) {
            (AccessKind::Attribute(name), Some(slot)) if !name.is_empty() => {
                return Some((first.span, Reason::MissingInstanceKey(subject, slot)));
            }
            (AccessKind::Index | AccessKind::Key(_), None) => {
                return Some((first.span, Reason::NeedlessInstanceKey(subject)));
            }
            (AccessKind::Index | AccessKind::Key(_), Some(_)) => {
                subject = subject.to(first.span);
                steps = &steps[1..];
            }
            _ => {}
        }

        let schema = self.values.trusted_schema(self.scope, resource)?;
        let mut value = Value::unknown(schema.ty(), Cause::AnyInstance);
        for step in steps {
            let key = key_of(step)?;
            let outcome = match &key {
                Some(key) => value.index(key),
                None => value.attribute(step.attribute()?),
            };

            match outcome {
                Ok(inner) => value = inner,
                Err(Stop::Fault(mut fault)) => {
                    fault.purpose = Some(Purpose::Step {
                        subject,
                        value,
                        key,
                    });
                    return Some((step.span, Reason::Fault(fault)));
                }
                Err(_) => return None,
            }
            subject = subject.to(step.span);
        }
        None
    }

    fn refuse_reference(&mut self, reference: Resolved<'a>, span: Span, reason: Reason) {
        // Each of these goes through the whole block.
        if !self
            .values
            .spend(self.block.base().node.span().len() as usize / 32)
        {
            return;
        }

        let mut holder = None;
        self.block.walk_arguments(&mut |file, argument| {
            let node = argument.attribute;
            if std::ptr::eq(file, reference.file) && node.value.span.covers(span) {
                holder = Some(Located { file, node });
            }
        });
        let Some(argument) = holder else {
            return;
        };

        // Evaluation stumbles over the same step, or the next, and can say less about it.
        let whole = span.to(reference.node.whole_span());
        let is_same_place = |known: &Refusal| {
            known
                .argument
                .is_some_and(|own| std::ptr::eq(own, argument.node))
                && whole.covers(known.span)
        };
        let was_sure = self
            .found
            .iter()
            .any(|known| is_same_place(known) && known.is_sure);
        self.forget(is_same_place);

        self.keep(Refusal {
            file: argument.file,
            argument: Some(argument.node),
            slot: reference.node.place.slot,
            span,
            reason,
            is_sure: was_sure || !reference.guards().contains(Guards::DORMANT),
            module: self.values.any_instance(self.scope),
            key: None,
        });
    }
}

/// The key of an index, or none for an attribute. It gives nothing for any other step.
fn key_of(step: &Access) -> Option<Option<Value>> {
    match &step.kind {
        AccessKind::Attribute(name) if !name.is_empty() => Some(None),
        AccessKind::Key(key) => Some(Some(Value::string(key))),
        AccessKind::Index => Some(Some(Value::unknown(Type::Number, Cause::AnyInstance))),
        _ => None,
    }
}
