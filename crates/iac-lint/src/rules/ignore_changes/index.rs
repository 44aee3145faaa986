//! `ignore-changes-index`.

use super::notation::with_key;
use super::verdict::{Problem, Verdict};
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::plural;

static RULE: Rule = Rule {
    code: "ignore-changes-index",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "An index is missing, or does not suit what it follows",
    explanation: "\
| Entry | What happens |
| --- | --- |
| `block.argument` on a list of blocks | refused: it needs `block[0].argument` |
| any index on a set | refused: a set can only be ignored whole |
| `block[\"argument\"]` | ignores the whole block |
| a number on a map, or an index past a block's limit | ignores nothing |",
    wrong: r#"
resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = [root_block_device.volume_size]
  }
}
"#,
    right: r#"
resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = [root_block_device[0].volume_size]
  }
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// For `list.name`, where the list has room for one element.
pub(super) fn missing_zero(list: &str) -> Problem {
    let message = format!("`{list}` is a list, so it needs an index: `{list}[0]`");
    Problem::error(&RULE, message)
}

/// For `list.name`, where the list may be longer.
pub(super) fn missing(list: &str, name: &str, rest: &str) -> Verdict {
    let message = format!("`{list}` is a list, so it needs an index");
    Problem::error(&RULE, message)
        .with_choices([format!("{list}[0].{name}{rest}"), list.to_owned()])
}

/// For `list[number]`, where the list cannot be that long.
pub(super) fn past_limit(list: &str, limit: u32, number: u64, rest: &str) -> Verdict {
    let items = plural(limit as usize, "item");
    let message = format!("`{list}` has at most {items}, so index {number} ignores nothing");
    Problem::warning(&RULE, message).with_choices([format!("{list}[0]{rest}")])
}

/// For `list["key"]` on a list of blocks.
pub(super) fn dropped_key(list: &str, key: &str) -> Verdict {
    let message = format!("A key on the list `{list}` is dropped, so this ignores the whole of it");
    Problem::warning(&RULE, message).with_choices([format!("{list}[0].{key}"), list.to_owned()])
}

/// For any other `list["key"]`.
pub(super) fn key_on_list(list: &str) -> Verdict {
    let message = format!("`{list}` is a list, so its index is a number");
    Problem::error(&RULE, message).with_choices([list.to_owned()])
}

/// For `block[0]` on a block that is no list.
pub(super) fn number_on_block(block: &str, rest: &str) -> Verdict {
    let message = format!("`{block}` is a single block, so it takes no index");
    Problem::error(&RULE, message).with_choices([format!("{block}{rest}")])
}

/// For `block["key"]` on a block that is no list.
pub(super) fn key_on_block(block: &str, key: &str, rest: &str) -> Verdict {
    let message = format!("`{block}` is a block, so its arguments follow a dot");
    Problem::error(&RULE, message).with_choices([format!("{block}.{key}{rest}")])
}

/// For `map.key` on a map of objects.
pub(super) fn dot_on_map(map: &str) -> Problem {
    let message = format!("`{map}` is a map, so a key needs brackets and quotes to be ignored");
    Problem::warning(&RULE, message)
}

/// For `map[0]`.
pub(super) fn number_on_map(map: &str, number: u64) -> Verdict {
    let message = format!("`{map}` is a map, so a number ignores nothing");
    let as_key = with_key(map, &number.to_string());
    Problem::warning(&RULE, message).with_choices([as_key, map.to_owned()])
}

/// For a step after `map["key"]`, where the values are primitive.
pub(super) fn into_map_value(map: &str, key: &str) -> Verdict {
    let message = format!("A value of `{map}` has nothing inside it");
    Problem::error(&RULE, message).with_choices([with_key(map, key)])
}

/// For any step into a set.
pub(super) fn into_set(set: &str) -> Verdict {
    let message = format!(
        "`{set}` is a set, whose elements have no index or key, so it can only be ignored whole"
    );
    Problem::error(&RULE, message).with_choices([set.to_owned()])
}

/// For any step into a string, number or bool.
pub(super) fn into_primitive(path: &str) -> Verdict {
    let message = format!("`{path}` is a single value, with nothing inside it");
    Problem::error(&RULE, message).with_choices([path.to_owned()])
}

/// For `path[true]` or `path[1.5]`.
pub(super) fn odd_literal(path: &str, index: &str) -> Verdict {
    let message =
        format!("An index is a whole number or a key in quotes, and `{index}` is neither");
    Problem::warning(&RULE, message).with_choices([path.to_owned()])
}

#[cfg(test)]
mod tests {
    use crate::rules::ignore_changes::testing::{check_lists, check_lists_in, resources};
    use crate::testing::check_only;
    use expect_test::expect;

