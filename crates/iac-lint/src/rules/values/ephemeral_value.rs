//! `ephemeral-value`.

use super::case::Case;
use crate::describe::sentence;
use crate::diagnostic::Diagnostic;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::Slot;
use iac_sema::ScopeId;

static RULE: Rule = Rule {
    code: "ephemeral-value",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An ephemeral value would be stored",
    explanation: "\
Such a value may go into locals, providers, provisioners, ephemeral resources, write-only
arguments, and the variables and outputs of called modules that say `ephemeral = true`.",
    wrong: r#"
variable "token" {
  ephemeral = true
}

resource "terraform_data" "login" {
  input = var.token
}
"#,
    right: r#"
variable "token" {
  ephemeral = true
}

resource "terraform_data" "login" {
  provisioner "local-exec" {
    command     = "./login"
    environment = { TOKEN = var.token }
  }
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE);

pub(super) fn finding(case: &Case) -> Diagnostic {
    let name = case.argument_name();
    let obstacle = match case.refusal.slot {
        Slot::Value if case.scope == ScopeId::ROOT => {
            "only an output of a called module with `ephemeral = true` may hold one".to_owned()
        }
        Slot::Value => "the output does not say `ephemeral = true`".to_owned(),
        Slot::ModuleInput => format!("the variable `{name}` does not say `ephemeral = true`"),
        Slot::ProviderArgument => format!("`{name}` is stored in the state"),
        _ => format!("`{name}` must be the same in the plan and the apply"),
    };

    case.finding(
        &RULE,
        sentence(&format!("{} is ephemeral, but {obstacle}", case.name())),
    )
}
