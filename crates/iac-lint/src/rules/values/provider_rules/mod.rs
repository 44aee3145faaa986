//! The rules for what a provider refuses beyond its schema.

/// A rule's explanation, followed by what holds for all of these.
macro_rules! with_rules_note {
    ($text:literal) => {
        concat!(
            $text,
            "\n\nIt is an error where every allowed version of the provider is known to refuse it, ",
            "and otherwise a warning\nthat names the version."
        )
    };
}

mod conflicting_arguments;
mod invalid_value;
#[cfg(test)]
mod tests;
mod wrong_count;

use super::case::Case;
use crate::context::Context;
use crate::describe::listed;
use crate::diagnostic::Diagnostic;
use crate::rules::provider_schema::missing_argument;
use iac_sema::{Breach, BreachKind};

pub(super) fn finding(_cx: &mut Context, case: &Case, breach: &Breach) -> Diagnostic {
    let name = breach.name.as_str();

    match &breach.kind {
        BreachKind::Value(rule, value) => {
            invalid_value::finding(case, name, rule, value.as_deref())
        }
        BreachKind::Count {
            found,
            bounds,
            is_block,
        } => wrong_count::finding(case, name, *found, *bounds, *is_block),
        BreachKind::Conflict(other) => conflicting_arguments::finding(case, name, other),
        BreachKind::Needs(others) => {
            let message = format!("`{name}` is set, so {} must be too", listed(others, "and"));
            case.finding(&missing_argument::RULE, message)
        }
        BreachKind::NoneOf(names) => {
            let message = format!("This block must set {}", listed(names, "or"));
            case.finding(&missing_argument::RULE, message)
        }
    }
}
