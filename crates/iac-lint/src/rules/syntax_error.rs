//! `syntax-error`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use crate::rules::unreadable_file::undecodable;
use iac_model::SourceFile;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "syntax-error",
    severity: Severity::Error,
    reach: Reach::File,
    summary: "The text is not valid HCL or JSON",
    explanation: "\
Every error in a native file is reported, and the rest of the file is still checked. A JSON file is
read up to its first error. While a file is damaged, names that it may be hiding are not reported as
undeclared.

It cannot be silenced. Where another rule explains the error better, that rule speaks instead, but
only for as long as it is neither silenced nor lowered.",
    wrong: r#"
output "name" {
  value = 'web'
}
"#,
    right: r#"
output "name" {
  value = "web"
}
"#,
    can_be_silenced: false,
    gives_way: true,
};

register!(RULE, Check::AnyFile(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    // Text in another encoding has errors everywhere, and only one cause.
    if undecodable(file).is_some() {
        return;
    }

    for error in file.tree.errors.iter().filter(|error| !error.is_limit) {
        cx.error(&RULE, file.at(error.span), &error.message);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

    #[test]
    fn every_error_of_every_kind_of_file_is_reported() {
        check(
            r#"
output "a" {
  value = 1;
}
output "b" {
  value = 1
  value = 2
}
#- other.hcl
}
"#,
            expect![[r#"
                error[syntax-error] main.tf:2:12 `;`
                  A semicolon separates nothing here; start a new line instead
                error[syntax-error] main.tf:6:3 `value`
                  `value` is already set above
                error[syntax-error] other.hcl:1:1 `}`
                  This `}` closes nothing
            "#]],
        );
    }
}
