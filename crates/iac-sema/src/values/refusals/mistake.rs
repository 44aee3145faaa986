//! What makes two refusals the same, though they are met in other instances or other runs.

use super::{BreachKind, Reason, Refusal};
use iac_model::SourceFile;
use iac_syntax::Span;
use smol_str::SmolStr;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

#[derive(PartialEq, Eq, Hash)]
pub(in crate::values) struct Mistake {
    file: *const SourceFile,
    span: Span,
    reason: Discriminant<Reason>,
    detail: Detail,
}

#[derive(PartialEq, Eq, Hash)]
enum Detail {
    None,
    InTemplate(Option<SmolStr>, Span),
    Key(SmolStr),
    /// Releases may differ in the details of a rule, and instances in the value.
    Rule(SmolStr, Discriminant<BreachKind>),
}

impl Mistake {
    pub(super) fn of(refusal: &Refusal) -> Self {
        let detail = match &refusal.reason {
            Reason::Fault(fault) if let Some(place) = &fault.template => {
                Detail::InTemplate(place.path.clone(), place.span)
            }
            Reason::DroppedKey(key) => Detail::Key(key.name.clone()),
            Reason::ProviderRule(breach) => {
                Detail::Rule(breach.name.clone(), discriminant(&breach.kind))
            }
            _ => Detail::None,
        };

        Self {
            file: Arc::as_ptr(refusal.file),
            span: refusal.span,
            reason: discriminant(&refusal.reason),
            detail,
        }
    }
}
