//! `missing-unit-input`.

use crate::context::Context;
use crate::describe::few_names;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, FileKind, Kind, Slot};
use iac_sema::Inputs;
use iac_terragrunt::UnitConfig;

static RULE: Rule = Rule {
    code: "missing-unit-input",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "Nothing gives a unit's module a variable that has no default",
    explanation: "\
`inputs`, `extra_arguments`, the variable files that load unasked and `TF_VAR_` variables all count. So
does any variable file in the unit's folder or above it, since a command may name that.

It is a warning because the environment of the real run may have the value.",
    wrong: r#"
#- main.tf
variable "cidr" {}
#- terragrunt.hcl
inputs = {}
"#,
    right: r#"
#- main.tf
variable "cidr" {}
#- terragrunt.hcl
inputs = {
  cidr = "10.0.0.0/16"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

const MAX_NAMED: usize = 5;

pub(super) fn check(cx: &mut Context, unit: &UnitConfig, inputs: &Inputs) {
    let module = cx.module;
    if unit.has_hooks || unit.is_excluded || module.is_damaged() || !module.unknown_files.is_empty()
    {
        return;
    }

    let is_unset = |variable: &Declaration| {
        variable.get(Slot::Default).is_none() && !inputs.variables.contains_key(variable.name())
    };
    let mut missing: Vec<Declaration> = module.of_kind(Kind::Variable).filter(is_unset).collect();
    if missing.is_empty() {
        return;
    }

    let top = cx
        .workspace
        .repository_of(&unit.folder)
        .unwrap_or_else(|| unit.folder.clone());
    for folder in unit
        .folder
        .ancestors()
        .take_while(|folder| folder.starts_with(&top))
    {
        for file in cx
            .workspace
            .folder(folder)
            .files
            .iter()
            .filter(|file| file.kind == FileKind::Variables)
        {
            missing.retain(|variable| file.tree.body.value(variable.name()).is_none());
        }
    }

    let names: Vec<&str> = missing
        .iter()
        .take(MAX_NAMED)
        .map(|variable| variable.name())
        .collect();
    let Some(mut listed) = few_names(&names) else {
        return;
    };

    if missing.len() > MAX_NAMED {
        listed = format!(
            "`{}` and {} more",
            names.join("`, `"),
            missing.len() - MAX_NAMED
        );
    }

    let verb = if missing.len() == 1 { "has" } else { "have" };
    let message = format!("Nothing here sets {listed}, which {verb} no default");

    let own_inputs = unit
        .file
        .tree
        .body
        .attribute("inputs")
        .map(|inputs| unit.file.at(inputs.name.span));
    let finding = cx.warning(
        &RULE,
        own_inputs.unwrap_or_else(|| unit.location()),
        message,
    );
    for variable in missing.iter().take(MAX_NAMED) {
        finding.see(
            variable.location(),
            format!("`{}` is declared here", variable.name()),
        );
    }
}
