//! `unused-declaration`.

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::{Declaration, Kind, Module, Section};

static RULE: Rule = Rule {
    code: "unused-declaration",
    severity: Severity::Hint,
    reach: Reach::Unit,
    summary: "Nothing reads a variable, local value or data source",
    explanation: "\
It suggests a dependency that is not there. This is a hint: `--check` prints it only with `--hints`.
Before you remove a variable, remove it from the module's callers too.",
    wrong: r#"
variable "name" {}
variable "region" {}

output "name" {
  value = var.name
}
"#,
    right: r#"
variable "name" {}

output "name" {
  value = var.name
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

/// Of the Terragrunt units that run a module, how many are searched for uses.
const MAX_UNITS: usize = 20;

fn check(cx: &mut Context) {
    let module = cx.module;
    if module.is_damaged() || !module.unknown_files.is_empty() {
        return;
    }

    let mut is_used = uses(module);
    add_uses_by_units(cx, &mut is_used);
    for declaration in module.declarations() {
        if !exists_to_be_read(declaration.kind()) || is_used[declaration.id.0 as usize] {
            continue;
        }
        // A data source's conditions are a use in themselves.
        if declaration.has_section(Section::Lifecycle) {
            continue;
        }

        let (noun, address) = (declaration.kind().noun(), declaration.address());
        let message = format!("The {noun} `{address}` is never used");
        cx.hint(&RULE, declaration.location(), message)
            .fix(removal(declaration));
    }
}

/// What Terragrunt generates may read anything in the module.
fn add_uses_by_units(cx: &Context, is_used: &mut [bool]) {
    let workspace = cx.workspace;
    let units = workspace.indexed_units_running(&cx.folder.path);

    for unit in units
        .iter()
        .take(MAX_UNITS)
        .filter_map(|folder| workspace.unit_config(folder))
    {
        for file in workspace.supplied_files(&unit) {
            for reference in file
                .definitions
                .iter()
                .flat_map(|definition| &definition.references)
            {
                if let Some(target) = cx.module.get(&reference.target) {
                    is_used[target.id.0 as usize] = true;
                }
            }
        }
    }
}

fn exists_to_be_read(kind: Kind) -> bool {
    matches!(kind, Kind::Variable | Kind::Local | Kind::Data)
}

/// By declaration, whether another one refers to it.
fn uses(module: &Module) -> Vec<bool> {
    let mut is_used = vec![false; module.declarations().len()];
    for owner in module.declarations() {
        // Even a reference that an override replaces would break without its target.
        let definitions = owner.definitions();
        for reference in definitions.flat_map(|definition| &definition.node.references) {
            if exists_to_be_read(reference.target.kind)
                && let Some(target) = module.get(&reference.target)
                && target.id != owner.id
            {
                is_used[target.id.0 as usize] = true;
            }
        }
    }
    is_used
}

fn removal(unused: Declaration) -> Option<Fix> {
    // Its overrides would be left with nothing to override.
    if unused.definitions().count() > 1 {
        return None;
    }

    let base = unused.base();
    let change = Change::remove_item(base.file, base.node.span()).ok()?;
    Some(Fix::choice(
        format!("Remove `{}`", unused.address()),
        change,
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn a_reference_to_itself_is_no_use() {
        check_only(
            "unused",
            r#"
variable "size" {
  validation {
    condition     = var.size > 0
    error_message = "Too small."
  }
}
locals { a = 1 }
"#,
            expect![[r#"
                hint[unused-declaration] main.tf:1:11 `size`
                  The variable `var.size` is never used
                  choice: Remove `var.size`
                    - variable "size" {
                    -   validation {
                    -     condition     = var.size > 0
                    -     error_message = "Too small."
                    -   }
                    - }
                hint[unused-declaration] main.tf:7:10 `a`
                  The local value `local.a` is never used
                  choice: Remove `local.a`
                    - locals { a = 1 }
                    + locals {}
            "#]],
        );
    }

    #[test]
    fn overridden_references_and_conditions_are_uses() {
        check_only(
            "unused",
            r#"
variable "used" {}
variable "overridden" {}
output "a" { value = var.used }
data "x_y" "guard" {
  lifecycle {
    postcondition {
      condition     = self.ok
      error_message = "Not ready."
    }
  }
}
#- override.tf
variable "overridden" { default = 1 }
output "a" { value = 1 }
"#,
            expect![[r#"
                hint[unused-declaration] main.tf:2:11 `overridden`
                  The variable `var.overridden` is never used
            "#]],
        );
    }

    #[test]
    fn damage_may_hide_a_use() {
        check_only("unused", "variable \"a\" {}\noutput {{\n", expect![""]);
    }
}
