//! `ignore-changes-tags-all`.

use super::verdict::{Problem, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use std::collections::BTreeSet;

static RULE: Rule = Rule {
    code: "ignore-changes-tags-all",
    severity: Severity::Warning,
    reach: Reach::Unit,
    summary: "A key of `tags_all` is ignored, but not the same key of `tags`",
    explanation: "\
An outside edit shows up in `tags`, even for a default tag, so it is still reverted. Ignore
`tags[\"key\"]`.",
    wrong: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags_all["Owner"]]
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

/// The `["key"]` of an entry that is `tags_all["key"]`, and has no other problem.
pub(super) fn ignored_key(verdict: &Verdict) -> Option<&str> {
    let key = verdict.meaning()?.strip_prefix("tags_all")?;
    if verdict.problem.is_some() || !key.starts_with('[') {
        return None;
    }
    Some(key)
}

/// Faults such an entry, unless the list also means `tags` or the same key of it.
pub(super) fn weigh(verdict: &mut Verdict, meant: &BTreeSet<String>) {
    let Some(key) = ignored_key(verdict) else {
        return;
    };
    let twin = format!("tags{key}");
    if meant.contains("tags") || meant.contains(&twin) {
        return;
    }

    let message = format!(
        "An outside edit shows up in `tags`, so this alone does not protect it; ignore `{twin}`"
    );
    *verdict = Problem::warning(&RULE, message).with_choices([twin]);
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::check_lists;
    use expect_test::expect;

    #[test]
    fn the_same_key_of_tags_is_offered() {
        check_lists(
            &[r#"[tags_all["Owner"], tags["Name"]]"#],
            expect![[r#"
            warning[ignore-changes-tags-all] main.tf:4:23 `tags_all["Owner"]`
              An outside edit shows up in `tags`, so this alone does not protect it; ignore `tags["Owner"]`
              choice: Change to `tags["Owner"]`
                -     ignore_changes = [tags_all["Owner"], tags["Name"]]
                +     ignore_changes = [tags["Owner"], tags["Name"]]
        "#]],
        );
    }

    #[test]
    fn it_is_harmless_beside_an_entry_that_works() {
        check_lists(
            &[
                r#"[tags_all["a"], tags["a"]]"#,
                r#"[tags_all["a"], tags]"#,
                "[tags_all]",
            ],
            expect![""],
        );
    }
}
