//! `ignore-changes-key-case`.

use super::notation::with_key;
use super::verdict::{Problem, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_syntax::quote;

static RULE: Rule = Rule {
    code: "ignore-changes-key-case",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A key differs only in case from one that the resource sets",
    explanation: "\
Keys are matched by case, so `tags[\"name\"]` does not ignore `Name`. If a separate tag is meant,
silence this. It is a warning, unless Terraform also refuses the way that the entry is written.",
    wrong: r#"
resource "aws_vpc" "main" {
  tags = { Name = "core" }

  lifecycle {
    ignore_changes = [tags["name"]]
  }
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  tags = { Name = "core" }

  lifecycle {
    ignore_changes = [tags["Name"]]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// For `map["key"]`, where the resource has `set` instead.
pub(super) fn verdict(map: &str, key: &str, set: &str) -> Verdict {
    problem(key, set).with_choices([with_key(map, set)])
}

/// The same for a spelling such as `map.key`, which must change even if `key` is meant.
pub(super) fn verdict_when_misspelt(map: &str, key: &str, set: &str) -> Verdict {
    problem(key, set).with_choices([with_key(map, set), with_key(map, key)])
}

fn problem(key: &str, set: &str) -> Problem {
    let (key, set) = (quote(key), quote(set));
    let message = format!("Keys are matched by case: the resource sets {set}, not {key}");
    Problem::warning(&RULE, message)
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in, resources};
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn the_key_that_is_set_is_offered() {
        check_lists(
            &[r#"[tags["name"]]"#, "[tags[NAME]]"],
            expect![[r#"
            warning[ignore-changes-key-case] main.tf:4:23 `tags["name"]`
              Keys are matched by case: the resource sets "Name", not "name"
              choice: Change to `tags["Name"]`
                -     ignore_changes = [tags["name"]]
                +     ignore_changes = [tags["Name"]]
            error[ignore-changes-key-case] main.tf:10:23 `tags[NAME]`
              Keys are matched by case: the resource sets "Name", not "NAME"
              choice: Change to `tags["Name"]`
                -     ignore_changes = [tags[NAME]]
                +     ignore_changes = [tags["Name"]]
              choice: Change to `tags["NAME"]`
                -     ignore_changes = [tags[NAME]]
                +     ignore_changes = [tags["NAME"]]
        "#]],
        );
    }

    #[test]
    fn keys_are_found_through_locals_and_in_nested_blocks() {
        let body = "root_block_device { tags = merge(local.tags, {}) }";
        let list = r#"[root_block_device[0].tags["équipe"], tags["équipe"]]"#;
        let resource = resources("aws_instance", body, &[list]);

        let fixture = format!("locals {{ tags = {{ \"Équipe\" = 1 }} }}\n{resource}");
        check_only(
            "ignore-changes",
            &fixture,
            expect![[r#"
            warning[ignore-changes-key-case] main.tf:5:23 `root_block_device[0].tags["équipe"]`
              Keys are matched by case: the resource sets "Équipe", not "équipe"
              choice: Change to `root_block_device[0].tags["Équipe"]`
                -     ignore_changes = [root_block_device[0].tags["équipe"], tags["équipe"]]
                +     ignore_changes = [root_block_device[0].tags["Équipe"], tags["équipe"]]
        "#]],
        );
    }

    #[test]
    fn a_resource_may_set_both() {
        let list = r#"[tags["name"], tags["Name"]]"#;
        check_lists_in(
            "aws_vpc",
            "tags = { Name = 1, name = 2 }",
            &[list],
            expect![""],
        );
    }
}
