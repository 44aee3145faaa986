//! What a call costs of the budget beyond the size of its arguments. It is paid before the call, so
//! that one which would take too long or too much memory is never made.

use super::patterns;
use crate::budget::{Budget, OBJECT_STEPS};
use crate::value::Value;
use crate::value::outcome::Outcome;
use crate::value::size_limit::afford;

pub(super) fn pay(name: &str, arguments: &[Value], budget: &Budget) -> Outcome<()> {
    let text = |index: usize| {
        let argument = arguments.get(index).map(Value::unmarked);
        argument.and_then(Value::as_str).unwrap_or_default()
    };

    match name {
        "jsondecode" => pay_for_decoding(text(0), b",[", b'{', budget),
        "yamldecode" => pay_for_decoding(text(0), b",[{\n?", b':', budget),
        "csvdecode" => pay_for_decoding(text(0), b",", b'\n', budget),
        "regex" | "regexall" => patterns::pay(text(0), text(1), budget),
        "replace" => match patterns::between_slashes(text(1)) {
            Some(pattern) => patterns::pay(pattern, text(0), budget),
            None => Ok(()),
        },
        "split" => afford(text(1).matches(text(0)).count()),
        // Each factor has every row copied.
        "setproduct" => budget.spend(arguments.len().pow(2) / 16),
        _ => Ok(()),
    }
}

/// Each value in the text comes with one of `separators`, or with the byte that makes an object.
fn pay_for_decoding(text: &str, separators: &[u8], of_object: u8, budget: &Budget) -> Outcome<()> {
    let mut counts = [0; 256];
    for byte in text.bytes() {
        counts[usize::from(byte)] += 1;
    }

    let objects = counts[usize::from(of_object)];
    let mut values = objects;
    for &separator in separators {
        values += counts[usize::from(separator)];
    }

    afford(values)?;
    budget.spend(text.len() / 4 + values + objects * OBJECT_STEPS)
}
