//! `carriage-return`.

use crate::context::Context;
use crate::registry::{Check, register};
use crate::rule::{Reach, Rule, Severity};
use iac_model::SourceFile;
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "carriage-return",
    severity: Severity::Warning,
    reach: Reach::File,
    summary: "A comment hides code, because its line ends in a lone carriage return",
    explanation: "\
A `#` or `//` comment runs to the next line feed. Many editors also start a new line at a lone
carriage return, shown as `␍` below, so what follows looks like code while Terraform reads it as
part of the comment. Terraform says nothing, and plans to destroy whatever the hidden blocks had
created. Save the file with LF or CRLF line endings.",
    wrong: r#"
# Storage␍resource "terraform_data" "bucket" {}␍
"#,
    right: r#"
# Storage
resource "terraform_data" "bucket" {}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE, Check::AnyFile(check));

fn check(cx: &mut Context, file: &Arc<SourceFile>) {
    for comment in file.comments_that_hide_code() {
        let message = "This comment also hides the text after it, because its line ends in a lone \
                       carriage return; save the file with LF or CRLF line endings";
        cx.warning(&RULE, file.at(comment), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;
    use expect_test::expect;

    #[test]
    fn both_kinds_of_line_comment_can_hide_code() {
        check(
            "# One␍locals {}␍\n#- terraform.tfvars\n// Two␍␍size = 1␍",
            expect![[r#"
                warning[carriage-return] main.tf:1:1 `# One`
                  This comment also hides the text after it, because its line ends in a lone carriage return; save the file with LF or CRLF line endings
                warning[carriage-return] terraform.tfvars:1:1 `// Two`
                  This comment also hides the text after it, because its line ends in a lone carriage return; save the file with LF or CRLF line endings
            "#]],
        );
    }

    #[test]
    fn a_carriage_return_that_hides_nothing_is_fine() {
        check(
            "# One␍\n# Two␍ ␍\n/* Three␍four */\nlocals {}␍\n",
            expect![""],
        );
    }
}
