//! `sensitive-value`.

use super::case::Case;
use crate::describe::sentence;
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::Slot;

static RULE: Rule = Rule {
    code: "sensitive-value",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A sensitive value would be shown: in a root output, as an instance key or as an import ID",
    explanation: "\
Only the outputs of a root must say that they are sensitive, so this is not reported for those of
a module that something calls, or that is in a folder `modules`. The values of a `for_each` map may
be sensitive; the map itself may not.",
    wrong: r#"
variable "token" {
  sensitive = true
}

output "token" {
  value = var.token
}
"#,
    right: r#"
variable "token" {
  sensitive = true
}

output "token" {
  value     = var.token
  sensitive = true
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(case: &Case) -> Diagnostic {
    if case.refusal.slot == Slot::Value {
        return of_output(case);
    }

    let use_of_it = match case.refusal.slot {
        Slot::ForEach => "its keys would show in the addresses of the instances",
        _ => "a plan shows the ID that it imports",
    };
    case.finding(
        &RULE,
        sentence(&format!("{} is sensitive, and {use_of_it}", case.name())),
    )
}

fn of_output(case: &Case) -> Diagnostic {
    let output = case.block;
    let message = format!(
        "`{}` holds a sensitive value, so it needs `sensitive = true`",
        output.address()
    );

    let mut finding = case.finding(&RULE, message);
    finding.location = output.location();
    finding.assumes_root = true;

    let change = match output.get(Slot::Sensitive) {
        Some(flag) => Change::replace_expression(flag.file, flag.node.value.span, "true"),
        None => {
            let body = output.base().nested().body();
            Change::add_items(body.file, body.node, "sensitive = true")
        }
    };
    finding.fix(change.map(|change| Fix::choice("Mark the output as sensitive", change)));
    finding
}
