//! `not-analysed`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::module_not_found::source_location;
use crate::rules::unreadable_file::undecodable;
use iac_model::{Declaration, SourceFile};
use iac_sema::{ScopeId, Unavailable};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub(super) static RULE: Rule = Rule {
    code: "not-analysed",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "The code passes a limit of iac-ls, so part of it was not checked",
    explanation: "\
Terraform may well accept it. `docs/limits.md` lists the limits. Where whole blocks went unread,
`--check` exits with 2.",
    wrong: r#"
output "nested" {
  value = [
    [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
    [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
    [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
    [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
    ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
  ]
}
"#,
    right: r#"
output "nested" {
  value = [[]]
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::AnyFile(check_file), Check::Unit(check_calls));

/// Reports at a block of the unit, or if that is in a called module, at the outermost call.
pub(crate) fn report_at(cx: &mut Context, scope: ScopeId, block: Declaration, message: &str) {
    let calls = cx.tree.calls_to(scope);
    let own = calls.first().map_or(block, |call| call.block);

    cx.warning(&RULE, own.location(), message);
}

fn check_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if undecodable(file).is_some() {
        return;
    }

    for limit in file.tree.errors.iter().filter(|error| error.is_limit) {
        cx.warning(&RULE, file.at(limit.span), &limit.message);
    }
}

fn check_calls(cx: &mut Context) {
    let tree = cx.tree;
    let mut reported = FxHashSet::default();

    for scope in tree.ids() {
        if let Err(limit @ (Unavailable::TooDeep | Unavailable::TooMany)) =
            &tree.scope(scope).module
            && let Some(outermost) = tree.calls_to(scope).first()
            && reported.insert(outermost.callee)
        {
            let message = format!("Cycles through this call were not looked for: {limit}");
            cx.warning(&RULE, source_location(outermost.block), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

    #[test]
    fn modules_nested_too_deep_are_reported_at_the_outermost_call() {
        let mut fixture = "module \"m\" { source = \"./0\" }\n".to_owned();
        for depth in 0..=iac_sema::MAX_MODULE_DEPTH {
            let next = depth + 1;
            fixture += &format!("#- {depth}/main.tf\nmodule \"m\" {{ source = \"../{next}\" }}\n");
        }
        check(
            &fixture,
            expect![[r#"
            warning[not-analysed] main.tf:1:23 `"./0"`
              Cycles through this call were not looked for: modules are nested deeper than the limit of 64
        "#]],
        );
    }

    #[test]
    fn passing_a_limit_is_no_syntax_error() {
        check(
            super::RULE.wrong,
            expect![[r#"
                warning[not-analysed] main.tf:6:65 `[`
                  This is nested more than 256 levels deep, so it was not analysed
            "#]],
        );
    }
}