    #[test]
    fn a_missing_index_is_evident_only_in_a_list_of_one() {
        check_lists(
            &["[root_block_device.iops]"],
            expect![[r#"
            error[ignore-changes-index] main.tf:4:23 `root_block_device.iops`
              `root_block_device` is a list, so it needs an index: `root_block_device[0]`
              fix: Rewrite as `root_block_device[0].iops`
                -     ignore_changes = [root_block_device.iops]
                +     ignore_changes = [root_block_device[0].iops]
        "#]],
        );
        check_lists_in(
            "aws_lb_listener",
            "",
            &["[default_action.order]"],
            expect![[r#"
                error[ignore-changes-index] main.tf:4:23 `default_action.order`
                  `default_action` is a list, so it needs an index
                  choice: Change to `default_action[0].order`
                    -     ignore_changes = [default_action.order]
                    +     ignore_changes = [default_action[0].order]
                  choice: Change to `default_action`
                    -     ignore_changes = [default_action.order]
                    +     ignore_changes = [default_action]
            "#]],
        );
    }

    #[test]
    fn a_list_takes_a_number_within_its_limit() {
        check_lists(
            &[
                "[root_block_device[1].iops]",
                r#"[root_block_device["iops"]]"#,
                r#"[ipv6_addresses["first"], ipv6_addresses["0"]]"#,
                "[ipv6_addresses[1.5]]",
            ],
            expect![[r#"
                warning[ignore-changes-index] main.tf:4:23 `root_block_device[1].iops`
                  `root_block_device` has at most 1 item, so index 1 ignores nothing
                  choice: Change to `root_block_device[0].iops`
                    -     ignore_changes = [root_block_device[1].iops]
                    +     ignore_changes = [root_block_device[0].iops]
                warning[ignore-changes-index] main.tf:10:23 `root_block_device["iops"]`
                  A key on the list `root_block_device` is dropped, so this ignores the whole of it
                  choice: Change to `root_block_device[0].iops`
                    -     ignore_changes = [root_block_device["iops"]]
                    +     ignore_changes = [root_block_device[0].iops]
                  choice: Change to `root_block_device`
                    -     ignore_changes = [root_block_device["iops"]]
                    +     ignore_changes = [root_block_device]
                error[ignore-changes-index] main.tf:16:23 `ipv6_addresses["first"]`
                  `ipv6_addresses` is a list, so its index is a number
                  choice: Change to `ipv6_addresses`
                    -     ignore_changes = [ipv6_addresses["first"], ipv6_addresses["0"]]
                    +     ignore_changes = [ipv6_addresses, ipv6_addresses["0"]]
                warning[ignore-changes-index] main.tf:22:23 `ipv6_addresses[1.5]`
                  An index is a whole number or a key in quotes, and `1.5` is neither
                  choice: Change to `ipv6_addresses`
                    -     ignore_changes = [ipv6_addresses[1.5]]
                    +     ignore_changes = [ipv6_addresses]
            "#]],
        );
    }

    #[test]
    fn a_single_block_takes_a_dot() {
        check_lists(
            &["[timeouts[0].create]", r#"[timeouts["create"]]"#],
            expect![[r#"
                error[ignore-changes-index] main.tf:4:23 `timeouts[0].create`
                  `timeouts` is a single block, so it takes no index
                  choice: Change to `timeouts.create`
                    -     ignore_changes = [timeouts[0].create]
                    +     ignore_changes = [timeouts.create]
                error[ignore-changes-index] main.tf:10:23 `timeouts["create"]`
                  `timeouts` is a block, so its arguments follow a dot
                  choice: Change to `timeouts.create`
                    -     ignore_changes = [timeouts["create"]]
                    +     ignore_changes = [timeouts.create]
            "#]],
        );
    }

    #[test]
    fn a_map_takes_one_key() {
        check_lists(
            &["[tags[0]]", "[tags[true]]", r#"[tags["Name"].first]"#],
            expect![[r#"
                warning[ignore-changes-index] main.tf:4:23 `tags[0]`
                  `tags` is a map, so a number ignores nothing
                  choice: Change to `tags["0"]`
                    -     ignore_changes = [tags[0]]
                    +     ignore_changes = [tags["0"]]
                  choice: Change to `tags`
                    -     ignore_changes = [tags[0]]
                    +     ignore_changes = [tags]
                warning[ignore-changes-index] main.tf:10:23 `tags[true]`
                  An index is a whole number or a key in quotes, and `true` is neither
                  choice: Change to `tags`
                    -     ignore_changes = [tags[true]]
                    +     ignore_changes = [tags]
                error[ignore-changes-index] main.tf:16:23 `tags["Name"].first`
                  A value of `tags` has nothing inside it
                  choice: Change to `tags["Name"]`
                    -     ignore_changes = [tags["Name"].first]
                    +     ignore_changes = [tags["Name"]]
            "#]],
        );
    }

    #[test]
    fn sets_and_single_values_take_nothing() {
        check_lists(
            &["[ebs_block_device[0].iops]", "[ami.id]"],
            expect![[r#"
            error[ignore-changes-index] main.tf:4:23 `ebs_block_device[0].iops`
              `ebs_block_device` is a set, whose elements have no index or key, so it can only be ignored whole
              choice: Change to `ebs_block_device`
                -     ignore_changes = [ebs_block_device[0].iops]
                +     ignore_changes = [ebs_block_device]
            error[ignore-changes-index] main.tf:10:23 `ami.id`
              `ami` is a single value, with nothing inside it
              choice: Change to `ami`
                -     ignore_changes = [ami.id]
                +     ignore_changes = [ami]
        "#]],
        );
    }

    #[test]
    fn a_map_of_objects_takes_a_key_and_then_a_dot() {
        let schema = r#"
#- schema.json
{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/x": {
  "resource_schemas": {"x_y": {"block": {"attributes": {
    "rules": {"type": ["map", ["object", {"port": "number"}]], "optional": true}
  }}}}
}}}
"#;
        let lists = ["[rules.web.port]", r#"[rules["web"].port]"#];
        check_only(
            "ignore-changes",
            &(resources("x_y", "", &lists) + schema),
            expect![[r#"
                warning[ignore-changes-index] main.tf:4:23 `rules.web.port`
                  `rules` is a map, so a key needs brackets and quotes to be ignored
                  fix: Rewrite as `rules["web"].port`
                    -     ignore_changes = [rules.web.port]
                    +     ignore_changes = [rules["web"].port]
            "#]],
        );
    }
}
