//! `ignore-changes-computed`.

use super::verdict::{Problem, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};

pub(super) static RULE: Rule = Rule {
    code: "ignore-changes-computed",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "The list or an entry is computed",
    explanation: "\
Terraform reads `ignore_changes` before it evaluates anything, so variables, locals, templates,
functions and conditionals cannot be used. Write the entries out. For tags that vary, the AWS
provider's `ignore_tags` does take expressions.",
    wrong: r#"
variable "ignored_tag" {
  default = "Owner"
}

resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags[var.ignored_tag]]
  }
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags["Owner"]]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// For a list or an entry that would have to be evaluated.
pub(super) fn verdict() -> Verdict {
    let message = "`ignore_changes` is read before anything is evaluated, \
                   so it must be written out in full";
    Problem::error(&RULE, message).without_remedy()
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, resources};
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn the_list_cannot_be_computed() {
        check_lists(
            &["var.ignored", "concat([ami], [tags])", "true ? [ami] : []"],
            expect![[r#"
                error[ignore-changes-computed] main.tf:4:22 `var.ignored`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:10:22 `concat([ami], [tags])`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:16:22 `true ? [ami] : []`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
            "#]],
        );
    }

    #[test]
    fn nor_can_an_entry_or_a_step() {
        check_lists(
            &[
                r#"[each.key, count.index, lower("AMI"), "tags.${var.key}"]"#,
                r#"[tags[var.key], tags["a${var.key}"], root_block_device[count.index]]"#,
            ],
            expect![[r#"
                error[ignore-changes-computed] main.tf:4:23 `each.key`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:4:33 `count.index`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:4:46 `lower("AMI")`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:4:60 `"tags.${var.key}"`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:10:23 `tags[var.key]`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:10:38 `tags["a${var.key}"]`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
                error[ignore-changes-computed] main.tf:10:59 `root_block_device[count.index]`
                  `ignore_changes` is read before anything is evaluated, so it must be written out in full
            "#]],
        );
    }

    #[test]
    fn local_starts_a_reference_only_to_what_is_declared() {
        let resource = resources("x_y", "", &["[local.declared, local.other]"]);
        let fixture = format!("locals {{ declared = 1 }}\n{resource}");
        check_only(
            "ignore-changes",
            &fixture,
            expect![[r#"
            error[ignore-changes-computed] main.tf:5:23 `local.declared`
              `ignore_changes` is read before anything is evaluated, so it must be written out in full
        "#]],
        );
    }
}
