//! `invalid-count`.

use super::case::Case;
use crate::describe::shortfall;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_syntax::{Edit, ExprKind};
use iac_value::{Fault, Problem, Type};

static RULE: Rule = Rule {
    code: "invalid-count",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "`count` is not a whole number of zero or more",
    explanation: "\
A bool is not a number, though text such as `\"2\"` is.",
    wrong: r#"
variable "enabled" {
  type = bool
}

resource "terraform_data" "optional" {
  count = var.enabled
}
"#,
    right: r#"
variable "enabled" {
  type = bool
}

resource "terraform_data" "optional" {
  count = var.enabled ? 1 : 0
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn misfit(case: &Case, fault: &Fault) -> Diagnostic {
    let mut finding = case.finding(&RULE, format!("`count` {}", shortfall(fault, &case.name())));

    let written = case.written();
    match &fault.problem {
        Problem::Conversion {
            found: Type::Bool, ..
        } if !matches!(written.kind, ExprKind::Conditional(_)) => {
            let edit = Edit::insert(written.span.end, " ? 1 : 0");
            finding.fix(case.choice("Make one instance if it is true", [edit]));
        }
        Problem::Conversion { found, .. } if !found.is_primitive() => {
            finding.fix(case.wrapped("Make an instance for each element", "length", written.span));
        }
        _ => {}
    }
    finding
}

pub(super) fn not_a_count(case: &Case) -> Diagnostic {
    let message = format!(
        "`count` must be a whole number of zero or more, but {} is not",
        case.name()
    );
    case.finding(&RULE, message)
}
