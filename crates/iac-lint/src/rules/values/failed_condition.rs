//! `failed-condition`.

use super::case::Case;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Location, Section};

static RULE: Rule = Rule {
    code: "failed-condition",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "The known values fail a validation, a precondition, a postcondition or a check",
    explanation: "\
A failed validation is shown where the value is given. A failed `check` is a warning, as it stops
no plan.",
    wrong: r#"
#- main.tf
variable "size" {
  type = number

  validation {
    condition     = var.size <= 10
    error_message = "At most ten."
  }
}
#- terraform.tfvars
size = 12
"#,
    right: r#"
#- main.tf
variable "size" {
  type = number

  validation {
    condition     = var.size <= 10
    error_message = "At most ten."
  }
}
#- terraform.tfvars
size = 8
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

const MAX_QUOTED_LENGTH: usize = 300;

pub(super) fn finding(
    cx: &Context,
    case: &Case,
    section: Section,
    own_words: Option<&str>,
) -> Diagnostic {
    let address = case.block.address();
    let mut message = match section {
        Section::Validation => format!("`{address}` fails its validation"),
        Section::Assert => format!("`{address}` fails"),
        _ => format!("A {} of `{address}` fails", section.keyword()),
    };

    if let Some(words) = own_words {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        message += ": ";
        message += &words[..words.floor_char_boundary(MAX_QUOTED_LENGTH)];
    }

    let condition = case.file().at(case.refusal.span);
    let severity = Severity::error_if(section != Section::Assert);
    if section != Section::Validation {
        return Diagnostic::new(&RULE, severity, condition, message);
    }

    let mut finding = Diagnostic::new(&RULE, severity, given_at(cx, case), message);
    finding.see(condition, "The condition");
    finding
}

/// Where a variable gets its value. For a default, that is the call or else the variable.
fn given_at(cx: &Context, case: &Case) -> Location {
    let name = case.block.name();

    if let Some(call) = case.values.tree.call(case.scope) {
        let input = call.block.argument(name);
        return input.map_or_else(|| call.block.location(), |input| input.value().location());
    }

    let assigned = cx.workspace.assigned_at(case.values.unit.inputs(), name);
    assigned.unwrap_or_else(|| case.block.location())
}
