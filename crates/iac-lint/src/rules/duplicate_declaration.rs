//! `duplicate-declaration`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{BodyItem, Declaration, Kind, Located, Location, Section, Slot, Target};
use iac_syntax::{Expr, Step};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

static RULE: Rule = Rule {
    code: "duplicate-declaration",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "A module declares the same thing twice",
    explanation: "\
All the files of a folder are one module, so a name must be unique across them. Only a block in
`override.tf` or `*_override.tf` may repeat one. A module also has at most one `required_providers`
block and one backend, and at most one `import` for each address.",
    wrong: r#"
#- main.tf
output "name" {
  value = "web"
}
#- outputs.tf
output "name" {
  value = "database"
}
"#,
    right: r#"
#- main.tf
output "name" {
  value = "web"
}
#- outputs.tf
output "database_name" {
  value = "database"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Module(check));

fn check(cx: &mut Context) {
    check_names(cx);
    check_single(cx, "a backend", &[Section::Backend, Section::Cloud]);
    check_single(cx, "`required_providers`", &[Section::RequiredProviders]);
    check_imports(cx);
}

fn check_names(cx: &mut Context) {
    let module = cx.module;
    for second in module.rejected() {
        let address = &second.node.address;
        let Some(first) = module.get(address) else {
            continue;
        };

        // An unclosed `locals` can take in the arguments of what follows it.
        let may_be_no_local = address.kind == Kind::Local && !second.file.tree.gaps.is_empty();
        let may_have_alias = address.kind == Kind::Provider && first.is_damaged();
        if may_be_no_local || may_have_alias {
            continue;
        }

        let (noun, place) = (address.kind.noun(), first.location().describe());
        let message = format!("The {noun} `{address}` is already declared in {place}");
        cx.error(&RULE, second.file.at(second.node.name_span), message)
            .see(first.location(), "first declared here");
    }
}

/// Checks that the `terraform` blocks together hold at most one block of these sections.
fn check_single(cx: &mut Context, what: &str, sections: &[Section]) {
    let module = cx.module;
    let mut locations = module
        .unnamed(Section::Terraform)
        .flat_map(Declaration::items)
        .filter_map(BodyItem::nested)
        .filter(|nested| !nested.file.is_override && sections.contains(&nested.section))
        .map(|nested| nested.file.at(nested.block.kind.span));

    if let Some(first) = locations.next() {
        for repeat in locations {
            report_repeat(cx, what, first.clone(), repeat);
        }
    }
}

fn check_imports(cx: &mut Context) {
    let module = cx.module;
    let mut seen: FxHashMap<Target, Located<Expr>> = FxHashMap::default();

    for import in module.unnamed(Section::Import) {
        let Some((target, written)) = fixed_target(import) else {
            continue;
        };
        match seen.entry(target) {
            Entry::Occupied(first) => {
                let what = format!("an import into `{}`", first.key());
                report_repeat(cx, &what, first.get().location(), written.location());
            }
            Entry::Vacant(place) => {
                place.insert(written);
            }
        }
    }
}

/// The one instance that an import is into, if its text alone tells.
fn fixed_target(import: Declaration<'_>) -> Option<(Target, Located<'_, Expr>)> {
    if import.is_repeated() || import.is_damaged() {
        return None;
    }

    let written = import.get(Slot::To)?.value();
    let (_, steps) = written.node.as_path()?;
    let is_fixed = |step: &Step| step.name().is_some() || step.is_literal_index();
    if !steps.iter().all(is_fixed) {
        return None;
    }
    Some((Target::from_expression(written.node)?, written))
}

fn report_repeat(cx: &mut Context, what: &str, first: Location, repeat: Location) {
    let message = format!("The module already has {what}, in {}", first.describe());
    cx.error(&RULE, repeat, message).see(first, "the first");
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn names_settings_and_imports() {
        check_only(
            "duplicate",
            r#"
locals { a = 1 }
terraform {
  required_providers {}
  backend "local" {}
}
import { to = x_y.a[0] }
#- other.tf
locals { a = 2 }
terraform {
  required_providers {}
  cloud {}
}
import { to = x_y.a[0] }
"#,
            expect![[r#"
                error[duplicate-declaration] other.tf:1:10 `a`
                  The local value `local.a` is already declared in main.tf on line 1
                  see main.tf:1:10 `a`: first declared here
                error[duplicate-declaration] other.tf:3:3 `required_providers`
                  The module already has `required_providers`, in main.tf on line 3
                  see main.tf:3:3 `required_providers`: the first
                error[duplicate-declaration] other.tf:4:3 `cloud`
                  The module already has a backend, in main.tf on line 4
                  see main.tf:4:3 `backend`: the first
                error[duplicate-declaration] other.tf:6:15 `x_y.a[0]`
                  The module already has an import into `x_y.a[0]`, in main.tf on line 6
                  see main.tf:6:15 `x_y.a[0]`: the first
            "#]],
        );
    }

    #[test]
    fn overrides_aliases_and_other_instances_are_no_duplicates() {
        check_only(
            "duplicate",
            r#"
provider "x" {}
provider "x" { alias = "b" }
terraform {
  backend "local" {}
}
import { to = x_y.a[0] }
import { to = x_y.a[1] }
import { to = x_y.a[var.first] }
import { to = x_y.a[var.second] }
#- override.tf
provider "x" {}
terraform {
  cloud {}
}
"#,
            expect![""],
        );
    }
}
