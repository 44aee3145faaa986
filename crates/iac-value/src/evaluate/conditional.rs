//! `condition ? then : otherwise`, whose result takes the type that suits both branches.

use super::Evaluation;
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop};
use crate::value::reconcile::CommonType;
use crate::value::types::Type;
use iac_syntax::{Expr, ExprKind, Step, StepKind};

impl Evaluation<'_> {
    pub(super) fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Outcome {
        let condition = self.primitive(condition, &Type::Bool)?;

        let result = match condition.unmarked().to_bool() {
            Ok(true) => self.branch(then, otherwise)?,
            Ok(false) => self.branch(otherwise, then)?,
            Err(stop) => {
                let branches = [self.forgiven(then), self.forgiven(otherwise)];
                // A branch that fails does not take part in the type, so nothing here is certain.
                let common = self
                    .common_type(&branches)
                    .map_err(|stop| stop.uncertain_if(true))?;
                let is_sensitive = branches.iter().any(Value::has_sensitive);
                common.unknown(stop.cause()).sensitive_if(is_sensitive)
            }
        };
        Ok(result.sensitive_if(condition.is_sensitive()))
    }

    /// The value of `taken`. The other branch matters only for its type and its mark.
    fn branch(&mut self, taken: &Expr, untaken: &Expr) -> Outcome {
        let chosen = self.value(taken)?;
        let other = match self.tentatively(|this| this.value(untaken)) {
            Ok(other) => other,
            Err(Stop::Fault(_)) if fails_without_type(untaken) => return Ok(chosen),
            Err(Stop::Fault(_)) => {
                self.budget.spend(chosen.size() / 4)?;
                return Ok(chosen.loosened());
            }
            Err(stop) => Value::unknown(Type::Any, stop.cause()),
        };

        let is_sensitive = other.is_sensitive();
        if other.is_bare_null() {
            return Ok(chosen.sensitive_if(is_sensitive));
        }
        if chosen.is_bare_null() {
            let null = Value::null(other.ty()).loose_if(other.has_doubtful_type());
            return Ok(null.sensitive_if(is_sensitive || chosen.is_sensitive()));
        }

        let branches = [chosen, other];
        let result = self.common_type(&branches)?.apply(&branches[0])?;

        // A result that became unknown for want of the other branch's type has its cause.
        let result = match branches[1].cause() {
            Some(cause) if result.is_unknown() && !branches[0].has_unknown() => {
                let unknown = Value::unknown(Type::Any, cause.clone());
                unknown.sensitive_if(result.is_sensitive())
            }
            _ => result,
        };
        Ok(result.sensitive_if(is_sensitive))
    }

    fn common_type(&self, branches: &[Value; 2]) -> Outcome<CommonType> {
        self.budget
            .spend((branches[0].size() + branches[1].size()) / 4)?;
        match branches {
            [null, typed] | [typed, null] if null.is_bare_null() => {
                CommonType::of(std::slice::from_ref(typed))
            }
            _ => CommonType::of(branches),
        }
    }
}

/// Whether HCL is left with no type when `expr` fails. A tuple or a template keeps some.
fn fails_without_type(expr: &Expr) -> bool {
    let is_splat =
        |step: &Step| matches!(step.kind, StepKind::AttributeSplat | StepKind::FullSplat);
    match &expr.unwrapped().kind {
        ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => !steps.iter().any(is_splat),
        ExprKind::Call(_) => true,
        _ => false,
    }
}
