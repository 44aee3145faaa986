//! `ignore-changes-quoted`.

use super::verdict::Problem;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};

static RULE: Rule = Rule {
    code: "ignore-changes-quoted",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An entry is in quotes, `${ }` or parentheses",
    explanation: "\
Entries are written bare, as in `tags` or `root_block_device[0].volume_size`. In JSON, each is one
plain string.",
    wrong: r#"
resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = ["ami", "root_block_device.0.volume_size"]
  }
}
"#,
    right: r#"
resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = [ami, root_block_device[0].volume_size]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// For `path` with something around it.
pub(super) fn wrapped(path: &str, severity: Severity) -> Problem {
    Problem::new(
        &RULE,
        severity,
        format!("Write this entry as plain `{path}`"),
    )
}

/// For an entry that is no path to Terraform. `meaning` is the one that it evidently stands for.
pub(super) fn unreadable(meaning: Option<&str>) -> Problem {
    let mut message = "Terraform cannot read this entry".to_owned();
    if let Some(path) = meaning {
        message += &format!("; write `{path}`");
    }
    Problem::error(&RULE, message)
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in};
    use expect_test::expect;

    #[test]
    fn only_plain_quotes_are_tolerated() {
        check_lists(
            &[
                r#"["ami"]"#,
                r#"["${ami}"]"#,
                "[(ami)]",
                r#"["root_block_device.0.iops"]"#,
            ],
            expect![[r#"
                warning[ignore-changes-quoted] main.tf:4:23 `"ami"`
                  Write this entry as plain `ami`
                  fix: Rewrite as `ami`
                    -     ignore_changes = ["ami"]
                    +     ignore_changes = [ami]
                error[ignore-changes-quoted] main.tf:10:23 `"${ami}"`
                  Write this entry as plain `ami`
                  fix: Rewrite as `ami`
                    -     ignore_changes = ["${ami}"]
                    +     ignore_changes = [ami]
                error[ignore-changes-quoted] main.tf:16:23 `(ami)`
                  Write this entry as plain `ami`
                  fix: Rewrite as `ami`
                    -     ignore_changes = [(ami)]
                    +     ignore_changes = [ami]
                error[ignore-changes-quoted] main.tf:22:23 `"root_block_device.0.iops"`
                  Terraform cannot read this entry; write `root_block_device[0].iops`
                  fix: Rewrite as `root_block_device[0].iops`
                    -     ignore_changes = ["root_block_device.0.iops"]
                    +     ignore_changes = [root_block_device[0].iops]
            "#]],
        );
    }

    #[test]
    fn a_comment_is_not_dropped_unasked() {
        check_lists(
            &["[(ami /* Rebuilt weekly. */)]"],
            expect![[r#"
            error[ignore-changes-quoted] main.tf:4:23 `(ami /* Rebuilt weekly. */)`
              Write this entry as plain `ami`
              choice: Change to `ami`
                -     ignore_changes = [(ami /* Rebuilt weekly. */)]
                +     ignore_changes = [ami]
        "#]],
        );
    }

    #[test]
    fn what_cannot_be_written_bare_does_not_hold_up_the_other_entries() {
        let list = r#"["for", "a[0", "labels[\"a\"] b", "size"]"#;
        check_lists_in(
            "x_y",
            "",
            &[list],
            expect![[r#"
            warning[ignore-changes-quoted] main.tf:4:23 `"for"`
              Write this entry as plain `for`
            error[ignore-changes-quoted] main.tf:4:30 `"a[0"`
              Terraform cannot read this entry
            error[ignore-changes-quoted] main.tf:4:37 `"labels[\"a\"] b"`
              Terraform cannot read this entry
            warning[ignore-changes-quoted] main.tf:4:56 `"size"`
              Write this entry as plain `size`
              fix: Rewrite as `size`
                -     ignore_changes = ["for", "a[0", "labels[\"a\"] b", "size"]
                +     ignore_changes = ["for", "a[0", "labels[\"a\"] b", size]
        "#]],
        );
    }
}
