//! `invalid-reference`.

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::undeclared_reference::{retarget, severity};
use iac_edit::Change;
use iac_model::{
    Address, Builtin, Declaration, Exposure, Guards, Kind, Located, Namespace, Resolved, Section,
    Slot,
};
use iac_syntax::{Edit, Expr, Step, quote};

static RULE: Rule = Rule {
    code: "invalid-reference",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "A reference is malformed, or has no meaning where it is",
    explanation: "\
A word on its own is not a value: text needs quotes, and a variable needs `var.`. `each` needs
`for_each`, `count` needs `count`, and `self` belongs in provisioners, connections and
postconditions. A resource cannot read itself.",
    wrong: r#"
resource "terraform_data" "names" {
  count = 2
  input = each.key
}
"#,
    right: r#"
resource "terraform_data" "names" {
  count = 2
  input = count.index
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Module(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    for reference in module.declarations().flat_map(Declaration::references) {
        if reference.node.is_dependency() && !reference.node.is_doubtful() {
            check_reference(cx, reference);
        }
    }
}

fn check_reference(cx: &mut Context, reference: Resolved) {
    let Resolved { owner, node, .. } = reference;
    if node.place.slot == Slot::Default {
        let message = "A default must be a literal value; compute one in a local value instead";
        cx.error(&RULE, reference.location(), message);
        return;
    }

    match node.target.kind {
        Kind::Builtin if !owner.is_damaged() => check_builtin(cx, reference),
        Kind::Malformed if !owner.is_damaged() => report_malformed(cx, reference),
        kind if kind.is_resource() && node.target == *owner.address() => {
            check_own_name(cx, reference)
        }
        Kind::Data => check_scope(cx, reference),
        _ => {}
    }
}

fn check_builtin(cx: &mut Context, reference: Resolved) {
    let target = &reference.node.target;
    let Some(namespace) = target.namespace() else {
        return;
    };

    if let Some(message) = why_unavailable(namespace, reference) {
        cx.report(&RULE, severity(reference), reference.location(), message);
        return;
    }

    let names = namespace.names();
    if target.name.is_empty() || names.contains(&target.name.as_str()) {
        return;
    }

    // `terraform.env` is the old name of the workspace.
    let near = if target.builtin() == Some(Builtin::Workspace) {
        Some("workspace")
    } else {
        iac_model::closest(&target.name, names.iter().copied())
    };
    let message = format!(
        "`{}` has no `{}`, only `{}`",
        target.ty,
        target.name,
        names.join("`, `")
    );
    cx.report(&RULE, severity(reference), reference.location(), message)
        .suggest(near, reference.file.at(reference.node.name_span));
}

fn why_unavailable(namespace: Namespace, reference: Resolved) -> Option<&'static str> {
    let (owner, place) = (reference.owner, &reference.node.place);
    // A `removed` block stands for a resource whose repetition is no longer written anywhere.
    let is_repeated_by = |slot| {
        owner.section() == Section::Removed || (owner.get(slot).is_some() && place.slot != slot)
    };

    match namespace {
        Namespace::Each if !is_repeated_by(Slot::ForEach) => {
            Some("`each` is only available in a block that has `for_each`")
        }
        Namespace::Count if !is_repeated_by(Slot::Count) => {
            Some("`count.index` is only available in a block that has `count`")
        }
        Namespace::Own if !place.has_self() => {
            Some("`self` is only available in a provisioner, a connection or a postcondition")
        }
        _ => None,
    }
}

fn report_malformed(cx: &mut Context, reference: Resolved) {
    let word = &reference.node.target.ty;
    let Some(kind) = Address::kind_after(word, reference.owner.base().node.dialect) else {
        check_bare_word(cx, reference);
        return;
    };

    let rest = if kind.is_typed() { "TYPE.NAME" } else { "NAME" };
    let message =
        format!("`{word}` cannot be used on its own or with an index; write `{word}.{rest}`");
    cx.report(&RULE, severity(reference), reference.location(), message);
}

fn check_bare_word(cx: &mut Context, reference: Resolved) {
    let Resolved { file, node, .. } = reference;
    let (module, word) = (cx.module, node.target.ty.as_str());

    // Terraform fails on a type only when it evaluates one, which `try` may catch.
    let is_type = matches!(word, "string" | "number" | "bool" | "any");
    if is_type && node.guards.exposure() == Exposure::Caught {
        return;
    }

    let message = format!("`{word}` on its own refers to nothing, and text needs double quotes");
    let finding = cx.report(&RULE, severity(reference), reference.location(), message);

    let namesake = module
        .named(Kind::Variable, word)
        .or_else(|| module.named(Kind::Local, word));
    if let Some(meant) = namesake {
        let address = meant.address().to_string();
        finding.suggest_change(&address, retarget(Located { file, node }, &address));
    }
    if !file.is_json && node.steps.is_empty() {
        let change = Change::replace_expression(file, node.span, &quote(word));
        finding.fix(change.map(|change| Fix::choice("Put it in quotes", change)));
    }
}

fn check_own_name(cx: &mut Context, reference: Resolved) {
    let (owner, place) = (reference.owner, &reference.node.place);
    let is_allowed = place.slot == Slot::DependsOn
        || matches!(
            place.within,
            Section::Provisioner | Section::Connection | Section::ActionTrigger
        );
    if is_allowed || owner.is_damaged() {
        return;
    }

    // With no instance, nothing is evaluated.
    let is_certain = !reference.guards().contains(Guards::DORMANT)
        && (!owner.is_repeated() || place.slot.is_repetition());
    let advice = if place.within == Section::Postcondition {
        "; use `self`"
    } else {
        ""
    };

    let message = format!("`{}` cannot refer to itself{advice}", owner.address());
    cx.report(
        &RULE,
        Severity::error_if(is_certain),
        reference.location(),
        message,
    );
}

fn check_scope(cx: &mut Context, reference: Resolved) {
    if let Some(check) = reference
        .declaration()
        .and_then(Declaration::enclosing_check)
        && check.id != reference.owner.id
    {
        let target = &reference.node.target;
        let message = format!("`{target}` can only be read inside its `check` block");
        cx.error(&RULE, reference.location(), message);
    }
}

/// Checks a key of an object. `invalid-call` calls this, so that one walk serves both rules.
pub(super) fn check_key(cx: &mut Context, key: Located<Expr>, severity: Severity) {
    let is_name = |step: &Step| step.name().is_some_and(|name| !name.is_empty());
    let Some((_, steps @ [_, ..])) = key.node.as_path() else {
        return;
    };
    if key.file.is_json || !steps.iter().all(is_name) {
        return;
    }

    let message =
        "A key with a dot needs parentheses if it is a reference, or quotes if it is text";
    let finding = cx.report(&RULE, severity, key.location(), message);

    let span = key.node.span;
    for (title, text) in [
        ("Use its value as the key", format!("({})", key.text())),
        ("Use this text as the key", quote(key.text())),
    ] {
        let change = Change::rewrite_expression(key.file, span, [Edit::replace(span, text)]);
        finding.fix(change.map(|change| Fix::choice(title, change)));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    #[track_caller]
    fn check(fixture: &str, expected: Expect) {
        check_only("invalid-reference", fixture, expected);
    }

    #[test]
    fn built_in_names_out_of_place() {
        check(
            r#"
resource "x_y" "a" {
  for_each = each.value
  a        = count.index
  b        = self.id
  c        = each.vaule
  d        = terraform.env
}
"#,
            expect![[r#"
                error[invalid-reference] main.tf:2:14 `each.value`
                  `each` is only available in a block that has `for_each`
                error[invalid-reference] main.tf:3:14 `count.index`
                  `count.index` is only available in a block that has `count`
                error[invalid-reference] main.tf:4:14 `self`
                  `self` is only available in a provisioner, a connection or a postcondition
                error[invalid-reference] main.tf:5:14 `each.vaule`
                  `each` has no `vaule`, only `key`, `value`; did you mean `value`?
                  choice: Change to `value`
                    -   c        = each.vaule
                    +   c        = each.value
                error[invalid-reference] main.tf:6:14 `terraform.env`
                  `terraform` has no `env`, only `workspace`, `applying`; did you mean `workspace`?
                  choice: Change to `workspace`
                    -   d        = terraform.env
                    +   d        = terraform.workspace
            "#]],
        );
    }

    #[test]
    fn built_in_names_in_place() {
        check(
            r#"
resource "x_y" "a" {
  count = 1
  rule { count = count.index }
  provisioner "local-exec" { command = self.id }
  _ { count = count.index }
}
action "x_y" "a" {
  config { id = [caller.id, caller] }
}
removed {
  from = x_y.gone
  provisioner "local-exec" { command = each.key }
}
"#,
            expect![""],
        );
    }

    #[test]
    fn values_named_like_meta_arguments_grant_nothing() {
        check(
            r#"
locals {
  for_each   = 1
  connection = [self.id, each.key]
  default    = path.module
}
module "m" {
  source      = "a/b/c"
  provisioner = self.id
}
data "x_y" "a" {
  connection { id = self.id }
  rule { depends_on = data.x_y.a.id }
}
"#,
            expect![[r#"
                error[invalid-reference] main.tf:3:17 `self`
                  `self` is only available in a provisioner, a connection or a postcondition
                error[invalid-reference] main.tf:3:26 `each.key`
                  `each` is only available in a block that has `for_each`
                error[invalid-reference] main.tf:8:17 `self`
                  `self` is only available in a provisioner, a connection or a postcondition
                error[invalid-reference] main.tf:11:21 `self`
                  `self` is only available in a provisioner, a connection or a postcondition
                error[invalid-reference] main.tf:12:23 `data.x_y.a`
                  `data.x_y.a` cannot refer to itself
            "#]],
        );
    }

    #[test]
    fn malformed_references() {
        check(
            r#"
variable "zones" {}
locals {
  a = var["zones"]
  b = data.x_y
  c = zones[0]
  d = blue
  e = try(string, 1)
  f = { var.zones = 1 }
}
"#,
            expect![[r#"
                error[invalid-reference] main.tf:3:7 `var`
                  `var` cannot be used on its own or with an index; write `var.NAME`
                error[invalid-reference] main.tf:4:7 `data`
                  `data` cannot be used on its own or with an index; write `data.TYPE.NAME`
                error[invalid-reference] main.tf:5:7 `zones`
                  `zones` on its own refers to nothing, and text needs double quotes; did you mean `var.zones`?
                  choice: Change to `var.zones`
                    -   c = zones[0]
                    +   c = var.zones[0]
                error[invalid-reference] main.tf:6:7 `blue`
                  `blue` on its own refers to nothing, and text needs double quotes
                  choice: Put it in quotes
                    -   d = blue
                    +   d = "blue"
                error[invalid-reference] main.tf:8:9 `var.zones`
                  A key with a dot needs parentheses if it is a reference, or quotes if it is text
                  choice: Use its value as the key
                    -   f = { var.zones = 1 }
                    +   f = { (var.zones) = 1 }
                  choice: Use this text as the key
                    -   f = { var.zones = 1 }
                    +   f = { "var.zones" = 1 }
            "#]],
        );
    }

    #[test]
    fn a_resource_cannot_read_itself() {
        check(
            r#"
resource "x_y" "a" {
  lifecycle {
    postcondition { condition = x_y.a.ok }
  }
  provisioner "local-exec" { command = x_y.a.id }
}
resource "x_y" "b" {
  count = length(x_y.b)
  name  = x_y.b[0].name
}
"#,
            expect![[r#"
                error[invalid-reference] main.tf:3:33 `x_y.a`
                  `x_y.a` cannot refer to itself; use `self`
                error[invalid-reference] main.tf:8:18 `x_y.b`
                  `x_y.b` cannot refer to itself
                warning[invalid-reference] main.tf:9:11 `x_y.b`
                  `x_y.b` cannot refer to itself
            "#]],
        );
    }

    #[test]
    fn defaults_and_scoped_data_sources() {
        check(
            r#"
variable "a" { default = local.undeclared }
check "health" {
  data "x_y" "probe" {}
  assert { condition = data.x_y.probe.ok }
}
output "a" { value = data.x_y.probe.ok }
"#,
            expect![[r#"
                error[invalid-reference] main.tf:1:26 `local.undeclared`
                  A default must be a literal value; compute one in a local value instead
                error[invalid-reference] main.tf:6:22 `data.x_y.probe`
                  `data.x_y.probe` can only be read inside its `check` block
            "#]],
        );
    }
}
