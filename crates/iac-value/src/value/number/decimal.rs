//! Numbers in decimal, with the digits that Terraform prints.

use super::{Form, Number};
use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use smol_str::{SmolStr, ToSmolStr};

impl Number {
    /// What conversion to a string gives: no exponent, and only the digits that identify it.
    pub(crate) fn to_text(&self) -> SmolStr {
        if let Form::Small { value, .. } = self.0 {
            return value.to_smolstr();
        }
        self.signed(self.shortest().plain()).into()
    }

    /// The magnitude with exactly this many decimals, as for `%f`.
    pub(crate) fn to_fixed(&self, decimals: usize) -> String {
        let mut decimal = self.exact();
        if let Ok(kept) = usize::try_from(decimal.point + decimals as isize) {
            decimal.round(kept);
        }
        decimal.fixed(decimals)
    }

    /// The magnitude with one digit before this many decimals, and an exponent, as for `%e`.
    pub(crate) fn to_scientific(&self, decimals: usize) -> String {
        let mut decimal = self.exact();
        decimal.round(decimals + 1);

        let exponent = if self.is_zero() { 0 } else { decimal.point - 1 };
        decimal.point = 1;
        format!("{}e{exponent:+03}", decimal.fixed(decimals))
    }

    /// As for `%g`: with an exponent if it is large or small, and at most `digits` digits.
    pub(crate) fn to_general(&self, digits: Option<usize>) -> String {
        let decimal = match digits {
            Some(digits) => {
                let mut decimal = self.exact();
                decimal.round(digits);
                decimal
            }
            None => self.shortest(),
        };

        let exponent = decimal.point - 1;
        if self.is_zero() || (-4..digits.unwrap_or(6) as isize).contains(&exponent) {
            return self.signed(decimal.plain());
        }
        let mantissa = Decimal {
            point: 1,
            ..decimal
        }
        .plain();
        self.signed(format!("{mantissa}e{exponent:+03}"))
    }

    fn signed(&self, digits: String) -> String {
        if self.has_minus() {
            format!("-{digits}")
        } else {
            digits
        }
    }

    fn magnitude(&self) -> (UBig, isize) {
        let (significand, exponent) = self.float().into_repr().into_parts();
        (significand.unsigned_abs(), exponent)
    }

    fn exact(&self) -> Decimal {
        if self.is_zero() {
            return Decimal::default();
        }
        let (significand, exponent) = self.magnitude();
        Decimal::new(significand, exponent)
    }

    /// The fewest digits that are nearer to this number than to its neighbours.
    fn shortest(&self) -> Decimal {
        let mut decimal = self.exact();
        if self.is_small() {
            return decimal;
        }

        // With one bit more than the precision, the last bit is half the way to a neighbour.
        let (significand, exponent) = self.magnitude();
        let shift = usize::from(self.bits()) + 1 - significand.bit_len();
        let (halves, exponent) = (significand << shift, exponent - shift as isize);
        let bounds_round_here = !halves.bit(1);
        let lower = Decimal::new(&halves - UBig::ONE, exponent);
        let upper = Decimal::new(&halves + UBig::ONE, exponent);

        for kept in 1..=decimal.digits.len() {
            let [low, digit, high] =
                [&lower, &decimal, &upper].map(|number| number.digit(kept as isize - 1));
            let may_cut = low != digit || (bounds_round_here && kept == lower.digits.len());
            let may_raise = digit != high
                && (bounds_round_here || digit + 1 < high || kept < upper.digits.len());

            match (may_cut, may_raise) {
                (true, true) => decimal.round(kept),
                (true, false) => decimal.cut(kept),
                (false, true) => decimal.raise(kept),
                (false, false) => continue,
            }
            break;
        }
        decimal
    }
}

/// A magnitude in decimal.
#[derive(Default)]
struct Decimal {
    /// In ASCII, with no zero at either end.
    digits: Vec<u8>,
    /// How many digits come before the point.
    point: isize,
}

impl Decimal {
    /// `significand` times two to the power of `exponent`.
    fn new(significand: UBig, exponent: isize) -> Self {
        let whole = if exponent < 0 {
            significand * UBig::from(5u8).pow(exponent.unsigned_abs())
        } else {
            significand << exponent.unsigned_abs()
        };

        let digits = whole.to_string().into_bytes();
        let length = digits.len();
        let point = length as isize + exponent.min(0);
        let mut decimal = Self { digits, point };
        decimal.cut(length);
        decimal
    }

    fn digit(&self, position: isize) -> u8 {
        let index = usize::try_from(position).ok();
        index
            .and_then(|index| self.digits.get(index))
            .copied()
            .unwrap_or(b'0')
    }

    /// Rounds to `kept` digits, a tie going to the even digit.
    fn round(&mut self, kept: usize) {
        let next = self.digit(kept as isize);
        let is_tie = next == b'5' && kept + 1 == self.digits.len();
        let is_even = self.digit(kept as isize - 1).is_multiple_of(2);

        if next < b'5' || (is_tie && is_even) {
            self.cut(kept);
        } else {
            self.raise(kept);
        }
    }

    fn cut(&mut self, kept: usize) {
        self.digits.truncate(kept);
        while self.digits.last() == Some(&b'0') {
            self.digits.pop();
        }
    }

    fn raise(&mut self, kept: usize) {
        if kept >= self.digits.len() {
            return;
        }
        self.digits.truncate(kept);
        while self.digits.last() == Some(&b'9') {
            self.digits.pop();
        }

        if let Some(last) = self.digits.last_mut() {
            *last += 1;
        } else {
            self.digits.push(b'1');
            self.point += 1;
        }
    }

    fn plain(&self) -> String {
        self.fixed((self.digits.len() as isize - self.point).max(0) as usize)
    }

    fn fixed(&self, decimals: usize) -> String {
        let mut text = String::new();
        for position in (self.point - 1).min(0)..self.point + decimals as isize {
            if position == self.point {
                text.push('.');
            }
            text.push(self.digit(position).into());
        }
        text
    }
}
