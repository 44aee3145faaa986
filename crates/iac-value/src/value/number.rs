//! Numbers as Terraform has them: binary floats that each carry their own precision.
//!
//! The precision shows. `50 * 0.3` is a little more than 15, and a third has 155 digits if it
//! comes from literals but 20 if it comes from two lengths.

mod decimal;

use super::fault::Problem;
use super::outcome::{Outcome, Stop};
use super::types::Type;
use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use dashu_int::IBig;
use std::cmp::Ordering;
use std::sync::Arc;

type Float = FBig<HalfEven, 2>;

/// The bits of a number that was read from text.
const TEXT_BITS: u16 = 512;
/// The bits of a count or an index.
const INTEGER_BITS: u16 = 64;
const FLOAT_BITS: u16 = 53;
/// So many that rounding a result again gives what rounding the exact result would.
const WORKING_BITS: usize = 4096;
/// Whole numbers below this are exact at every precision.
const SMALL_LIMIT: u64 = 1 << FLOAT_BITS;
/// About 1e200. Numbers beyond it, and below its inverse, are not computed.
const MAX_BINARY_EXPONENT: isize = 670;
/// Up to here, Terraform scales the digits that it reads by an exact power of ten.
const MAX_DECIMAL_EXPONENT: usize = 248;
const MAX_DIGITS: usize = 400;

/// A finite number.
#[derive(Clone, Debug)]
pub struct Number(Form);

#[derive(Clone, Debug)]
enum Form {
    Small {
        value: i64,
        bits: u16,
    },
    /// It prints as `-0`.
    NegativeZero {
        bits: u16,
    },
    Big {
        value: Arc<Float>,
        bits: u16,
    },
}

impl Number {
    /// The zero that `range` starts from.
    pub(crate) const ZERO: Self = Self(Form::Small {
        value: 0,
        bits: FLOAT_BITS,
    });

    pub(crate) fn integer(value: i64) -> Self {
        let bits = INTEGER_BITS;
        Self::small(value, bits).unwrap_or_else(|| {
            let value = Arc::new(widened(value.into()));
            Self(Form::Big { value, bits })
        })
    }

    /// A whole number, with as many bits as it needs.
    pub(crate) fn big_integer(value: IBig) -> Outcome<Self> {
        let value = widened(value);
        let bits = u16::try_from(binary_exponent(&value)).map_err(|_| out_of_reach())?;
        Self::rounded(value, bits.max(INTEGER_BITS))
    }

    pub(crate) fn from_f64(value: f64) -> Outcome<Self> {
        if !value.is_finite() {
            return Err(out_of_reach());
        }
        if value == 0.0 {
            return Ok(Self::zero(value.is_sign_negative(), FLOAT_BITS));
        }
        let value = Float::try_from(value).map_err(|_| out_of_reach())?;
        Self::rounded(value, FLOAT_BITS)
    }

