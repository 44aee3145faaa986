//! What a call costs of the budget.

use super::is_structural;
use super::patterns::{self, Search};
use crate::budget::{Budget, OBJECT_STEPS};
use crate::value::Value;
use crate::value::outcome::Outcome;
use crate::value::size_limit::afford;

/// Pays before the call, so that one which would take too long or too much memory is never made.
pub(super) fn pay(name: &str, arguments: &[Value], budget: &Budget) -> Outcome<()> {
    // The length of a text is that of its graphemes, which have to be counted.
    let is_at_hand = match name {
        "length" => arguments
            .iter()
            .all(|argument| !matches!(argument.unmarked(), Value::String(_))),
        _ => matches!(name, "lookup" | "element"),
    };
    if !is_at_hand {
        budget.spend(of_arguments(arguments))?;
    }
    let text = |index: usize| {
        let argument = arguments.get(index).map(Value::unmarked);
        argument.and_then(Value::as_str).unwrap_or_default()
    };

    match name {
        "jsondecode" => pay_for_decoding(text(0), b",[", b'{', budget),
        "yamldecode" => pay_for_decoding(text(0), b",[{\n?", b':', budget),
        "csvdecode" => pay_for_decoding(text(0), b",", b'\n', budget),
        "regex" => patterns::pay(text(0), text(1), Search::First, budget),
        "regexall" => patterns::pay(text(0), text(1), Search::All, budget),
        "replace" => match patterns::between_slashes(text(1)) {
            Some(pattern) => patterns::pay(pattern, text(0), Search::All, budget),
            None => Ok(()),
        },
        "split" => afford(text(1).matches(text(0)).count()),
        // Each factor has every row copied.
        "setproduct" => budget.spend(arguments.len().pow(2) / 16),
        _ => Ok(()),
    }
}

/// The steps for reading them once.
pub(crate) fn of_arguments(arguments: &[Value]) -> usize {
    arguments.iter().map(Value::size).sum::<usize>() / 4
}

/// The steps for the memory that a result takes, so that the budget bounds that too.
pub(super) fn of_result(name: &str, result: &Value) -> usize {
    let own_parts =
        result.part_count() / 2 + OBJECT_STEPS * usize::from(matches!(result, Value::Mapping(_)));

    match name {
        "coalesce" | "coalescelist" | "element" | "lookup" | "one" => 0,
        "setproduct" => own_parts + result.size() / 2,
        _ if is_structural(name) => own_parts,
        _ => own_parts + result.size() / 4,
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
