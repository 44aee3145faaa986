//! `invalid-call`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::reshape::{replace_list_call, replace_map_call};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::invalid_reference;
use iac_model::{
    Argument, Declaration, Engine, Exposure, Guards, Kind, Located, Role, Section, Slot,
    SourceFile, Version, plural,
};
use iac_syntax::{Call, Expr, ExprKind};
use std::sync::Arc;

const REMOVAL_OF_LIST_AND_MAP: Version = Version([0, 15, 0]);

pub(super) static RULE: Rule = Rule {
    code: "invalid-call",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A function does not exist, or gets the wrong number of arguments",
    explanation: "\
For a function that only some releases have, see `unsupported-feature`. A provider's function needs that provider
in `required_providers`. It is a warning in a branch or loop that may not run. Inside `try` or `can`, only an
unknown function is reported. `--fix` replaces `list()` and `map()`, which Terraform 0.15 removed.",
    wrong: r#"
output "zones" {
  value = lenght(["a", "b"])
}
"#,
    right: r#"
output "zones" {
  value = length(["a", "b"])
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(
    RULE,
    Check::Argument(check_argument),
    Check::Module(check_provider_functions)
);

fn check_argument<'a>(
    cx: &mut Context<'a>,
    owner: Declaration<'a>,
    file: &'a Arc<SourceFile>,
    argument: &Argument<'a, '_>,
) {
    if owner.kind() == Kind::Unnamed && owner.section() != Section::Import {
        return;
    }

    argument.walk_values(&mut |expr, guards, _| {
        let is_of_interest = matches!(expr.kind, ExprKind::Call(_) | ExprKind::Object(_));
        if !is_of_interest || guards.contains(Guards::DOUBTFUL) || owner.is_damaged() {
            return;
        }

        // `try` hides that a function is unknown, so the result is silently the fallback.
        if guards.exposure() == Exposure::Caught {
            if let Some(call) = expr.as_call().filter(|call| is_unknown(call)) {
                report_unknown(cx, Located { file, node: expr }, call, Severity::Warning);
            }
            return;
        }
        let severity = Severity::error_if(guards.exposure() == Exposure::Certain);

        match expr.as_call() {
            Some(call) if argument.place.slot == Slot::Default => {
                let message =
                    "A default cannot call a function; compute it in a local value instead";
                cx.report(&RULE, severity, file.at(call.name.span), message);
            }
            Some(call) => check_call(cx, Located { file, node: expr }, call, severity),
            None => {
                for (key, _) in expr.as_object().unwrap_or_default() {
                    invalid_reference::check_key(cx, Located { file, node: key }, severity);
                }
            }
        }
    });
}

fn check_call(cx: &mut Context, found: Located<Expr>, call: &Call, severity: Severity) {
    if is_unknown(call) {
        report_unknown(cx, found, call, severity);
    } else if let Some(message) = wrong_count(call) {
        cx.report(&RULE, severity, found.file.at(call.name.span), message);
    } else if call.name.text == "templatestring"
        && cx.module.engine == Engine::Terraform
        && let Some(template) = call.arguments.first()
    {
        check_template_string(cx, found.with(template), severity);
    }
}

/// Terraform takes a template in quotes for a mistake, as its `${` would be filled in too early.
fn check_template_string(cx: &mut Context, template: Located<Expr>, severity: Severity) {
    if matches!(
        template.node.unwrapped().kind,
        ExprKind::String(_) | ExprKind::Template(_)
    ) {
        let message =
            "For Terraform the template must be a reference, such as one to a local value";
        let severity = severity.min(Severity::error_if(cx.is_engine_known()));
        cx.report(&RULE, severity, template.location(), message);
    }
}

fn is_unknown(call: &Call) -> bool {
    !call.name.text.starts_with("provider::") && iac_value::function(&call.name.text).is_none()
}

/// What is wrong with the number of arguments, as they are written.
pub(super) fn wrong_count(call: &Call) -> Option<String> {
    let name = &call.name.text;
    let function = iac_value::function(name)?;

    let (wanted, given) = (function.parameters.len(), call.arguments.len());
    let takes_more = function.variadic.is_some();
    if call.expands_last || given == wanted || (takes_more && given > wanted) {
        return None;
    }

    let at_least = if takes_more { "at least " } else { "" };
    let wanted = plural(wanted, "argument");
    Some(format!(
        "`{name}` takes {at_least}{wanted}, but gets {given}"
    ))
}

fn report_unknown(cx: &mut Context, found: Located<Expr>, call: &Call, severity: Severity) {
    let name = call.name.text.as_str();
    let location = found.file.at(call.name.span);

    let removed = match name {
        "list" => Some((
            "`list()` was removed; write `tolist([a, b])`",
            replace_list_call(found),
        )),
        "map" => Some((
            "`map()` was removed; write `tomap({ a = b })`",
            replace_map_call(found),
        )),
        _ => None,
    };
    if let Some((message, fix)) = removed {
        let is_still_there = cx
            .module
            .engine_pins()
            .any(|pin| pin.constraint.is_below(REMOVAL_OF_LIST_AND_MAP));
        cx.report(
            &RULE,
            severity.min(Severity::error_if(!is_still_there)),
            location,
            message,
        )
        .fix(fix);
        return;
    }

    let known = iac_value::functions()
        .iter()
        .map(|function| function.name.as_str());
    let near = iac_model::closest(name, known);
    let severity = severity.min(Severity::error_if(cx.knows_the_language()));
    cx.report(
        &RULE,
        severity,
        location.clone(),
        format!("There is no function `{name}`"),
    )
    .suggest(near, location);
}

fn check_provider_functions(cx: &mut Context) {
    let module = cx.module;
    for call in module.declarations().flat_map(Declaration::references) {
        let provider = &call.node.target.ty;
        if call.node.role != Role::ProviderFunction
            || module.requirement(provider).is_some()
            || module.may_hide(provider)
        {
            continue;
        }

        let exposure = call.guards().exposure();
        if exposure != Exposure::Caught {
            let severity = Severity::error_if(exposure == Exposure::Certain);
            let message =
                format!("To call its functions, list `{provider}` in `required_providers`");
            cx.report(&RULE, severity, call.location(), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    #[track_caller]
    fn check(fixture: &str, expected: Expect) {
        check_only("invalid-call", fixture, expected);
    }

    #[test]
    fn unknown_functions_and_wrong_counts() {
        check(
            r#"
variable "a" { default = upper("a") }
locals {
  a = lenght([])
  b = list(1)
  c = map("a", 1)
  d = upper("a", "b")
  e = format()
  f = var.a ? upper() : 1
  g = provider::x::parse("a")
}
"#,
            expect![[r#"
                error[invalid-call] main.tf:1:26 `upper`
                  A default cannot call a function; compute it in a local value instead
                error[invalid-call] main.tf:3:7 `lenght`
                  There is no function `lenght`; did you mean `length`?
                  choice: Change to `length`
                    -   a = lenght([])
                    +   a = length([])
                error[invalid-call] main.tf:4:7 `list`
                  `list()` was removed; write `tolist([a, b])`
                  fix: Write `tolist([…])`
                    -   b = list(1)
                    +   b = tolist([1])
                error[invalid-call] main.tf:5:7 `map`
                  `map()` was removed; write `tomap({ a = b })`
                  fix: Write `tomap({…})`
                    -   c = map("a", 1)
                    +   c = tomap({ "a" = 1 })
                error[invalid-call] main.tf:6:7 `upper`
                  `upper` takes 1 argument, but gets 2
                error[invalid-call] main.tf:7:7 `format`
                  `format` takes at least 1 argument, but gets 0
                warning[invalid-call] main.tf:8:15 `upper`
                  `upper` takes 1 argument, but gets 0
                error[invalid-call] main.tf:9:7 `provider::x::parse`
                  To call its functions, list `x` in `required_providers`
            "#]],
        );
    }

    #[test]
    fn caught_expanded_and_type_calls_are_left_alone() {
        check(
            r#"
terraform {
  required_providers { x = {} }
}
variable "a" { type = list(map(string)) }
locals {
  a = try(nothing(), provider::y::parse(), 1)
  b = replace(var.a...)
  c = core::max(1, 2, 3)
  d = provider::x::parse("a")
}
"#,
            expect![[r#"
                warning[invalid-call] main.tf:6:11 `nothing`
                  There is no function `nothing`
            "#]],
        );
    }

    #[test]
    fn values_named_like_meta_arguments_are_checked() {
        check(
            r#"
locals {
  default = upper("a")
  type    = upper()
}
module "m" {
  source         = "a/b/c"
  ignore_changes = upper()
}
data "x_y" "a" {
  providers = upper()
  validation { depends_on = upper() }
}
"#,
            expect![[r#"
                error[invalid-call] main.tf:3:13 `upper`
                  `upper` takes 1 argument, but gets 0
                error[invalid-call] main.tf:7:20 `upper`
                  `upper` takes 1 argument, but gets 0
                error[invalid-call] main.tf:10:15 `upper`
                  `upper` takes 1 argument, but gets 0
                error[invalid-call] main.tf:11:29 `upper`
                  `upper` takes 1 argument, but gets 0
            "#]],
        );
    }

    #[test]
    fn a_newer_release_may_know_more_functions() {
        check(
            r#"
terraform { required_version = ">= 9" }
locals { a = invented() }
"#,
            expect![[r#"
                warning[invalid-call] main.tf:2:14 `invented`
                  There is no function `invented`
            "#]],
        );
    }
}
