//! Short fixtures for the tests of these rules.

use crate::testing::check_only;
use expect_test::Expect;

/// Checks each value of `ignore_changes` in an `aws_instance` of its own, which has two tags.
#[track_caller]
pub(super) fn check_lists(values: &[&str], expected: Expect) {
    let tags = r#"tags = { Name = "a", "team/owner" = "b" }"#;
    check_lists_in("aws_instance", tags, values, expected);
}

/// Checks each value of `ignore_changes` in a resource of its own, which has this type and body.
#[track_caller]
pub(super) fn check_lists_in(ty: &str, body: &str, values: &[&str], expected: Expect) {
    check_only("ignore-changes", &resources(ty, body, values), expected);
}

/// A resource for each value of `ignore_changes`. They are named `r0`, `r1` and so on.
pub(super) fn resources(ty: &str, body: &str, values: &[&str]) -> String {
    let mut text = String::new();
    for (number, value) in values.iter().enumerate() {
        text += &format!(
            r#"resource "{ty}" "r{number}" {{
  {body}
  lifecycle {{
    ignore_changes = {value}
  }}
}}
"#
        );
    }
    text
}
