//! Unary and binary operators.

use super::{Evaluation, Taint, typed};
use crate::value::Value;
use crate::value::number::Number;
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::types::Type;
use iac_syntax::{BinaryOperator as Binary, Expr, UnaryOperator as Unary};

impl Evaluation<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &Expr) -> Outcome {
        let ty = match operator {
            Unary::Neg => Type::Number,
            Unary::Not => Type::Bool,
        };
        let operand = self.primitive(operand, &ty)?;

        let mut taint = Taint::default();
        taint.read(&operand);
        taint.result(ty, || match operator {
            Unary::Neg => Ok(Value::Number(operand.unmarked().to_number()?.negated())),
            Unary::Not => Ok(Value::Bool(!operand.unmarked().to_bool()?)),
        })
    }

    pub(super) fn binary(&mut self, operator: Binary, sides: &[Expr; 2]) -> Outcome {
        type Operation = fn(&Number, &Number) -> Outcome;
        let (ty, operation): (Type, Operation) = match operator {
            Binary::And | Binary::Or => return self.logic(operator, sides),
            Binary::Eq | Binary::NotEq => return self.equality(operator, sides),
            Binary::Less => (Type::Bool, |a, b| Ok(Value::Bool(a.compare(b).is_lt()))),
            Binary::Greater => (Type::Bool, |a, b| Ok(Value::Bool(a.compare(b).is_gt()))),
            Binary::LessEq => (Type::Bool, |a, b| Ok(Value::Bool(a.is_at_most(b)))),
            Binary::GreaterEq => (Type::Bool, |a, b| Ok(Value::Bool(b.is_at_most(a)))),
            Binary::Plus => (Type::Number, |a, b| a.plus(b).map(Value::Number)),
            Binary::Minus => (Type::Number, |a, b| a.minus(b).map(Value::Number)),
            Binary::Mul => (Type::Number, |a, b| a.times(b).map(Value::Number)),
            Binary::Div => (Type::Number, |a, b| a.divided_by(b).map(Value::Number)),
            _ => (Type::Number, |a, b| a.remainder(b).map(Value::Number)),
        };

        let left = self.primitive(&sides[0], &Type::Number)?;
        let right = self.primitive(&sides[1], &Type::Number)?;
        self.budget.spend(left.size().max(right.size()))?;

        let mut taint = Taint::default();
        taint.read(&left);
        taint.read(&right);
        taint.result(ty, || {
            operation(
                &left.unmarked().to_number()?,
                &right.unmarked().to_number()?,
            )
        })
    }

    fn equality(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Outcome {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.budget.spend(left.size().min(right.size()))?;

        // Whether a collection is null says nothing of its parts.
        let is_sensitive = if left.is_null() || right.is_null() {
            left.is_sensitive() || right.is_sensitive()
        } else {
            left.has_sensitive() || right.has_sensitive()
        };

        let result = left
            .equals(&right)
            .map(|equal| Value::Bool(equal == (operator == Binary::Eq)));
        Ok(typed(result, Type::Bool)?.sensitive_if(is_sensitive))
    }

    /// `&&` and `||`. A side that decides the result does so even if the other is unknown.
    fn logic(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Outcome {
        let decisive = Value::Bool(operator == Binary::Or);
        let decides = |side: &Value| *side.unmarked() == decisive;

        let left = match self.truth(left) {
            Ok(left) if decides(&left) => return Ok(left),
            Ok(left) => left,
            Err(fault @ Stop::Fault(_)) => {
                // Whether the other side can make up for the error depends on the engine's version.
                let right = match self.tentatively(|this| this.value(right)) {
                    Ok(right) => right,
                    Err(Stop::Fault(_)) => return Err(fault),
                    Err(stop) => return Err(stop),
                };
                if right.is_unknown() || right.unmarked().to_bool() == decisive.to_bool() {
                    return Ok(Value::unknown(Type::Bool, Cause::Error));
                }
                return Err(fault);
            }
            Err(stop) => return Err(stop),
        };

        let right = if left.is_unknown() {
            self.tentatively(|this| this.truth(right))
                .unwrap_or_else(|_| left.clone())
        } else {
            self.truth(right)?
        };
        let is_sensitive = left.is_sensitive() || right.is_sensitive();
        let result = if left.is_unknown() && !decides(&right) {
            left
        } else {
            right
        };
        Ok(result.sensitive_if(is_sensitive))
    }

    fn truth(&mut self, side: &Expr) -> Outcome {
        let value = self.value(side)?;
        // Releases disagree on whether a null is false or an error here.
        if value.is_null() {
            return Ok(Value::unknown(
                Type::Bool,
                Cause::NotComputed("null".into()),
            ));
        }
        self.settle(value.convert(&Type::Bool), side)?
            .convert(&Type::Bool)
    }
}
