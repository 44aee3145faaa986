//! `module-not-found`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Location, Slot};
use iac_sema::{ScopeId, Unavailable};

static RULE: Rule = Rule {
    code: "module-not-found",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A local module source leads nowhere, or back to its caller",
    explanation: "\
A module from a registry or a URL is never reported: if it is not installed, its call is simply not
checked.",
    wrong: r#"
#- main.tf
module "network" {
  source = "./network"
}
#- modules/network/main.tf
resource "terraform_data" "vpc" {}
"#,
    right: r#"
#- main.tf
module "network" {
  source = "./modules/network"
}
#- modules/network/main.tf
resource "terraform_data" "vpc" {}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    if cx.folder.is_detached() {
        return;
    }

    let tree = cx.tree;
    for scope in tree.ids() {
        // A fault further down is reported where it is written.
        let message = match &tree.scope(scope).module {
            Err(Unavailable::Missing) if tree.ancestry(scope).nth(1) == Some(ScopeId::ROOT) => {
                "There is no folder at this path"
            }
            Err(Unavailable::Recursive) if leads_to_root(cx, scope) => {
                "This call leads back to the module that it is in, so it would never end"
            }
            _ => continue,
        };

        if let Some(outermost) = tree.calls_to(scope).first() {
            cx.error(&RULE, source_location(outermost.block), message);
        }
    }
}

fn leads_to_root(cx: &Context, scope: ScopeId) -> bool {
    let Some(call) = cx.tree.call(scope) else {
        return false;
    };
    cx.workspace
        .local_source(call.block)
        .is_some_and(|folder| folder == cx.module.folder)
}

/// Where a call names its module.
pub(super) fn source_location(call: Declaration) -> Location {
    match call.get(Slot::Source) {
        Some(source) => source.value().location(),
        None => call.location(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn only_this_modules_own_faults_are_reported() {
        check_only(
            "module-not-found",
            r#"
module "missing" { source = "./missing" }
module "back" { source = "./back" }
module "remote" { source = "a/b/c" }
module "faulty" { source = "./faulty" }
#- back/main.tf
module "once" { source = "../" }
module "twice" { source = "../" }
#- faulty/main.tf
module "missing" { source = "./missing" }
module "itself" { source = "./" }
"#,
            expect![[r#"
                error[module-not-found] main.tf:1:29 `"./missing"`
                  There is no folder at this path
                error[module-not-found] main.tf:2:26 `"./back"`
                  This call leads back to the module that it is in, so it would never end
            "#]],
        );
    }
}
