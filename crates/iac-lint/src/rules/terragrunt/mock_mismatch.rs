//! `mock-mismatch`.

use super::dependency_outputs::{has_output, module_behind};
use crate::context::Context;
use crate::describe::a_type;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Exposure, Kind, Module};
use iac_sema::relative_path;
use iac_terragrunt::{Dependency, UnitConfig};
use iac_value::Type;

pub(super) static RULE: Rule = Rule {
    code: "mock-mismatch",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "The mocks of a dependency differ from its real outputs",
    explanation: "\
A plan that runs on mocks then tells little about the real one. This reports a mock of an output that
does not exist, a mock of another shape than the output (a single value, a list or a map), and an
output that is read while the mocks leave it out.",
    wrong: r#"
#- main.tf
#- terragrunt.hcl
dependency "network" {
  config_path  = "network"
  mock_outputs = { subnet_ids = "subnet-0" }
}
#- network/terragrunt.hcl
#- network/main.tf
output "subnet_ids" {
  value = ["subnet-1", "subnet-2"]
}
"#,
    right: r#"
#- main.tf
#- terragrunt.hcl
dependency "network" {
  config_path  = "network"
  mock_outputs = { subnet_ids = ["subnet-0"] }
}
#- network/terragrunt.hcl
#- network/main.tf
output "subnet_ids" {
  value = ["subnet-1", "subnet-2"]
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

pub(super) fn check(cx: &mut Context, unit: &UnitConfig) {
    for dependency in unit
        .dependencies
        .iter()
        .filter(|dependency| !dependency.mocks.known.is_empty())
    {
        if let Some(module) = module_behind(cx, dependency) {
            check_mocks(cx, unit, dependency, &module);
            check_reads(cx, unit, dependency, &module);
        }
    }
}

fn check_mocks(cx: &mut Context, unit: &UnitConfig, dependency: &Dependency, module: &Module) {
    let types = cx
        .workspace
        .output_types(module.run_folder())
        .unwrap_or(Type::Any);

    for (name, mock) in &dependency.mocks.known {
        let Some(key) = mock.keys.last() else {
            continue;
        };

        if !has_output(module, name) {
            let other = relative_path(&unit.folder, module.run_folder());
            let near = cx.closest(name, module.of_kind(Kind::Output).map(Declaration::name));
            cx.warning(
                &RULE,
                key.clone(),
                format!("`{other}` has no output `{name}` to mock"),
            )
            .suggest(near, key.clone());
        } else if let Some(output) = module.named(Kind::Output, name)
            && let Some(real) = types.attribute(name)
            && !mock.value.is_null()
            && have_other_shapes(&mock.value.ty(), real)
        {
            let message = format!(
                "This mock is {}, but the output `{name}` is {}",
                a_type(&mock.value.ty()),
                a_type(real)
            );
            cx.warning(&RULE, mock.written.clone(), message)
                .see(output.location(), "The real output");
        }
    }
}

fn check_reads(cx: &mut Context, unit: &UnitConfig, dependency: &Dependency, module: &Module) {
    for read in unit
        .output_reads
        .iter()
        .filter(|read| read.exposure == Exposure::Certain)
    {
        if read.dependency == dependency.name
            && let Some(name) = &read.output
            && dependency.mocks.value(name).is_none()
            && module.named(Kind::Output, name).is_some()
        {
            let message = format!(
                "The mocks leave out `{name}`, so this fails until the dependency is applied"
            );
            cx.warning(&RULE, read.location.clone(), message)
                .see(dependency.location.clone(), "The dependency");
        }
    }
}

fn have_other_shapes(first: &Type, second: &Type) -> bool {
    let shape = |ty: &Type| (ty.is_primitive(), ty.is_sequence());
    *first != Type::Any && *second != Type::Any && shape(first) != shape(second)
}
