//! `legacy-quotes`.

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::invalid_variable::is_misfit;
use iac_edit::Change;
use iac_model::{Address, Argument, Dialect, Located, Section, Slot, SourceFile};
use iac_syntax::{Edit, Expr, parse_expression};
use iac_value::Type;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "legacy-quotes",
    severity: Severity::Error,
    reach: Reach::File,
    summary: "A reference, keyword or type is in quotes, as Terraform 0.11 needed",
    explanation:
        "\
Terraform warns about quotes in `depends_on`, `provider`, `providers`, `when` and `on_failure`, and
refuses them around a type. `\"list\"` and `\"map\"` took more than strings, so `--fix` writes
`list(any)` and `map(any)`. If every caller passes strings, choose `list(string)` or `map(string)`.",
    wrong: r#"
variable "name" {
  type = "string"
}
"#,
    right: r#"
variable "name" {
  type = string
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(
    RULE,
    Check::WrittenArgument(check_argument),
    Check::File(check_types)
);

fn check_argument(cx: &mut Context, file: &Arc<SourceFile>, argument: &Argument) {
    if file.is_json {
        return;
    }

    let (value, place) = (&argument.attribute.value, argument.place);
    let mut check = |node: &Expr| check_quotes(cx, Located { file, node }, place.slot);
    match place.slot {
        Slot::Provider => check(value),
        Slot::When | Slot::OnFailure if place.within == Section::Provisioner => check(value),
        Slot::DependsOn => {
            for entry in value.as_tuple().unwrap_or_default() {
                check(entry);
            }
        }
        Slot::Providers => {
            for (key, passed) in value.as_object().unwrap_or_default() {
                check(key);
                check(passed);
            }
        }
        _ => {}
    }
}

fn check_quotes(cx: &mut Context, quoted: Located<Expr>, slot: Slot) {
    let Located { file, node } = quoted;
    if !quoted.text().starts_with('"') {
        return;
    }

    let unquoted = node.unquoted();
    let (inner, bare, severity) = if let (Some(inner), Some(text)) = (&unquoted, node.as_str()) {
        (inner, text, Severity::Warning)
    } else if let Some(inner) = node.sole_interpolation() {
        (inner, &file.text()[inner.span], Severity::Error)
    } else {
        return;
    };
    let Some((root, _)) = inner.as_path() else {
        return;
    };

    let message = format!("Write `{bare}` without quotes");
    let finding = cx.report(&RULE, severity, quoted.location(), message);

    // Without its quotes, `provider = "${var.x}"` would name a provider called `var`.
    let was_computed = slot != Slot::DependsOn
        && unquoted.is_none()
        && inner.as_keyword().is_none()
        && Address::kind_after(&root.text, Dialect::Configuration).is_some();
    let loses_comment = unquoted.is_none() && Change::unwrap_interpolation(file, node).is_err();
    if was_computed || loses_comment {
        return;
    }

    // A plain edit, since a key of `providers` must not gain parentheses.
    let change =
        Change::rewrite_expression(file, node.span, [Edit::replace(node.span, bare.trim())]);
    finding.fix(change.map(|change| Fix::safe("Remove the quotes", change)));
}

fn check_types(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.is_json {
        return;
    }

    for definition in &file.definitions {
        if let Some(written) = definition.get(Slot::Type)
            && let Some(text) = written.value.as_str()
        {
            let declaration = cx.module.get(&definition.address);
            let default = declaration.and_then(|variable| variable.expression(Slot::Default));
            report_type(
                cx,
                Located {
                    file,
                    node: &written.value,
                },
                text,
                default,
            );
        }
    }
}

fn report_type(cx: &mut Context, quoted: Located<Expr>, text: &str, default: Option<&Expr>) {
    let change_to = |spelling: &str| {
        let ty = Type::parse(&parse_expression(spelling).0)?;
        if default.is_some_and(|default| is_misfit(default, &ty)) {
            return None;
        }
        let change = Change::replace_expression(quoted.file, quoted.node.span, spelling).ok()?;
        Some(Fix::choice(format!("Change to `{spelling}`"), change))
    };

    let finding = cx.error(&RULE, quoted.location(), "A type is written without quotes");
    if matches!(text, "list" | "map") {
        // Only the callers know whether the elements are strings.
        finding
            .fix(change_to(&format!("{text}(any)")).map(|fix| fix.safe_if(true)))
            .fix(change_to(&format!("{text}(string)")));
    } else {
        finding.fix(change_to(text).map(|fix| fix.safe_if(true)));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check_fixed, check_only};
    use expect_test::expect;

    #[test]
    fn references_and_keywords_lose_their_quotes() {
        check_fixed(
            r#"
resource "x_y" "a" {
  provider   = "x.west"
  depends_on = ["x_y.b[\"a#1\"]", "${x_y.c}"]
  provisioner "local-exec" {
    when       = "destroy"
    on_failure = "continue"
  }
}
module "m" {
  source    = "a/b/c"
  providers = { "x.east" = "x.west", x = x }
}
import { provider = "x" }
"#,
            expect![[r#"
                #- main.tf
                resource "x_y" "a" {
                  provider   = x.west
                  depends_on = [x_y.b["a#1"], x_y.c]
                  provisioner "local-exec" {
                    when       = destroy
                    on_failure = continue
                  }
                }
                module "m" {
                  source    = "a/b/c"
                  providers = { x.east = x.west, x = x }
                }
                import { provider = x }
            "#]],
        );
    }

    #[test]
    fn a_computed_provider_and_a_comment_are_left_to_the_author() {
        check_only(
            "legacy",
            r#"
resource "x_y" "a" {
  provider   = "${var.provider}"
  depends_on = ["${x_y.b /* why */}"]
}
"#,
            expect![[r#"
                error[legacy-quotes] main.tf:2:16 `"${var.provider}"`
                  Write `var.provider` without quotes
                error[legacy-quotes] main.tf:3:17 `"${x_y.b /* why */}"`
                  Write `x_y.b` without quotes
            "#]],
        );
    }

    #[test]
    fn the_safe_fix_never_narrows_a_type() {
        check_only(
            "legacy",
            r#"
variable "plain" { type = "string" }
variable "unknown" { type = "text" }
variable "either" { type = "list" }
variable "objects" {
  type    = "map"
  default = { a = { port = 80 } }
}
variable "mixed" {
  type    = "list"
  default = [1, true]
}
"#,
            expect![[r#"
                error[legacy-quotes] main.tf:1:27 `"string"`
                  A type is written without quotes
                  fix: Change to `string`
                    - variable "plain" { type = "string" }
                    + variable "plain" { type = string }
                error[legacy-quotes] main.tf:2:29 `"text"`
                  A type is written without quotes
                error[legacy-quotes] main.tf:3:28 `"list"`
                  A type is written without quotes
                  fix: Change to `list(any)`
                    - variable "either" { type = "list" }
                    + variable "either" { type = list(any) }
                  choice: Change to `list(string)`
                    - variable "either" { type = "list" }
                    + variable "either" { type = list(string) }
                error[legacy-quotes] main.tf:5:13 `"map"`
                  A type is written without quotes
                  fix: Change to `map(any)`
                    -   type    = "map"
                    +   type    = map(any)
                error[legacy-quotes] main.tf:9:13 `"list"`
                  A type is written without quotes
                  choice: Change to `list(string)`
                    -   type    = "list"
                    +   type    = list(string)
            "#]],
        );
    }

    #[test]
    fn strings_named_like_meta_arguments_are_values() {
        check_only(
            "legacy",
            r#"
locals {
  provider   = "aws"
  depends_on = ["a.b"]
  type       = "string"
}
provider "x" { depends_on = ["a.b"] }
module "m" {
  source   = "a/b/c"
  provider = "aws"
  _ { providers = { a = "b" } }
}
data "x_y" "a" {
  provisioner { when = "destroy" }
  rule { provider = "aws" }
  _ { provider = "aws" }
}
#- other.tf.json
{"resource": {"x_y": {"a": {"provider": "x"}}}, "variable": {"a": {"type": "string"}}}
"#,
            expect![""],
        );
    }
}
