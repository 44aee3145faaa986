use crate::value::tidy;
use crate::{Fault, Outcome, SequenceKind, Value};
use iac_syntax::{BinaryOperator as Binary, UnaryOperator as Unary};

pub(crate) fn unary(operator: Unary, operand: &Value) -> Outcome {
    let (operand, is_sensitive) = operand.unmarked();
    let result = match operator {
        Unary::Neg => Value::Number(-operand.to_number()?),
        Unary::Not => Value::Bool(!operand.to_bool()?),
    };
    Ok(result.sensitive_if(is_sensitive))
}

/// `&&` and `||`. A side that decides the result does so even if the other is unknown.
pub(crate) fn logic(decisive: bool, left: Outcome, right: impl FnOnce() -> Outcome) -> Outcome {
    let truth = |side: Outcome| match side? {
        // Releases disagree on whether a null is false or an error here.
        Value::Null => Err(Fault::Unknown),
        value => Ok((value.unmarked().0.to_bool()?, value.has_sensitive())),
    };
    let left = truth(left);
    if let Ok((value, is_sensitive)) = left
        && value == decisive
    {
        return Ok(Value::Bool(value).sensitive_if(is_sensitive));
    }
    match (left, truth(right())) {
        (Ok((_, hidden)), Ok((value, also_hidden))) => {
            Ok(Value::Bool(value).sensitive_if(hidden || also_hidden))
        }
        (Err(Fault::Unknown), Ok((value, hidden))) if value == decisive => {
            Ok(Value::Bool(value).sensitive_if(hidden))
        }
        // Whether the error is forgiven depends on the engine's version.
        (Err(Fault::Invalid), Ok((value, _))) if value == decisive => Err(Fault::Unknown),
        (Err(fault), _) | (_, Err(fault)) => Err(fault),
    }
}

pub(crate) fn binary(operator: Binary, left: &Value, right: &Value) -> Outcome {
    let is_sensitive = left.has_sensitive() || right.has_sensitive();
    let (left, right) = (left.revealed(), right.revealed());
    if matches!(operator, Binary::Eq | Binary::NotEq) {
        return Ok(
            Value::Bool(equal(&left, &right)? == (operator == Binary::Eq))
                .sensitive_if(is_sensitive),
        );
    }
    let (left, right) = (left.to_number()?, right.to_number()?);
    let result = match operator {
        Binary::Less => Value::Bool(left < right),
        Binary::LessEq => Value::Bool(left <= right),
        Binary::Greater => Value::Bool(left > right),
        Binary::GreaterEq => Value::Bool(left >= right),
        Binary::Plus => arithmetic(left + right),
        Binary::Minus => arithmetic(left - right),
        Binary::Mul => arithmetic(left * right),
        Binary::Div => arithmetic(left / right),
        _ => arithmetic(left % right),
    };
    Ok(result.sensitive_if(is_sensitive))
}

/// Terraform computes with 512 bits, so 0.1 + 0.2 is 0.3 there.
pub(crate) fn arithmetic(result: f64) -> Value {
    Value::number(if result.fract() == 0.0 {
        result + 0.0
    } else {
        tidy(result).unwrap_or(result)
    })
}

pub(crate) fn equal(left: &Value, right: &Value) -> Outcome<bool> {
    let is_null = |value: &Value| *value == Value::Null;
    if *left == Value::Unknown || *right == Value::Unknown {
        return Err(Fault::Unknown);
    }
    if is_null(left) || is_null(right) {
        return Ok(is_null(left) && is_null(right));
    }
    // Empty lists, sets and maps are equal only if their element types are, which we do not track.
    let is_typed_empty = match left {
        Value::Sequence(kind, items) => *kind != SequenceKind::Tuple && items.is_empty(),
        Value::Mapping(kind, entries) => *kind == crate::MappingKind::Map && entries.is_empty(),
        _ => false,
    };
    if left.has_unknown() || right.has_unknown() || (is_typed_empty && left == right) {
        Err(Fault::Unknown)
    } else {
        Ok(left == right)
    }
}
