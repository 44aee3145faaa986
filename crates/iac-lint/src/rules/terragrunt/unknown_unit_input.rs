//! `unknown-unit-input`.

use crate::context::Context;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Kind};
use iac_terragrunt::UnitConfig;
use iac_workspace::Tie;

static RULE: Rule = Rule {
    code: "unknown-unit-input",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A unit sets an input that its module has no variable for",
    explanation: "\
Terragrunt drops such an input without a word, so a slip in a name leaves the variable at its default.
Inputs from a file that is included or read are not reported, since they are meant for many modules.",
    wrong: r#"
#- main.tf
variable "replicas" {
  default = 1
}
#- terragrunt.hcl
inputs = {
  replcas = 3
}
"#,
    right: r#"
#- main.tf
variable "replicas" {
  default = 1
}
#- terragrunt.hcl
inputs = {
  replicas = 3
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

pub(super) fn check(cx: &mut Context, unit: &UnitConfig) {
    let module = cx.module;
    if module.files.is_empty() {
        return;
    }

    for (name, entry) in &unit.inputs.known {
        let Some(key) = entry
            .keys
            .iter()
            .rfind(|key| key.path() == unit.file.path())
        else {
            continue;
        };

        if module.named(Kind::Variable, name).is_some() || module.may_hide(name) {
            continue;
        }

        // Another unit may take these inputs over.
        if !cx
            .workspace
            .tied_to(Tie::Reads, unit.file.path())
            .is_empty()
        {
            return;
        }

        let variables = module.of_kind(Kind::Variable).map(Declaration::name);
        let near = cx.closest(
            name,
            variables.filter(|&variable| !unit.inputs.known.contains_key(variable)),
        );

        let message =
            format!("The module has no variable `{name}`, so Terragrunt drops this input");
        cx.warning(&RULE, key.clone(), message)
            .suggest(near, key.clone());
    }
}
