//! `unknown-module-output`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Declaration, Exposure, Kind, ModuleRead, Reading, Resolved};

static RULE: Rule = Rule {
    code: "unknown-module-output",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A reference reads an output that the module does not have",
    explanation: "\
It is a warning in a branch or loop that may not run, and is not reported inside `try` or `can`.",
    wrong: r#"
#- main.tf
module "network" {
  source = "./network"
}

output "vpc" {
  value = module.network.vpcid
}
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    right: r#"
#- main.tf
module "network" {
  source = "./network"
}

output "vpc" {
  value = module.network.vpc_id
}
#- network/main.tf
output "vpc_id" {
  value = "vpc-1"
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::Unit(check));

fn check(cx: &mut Context) {
    let module = cx.module;
    for reference in module.declarations().flat_map(Declaration::references) {
        let node = reference.node;
        if node.target.kind == Kind::Module
            && node.place.slot.reading() == Reading::Value
            && node.guards.exposure() != Exposure::Caught
        {
            check_read(cx, reference);
        }
    }
}

fn check_read(cx: &mut Context, reference: Resolved) {
    let Some(called) = reference
        .declaration()
        .and_then(|call| cx.called_module(call))
    else {
        return;
    };
    let Some(read @ (ModuleRead::Output(step) | ModuleRead::MissingIndex(step))) =
        reference.module_read()
    else {
        return;
    };
    let Some(name) = step.name().filter(|name| !name.is_empty()) else {
        return;
    };

    let call = &reference.node.target;
    let mut near = None;
    let message = if let ModuleRead::MissingIndex(_) = read {
        format!("`{call}` has `count`, so pick an instance first, as in `{call}[0]`")
    } else if called.named(Kind::Output, name).is_some() || called.may_hide(name) {
        return;
    } else {
        if step.attribute().is_some() {
            near = cx.closest(name, called.of_kind(Kind::Output).map(Declaration::name));
        }
        format!("`{call}` has no output `{name}`")
    };

    let severity = Severity::error_if(reference.guards().exposure() == Exposure::Certain);
    let location = reference.file.at(step.span);
    cx.report(&RULE, severity, location.clone(), message)
        .explains(location.clone())
        .suggest(near, location);
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    const CALLS: &str = r#"
#- calls.tf
module "single" { source = "./m" }
module "counted" {
  source = "./m"
  count  = 1
}
module "keyed" {
  source   = "./m"
  for_each = { a = 1 }
}
#- m/main.tf
output "name" { value = 1 }
"#;

    #[track_caller]
    fn check(text: &str, expected: Expect) {
        check_only("unknown-module", &format!("{text}{CALLS}"), expected);
    }

    #[test]
    fn the_output_comes_after_any_key() {
        check(
            r#"
locals {
  depends_on = module.single.nmae
  providers  = module.single["gone"]
  type       = module.counted.name
  splat      = module.counted[*].gone
  branch     = var.a ? module.keyed.a.gone : 1
}
"#,
            expect![[r#"
                error[unknown-module-output] main.tf:2:30 `nmae`
                  `module.single` has no output `nmae`; did you mean `name`?
                  choice: Change to `name`
                    -   depends_on = module.single.nmae
                    +   depends_on = module.single.name
                error[unknown-module-output] main.tf:3:29 `["gone"]`
                  `module.single` has no output `gone`
                error[unknown-module-output] main.tf:4:31 `name`
                  `module.counted` has `count`, so pick an instance first, as in `module.counted[0]`
                error[unknown-module-output] main.tf:5:34 `gone`
                  `module.counted` has no output `gone`
                warning[unknown-module-output] main.tf:6:39 `gone`
                  `module.keyed` has no output `gone`
            "#]],
        );
    }

    #[test]
    fn keys_iterators_and_caught_reads_are_left_alone() {
        check(
            r#"
locals {
  a = [module.keyed.a.name, module.keyed[*].a, module.counted[0], module.single[var.a]]
  b = [for module in [] : module.single.gone]
  c = try(module.single.gone, 1)
}
removed { from = module.single.x_y.gone }
"#,
            expect![""],
        );
    }
}
