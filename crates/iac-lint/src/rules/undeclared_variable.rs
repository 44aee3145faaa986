//! `undeclared-variable`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{
    AutomaticVariables, BodyItem, Declaration, Definition, FileKind, Kind, Located, Module,
    Section, SourceFile,
};
use iac_syntax::Attribute;
use std::sync::Arc;

pub(crate) static RULE: Rule = Rule {
    code: "undeclared-variable",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A variable file or a test sets a variable that the module does not declare",
    explanation: "\
The value is never used. A `.tfvars` file belongs to the module in its folder or, failing that, to
the nearest one up to two folders above, if that declares at least half of its names.",
    wrong: r#"
#- main.tf
variable "region" {}
#- terraform.tfvars
regoin = "eu-west-2"
"#,
    right: r#"
#- main.tf
variable "region" {}
#- terraform.tfvars
region = "eu-west-2"
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let folder = cx.folder;
    for file in folder.files.iter().filter(|file| file.tree.gaps.is_empty()) {
        match file.kind {
            FileKind::Variables => check_variable_file(cx, file),
            FileKind::Test => {
                for node in &file.definitions {
                    if node.address.kind == Kind::Run {
                        check_run(cx, Located { file, node });
                    }
                }
            }
            _ => {}
        }
    }
}

fn check_variable_file(cx: &mut Context, file: &Arc<SourceFile>) {
    let Some(module) = cx.workspace.module_of(file) else {
        return;
    };

    // A unit may read the file as data, and pass on only a part of it.
    if cx.workspace.is_read_by_its_unit(file.path())
        && AutomaticVariables::of(file.path()).is_none()
    {
        return;
    }

    for assignment in BodyItem::of_file(file).filter_map(BodyItem::attribute) {
        check_assignment(cx, &module, assignment);
    }
}

fn check_run(cx: &mut Context, run: Located<Definition>) {
    let Some(module) = cx.workspace.module_under_test(run.file, &run.node.block) else {
        return;
    };

    // A value that the run itself reads needs no variable.
    let is_read = |name: &str| {
        let mut targets = run
            .node
            .references
            .iter()
            .map(|reference| &reference.target);
        targets.any(|target| target.kind == Kind::Variable && target.name == name)
    };
    for variables in run.nested().sections(Section::TestVariables) {
        for assignment in variables.items().filter_map(BodyItem::attribute) {
            if !is_read(&assignment.node.name.text) {
                check_assignment(cx, &module, assignment);
            }
        }
    }
}

fn check_assignment(cx: &mut Context, module: &Module, assignment: Located<Attribute>) {
    let name = &assignment.node.name.text;
    if module.named(Kind::Variable, name).is_some() || module.may_hide(name) {
        return;
    }

    let near = cx.closest(name, module.of_kind(Kind::Variable).map(Declaration::name));
    let message = format!("The module has no variable `{name}`");
    cx.warning(&RULE, assignment.name_location(), message)
        .suggest(near, assignment.name_location());
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn variable_files_and_runs_in_both_syntaxes() {
        check_only(
            "undeclared-variable",
            r#"
variable "region" {}
#- a.tfvars
regoin = 1
count  = 1
#- a.tftest.hcl
run "a" {
  variables { providers = {} }
}
#- b.tftest.json
{"run": {"b": {"variables": {"region": 1, "module": 2}}}}
"#,
            expect![[r#"
                warning[undeclared-variable] a.tftest.hcl:2:15 `providers`
                  The module has no variable `providers`
                warning[undeclared-variable] a.tfvars:1:1 `regoin`
                  The module has no variable `regoin`; did you mean `region`?
                  choice: Change to `region`
                    - regoin = 1
                    + region = 1
                warning[undeclared-variable] a.tfvars:2:1 `count`
                  The module has no variable `count`
                warning[undeclared-variable] b.tftest.json:1:44 `module`
                  The module has no variable `module`
            "#]],
        );
    }

    #[test]
    fn a_run_may_read_its_own_values_or_test_another_module() {
        check_only(
            "undeclared-variable",
            r#"
variable "region" {}
#- setup/main.tf
variable "seed" {}
#- a.tftest.hcl
run "a" {
  variables { expected = 1 }
  assert { condition = var.expected == 1 }
}
run "b" {
  module { source = "./setup" }
  variables { seed = 1 }
}
"#,
            expect![""],
        );
    }
}
