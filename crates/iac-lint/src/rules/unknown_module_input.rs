//! `unknown-module-input`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Kind};

static RULE: Rule = Rule {
    code: "unknown-module-input",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A module call sets a variable that the module does not have",
    explanation: "\
Checked for local modules, and for installed ones whose source and version still match the call.",
    wrong: r#"
#- main.tf
module "network" {
  source = "./network"
  nmae   = "core"
}
#- network/main.tf
variable "name" {
  default = "main"
}
"#,
    right: r#"
#- main.tf
module "network" {
  source = "./network"
  name   = "core"
}
#- network/main.tf
variable "name" {
  default = "main"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    for call in module.of_kind(Kind::Module) {
        let Some(called) = cx.called_module(call) else {
            continue;
        };

        for input in call.inputs() {
            let name = &input.node.name.text;
            if called.named(Kind::Variable, name).is_some() || called.may_hide(name) {
                continue;
            }

            let near = cx.closest(name, called.of_kind(Kind::Variable).map(Declaration::name));
            let message = format!("The module has no variable `{name}`");
            cx.error(&RULE, input.name_location(), message)
                .suggest(near, input.name_location());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, check_only};
    use expect_test::expect;

    #[test]
    fn only_the_meta_arguments_of_a_call_are_no_inputs() {
        check_only(
            "unknown-module",
            r#"
module "m" {
  source     = "./m"
  count      = 1
  depends_on = []
  providers  = {}
  type       = 1
  nmae       = 1
  when       = 1
  _ { for_each = 1 }
}
#- m/main.tf
variable "type" {}
variable "name" { default = 1 }
"#,
            expect![[r#"
                error[unknown-module-input] main.tf:7:3 `nmae`
                  The module has no variable `nmae`; did you mean `name`?
                  choice: Change to `name`
                    -   nmae       = 1
                    +   name       = 1
                error[unknown-module-input] main.tf:8:3 `when`
                  The module has no variable `when`
                error[unknown-module-input] main.tf:9:7 `for_each`
                  The module has no variable `for_each`
            "#]],
        );
    }

    #[test]
    fn a_module_is_installed_under_its_root_also_when_a_child_calls_it() {
        let fixture = Fixture::new(
            r#"
module "app" { source = "./app" }
#- app/main.tf
module "m" {
  source = "acme/net/aws"
  nmae   = "x"
}
#- .terraform/modules/modules.json
{"Modules": [{
  "Key": "app.m",
  "Source": "registry.terraform.io/acme/net/aws",
  "Version": "1.0.0",
  "Dir": ".terraform/modules/app.m"
}]}
#- .terraform/modules/app.m/main.tf
variable "name" { default = "" }
"#,
        );

        let found = crate::memory::check(&fixture.workspace, &fixture.folder().join("app"));
        let messages: Vec<&str> = found
            .iter()
            .map(|finding| finding.message.as_str())
            .collect();
        assert_eq!(
            messages,
            ["The module has no variable `nmae`; did you mean `name`?"]
        );
    }
}
