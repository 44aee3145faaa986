//! Functions of numbers.

use crate::value::Value;
use crate::value::fault::Problem;
use crate::value::number::Number;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::types::Type;
use dashu_int::IBig;
use std::cmp::Ordering;

/// Terraform's own limit on `range`.
const MAX_RANGE: usize = 1024;
const MAX_INTEGER_DIGITS: usize = 700;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let float = |value: &Value| value.to_number().map(|number| number.to_f64());
    let number = match (name, arguments) {
        ("abs", [value]) => value.to_number()?.absolute(),
        ("ceil", [value]) => value.to_number()?.ceil()?,
        ("floor", [value]) => value.to_number()?.floor()?,
        ("signum", [value]) => Number::integer(value.to_integer()?.signum()),
        ("max", _) => extreme(arguments, Ordering::Greater)?,
        ("min", _) => extreme(arguments, Ordering::Less)?,
        ("sum", [list]) => sum(list.items()?)?,
        ("pow", [base, exponent]) => Number::from_f64(power(float(base)?, float(exponent)?)?)?,
        ("log", [value, base]) => {
            Number::from_f64(logarithm(float(value)?)? / logarithm(float(base)?)?)?
        }
        ("parseint", [text, base]) => match text.as_str() {
            Some(text) => parse_integer(text, base.to_integer()?)?,
            None => return Err(text.not_of_kind("a string")),
        },
        ("range", _) => return range(arguments).map(Some),
        _ => return Ok(None),
    };
    Ok(Some(Value::Number(number)))
}

fn first_and_rest(values: &[Value]) -> Outcome<(Number, &[Value])> {
    match values.split_first() {
        Some((first, rest)) => Ok((first.to_number()?, rest)),
        None => Err(Stop::bad_argument("there are no numbers")),
    }
}

fn extreme(values: &[Value], direction: Ordering) -> Outcome<Number> {
    let (mut best, rest) = first_and_rest(values)?;
    for value in rest {
        let number = value.to_number()?;
        if number.compare(&best) == direction {
            best = number;
        }
    }
    Ok(best)
}

fn sum(values: &[Value]) -> Outcome<Number> {
    let (mut sum, rest) = first_and_rest(values)?;
    for value in rest {
        sum = sum.plus(&value.to_number()?)?;
    }
    Ok(sum)
}

/// In 64-bit floats and by repeated squaring, which rounds as Terraform does.
fn power(base: f64, exponent: f64) -> Outcome<f64> {
    if exponent == 0.5 && base > 0.0 {
        return Ok(base.sqrt());
    }
    if exponent.fract() != 0.0 || exponent.abs() > 1024.0 {
        return Err(Stop::not_computed("pow"));
    }

    let (mut result, mut square) = (1.0, base);
    let mut remaining = exponent.abs() as u32;
    while remaining > 0 {
        if remaining % 2 == 1 {
            result *= square;
        }
        square *= square;
        remaining /= 2;
    }

    if base != 0.0 && !result.is_normal() {
        return Err(Stop::not_computed("pow"));
    }
    Ok(if exponent < 0.0 { 1.0 / result } else { result })
}

/// The natural logarithm, by the classic series that Go uses. The system's own can differ in the
/// last bit, which `ceil` turns into a whole unit.
fn logarithm(value: f64) -> Outcome<f64> {
    const LN_2_HIGH: f64 = 0.6931471803691238;
    const LN_2_LOW: f64 = 1.9082149292705877e-10;
    const ODD_TERMS: [f64; 4] = [
        0.6666666666666735,
        0.2857142874366239,
        0.1818357216161805,
        0.14798198605116586,
    ];
    const EVEN_TERMS: [f64; 3] = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
    if !value.is_normal() || value < 0.0 {
        return Err(Stop::not_computed("log"));
    }

    // Take out powers of two until what is left is near 1.
    let (mut reduced, mut twos) = (value, 0.0);
    while reduced >= std::f64::consts::SQRT_2 {
        (reduced, twos) = (reduced / 2.0, twos + 1.0);
    }
    while reduced < std::f64::consts::FRAC_1_SQRT_2 {
        (reduced, twos) = (reduced * 2.0, twos - 1.0);
    }

    let offset = reduced - 1.0;
    let ratio = offset / (2.0 + offset);
    let squared = ratio * ratio;
    let fourth = squared * squared;
    let polynomial = |terms: &[f64]| terms.iter().rfold(0.0, |sum, term| term + fourth * sum);
    let tail = squared * polynomial(&ODD_TERMS) + fourth * polynomial(&EVEN_TERMS);

    let half_square = 0.5 * offset * offset;
    let correction = ratio * (half_square + tail) + twos * LN_2_LOW;
    Ok(twos * LN_2_HIGH - ((half_square - correction) - offset))
}

fn parse_integer(text: &str, base: i64) -> Outcome<Number> {
    require((2..=62).contains(&base), "the base must be from 2 to 62")?;
    if text.len() > MAX_INTEGER_DIGITS {
        return Err(Stop::not_computed("parseint"));
    }

    let malformed = || Stop::bad_argument("the text is not a whole number in this base");
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if digits.is_empty() {
        return Err(malformed());
    }

    let mut number = IBig::ZERO;
    for character in digits.chars() {
        // Above base 36, the capitals come after the small letters.
        let mut digit = i64::from(character.to_digit(36).ok_or_else(malformed)?);
        if base > 36 && character.is_ascii_uppercase() {
            digit += 26;
        }
        if digit >= base {
            return Err(malformed());
        }
        number = number * base + digit;
    }
    Number::big_integer(if text.starts_with('-') {
        -number
    } else {
        number
    })
}

fn range(arguments: &[Value]) -> Outcome {
    let numbers: Vec<Number> = arguments
        .iter()
        .map(Value::to_number)
        .collect::<Outcome<_>>()?;
    let (start, end, step) = match &numbers[..] {
        [end] => (Number::ZERO, end, None),
        [start, end] => (start.clone(), end, None),
        [start, end, step] => (start.clone(), end, Some(step.clone())),
        _ => return Err(Problem::ArgumentCount.into()),
    };

    let direction = end.compare(&start);
    let step = step.unwrap_or_else(|| Number::integer(if direction.is_lt() { -1 } else { 1 }));
    let is_down = step.compare(&Number::ZERO).is_lt();
    require(
        direction.is_eq() || direction.is_lt() == is_down,
        "the step leads away from the end",
    )?;

    let is_done = |next: &Number| {
        if is_down {
            next.is_at_most(end)
        } else {
            end.is_at_most(next)
        }
    };
    let mut items = Vec::new();
    let mut next = start;
    while !is_done(&next) {
        require(
            items.len() < MAX_RANGE,
            "the range has more than 1024 numbers",
        )?;
        items.push(Value::Number(next.clone()));
        next = next.plus(&step)?;
    }
    Ok(Value::list(Type::Number, items))
}
