//! `never-equal`.

use super::case::Case;
use crate::describe::{a_type, code_or};
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_syntax::{Edit, quote};
use iac_value::{FutileComparison, Type, constant};

static RULE: Rule = Rule {
    code: "never-equal",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A comparison has the same result whatever the values, as the types differ",
    explanation: "\
`==` and `!=` convert nothing. `[]` is a tuple and `{}` an object, so no list, set or map equals
them, and `\"1\"` is not `1`.",
    wrong: r#"
variable "zones" {
  type = list(string)
}

output "has_none" {
  value = var.zones == []
}
"#,
    right: r#"
variable "zones" {
  type = list(string)
}

output "has_none" {
  value = length(var.zones) == 0
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(case: &Case, comparison: &FutileComparison) -> Diagnostic {
    let message = format!(
        "This is always {}: {} is {}, which never equals {}",
        comparison.result,
        code_or(case.text(comparison.subject), "one side"),
        a_type(&comparison.subject_type),
        a_type(&comparison.literal_type),
    );

    let mut finding = case.finding(&RULE, message);
    finding.fix(comparable(case, comparison));
    finding
}

fn comparable(case: &Case, comparison: &FutileComparison) -> Option<Fix> {
    let FutileComparison {
        subject,
        literal,
        subject_type,
        ..
    } = comparison;
    let value = constant(case.expression_at(*literal));

    if value.is_empty_collection() && subject_type.element().is_some() {
        let edits = [
            Edit::insert(subject.start, "length("),
            Edit::insert(subject.end, ")"),
            Edit::replace(*literal, "0"),
        ];
        return case.choice("Compare its length with zero", edits);
    }

    let text = value.convert(subject_type).ok()?.to_text().ok()?;
    let respelt = if *subject_type == Type::String {
        quote(&text)
    } else {
        text.to_string()
    };
    case.choice(
        &format!("Compare with `{respelt}`"),
        [Edit::replace(*literal, respelt)],
    )
}
