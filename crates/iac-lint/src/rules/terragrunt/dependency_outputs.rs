//! `unknown-dependency-output`.

use crate::context::Context;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Exposure, Kind, Module};
use iac_sema::relative_path;
use iac_terragrunt::{Dependency, UnitConfig};
use std::sync::Arc;

pub(super) static RULE: Rule = Rule {
    code: "unknown-dependency-output",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A unit reads an output that its dependency does not have",
    explanation: "\
It is a warning because Terragrunt reads the state, which keeps a removed output until the dependency
is applied again. A mock hides it only until the dependency's first apply, unless
`mock_outputs_merge_strategy_with_state` has the mocks fill in.",
    wrong: r#"
#- main.tf
variable "vpc" {}
#- terragrunt.hcl
dependency "network" {
  config_path = "network"
}

inputs = {
  vpc = dependency.network.outputs.vpc
}
#- network/terragrunt.hcl
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    right: r#"
#- main.tf
variable "vpc" {}
#- terragrunt.hcl
dependency "network" {
  config_path = "network"
}

inputs = {
  vpc = dependency.network.outputs.vpc_id
}
#- network/terragrunt.hcl
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

pub(super) fn check(cx: &mut Context, unit: &UnitConfig) {
    for read in unit
        .output_reads
        .iter()
        .filter(|read| read.exposure != Exposure::Caught)
    {
        let (Some(label), Some(name)) = (&read.dependency, &read.output) else {
            continue;
        };
        let Some(dependency) = unit.dependency(label) else {
            continue;
        };
        let Some(module) = module_behind(cx, dependency) else {
            continue;
        };

        let is_mocked = dependency.mocks.value(name).is_some();
        // Mocks also count for as long as a state has no outputs at all.
        let mocks_stay = dependency.merges_mocks || module.of_kind(Kind::Output).next().is_none();
        if has_output(&module, name) || (is_mocked && mocks_stay) {
            continue;
        }

        let mut message = format!(
            "`{}` has no output `{name}`",
            relative_path(&unit.folder, module.run_folder())
        );
        if is_mocked {
            message += ", and its mock counts only until that unit is applied";
        }

        let near = cx.closest(name, module.of_kind(Kind::Output).map(Declaration::name));
        cx.warning(&RULE, read.location.clone(), message)
            .suggest(near, read.location.clone());
    }
}

/// The module whose outputs a dependency gives, if its state is what is read.
pub(super) fn module_behind(cx: &Context, dependency: &Dependency) -> Option<Arc<Module>> {
    if dependency.is_enabled == Some(false)
        || dependency.skips_outputs
        || dependency.names_other_file
    {
        return None;
    }

    let module = cx.workspace.module(dependency.folder.as_ref()?);
    (module.unit_folder.is_some() && !module.files.is_empty()).then_some(module)
}

pub(super) fn has_output(module: &Module, name: &str) -> bool {
    module.named(Kind::Output, name).is_some() || module.may_hide(name)
}
