//! `undeclared-reference`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_edit::{Change, EditError};
use iac_model::{
    Address, Declaration, FileKind, Guards, Kind, Located, Module, Reference, Resolved, Role,
    Section, Slot,
};
use iac_syntax::Edit;

pub(super) static RULE: Rule = Rule {
    code: "undeclared-reference",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A reference names something that the module does not declare",
    explanation: "\
It is a warning where Terraform may never look: in the content of a `dynamic` block that may be
empty, in a `provider` block that no resource here uses, or for a provider alias that a caller might
pass in. The assertions of a test are checked against the module that it runs.",
    wrong: r#"
variable "region" {}

output "region" {
  value = var.regoin
}
"#,
    right: r#"
variable "region" {}

output "region" {
  value = var.region
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Module(check_module), Check::Unit(check_tests));

fn check_module(cx: &mut Context) {
    let module = cx.module;
    for reference in module.declarations().flat_map(Declaration::references) {
        let Resolved { file, node, .. } = reference;
        if node.is_doubtful() {
            continue;
        }

        match node.role {
            Role::Provider => check_alias(cx, reference),
            Role::Dependency if needs_declaration(node) && reference.declaration().is_none() => {
                report(cx, module, Located { file, node }, severity(reference));
            }
            _ => {}
        }
    }
}

/// The other references are for `invalid-reference` to judge.
fn needs_declaration(reference: &Reference) -> bool {
    !matches!(reference.target.kind, Kind::Builtin | Kind::Malformed)
        && reference.place.slot != Slot::Default
}

/// An error where Terraform is sure to look the reference up.
pub(super) fn severity(reference: Resolved) -> Severity {
    let Resolved { owner, node, .. } = reference;
    let needs_instance = node.place.slot == Slot::ReplaceTriggeredBy
        || (owner.kind() == Kind::Module && node.target.kind == Kind::Builtin);

    let may_be_skipped =
        reference.guards().contains(Guards::DORMANT) || (needs_instance && owner.is_repeated());
    Severity::error_if(!may_be_skipped)
}

fn check_tests(cx: &mut Context) {
    let folder = cx.folder;
    for file in &folder.files {
        if file.kind != FileKind::Test || !file.tree.gaps.is_empty() {
            continue;
        }

        for run in &file.definitions {
            if run.address.kind != Kind::Run {
                continue;
            }
            let Some(module) = cx.workspace.module_under_test(file, &run.block) else {
                continue;
            };

            for node in &run.references {
                if asserts_on_module(node) && module.get(&node.target).is_none() {
                    report(cx, &module, Located { file, node }, Severity::Error);
                }
            }
        }
    }
}

/// Variables may come from the test or the command line, and runs are the test's own.
fn asserts_on_module(reference: &Reference) -> bool {
    let kind = reference.target.kind;
    reference.is_dependency()
        && !reference.is_doubtful()
        && reference.place.within == Section::Assert
        && (kind.is_resource() || matches!(kind, Kind::Output | Kind::Local | Kind::Module))
}

fn report(cx: &mut Context, module: &Module, reference: Located<Reference>, severity: Severity) {
    let target = &reference.node.target;
    if target.name.is_empty() || module.may_hide(&target.name) {
        return;
    }

    let near = likely_meant(cx, module, target);
    let message = format!(
        "The {} `{target}` is not declared in this module",
        target.noun()
    );
    let finding = cx.report(
        &RULE,
        severity,
        reference.file.at(reference.node.span),
        message,
    );

    if let Some(near) = near {
        let near = near.to_string();
        finding.suggest_change(&near, retarget(reference, &near));
    }
}

/// A similar name of the same kind and type, or else the same name of another kind or type.
fn likely_meant(cx: &mut Context, module: &Module, target: &Address) -> Option<Address> {
    let of_kind = module.of_kind(target.kind).map(Declaration::address);

    let of_type = of_kind.clone().filter(|address| address.ty == target.ty);
    if let Some(name) = cx.closest(&target.name, of_type.map(|address| address.name.as_str())) {
        return Some(Address::new(target.kind, target.ty.clone(), name));
    }

    // A forgotten `data.`, `local.` for `var.`, or `locals.` for `local.`.
    for kind in [
        Kind::Resource,
        Kind::Data,
        Kind::Variable,
        Kind::Local,
        Kind::Module,
    ] {
        let is_misspelt_prefix = target.kind == Kind::Resource
            && iac_model::closest(&target.ty, [kind.prefix(), kind.keyword()]).is_some();
        let ty = if is_misspelt_prefix { "" } else { &target.ty };

        let namesake = Address::new(kind, ty, target.name.clone());
        if module.get(&namesake).is_some() {
            return Some(namesake);
        }
    }

    let namesakes = of_kind.filter(|address| address.name == target.name);
    let ty = cx.closest(&target.ty, namesakes.map(|address| address.ty.as_str()))?;
    Some(Address::new(target.kind, ty, target.name.clone()))
}

/// Writes another address in place of the reference's, and keeps the steps after it.
pub(super) fn retarget(reference: Located<Reference>, address: &str) -> Result<Change, EditError> {
    let Located { file, node } = reference;
    if file.text()[node.span].matches('.').count() == address.matches('.').count() {
        return Ok(Change::replace_name(&file.at(node.span), address));
    }

    Change::rewrite_expression(file, node.whole_span(), [Edit::replace(node.span, address)])
}

fn check_alias(cx: &mut Context, reference: Resolved) {
    let (module, target) = (cx.module, &reference.node.target);
    if !lacks_alias(module, target) {
        return;
    }

    let siblings = module
        .of_kind(Kind::Provider)
        .filter(|provider| provider.address().ty == target.ty);
    let is_root = siblings.clone().next().is_some() || module.backend().is_some();
    let near = cx.closest(&target.name, siblings.map(Declaration::name));

    let message = format!(
        "No `provider \"{}\"` block has the alias `{}`, \
         and `configuration_aliases` does not list it",
        target.ty, target.name
    );
    cx.report(
        &RULE,
        Severity::error_if(is_root),
        reference.location(),
        message,
    )
    .suggest(near, reference.file.at(reference.node.name_span));
}

/// Whether a module neither configures an aliased provider nor asks its callers for it.
pub(super) fn lacks_alias(module: &Module, provider: &Address) -> bool {
    !provider.name.is_empty() && !may_have_alias(module, provider)
}

fn may_have_alias(module: &Module, wanted: &Address) -> bool {
    if module.get(wanted).is_some() || module.may_hide(&wanted.name) {
        return true;
    }
    if let Some(requirement) = module.requirement(&wanted.ty)
        && requirement
            .aliases
            .iter()
            .any(|alias| alias.name == wanted.name)
    {
        return true;
    }

    // An alias may be computed, and another local name may stand for the same provider.
    let source = module.provider_source(&wanted.ty);
    module.of_kind(Kind::Provider).any(|provider| {
        let is_computed = provider.name().is_empty() && provider.get(Slot::Alias).is_some();
        (is_computed || provider.name() == wanted.name)
            && module.provider_source(&provider.address().ty) == source
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    #[track_caller]
    fn check(fixture: &str, expected: Expect) {
        check_only("undeclared-reference", fixture, expected);
    }

    #[test]
    fn suggests_a_similar_name_or_another_prefix_or_type() {
        check(
            r#"
variable "region" {}
data "x_image" "base" {}
locals {
  a = var.regoin
  b = local.region
  c = x_image.base.ids[0]
  d = data.x_imgae.base
  e = locals.a
}
"#,
            expect![[r#"
                error[undeclared-reference] main.tf:4:7 `var.regoin`
                  The variable `var.regoin` is not declared in this module; did you mean `var.region`?
                  choice: Change to `var.region`
                    -   a = var.regoin
                    +   a = var.region
                error[undeclared-reference] main.tf:5:7 `local.region`
                  The local value `local.region` is not declared in this module; did you mean `var.region`?
                  choice: Change to `var.region`
                    -   b = local.region
                    +   b = var.region
                error[undeclared-reference] main.tf:6:7 `x_image.base`
                  The resource `x_image.base` is not declared in this module; did you mean `data.x_image.base`?
                  choice: Change to `data.x_image.base`
                    -   c = x_image.base.ids[0]
                    +   c = data.x_image.base.ids[0]
                error[undeclared-reference] main.tf:7:7 `data.x_imgae.base`
                  The data source `data.x_imgae.base` is not declared in this module; did you mean `data.x_image.base`?
                  choice: Change to `data.x_image.base`
                    -   d = data.x_imgae.base
                    +   d = data.x_image.base
                error[undeclared-reference] main.tf:8:7 `locals.a`
                  The resource `locals.a` is not declared in this module; did you mean `local.a`?
                  choice: Change to `local.a`
                    -   e = locals.a
                    +   e = local.a
            "#]],
        );
    }

    #[test]
    fn is_a_warning_where_terraform_may_not_look() {
        check(
            r#"
provider "unused" { region = var.a }
resource "x_y" "a" {
  count = 0
  dynamic "rule" {
    for_each = []
    content { port = var.b + rule.value }
  }
  lifecycle { replace_triggered_by = [x_y.gone] }
}
"#,
            expect![[r#"
                warning[undeclared-reference] main.tf:1:30 `var.a`
                  The variable `var.a` is not declared in this module
                warning[undeclared-reference] main.tf:6:22 `var.b`
                  The variable `var.b` is not declared in this module
                warning[undeclared-reference] main.tf:8:39 `x_y.gone`
                  The resource `x_y.gone` is not declared in this module
            "#]],
        );
    }

    #[test]
    fn provider_aliases() {
        check(
            r#"
terraform {
  required_providers {
    passed = { configuration_aliases = [passed.west] }
  }
}
provider "x" { alias = "west" }
resource "x_y" "a" { provider = x.west }
resource "x_y" "b" { provider = x.wets }
resource "x_y" "c" { provider = passed.west }
resource "x_y" "d" { provider = passed.east }
"#,
            expect![[r#"
                error[undeclared-reference] main.tf:8:33 `x.wets`
                  No `provider "x"` block has the alias `wets`, and `configuration_aliases` does not list it; did you mean `west`?
                  choice: Change to `west`
                    - resource "x_y" "b" { provider = x.wets }
                    + resource "x_y" "b" { provider = x.west }
                warning[undeclared-reference] main.tf:10:33 `passed.east`
                  No `provider "passed"` block has the alias `east`, and `configuration_aliases` does not list it
            "#]],
        );
    }

    #[test]
    fn values_named_like_meta_arguments_are_checked() {
        check(
            r#"
locals {
  ignore_changes = var.a
  type           = var.b
  provider       = var.c
}
module "m" {
  source  = "a/b/c"
  default = var.d
  when    = var.e
}
data "x_y" "a" {
  rule { providers = var.f }
}
"#,
            expect![[r#"
                error[undeclared-reference] main.tf:2:20 `var.a`
                  The variable `var.a` is not declared in this module
                error[undeclared-reference] main.tf:3:20 `var.b`
                  The variable `var.b` is not declared in this module
                error[undeclared-reference] main.tf:4:20 `var.c`
                  The variable `var.c` is not declared in this module
                error[undeclared-reference] main.tf:8:13 `var.d`
                  The variable `var.d` is not declared in this module
                error[undeclared-reference] main.tf:9:13 `var.e`
                  The variable `var.e` is not declared in this module
                error[undeclared-reference] main.tf:12:22 `var.f`
                  The variable `var.f` is not declared in this module
            "#]],
        );
    }

    #[test]
    fn assertions_are_checked_against_the_module_under_test() {
        check(
            r#"
output "name" { value = 1 }
#- a.tftest.hcl
run "a" {
  variables { assert = output.earlier }
  assert {
    condition     = output.nmae == var.anything
    error_message = run.other.name
  }
}
#- b.tftest.json
{"run": {"b": {"assert": {"condition": "${local.gone}", "error_message": "No."}}}}
"#,
            expect![[r#"
                error[undeclared-reference] a.tftest.hcl:4:21 `output.nmae`
                  The output `output.nmae` is not declared in this module; did you mean `output.name`?
                  choice: Change to `output.name`
                    -     condition     = output.nmae == var.anything
                    +     condition     = output.name == var.anything
                error[undeclared-reference] b.tftest.json:1:43 `local.gone`
                  The local value `local.gone` is not declared in this module
            "#]],
        );
    }

    #[test]
    fn mentions_and_what_damage_may_hide_are_left_alone() {
        check(
            r#"
removed { from = x_y.gone }
varaible "a" {}
output "a" { value = var.a }
"#,
            expect![""],
        );
    }
}
