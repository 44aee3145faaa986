//! `invalid-value`.

use super::super::case::Case;
use crate::describe::code_or;
use crate::diagnostic::Diagnostic;
use crate::provider_wording::demand;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_schema::{Bounds, TextFormat, ValueRule};
use iac_syntax::{Edit, quote};

static RULE: Rule = Rule {
    code: "invalid-value",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "The provider refuses this value: it is not one of those allowed, out of range or malformed",
    explanation: with_rules_note!(
        "The value is worked out first, so this sees through locals, variables and module inputs. It knows\n\
         lists of values, ranges, lengths, patterns, and formats such as ARNs, CIDR blocks and JSON."
    ),
    wrong: r#"
resource "aws_cloudwatch_log_group" "app" {
  retention_in_days = 10
}
"#,
    right: r#"
resource "aws_cloudwatch_log_group" "app" {
  retention_in_days = 14
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// `value` is `None` if it is sensitive. Then nothing is said of it, not even its length.
pub(super) fn finding(
    case: &Case,
    name: &str,
    rule: &ValueRule,
    value: Option<&str>,
) -> Diagnostic {
    let mut message = format!("`{name}` must {}", demand(rule, value));
    if let Some(detail) = value.and_then(|value| detail(rule, value)) {
        message += &detail;
    }

    let (ValueRule::OneOf { values, .. }, Some(value)) = (rule, value) else {
        return case.finding(&RULE, message);
    };
    let same_but_for_case = values
        .iter()
        .map(String::as_str)
        .find(|allowed| allowed.eq_ignore_ascii_case(value));
    let meant =
        same_but_for_case.or_else(|| iac_model::closest(value, values.iter().map(String::as_str)));
    let meant = meant.filter(|meant| meant.parse::<f64>().is_err());
    if let Some(meant) = meant {
        message += &format!("; did you mean `{meant}`?");
    }

    let mut finding = case.finding(&RULE, message);
    let span = case.refusal.span;
    if let Some(meant) = meant
        && case.expression_at(span).as_str() == Some(value)
    {
        finding.fix(case.choice(
            &format!("Change it to `{meant}`"),
            [Edit::replace(span, quote(meant))],
        ));
    }
    finding
}

fn is_number_or_address(value: &str) -> bool {
    let address = value.split_once('/').map_or(value, |(address, _)| address);
    value.len() < 50
        && (value.parse::<f64>().is_ok() || address.parse::<std::net::IpAddr>().is_ok())
}

/// What the value is instead.
fn detail(rule: &ValueRule, value: &str) -> Option<String> {
    match rule {
        ValueRule::Format(TextFormat::NotEmpty) | ValueRule::Length(Bounds(Some(1.0), None)) => {
            Some("; null would leave it unset".to_owned())
        }
        _ if value.is_empty() => Some(", but is empty".to_owned()),
        ValueRule::Length(_) => Some(format!(", but has {}", value.chars().count())),
        ValueRule::Format(TextFormat::Json) => {
            let error = serde_json::from_str::<serde_json::Value>(value).err()?;
            Some(format!(
                ", but goes wrong at its line {}, column {}",
                error.line(),
                error.column()
            ))
        }
        ValueRule::Format(TextFormat::Base64) => None,
        _ if is_number_or_address(value) => Some(format!(", but is `{value}`")),
        _ => Some(code_or(value, ""))
            .filter(|shown| !shown.is_empty())
            .map(|shown| format!(", but is {shown}")),
    }
}
