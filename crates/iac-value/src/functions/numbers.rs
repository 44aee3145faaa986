use crate::operators::arithmetic;
use crate::{Fault, Outcome, Value, require};
use std::num::IntErrorKind;

/// Terraform's own limit on `range`.
const MAX_RANGE: f64 = 1024.0;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let numbers = |values: &[Value]| {
        values
            .iter()
            .map(Value::to_number)
            .collect::<Outcome<Vec<f64>>>()
    };
    let number = match (name, arguments) {
        ("abs", [value]) => value.to_number()?.abs(),
        ("ceil", [value]) => value.to_number()?.ceil(),
        ("floor", [value]) => value.to_number()?.floor(),
        ("signum", [value]) => value.to_integer()?.signum() as f64,
        ("max", _) => numbers(arguments)?
            .into_iter()
            .reduce(f64::max)
            .ok_or(Fault::Invalid)?,
        ("min", _) => numbers(arguments)?
            .into_iter()
            .reduce(f64::min)
            .ok_or(Fault::Invalid)?,
        ("sum", [list]) => numbers(list.items()?)?
            .into_iter()
            .reduce(|sum, each| sum + each)
            .ok_or(Fault::Invalid)?,
        // Terraform computes these two in 64 bits, rounding errors included.
        ("pow", [base, power]) => {
            return Ok(Some(Value::number(
                base.to_number()?.powf(power.to_number()?),
            )));
        }
        ("log", [value, base]) => {
            return Ok(Some(Value::number(
                value.to_number()?.ln() / base.to_number()?.ln(),
            )));
        }
        ("parseint", [Value::String(text), base]) => parse_integer(text, base.to_integer()?)?,
        ("parseint", [_, _]) => return Err(Fault::Invalid),
        ("range", _) => return range(&numbers(arguments)?).map(Some),
        _ => return Ok(None),
    };
    Ok(Some(arithmetic(number)))
}

fn parse_integer(text: &str, base: i64) -> Outcome<f64> {
    require((2..=62).contains(&base))?;
    if base > 36 {
        return Err(Fault::Unknown);
    }
    i64::from_str_radix(text, base as u32)
        .map(|number| number as f64)
        .map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Fault::Unknown,
            _ => Fault::Invalid,
        })
}

fn range(arguments: &[f64]) -> Outcome {
    let (start, end, step) = match *arguments {
        [end] => (0.0, end, if end < 0.0 { -1.0 } else { 1.0 }),
        [start, end] => (start, end, if end < start { -1.0 } else { 1.0 }),
        [start, end, step] => (start, end, step),
        _ => return Err(Fault::Invalid),
    };
    // Repeated addition of a step such as 0.1 ends where its rounding takes it.
    if (step * 1024.0).fract() != 0.0 {
        return Err(Fault::Unknown);
    }
    let length = ((end - start) / step).ceil();
    require(step != 0.0 && (end - start) * step >= 0.0 && length <= MAX_RANGE)?;
    Ok(Value::list(
        (0..length as u32).map(|index| arithmetic(start + step * f64::from(index))),
    ))
}
