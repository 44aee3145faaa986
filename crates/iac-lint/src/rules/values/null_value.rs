//! `null-value`.

use super::case::{Case, Site};
use super::type_mismatch::role;
use crate::describe::{sentence, shortfall};
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_value::{Fault, Purpose};

static RULE: Rule = Rule {
    code: "null-value",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A null is used where a value is needed",
    explanation: "\
Text, operators, `count`, `for_each` and required arguments all refuse null, and null has no
attributes. A null that is passed to a module overrides the variable's default, unless that says
`nullable = false`.",
    wrong: r#"
variable "suffix" {
  type    = string
  default = null
}

output "name" {
  value = "web-${var.suffix}"
}
"#,
    right: r#"
variable "suffix" {
  type    = string
  default = "a"
}

output "name" {
  value = "web-${var.suffix}"
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

/// For a null within an expression.
pub(super) fn operand(case: &Case, site: &Site, fault: &Fault) -> Diagnostic {
    let message = match &fault.purpose {
        Some(Purpose::Step { subject, value, .. }) if value.is_null() => sentence(&format!(
            "{} is null, so nothing can be read from it",
            site.name(*subject)
        )),
        Some(Purpose::Step { .. }) => "An index must have a value, but this one is null".to_owned(),
        _ => format!(
            "{} {}",
            role(fault),
            shortfall(fault, &site.name(site.span))
        ),
    };

    case.finding(&RULE, message)
}

/// For an argument whose whole value is null.
pub(super) fn argument(case: &Case) -> Diagnostic {
    let message = format!(
        "`{}` must have a value, but {} is null",
        case.argument_name(),
        case.name()
    );
    case.finding(&RULE, message)
}
