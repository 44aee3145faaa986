//! `legacy-interpolation`.

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_edit::Change;
use iac_model::{Argument, Slot, SourceFile};
use iac_syntax::{Expr, ExprKind};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "legacy-interpolation",
    severity: Severity::Hint,
    reach: Reach::File,
    summary: "A string holds nothing but one interpolation",
    explanation: "\
`\"${var.x}\"` has meant exactly `var.x` since Terraform 0.12. This is a hint, and `--fix` unwraps it.",
    wrong: r#"
output "folder" {
  value = "${path.module}"
}
"#,
    right: r#"
output "folder" {
  value = path.module
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(RULE, Check::WrittenArgument(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>, argument: &Argument) {
    // There the quotes do harm, which other rules report.
    let takes_no_string = matches!(
        argument.place.slot,
        Slot::Type
            | Slot::DependsOn
            | Slot::Provider
            | Slot::Providers
            | Slot::When
            | Slot::OnFailure
    );
    if !file.is_json && !takes_no_string {
        check_expression(cx, file, &argument.attribute.value);
    }
}

fn check_expression(cx: &mut Context, file: &SourceFile, expr: &Expr) {
    if is_only_a_wrapper(file, expr) {
        let change = Change::unwrap_interpolation(file, expr);
        let message = "`\"${ }\"` around a whole value does nothing";
        cx.hint(&RULE, file.at(expr.span), message)
            .fix(change.map(|change| Fix::safe("Unwrap it", change)));
    }

    match &expr.kind {
        // As a key, this is still the usual spelling.
        ExprKind::Object(entries) => {
            for (_, value) in entries {
                check_expression(cx, file, value);
            }
        }
        ExprKind::Invalid(_) => {}
        _ => expr.for_each_child(&mut Vec::new(), &mut |child, _| {
            check_expression(cx, file, child)
        }),
    }
}

fn is_only_a_wrapper(file: &SourceFile, expr: &Expr) -> bool {
    expr.sole_interpolation().is_some()
        && !file
            .tree
            .errors
            .iter()
            .any(|error| error.span.meets(expr.span))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check_fixed, check_only};
    use expect_test::expect;

    #[test]
    fn unwrapping_keeps_each_value() {
        check_fixed(
            r#"
locals {
  name      = "${local.a}"-1
  keyword   = [for x in [1]:"${x}"if true]
  operand   = "${1 + 2}" * 3
  splat     = "${local.list.*.id}"[0]
  stripped  = "${~ 1 ~}"
  nested    = "a${"${1}"}"
  twice     = "${"${1}"}"
  key       = { "${local.a}" = "${local.a}" }
  multiline = "${true
    ? 1 : 2}"
}
"#,
            expect![[r#"
                #- main.tf
                locals {
                  name      = local.a -1
                  keyword   = [for x in [1]:x if true]
                  operand   = (1 + 2) * 3
                  splat     = (local.list.*.id)[0]
                  stripped  = 1
                  nested    = "a${1}"
                  twice     = 1
                  key       = { "${local.a}" = local.a }
                  multiline = (true
                    ? 1 : 2)
                }
            "#]],
        );
    }

    #[test]
    fn what_makes_a_string_is_no_wrapper() {
        check_only(
            "legacy",
            r#"
locals {
  before    = " ${~ 1}"
  after     = "${1 ~} "
  directive = "%{ if true }${1}%{ endif }"
  heredoc   = <<-TEXT
    ${1~}
  TEXT
}
#- other.tf.json
{"locals": {"json": "${1}"}}
"#,
            expect![""],
        );
    }

    #[test]
    fn a_comment_is_not_fixed_away() {
        check_only(
            "legacy",
            "locals { a = \"${1 /* one */}\" }\n",
            expect![[r#"
                hint[legacy-interpolation] main.tf:1:14 `"${1 /* one */}"`
                  `"${ }"` around a whole value does nothing
            "#]],
        );
    }

    #[test]
    fn values_named_like_meta_arguments_are_unwrapped() {
        check_fixed(
            r#"
locals { depends_on = ["${1}"] }
provider "x" { depends_on = ["${1}"] }
data "x_y" "a" {
  type = "${1}"
  provisioner { when = "${1}" }
}
"#,
            expect![[r#"
                #- main.tf
                locals { depends_on = [1] }
                provider "x" { depends_on = [1] }
                data "x_y" "a" {
                  type = 1
                  provisioner { when = 1 }
                }
            "#]],
        );
    }
}
