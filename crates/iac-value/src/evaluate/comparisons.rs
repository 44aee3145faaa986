//! Comparisons that the types decide. `==` converts nothing, so a list never equals `[]`.

use super::Evaluation;
use crate::value::Value;
use crate::value::types::Type;
use iac_syntax::{BinaryOperator, Expr, ExprKind, Span};

/// `==` or `!=` between a literal and something that cannot have the literal's type.
#[derive(Clone, Debug)]
pub struct FutileComparison {
    pub subject: Span,
    pub subject_type: Type,
    pub literal: Span,
    pub literal_type: Type,
    /// What it always gives.
    pub result: bool,
}

impl Evaluation<'_> {
    pub(super) fn note_comparison(
        &mut self,
        operator: BinaryOperator,
        (subject, value): (&Expr, &Value),
        other: &Expr,
    ) {
        let Some(comparisons) = &mut self.comparisons else {
            return;
        };

        // A known value may be one of several that the same text is meant for.
        if !value.is_unknown() || value.is_loose() || self.template_depth > 0 {
            return;
        }
        let Some(literal_type) = kind_of_literal(other) else {
            return;
        };

        let subject_type = value.ty();
        let may_be_equal = subject_type == Type::Any
            || std::mem::discriminant(&subject_type) == std::mem::discriminant(&literal_type);
        if may_be_equal
            || comparisons
                .iter()
                .any(|known| known.subject == subject.span)
        {
            return;
        }

        comparisons.push(FutileComparison {
            subject: subject.span,
            subject_type,
            literal: other.span,
            literal_type,
            result: operator == BinaryOperator::NotEq,
        });
    }
}

/// The type of a literal, with nothing inside a tuple or an object.
fn kind_of_literal(expr: &Expr) -> Option<Type> {
    match expr.kind {
        ExprKind::Bool(_) => Some(Type::Bool),
        ExprKind::Number(_) => Some(Type::Number),
        ExprKind::String(_) => Some(Type::String),
        ExprKind::Tuple(_) => Some(Type::tuple([])),
        ExprKind::Object(_) => Some(Type::object([])),
        _ => None,
    }
}
