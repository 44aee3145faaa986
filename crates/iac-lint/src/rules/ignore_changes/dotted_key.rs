//! `ignore-changes-dotted-key`.

use super::notation::with_key;
use super::verdict::{Problem, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_syntax::is_identifier;

static RULE: Rule = Rule {
    code: "ignore-changes-dotted-key",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A map's key is not written in brackets and quotes",
    explanation: "\
Terraform accepts `tags.Name` without a word, and ignores nothing. The fix takes all that follows the
map as one key.",
    wrong: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags.Name, "tags.backup:plan"]
  }
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = [tags["Name"], tags["backup:plan"]]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// For `map.key`.
pub(super) fn dotted(map: &str, key: &str, severity: Severity) -> Problem {
    let effect = if is_identifier(key) {
        "Terraform accepts a dot after a map, but ignores nothing"
    } else {
        "A key cannot follow a dot"
    };
    let meant = with_key(map, key);
    Problem::new(&RULE, severity, format!("{effect}; write `{meant}`"))
}

/// For `map."key"`, `map['key']` and the like.
pub(super) fn misquoted(map: &str, key: &str) -> Problem {
    let meant = with_key(map, key);
    let message = format!("A key goes in double quotes and brackets, with no dot: `{meant}`");
    Problem::error(&RULE, message)
}

/// For `map[key]`.
pub(super) fn unquoted(map: &str, key: &str) -> Problem {
    let meant = with_key(map, key);
    Problem::error(&RULE, format!("A key goes in quotes: `{meant}`"))
}

/// For a dot with text after it in which no one key can be made out.
pub(super) fn garbled(map: &str, severity: Severity) -> Verdict {
    let message = format!("A key of `{map}` is written `{map}[\"key\"]`, with nothing after it");
    Problem::new(&RULE, severity, message).without_remedy()
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in};
    use expect_test::expect;

    #[test]
    fn all_that_follows_the_dot_is_one_key() {
        check_lists(
            &[
                "[tags.Name]",
                "[tags.a.b]",
                "[tags.team/owner]",
                "[root_block_device[0].tags.Name]",
            ],
            expect![[r#"
                warning[ignore-changes-dotted-key] main.tf:4:23 `tags.Name`
                  Terraform accepts a dot after a map, but ignores nothing; write `tags["Name"]`
                  fix: Rewrite as `tags["Name"]`
                    -     ignore_changes = [tags.Name]
                    +     ignore_changes = [tags["Name"]]
                error[ignore-changes-dotted-key] main.tf:10:23 `tags.a.b`
                  A key cannot follow a dot; write `tags["a.b"]`
                  fix: Rewrite as `tags["a.b"]`
                    -     ignore_changes = [tags.a.b]
                    +     ignore_changes = [tags["a.b"]]
                error[ignore-changes-dotted-key] main.tf:16:23 `tags.team/owner`
                  A key cannot follow a dot; write `tags["team/owner"]`
                  fix: Rewrite as `tags["team/owner"]`
                    -     ignore_changes = [tags.team/owner]
                    +     ignore_changes = [tags["team/owner"]]
                warning[ignore-changes-dotted-key] main.tf:22:23 `root_block_device[0].tags.Name`
                  Terraform accepts a dot after a map, but ignores nothing; write `root_block_device[0].tags["Name"]`
                  fix: Rewrite as `root_block_device[0].tags["Name"]`
                    -     ignore_changes = [root_block_device[0].tags.Name]
                    +     ignore_changes = [root_block_device[0].tags["Name"]]
            "#]],
        );
    }

    #[test]
    fn wrong_quotes_are_put_right() {
        check_lists(
            &[r#"[tags."Name"]"#, r#"["tags['Name']"]"#],
            expect![[r#"
            error[ignore-changes-dotted-key] main.tf:4:23 `tags."Name"`
              A key goes in double quotes and brackets, with no dot: `tags["Name"]`
              fix: Rewrite as `tags["Name"]`
                -     ignore_changes = [tags."Name"]
                +     ignore_changes = [tags["Name"]]
            error[ignore-changes-dotted-key] main.tf:10:23 `"tags['Name']"`
              A key goes in double quotes and brackets, with no dot: `tags["Name"]`
              fix: Rewrite as `tags["Name"]`
                -     ignore_changes = ["tags['Name']"]
                +     ignore_changes = [tags["Name"]]
        "#]],
        );
    }

    #[test]
    fn a_bare_word_is_evidently_a_key_only_if_the_resource_sets_it() {
        check_lists(
            &["[tags[Name]]", "[tags[other]]"],
            expect![[r#"
            error[ignore-changes-dotted-key] main.tf:4:23 `tags[Name]`
              A key goes in quotes: `tags["Name"]`
              fix: Rewrite as `tags["Name"]`
                -     ignore_changes = [tags[Name]]
                +     ignore_changes = [tags["Name"]]
            error[ignore-changes-dotted-key] main.tf:10:23 `tags[other]`
              A key goes in quotes: `tags["other"]`
              choice: Change to `tags["other"]`
                -     ignore_changes = [tags[other]]
                +     ignore_changes = [tags["other"]]
        "#]],
        );
    }

    #[test]
    fn no_key_is_guessed_from_further_steps() {
        check_lists(
            &["[tags.Name[0]]"],
            expect![[r#"
            error[ignore-changes-dotted-key] main.tf:4:23 `tags.Name[0]`
              A key of `tags` is written `tags["key"]`, with nothing after it
        "#]],
        );
    }

    #[test]
    fn without_a_schema_the_name_and_the_body_tell_a_map() {
        let body = "tags { key = 1 }\n  extra_tags = []";
        let list = r#"[labels.a.b, labels["a"].b, tags.key, extra_tags.a, settings.a]"#;
        check_lists_in(
            "x_y",
            body,
            &[list],
            expect![[r#"
            warning[ignore-changes-dotted-key] main.tf:5:23 `labels.a.b`
              A key cannot follow a dot; write `labels["a.b"]`
              fix: Rewrite as `labels["a.b"]`
                -     ignore_changes = [labels.a.b, labels["a"].b, tags.key, extra_tags.a, settings.a]
                +     ignore_changes = [labels["a.b"], labels["a"].b, tags.key, extra_tags.a, settings.a]
        "#]],
        );
    }
}