    /// Reads a literal, or a string that is used as a number.
    pub(crate) fn parse(text: &str) -> Outcome<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let magnitude = Self::parse_unsigned(unsigned)?;
        Ok(if text.starts_with('-') {
            magnitude.negated()
        } else {
            magnitude
        })
    }

    fn parse_unsigned(text: &str) -> Outcome<Self> {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if is_digits(text)
            && let Ok(value) = text.parse()
            && let Some(small) = Self::small(value, TEXT_BITS)
        {
            return Ok(small);
        }
        if matches!(text, "inf" | "Inf") {
            return Err(out_of_reach());
        }

        let (mantissa, exponent) = text.split_once(['e', 'E', 'p', 'P']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let exponent_digits = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        if [&digits, exponent_digits]
            .iter()
            .any(|part| part.is_empty() || !is_digits(part))
        {
            let wanted = Type::Number;
            return Err(Problem::Spelling { wanted }.into());
        }

        let exponent: i16 = exponent.parse().map_err(|_| out_of_reach())?;
        let scale = isize::from(exponent) - fraction.len() as isize;
        let is_binary = text.contains(['p', 'P']);
        if is_binary || digits.len() > MAX_DIGITS || scale.unsigned_abs() > MAX_DECIMAL_EXPONENT {
            return Err(out_of_reach());
        }

        let digits = widened(digits.parse().map_err(|_| out_of_reach())?);
        let power = widened(IBig::from(10).pow(scale.unsigned_abs()));
        Self::rounded(
            if scale < 0 {
                digits / power
            } else {
                digits * power
            },
            TEXT_BITS,
        )
    }

    pub(crate) fn to_i64(&self) -> Outcome<i64> {
        match &self.0 {
            Form::Small { value, .. } => Ok(*value),
            _ => i64::try_from(self.to_big_integer()?)
                .map_err(|_| Stop::bad_argument("the number is too large")),
        }
    }

    pub(crate) fn to_big_integer(&self) -> Outcome<IBig> {
        if !self.is_whole() {
            return Err(Problem::NotWhole.into());
        }
        Ok(self.float().to_int().value())
    }

    pub(crate) fn to_f64(&self) -> f64 {
        match &self.0 {
            Form::Small { value, .. } => *value as f64,
            Form::NegativeZero { .. } => -0.0,
            Form::Big { value, .. } => value.to_f64().value(),
        }
    }

    pub(crate) fn plus(&self, other: &Self) -> Outcome<Self> {
        let bits = self.bits().max(other.bits());
        if self.is_zero() && other.is_zero() {
            return Ok(Self::zero(self.has_minus() && other.has_minus(), bits));
        }
        if let Some(sum) = self.small_result(other, i64::checked_add) {
            return Ok(sum);
        }
        Self::rounded(self.float() + other.float(), bits)
    }

    pub(crate) fn minus(&self, other: &Self) -> Outcome<Self> {
        self.plus(&other.negated())
    }

    /// A product gains the bits that it needs, up to those of a literal.
    pub(crate) fn times(&self, other: &Self) -> Outcome<Self> {
        let bits = self.bits().max(other.bits());
        if self.is_zero() || other.is_zero() {
            return Ok(Self::zero(self.has_minus() != other.has_minus(), bits));
        }
        if let Some(product) = self.small_result(other, i64::checked_mul) {
            return Ok(product);
        }

        let product = round(self.float() * other.float(), TEXT_BITS);
        let needed = product.repr().digits() as u16;
        Self::rounded(product, bits.max(needed))
    }

    pub(crate) fn divided_by(&self, other: &Self) -> Outcome<Self> {
        let bits = self.bits().max(other.bits());
        match (self.is_zero(), other.is_zero()) {
            (true, true) => Err(Problem::ZeroByZero.into()),
            (false, true) => Err(Stop::not_computed("/")),
            (true, false) => Ok(Self::zero(self.has_minus() != other.has_minus(), bits)),
            (false, false) => {
                let exactly = |left: i64, right: i64| (left % right == 0).then_some(left / right);
                match self.small_result(other, exactly) {
                    Some(quotient) => Ok(quotient),
                    None => Self::rounded(self.float() / other.float(), bits),
                }
            }
        }
    }

    /// Every step after the division rounds to the precision of `self`.
    pub(crate) fn remainder(&self, other: &Self) -> Outcome<Self> {
        let bits = self.bits();
        if other.is_zero() {
            return Ok(self.clone());
        }
        if self.is_zero() {
            return Ok(Self::zero(self.has_minus() && !other.has_minus(), bits));
        }
        if let (Form::Small { value: left, .. }, Form::Small { value: right, .. }) =
            (&self.0, &other.0)
        {
            let value = left % right;
            return Ok(Self(Form::Small { value, bits }));
        }

        let quotient = round(self.divided_by(other)?.float().trunc(), bits);
        let taken = round(other.float() * quotient, bits);
        Self::rounded(self.float() - taken, bits)
    }

    pub(crate) fn negated(&self) -> Self {
        let bits = self.bits();
        match &self.0 {
            _ if self.is_zero() => Self::zero(!self.has_minus(), bits),
            Form::Small { value, .. } => Self(Form::Small {
                value: -value,
                bits,
            }),
            _ => {
                let value = Arc::new(-self.float());
                Self(Form::Big { value, bits })
            }
        }
    }

    pub(crate) fn absolute(&self) -> Self {
        if self.has_minus() {
            self.negated()
        } else {
            self.clone()
        }
    }

    pub(crate) fn ceil(&self) -> Outcome<Self> {
        Self::rounded(self.float().ceil(), self.bits())
    }

    pub(crate) fn floor(&self) -> Outcome<Self> {
        Self::rounded(self.float().floor(), self.bits())
    }

    /// The exact order. Numbers that differ here can still be equal, if they print alike.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Small { value: left, .. }, Form::Small { value: right, .. }) => left.cmp(right),
            _ => self.float().cmp(&other.float()),
        }
    }

    /// `<=`.
    pub(crate) fn is_at_most(&self, other: &Self) -> bool {
        self.compare(other).is_lt() || self == other
    }

    /// Whether it prints with a minus sign.
    pub(crate) fn has_minus(&self) -> bool {
        match &self.0 {
            Form::Small { value, .. } => *value < 0,
            Form::NegativeZero { .. } => true,
            Form::Big { value, .. } => *value.repr().significand() < IBig::ZERO,
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        matches!(
            self.0,
            Form::Small { value: 0, .. } | Form::NegativeZero { .. }
        )
    }

    /// Whether it is a small whole number, which costs next to nothing to compute with.
    pub(crate) fn is_small(&self) -> bool {
        !matches!(self.0, Form::Big { .. })
    }

    fn is_whole(&self) -> bool {
        match &self.0 {
            Form::Big { value, .. } => value.repr().exponent() >= 0,
            _ => true,
        }
    }

    fn bits(&self) -> u16 {
        let (Form::Small { bits, .. } | Form::NegativeZero { bits } | Form::Big { bits, .. }) =
            self.0;
        bits
    }

    fn float(&self) -> Float {
        match &self.0 {
            Form::Small { value, .. } => widened((*value).into()),
            Form::NegativeZero { .. } => widened(IBig::ZERO),
            Form::Big { value, .. } => Float::clone(value),
        }
    }

    fn zero(has_minus: bool, bits: u16) -> Self {
        if has_minus {
            Self(Form::NegativeZero { bits })
        } else {
            Self(Form::Small { value: 0, bits })
        }
    }

    fn small(value: i64, bits: u16) -> Option<Self> {
        (value.unsigned_abs() < SMALL_LIMIT).then_some(Self(Form::Small { value, bits }))
    }

    /// The result of `operation`, if it and both operands are small.
    fn small_result(&self, other: &Self, operation: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let (Form::Small { value: left, .. }, Form::Small { value: right, .. }) =
            (&self.0, &other.0)
        else {
            return None;
        };
        Self::small(operation(*left, *right)?, self.bits().max(other.bits()))
    }

    fn rounded(value: Float, bits: u16) -> Outcome<Self> {
        if value.repr().significand().is_zero() {
            return Ok(Self::zero(false, bits));
        }

        let value = round(value, bits);
        if binary_exponent(&value).abs() > MAX_BINARY_EXPONENT {
            return Err(out_of_reach());
        }

        if value.repr().exponent() >= 0
            && let Ok(whole) = i64::try_from(value.to_int().value())
            && let Some(small) = Self::small(whole, bits)
        {
            return Ok(small);
        }
        let value = Arc::new(value);
        Ok(Self(Form::Big { value, bits }))
    }
}

/// `==`. Fractions are equal if they print alike, which is why `0.1 + 0.2 == 0.3`.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self.is_whole(), other.is_whole()) {
            (true, true) => self.compare(other).is_eq(),
            (false, false) => self.to_text() == other.to_text(),
            _ => false,
        }
    }
}

fn widened(value: IBig) -> Float {
    Float::from_parts(value, 0)
        .with_precision(WORKING_BITS)
        .value()
}

fn round(value: Float, bits: u16) -> Float {
    let rounded = value.with_precision(bits.into()).value();
    rounded.with_precision(WORKING_BITS).value()
}

fn binary_exponent(value: &Float) -> isize {
    value.repr().exponent() + value.repr().digits() as isize
}

fn out_of_reach() -> Stop {
    Stop::not_computed("number")
}
