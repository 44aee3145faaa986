//! `override-without-base`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};

static RULE: Rule = Rule {
    code: "override-without-base",
    severity: Severity::Error,
    reach: Reach::Module,
    summary: "An override file changes a block that no other file declares",
    explanation: "\
Every block in `override.tf` or `*_override.tf` is merged into one of the same name. A new block
needs another file.",
    wrong: r#"
#- override.tf
output "name" {
  value = "web"
}
"#,
    right: r#"
#- outputs.tf
output "name" {
  value = "web"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Module(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    for rejected in module.rejected() {
        let address = &rejected.node.address;
        if module.get(address).is_none() && !module.may_hide(&address.name) {
            let message = format!("There is no `{address}` for this override file to change");
            cx.error(&RULE, rejected.file.at(rejected.node.name_span), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn only_a_default_provider_needs_no_base() {
        check_only(
            "override",
            r#"
locals { count = 1 }
#- a_override.tf
provider "x" {}
provider "x" { alias = "b" }
locals {
  count    = 2
  for_each = 3
}
"#,
            expect![[r#"
                error[override-without-base] a_override.tf:2:11 `x`
                  There is no `provider.x.b` for this override file to change
                error[override-without-base] a_override.tf:5:3 `for_each`
                  There is no `local.for_each` for this override file to change
            "#]],
        );
    }

    #[test]
    fn damage_may_hide_the_base() {
        check_only(
            "override",
            "varaible \"a\" {}\n#- override.tf\nvariable \"a\" {}\n",
            expect![""],
        );
    }
}
