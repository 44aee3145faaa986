//! `ignore-changes-list-form`.

use super::notation::spelt_for;
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_edit::{Change, EditError};
use iac_model::Located;
use iac_syntax::{Attribute, Expr, comment_spans};

static RULE: Rule = Rule {
    code: "ignore-changes-list-form",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "The value is neither a list of entries nor the bare word `all`",
    explanation: "\
`[\"*\"]`, `[all]` and `\"all\"` become `all`. A single entry needs brackets around it.",
    wrong: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = ["*"]
  }
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  lifecycle {
    ignore_changes = all
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// The word that stands in place of the list, to ignore everything.
pub(super) const ALL: &str = "all";

/// Whether it is `all` or `*`, in quotes or not.
pub(super) fn stands_for_all(expr: Located<Expr>) -> bool {
    let word = expr.node.as_keyword().or(expr.node.as_str());
    matches!(word.unwrap_or(expr.text()), ALL | "*")
}

/// Whether it is `all` as Terraform wants it.
pub(super) fn is_plain_all(value: Located<Expr>) -> bool {
    value.text() == spelt_for(value.file, ALL)
}

/// For a value that stands for `all`, or a list with an entry that does.
pub(super) fn misspelt_all(argument: Located<Attribute>) -> Diagnostic {
    let value = argument.value();
    let all = spelt_for(value.file, ALL);
    let message = format!("To ignore everything, write just `{all}`, with no list");

    let mut finding = finding_at(value, &message);
    if let Ok(change) = replace_keeping_comments(argument, &all) {
        let is_alone = value
            .node
            .as_tuple()
            .is_none_or(|entries| entries.len() == 1);
        finding.fix([Fix::choice(format!("Change to `{all}`"), change).safe_if(is_alone)]);
    }
    finding
}

/// For one entry in place of the list. `meaning` is the path that it evidently stands for.
pub(super) fn missing_brackets(value: Located<Expr>, meaning: Option<&str>) -> Diagnostic {
    let list = match meaning {
        Some(path) => format!("[{}]", spelt_for(value.file, path)),
        None => format!("[{}]", value.text()),
    };

    let mut finding = finding_at(value, "Even a single entry needs brackets around it");
    if let Ok(change) = Change::replace_expression(value.file, value.node.span, &list) {
        finding.fix([Fix::choice("Put it in a list", change).safe_if(meaning.is_some())]);
    }
    finding
}

fn finding_at(value: Located<Expr>, message: &str) -> Diagnostic {
    let mut finding = Diagnostic::new(&RULE, Severity::Error, value.location(), message);
    finding.explains(value.location());
    finding
}

/// Replaces the value, and puts the comments that were in it above the argument.
fn replace_keeping_comments(argument: Located<Attribute>, text: &str) -> Result<Change, EditError> {
    let (file, value) = (argument.file, argument.value());
    let replacement = Change::replace_expression(file, value.node.span, text)?;

    let source = value.text();
    let spans = comment_spans(source);
    if file.is_json || spans.is_empty() {
        return Ok(replacement);
    }

    let comments: Vec<&str> = spans
        .into_iter()
        .map(|span| source[span].trim_end())
        .collect();
    let kept = Change::insert_comment(file, argument.node.name.span.start, &comments.join("\n"))?;
    Ok(kept.and(replacement))
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in, resources};
    use crate::testing::check_fixed;
    use expect_test::expect;

    #[test]
    fn other_entries_are_not_dropped_unasked() {
        check_lists(
            &[r#"["*"]"#, "[all]", r#""all""#, "[ami, all]"],
            expect![[r#"
                error[ignore-changes-list-form] main.tf:4:22 `["*"]`
                  To ignore everything, write just `all`, with no list
                  fix: Change to `all`
                    -     ignore_changes = ["*"]
                    +     ignore_changes = all
                error[ignore-changes-list-form] main.tf:10:22 `[all]`
                  To ignore everything, write just `all`, with no list
                  fix: Change to `all`
                    -     ignore_changes = [all]
                    +     ignore_changes = all
                error[ignore-changes-list-form] main.tf:16:22 `"all"`
                  To ignore everything, write just `all`, with no list
                  fix: Change to `all`
                    -     ignore_changes = "all"
                    +     ignore_changes = all
                error[ignore-changes-list-form] main.tf:22:22 `[ami, all]`
                  To ignore everything, write just `all`, with no list
                  choice: Change to `all`
                    -     ignore_changes = [ami, all]
                    +     ignore_changes = all
            "#]],
        );
    }

    #[test]
    fn comments_in_the_list_move_above_it() {
        let list = "[\n      # Managed by hand.\n      \"*\", // All of it.\n    ]";
        check_fixed(
            &resources("aws_vpc", "tags = {}", &[list]),
            expect![[r#"
            #- main.tf
            resource "aws_vpc" "r0" {
              tags = {}
              lifecycle {
                # Managed by hand.
                // All of it.
                ignore_changes = all
              }
            }
        "#]],
        );
    }

    #[test]
    fn json_has_the_word_in_quotes() {
        check_fixed(
            r#"
#- main.tf.json
{"resource": {"aws_vpc": {
  "a": {"lifecycle": {"ignore_changes": ["all"]}},
  "b": {"lifecycle": {"ignore_changes": "all"}},
  "c": {"lifecycle": {"ignore_changes": "tags"}}
}}}
"#,
            expect![[r#"
                #- main.tf.json
                {"resource": {"aws_vpc": {
                  "a": {"lifecycle": {"ignore_changes": "all"}},
                  "b": {"lifecycle": {"ignore_changes": "all"}},
                  "c": {"lifecycle": {"ignore_changes": ["tags"]}}
                }}}
            "#]],
        );
    }

    #[test]
    fn a_single_entry_is_put_in_a_list() {
        check_lists(
            &["tags.Name", "no_such_thing"],
            expect![[r#"
            error[ignore-changes-list-form] main.tf:4:22 `tags.Name`
              Even a single entry needs brackets around it
              fix: Put it in a list
                -     ignore_changes = tags.Name
                +     ignore_changes = [tags["Name"]]
            error[ignore-changes-list-form] main.tf:10:22 `no_such_thing`
              Even a single entry needs brackets around it
              choice: Put it in a list
                -     ignore_changes = no_such_thing
                +     ignore_changes = [no_such_thing]
        "#]],
        );
    }

    #[test]
    fn a_provider_may_have_an_argument_called_all() {
        check_lists_in("x_y", "all = true", &["[all]"], expect![""]);
    }
}
