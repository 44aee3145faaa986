//! What is left of an expression that fails. HCL goes on with a value of some type, and so a branch
//! that is not taken can still clash with the one that is.

use super::Evaluation;
use crate::value::Value;
use crate::value::fault::{Fault, Problem};
use crate::value::reconcile::CommonType;
use crate::value::types::Type;
use iac_syntax::{Expr, ExprKind, Step};

impl Evaluation<'_> {
    /// Whether the type that `failed` keeps after `fault` may not go with `chosen`.
    pub(super) fn may_clash(&mut self, chosen: &Value, failed: &Expr, fault: &Fault) -> bool {
        // A loop with a repeated key still gives its object.
        if matches!(fault.problem, Problem::DuplicateKey(_)) || form_may_clash(chosen, failed) {
            return true;
        }

        // A conditional whose condition fails still has the type of its results.
        match &failed.unwrapped().kind {
            ExprKind::Conditional(parts)
                if fault.span.is_some_and(|span| parts[0].span.covers(span)) =>
            {
                parts[1..]
                    .iter()
                    .any(|part| CommonType::of(&[chosen.clone(), self.forgiven(part)]).is_err())
            }
            _ => false,
        }
    }
}

fn form_may_clash(chosen: &Value, failed: &Expr) -> bool {
    let ty = chosen.ty();
    if ty == Type::Any {
        return false;
    }

    match &failed.unwrapped().kind {
        _ if is_splat(failed) => {
            !ty.is_sequence() || chosen.convert(&Type::list(Type::Any)).is_err()
        }
        ExprKind::Conditional(parts) => parts[1..].iter().any(|part| form_may_clash(chosen, part)),
        ExprKind::Tuple(items) => {
            let nested = items.iter().filter(|item| is_collection(item)).count();
            let holds_primitives = ty.element().is_some_and(Type::is_primitive);

            !ty.is_sequence() || (nested > 0 && (nested < items.len() || holds_primitives))
        }
        ExprKind::Object(_) => ty.is_primitive() || ty.is_sequence(),
        ExprKind::Template(_) | ExprKind::Binary(..) | ExprKind::Unary(..) => !ty.is_primitive(),
        _ => false,
    }
}

/// Whether HCL is left with no type when `expr` fails.
pub(super) fn fails_without_type(expr: &Expr) -> bool {
    let kind = &expr.unwrapped().kind;
    matches!(
        kind,
        ExprKind::Path(..) | ExprKind::Access(..) | ExprKind::Call(_)
    ) && !is_splat(expr)
}

/// One that fails is still a list.
pub(super) fn is_splat(expr: &Expr) -> bool {
    match &expr.unwrapped().kind {
        ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => steps.iter().any(Step::is_splat),
        _ => false,
    }
}

fn is_collection(expr: &Expr) -> bool {
    is_splat(expr)
        || matches!(
            expr.unwrapped().kind,
            ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_)
        )
}
