//! `ignore-changes-count-key`.

use super::verdict::{Problem, Remedy, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use std::collections::BTreeSet;

static RULE: Rule = Rule {
    code: "ignore-changes-count-key",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An entry ends in `.%` or `.#`, the size of a map or list in Terraform 0.11",
    explanation: "\
In 0.11, keeping a foreign tag took two entries, its name and `tags.%`. Today the name is enough.

On its own, `tags.%` never protected a tag, so you choose: delete it, or ignore every tag with `tags`.",
    wrong: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = ["tags.%", "tags.Owner"]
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

/// For `suffix`, such as `.%`, after a map or list.
pub(super) fn verdict(path: &str, suffix: &str, severity: Severity) -> Verdict {
    let message = format!(
        "`{path}{suffix}` was the size of `{path}` in Terraform 0.11, and means nothing now; \
         name each key as `{path}[\"key\"]`"
    );
    Verdict {
        counted: Some(path.to_owned()),
        ..Problem::new(&RULE, severity, message).with_choices([path.to_owned()])
    }
}

/// Lets such an entry go unasked if the list also means what it counts, or a part of that.
pub(super) fn weigh(verdict: &mut Verdict, meant: &BTreeSet<String>) {
    let Some(counted) = &verdict.counted else {
        return;
    };

    let has_part_after = |separator: char| {
        let prefix = format!("{counted}{separator}");
        let next = meant.range::<String, _>(&prefix..).next();
        next.is_some_and(|path| path.starts_with(&prefix))
    };
    if meant.contains(counted) || has_part_after('[') || has_part_after('.') {
        verdict.remedy = Remedy::Delete;
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::check_lists;
    use expect_test::expect;

    #[test]
    fn beside_the_map_or_a_part_of_it_the_entry_is_deleted() {
        check_lists(
            &[
                "[tags.%, tags]",
                r#"[tags["Name"], tags["%"]]"#,
                r#"["timeouts.#", timeouts.create]"#,
            ],
            expect![[r#"
                error[ignore-changes-count-key] main.tf:4:23 `tags.%`
                  `tags.%` was the size of `tags` in Terraform 0.11, and means nothing now; name each key as `tags["key"]`
                  fix: Delete the entry
                    -     ignore_changes = [tags.%, tags]
                    +     ignore_changes = [tags]
                warning[ignore-changes-count-key] main.tf:10:37 `tags["%"]`
                  `tags.%` was the size of `tags` in Terraform 0.11, and means nothing now; name each key as `tags["key"]`
                  fix: Delete the entry
                    -     ignore_changes = [tags["Name"], tags["%"]]
                    +     ignore_changes = [tags["Name"]]
                error[ignore-changes-count-key] main.tf:16:23 `"timeouts.#"`
                  `timeouts.#` was the size of `timeouts` in Terraform 0.11, and means nothing now; name each key as `timeouts["key"]`
                  fix: Delete the entry
                    -     ignore_changes = ["timeouts.#", timeouts.create]
                    +     ignore_changes = [timeouts.create]
            "#]],
        );
    }

    #[test]
    fn otherwise_the_author_chooses() {
        check_lists(
            &["[tags.%]", r#"["tags.#", tags_all]"#],
            expect![[r#"
            error[ignore-changes-count-key] main.tf:4:23 `tags.%`
              `tags.%` was the size of `tags` in Terraform 0.11, and means nothing now; name each key as `tags["key"]`
              choice: Delete the entry
                -     ignore_changes = [tags.%]
                +     ignore_changes = []
              choice: Change to `tags`
                -     ignore_changes = [tags.%]
                +     ignore_changes = [tags]
            error[ignore-changes-count-key] main.tf:10:23 `"tags.#"`
              `tags.#` was the size of `tags` in Terraform 0.11, and means nothing now; name each key as `tags["key"]`
              choice: Delete the entry
                -     ignore_changes = ["tags.#", tags_all]
                +     ignore_changes = [tags_all]
              choice: Change to `tags`
                -     ignore_changes = ["tags.#", tags_all]
                +     ignore_changes = [tags, tags_all]
        "#]],
        );
    }
}
