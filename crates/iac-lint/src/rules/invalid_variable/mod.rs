//! `invalid-variable`.

mod types;

use super::values::{dropped_key_finding, misfit_finding};
use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{AutomaticVariables, Declaration, FileKind, Kind, Located, Slot, SourceFile};
use iac_sema::dropped_keys;
use iac_syntax::Expr;
use iac_value::{Fault, Stop, Type, Value};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-variable",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A variable's type is not a type, or a value for it does not fit",
    explanation: "\
This covers defaults and `.tfvars` files, where a value must also be literal. A misfit is a warning
in a file that Terraform does not load by itself, since the file may be meant for another module.",
    wrong: r#"
variable "zones" {
  type    = list(string)
  default = "eu-west-2a"
}
"#,
    right: r#"
variable "zones" {
  type    = list(string)
  default = ["eu-west-2a"]
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(
    RULE,
    Check::Declaration(check_declaration),
    Check::Unit(check_variable_files)
);

fn check_declaration(cx: &mut Context, variable: Declaration) {
    if !matches!(variable.kind(), Kind::Variable | Kind::Output) || variable.is_damaged() {
        return;
    }

    if variable.flag(Slot::Nullable) == Some(false)
        && let Some(default) = variable.get(Slot::Default)
        && iac_value::constant(&default.node.value).is_null()
    {
        let message = "The default is null, which `nullable = false` rules out";
        cx.error(&RULE, default.value().location(), message);
    }

    let Some(written) = variable.get(Slot::Type) else {
        return;
    };

    if let Some(ty) = variable.declared_type()
        && let Some(default) = variable.get(Slot::Default)
    {
        check_fit(cx, variable, &ty, default.value(), Severity::Error);
    }

    // Quotes and syntax errors have findings of their own.
    let errors = &written.file.tree.errors;
    let has_error = errors
        .iter()
        .any(|error| error.span.meets(written.node.span()));
    if written.node.value.as_str().is_none()
        && !has_error
        && let Some((span, message)) = types::fault_in_type(written.value())
    {
        cx.error(&RULE, written.file.at(span), message);
    }
}

fn check_fit(
    cx: &mut Context,
    variable: Declaration,
    ty: &Type,
    value: Located<Expr>,
    severity: Severity,
) {
    let constant = iac_value::constant(value.node);
    let name = variable.address().to_string();

    if let Some(fault) = misfit(&constant, ty) {
        let mut finding = misfit_finding(cx, &RULE, value, &name, &fault);
        finding.severity = severity;
        cx.add(finding);
        return;
    }

    for key in dropped_keys(&constant.sensitive_if(variable.is_sensitive()), ty) {
        if let Some(finding) = dropped_key_finding(value, &name, &key) {
            cx.add(finding);
        }
    }
}

/// Whether Terraform is sure to refuse this value for a variable of this type.
pub(super) fn is_misfit(value: &Expr, ty: &Type) -> bool {
    misfit(&iac_value::constant(value), ty).is_some()
}

fn misfit(value: &Value, ty: &Type) -> Option<Box<Fault>> {
    match value.convert(ty) {
        Err(Stop::Fault(fault)) if fault.is_certain && !value.has_unknown() => Some(fault),
        _ => None,
    }
}

fn check_variable_files(cx: &mut Context) {
    let folder = cx.folder;
    for file in &folder.files {
        if file.kind == FileKind::Variables && file.tree.gaps.is_empty() {
            check_assignments(cx, file);
        }
    }
}

fn check_assignments(cx: &mut Context, file: &Arc<SourceFile>) {
    let is_loaded = AutomaticVariables::of(file.path()).is_some()
        && cx.workspace.is_configured(&cx.folder.path);
    for block in file.tree.body.blocks() {
        let message = "A variable file holds only `name = value` lines, and no blocks";
        cx.report(
            &RULE,
            Severity::error_if(is_loaded),
            file.at(block.kind.span),
            message,
        );
    }

    let module = cx.workspace.module_of(file);
    for assignment in file.tree.body.attributes() {
        let (name, node) = (&assignment.name.text, &assignment.value);
        let variable = module
            .as_deref()
            .and_then(|module| module.named(Kind::Variable, name));
        // Terraform does not evaluate what it has no variable for.
        let severity = Severity::error_if(is_loaded && variable.is_some());

        if let Some(computed) = node.first_computed() {
            let message = "A variable file cannot use references or functions";
            cx.report(&RULE, severity, file.at(computed.span), message);
        } else if let Some(variable) = variable
            && let Some(ty) = variable.declared_type()
        {
            check_fit(cx, variable, &ty, Located { file, node }, severity);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    #[track_caller]
    fn check(fixture: &str, expected: Expect) {
        check_only("invalid-variable", fixture, expected);
    }

    #[test]
    fn types_and_defaults() {
        check(
            r#"
variable "a" { type = integer }
variable "b" {
  type    = number
  default = "many"
}
variable "converted" {
  type    = list(number)
  default = ["1"]
}
locals {
  type    = "integer"
  default = []
}
"#,
            expect![[r#"
                error[invalid-variable] main.tf:1:23 `integer`
                  This is not a type; use `string`, `number`, `bool`, `any`, or `list()`, `set()`, `map()`, `tuple()` or `object()` of those
                error[invalid-variable] main.tf:4:13 `"many"`
                  `var.b` must be a number, but this value is text that is not one
            "#]],
        );
    }

    #[test]
    fn only_a_file_that_loads_by_itself_gives_errors() {
        check(
            r#"
variable "type" { type = number }
#- .a.auto.tfvars
type = []
#- a.auto.tfvars.old.tfvars
type = []
#- terraform.tfvars.json
{"type": "many"}
#- terraform.tfvars.old.tfvars
type = []
"#,
            expect![[r#"
                error[invalid-variable] .a.auto.tfvars:1:8 `[]`
                  `var.type` must be a number, but this value is a tuple
                warning[invalid-variable] a.auto.tfvars.old.tfvars:1:8 `[]`
                  `var.type` must be a number, but this value is a tuple
                error[invalid-variable] terraform.tfvars.json:1:10 `"many"`
                  `var.type` must be a number, but this value is text that is not one
                warning[invalid-variable] terraform.tfvars.old.tfvars:1:8 `[]`
                  `var.type` must be a number, but this value is a tuple
            "#]],
        );
    }

    #[test]
    fn a_variable_file_holds_only_literal_values() {
        check(
            r#"
variable "when" {}
variable "default" {}
#- terraform.tfvars
when       = [destroy]
default    = [for name in ["a"] : name]
depends_on = upper("a")
tags {}
"#,
            expect![[r#"
                error[invalid-variable] terraform.tfvars:1:15 `destroy`
                  A variable file cannot use references or functions
                warning[invalid-variable] terraform.tfvars:3:14 `upper("a")`
                  A variable file cannot use references or functions
                error[invalid-variable] terraform.tfvars:4:1 `tags`
                  A variable file holds only `name = value` lines, and no blocks
            "#]],
        );
    }
}
