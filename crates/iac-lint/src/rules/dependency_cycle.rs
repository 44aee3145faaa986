//! `dependency-cycle`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_graph::Cycle;

static RULE: Rule = Rule {
    code: "dependency-cycle",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "Blocks depend on each other in a circle",
    explanation:
        "\
The message gives the shortest circle, and each reference on it is linked. Terraform takes
dependencies from the text, so a branch that never runs still counts. A module is followed output by
output, but `module.m[*].x`, `module.m[var.k].x` and `depends_on = [module.m]` depend on all of it.",
    wrong: r#"
locals {
  name   = "${local.prefix}-web"
  prefix = substr(local.name, 0, 4)
}
"#,
    right: r#"
locals {
  name   = "${local.prefix}-web"
  prefix = "shop"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

const MAX_SHOWN: usize = 20;

fn check(cx: &mut Context) {
    for cycle in iac_graph::cycles(cx.tree) {
        let Some((first, others)) = cycle.hops.split_first() else {
            continue;
        };

        let message = format!("These depend on each other in a cycle: {}", route(&cycle));
        let finding = cx.error(&RULE, first.location.clone(), message);
        for hop in others.iter().take(MAX_SHOWN) {
            finding.see(hop.location.clone(), format!("refers to `{}`", hop.address));
        }
    }
}

/// The addresses around a cycle. A long one is cut short before its last.
fn route(cycle: &Cycle) -> String {
    let mut addresses = vec![cycle.start.clone()];
    addresses.extend(cycle.hops.iter().map(|hop| hop.address.clone()));

    let skipped = MAX_SHOWN..addresses.len() - 1;
    if skipped.len() > 1 {
        let note = format!("({} more)", skipped.len());
        addresses.splice(skipped, [note]);
    }
    addresses.join(" → ")
}

#[cfg(test)]
mod tests {
    use crate::testing::{check_only, findings};
    use expect_test::expect;

    #[test]
    fn values_named_like_meta_arguments_are_dependencies() {
        check_only(
            "dependency",
            r#"
locals {
  ignore_changes = local.type
  type           = local.ignore_changes
}
"#,
            expect![[r#"
                error[dependency-cycle] main.tf:2:20 `local.type`
                  These depend on each other in a cycle: local.ignore_changes → local.type → local.ignore_changes
                  see main.tf:3:20 `local.ignore_changes`: refers to `local.ignore_changes`
            "#]],
        );
    }

    #[test]
    fn a_module_is_followed_output_by_output() {
        check_only(
            "dependency",
            r#"
module "fine" {
  source = "./m"
  input  = module.fine.constant
}
module "circular" {
  source = "./m"
  input  = module.circular.echo
}
#- m/main.tf
variable "input" {}
output "constant" { value = 1 }
output "echo" { value = var.input }
"#,
            expect![[r#"
                error[dependency-cycle] main.tf:7:12 `module.circular`
                  These depend on each other in a cycle: module.circular.var.input → module.circular.echo → module.circular.var.input
                  see m/main.tf:3:25 `var.input`: refers to `module.circular.var.input`
            "#]],
        );
    }

    #[test]
    fn a_long_cycle_is_cut_short() {
        let mut text = String::new();
        for index in 0..30 {
            text += &format!("locals {{ a{index} = local.a{} }}\n", (index + 1) % 30);
        }

        let found = findings(&text);
        assert_eq!(found.len(), 1);
        assert!(
            found[0]
                .message
                .ends_with("local.a19 → (10 more) → local.a0"),
            "{}",
            found[0].message
        );
        assert_eq!(found[0].related.len(), super::MAX_SHOWN);
    }
}
