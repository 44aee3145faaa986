//! `not-analysed`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::unreadable_file::undecodable;
use iac_model::SourceFile;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "not-analysed",
    severity: Severity::Warning,
    reach: Reach::File,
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

register!(RULE, Check::AnyFile(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    if undecodable(file).is_some() {
        return;
    }

    for limit in file.tree.errors.iter().filter(|error| error.is_limit) {
        cx.warning(&RULE, file.at(limit.span), &limit.message);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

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
