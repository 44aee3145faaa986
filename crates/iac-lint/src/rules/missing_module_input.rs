//! `missing-module-input`.

use crate::add_arguments::{Required, add_arguments};
use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Kind, Meaning, Module, Section, Slot, check_variable_name};
use iac_value::Type;
use rustc_hash::FxHashSet;

static RULE: Rule = Rule {
    code: "missing-module-input",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A module call leaves out a variable that has no default",
    explanation: "\
Checked for local modules, and for installed ones whose source and version still match the call.",
    wrong: r#"
#- main.tf
module "network" {
  source = "./network"
}
#- network/main.tf
variable "cidr" {}
"#,
    right: r#"
#- main.tf
module "network" {
  source = "./network"
  cidr   = "10.0.0.0/16"
}
#- network/main.tf
variable "cidr" {}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

const MAX_RELATED: usize = 5;

fn check(cx: &mut Context) {
    let module = cx.module;
    for call in module.of_kind(Kind::Module) {
        let Some(called) = cx.called_module(call) else {
            continue;
        };

        let missing = unset_variables(call, called);
        if !missing.is_empty()
            && !call.has_computed_inputs()
            && !may_have_lost_default(called, &missing)
        {
            report(cx, call, &missing);
        }
    }
}

fn unset_variables<'m>(call: Declaration, called: &'m Module) -> Vec<Declaration<'m>> {
    // An override cannot supply what the original call lacks. An input that is written as a block,
    // and a variable with a reserved name, have findings of their own.
    let given: FxHashSet<&str> = call
        .base()
        .items()
        .map(|item| item.node.name().text.as_str())
        .collect();

    let is_unset = |variable: &Declaration| {
        !given.contains(variable.name())
            && variable.get(Slot::Default).is_none()
            && !variable.is_damaged()
            && check_variable_name(variable.name()).is_ok()
    };
    called.of_kind(Kind::Variable).filter(is_unset).collect()
}

/// A slip in the name `default`, or an override that is lost, makes a variable look required.
fn may_have_lost_default(called: &Module, missing: &[Declaration]) -> bool {
    let mut items = missing.iter().flat_map(|variable| variable.items());
    let has_slip = items.any(|item| {
        matches!(
            item.meaning,
            Meaning::Argument(Slot::Unexpected) | Meaning::Block(Section::Unknown)
        )
    });
    let has_damaged_override = called
        .files
        .iter()
        .any(|file| file.is_override && !file.tree.gaps.is_empty());

    has_slip || has_damaged_override || !called.unreadable.is_empty()
}

fn report(cx: &mut Context, call: Declaration, missing: &[Declaration]) {
    let names: Vec<&str> = missing.iter().map(|variable| variable.name()).collect();
    let verb = if names.len() == 1 { "has" } else { "have" };
    let message = format!(
        "This call must set `{}`, which {verb} no default",
        names.join("`, `")
    );

    let required = missing.iter().map(|variable| {
        Required::Argument(
            variable.name(),
            variable.declared_type().unwrap_or(Type::Any),
        )
    });
    let mut fix = None;
    if call.section() == Section::ModuleCall {
        fix = add_arguments(call.base().nested().body(), required);
    }

    let finding = cx.error(&RULE, call.location(), message).fix(fix);
    for variable in missing.iter().take(MAX_RELATED) {
        finding.see(
            variable.location(),
            format!("`{}` is declared here", variable.name()),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn adds_empty_values_and_takes_none_from_an_override() {
        check_only(
            "missing-module",
            r#"
module "m" { source = "./m" }
#- override.tf
module "m" { default = "a" }
#- m/main.tf
variable "default" { type = string }
variable "type" { type = list(string) }
variable "optional" { default = null }
"#,
            expect![[r#"
                error[missing-module-input] main.tf:1:9 `m`
                  This call must set `default`, `type`, which have no default
                  see m/main.tf:1:11 `default`: `default` is declared here
                  see m/main.tf:2:11 `type`: `type` is declared here
                  choice: Add the required arguments
                    - module "m" { source = "./m" }
                    + module "m" {
                    +   source = "./m"
                    +   default = ""
                    +   type = []
                    + }
            "#]],
        );
    }

    #[test]
    fn faults_in_the_called_module_are_not_the_callers() {
        check_only(
            "missing-module",
            r#"
module "slip" { source = "./slip" }
module "reserved" {
  source = "./reserved"
  _ { escaped = 1 }
}
#- slip/main.tf
variable "a" { defualt = 1 }
#- reserved/main.tf
variable "count" {}
variable "escaped" {}
"#,
            expect![""],
        );
    }
}
