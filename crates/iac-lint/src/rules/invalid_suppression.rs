//! `invalid-suppression`.

use crate::context::Context;
use crate::registry::{Check, register, rule};
use crate::rule::{Reach, Rule, Severity};
use crate::suppression::directives;
use iac_model::SourceFile;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-suppression",
    severity: Severity::Warning,
    reach: Reach::File,
    summary: "An `iac-ls:` comment that silences nothing",
    explanation: "\
The form is `# iac-ls: ignore[code]`, with commas between several codes and any reason after the
bracket. At the end of a line it applies to that line. On a line of its own it applies to the next
line, or to the whole block or argument that starts there.",
    wrong: r#"
# iac-ls: ignore unused-declaration
variable "region" {}
"#,
    right: r#"
# iac-ls: ignore[unused-declaration] The pipeline sets it for every root.
variable "region" {}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::AnyFile(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    for directive in directives(file) {
        let code = directive.code;
        let message = match rule(code) {
            Some(rule) if rule.can_be_silenced => continue,
            Some(_) => format!("`{code}` cannot be silenced"),
            None if code.is_empty() => "Write this as `iac-ls: ignore[code]`".to_owned(),
            None => format!("There is no rule `{code}`; `iac-ls explain` lists them"),
        };
        cx.warning(&RULE, file.at(directive.comment), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

    #[test]
    fn each_code_is_judged_and_strings_are_not_comments() {
        check(
            r##"
# iac-ls: off
// iac-ls: ignore[not-analysed, unused, syntax-error]
output "a" { value = "# iac-ls: off" }
"##,
            expect![[r#"
                warning[invalid-suppression] main.tf:1:1 `# iac-ls: off`
                  Write this as `iac-ls: ignore[code]`
                warning[invalid-suppression] main.tf:2:1 `// iac-ls: ignore[not-analysed, unused, syntax-error]`
                  There is no rule `unused`; `iac-ls explain` lists them
                warning[invalid-suppression] main.tf:2:1 `// iac-ls: ignore[not-analysed, unused, syntax-error]`
                  `syntax-error` cannot be silenced
            "#]],
        );
    }
}
