//! `mistyped-argument`.

use super::checker::Checker;
use crate::registry::register;
use crate::rule::{Reach, Rule, Severity};
use iac_model::{Located, Location};
use iac_syntax::{Attribute, Name};

pub(crate) static RULE: Rule = Rule {
    code: "mistyped-argument",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "A provider's argument gets a value of the wrong type, or a block and an argument are confused",
    explanation: with_schema_note!("With the embedded schema, this is a warning."),
    wrong: r#"
resource "aws_vpc" "main" {
  enable_dns_support = "yes"
}
"#,
    right: r#"
resource "aws_vpc" "main" {
  enable_dns_support = true
}
"#,
    can_be_silenced: true,
    gives_way: false,
};

register!(RULE);

/// Reports an argument that should be a block. JSON writes both alike.
pub(super) fn report_argument(checker: &mut Checker, argument: Located<Attribute>) {
    if !argument.file.is_json {
        let name = &argument.node.name.text;
        let message = format!("`{name}` is a block, so it takes no `=`");
        report(checker, argument.name_location(), message);
    }
}

/// Reports a block that should be an argument.
pub(super) fn report_block(checker: &mut Checker, name: Located<Name>) {
    if !name.file.is_json {
        let message = format!("`{}` is an argument, so it needs `=`", name.node.text);
        report(checker, name.file.at(name.node.span), message);
    }
}

fn report(checker: &mut Checker, location: Location, message: String) {
    checker.report(&RULE, Some(Severity::Warning), location, message);
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check_exact, embedded_severities, with_old_aws};
    use super::*;
    use expect_test::expect;

    #[test]
    fn literals_that_cannot_be_converted() {
        check_exact(
            RULE.code,
            r#"
resource "box_server" "a" {
  name   = ["a"]
  cores  = "many"
  public = 1
  ports  = [80, true]
  tags   = { a = {} }
  rule   = "all"
}
"#,
            expect![[r#"
                error[mistyped-argument] main.tf:2:12 `["a"]`
                  `name` must be of type string
                error[mistyped-argument] main.tf:3:12 `"many"`
                  `cores` must be of type number
                error[mistyped-argument] main.tf:4:12 `1`
                  `public` must be of type bool
                error[mistyped-argument] main.tf:5:12 `[80, true]`
                  `ports` must be of type list(number)
                error[mistyped-argument] main.tf:6:12 `{ a = {} }`
                  `tags` must be of type map(string)
                error[mistyped-argument] main.tf:7:12 `"all"`
                  `rule` must be of type set(object)
            "#]],
        );
    }

    #[test]
    fn what_converts_or_is_no_literal_is_left_alone() {
        check_exact(
            RULE.code,
            r#"
variable "port" {}
resource "box_server" "a" {
  name   = 1
  cores  = "2"
  public = "true"
  ports  = ["80", var.port, null]
  tags   = { a = true }
  extra  = [{}]
  rule   = [{ port = 1 }]
}
"#,
            expect![""],
        );
    }

    #[test]
    fn blocks_and_arguments_differ_only_in_native_syntax() {
        check_exact(
            RULE.code,
            r#"
resource "box_server" "a" {
  disk = { size = 1 }
  ports {}
  rule { port = 1 }
  dynamic "tags" {
    for_each = []
    content {}
  }
}
#- more.tf.json
{"resource": {"box_server": {"b": {"disk": {"size": 1}}}}}
"#,
            expect![[r#"
                error[mistyped-argument] main.tf:2:3 `disk`
                  `disk` is a block, so it takes no `=`
                error[mistyped-argument] main.tf:3:3 `ports`
                  `ports` is an argument, so it needs `=`
                error[mistyped-argument] main.tf:5:12 `tags`
                  `tags` is an argument, so it needs `=`
            "#]],
        );
    }

    #[test]
    fn the_embedded_schema_gives_a_hint_in_its_own_version() {
        assert_eq!(embedded_severities(RULE.code, RULE.wrong), [Severity::Hint]);
        assert_eq!(
            embedded_severities(RULE.code, &with_old_aws(RULE.wrong)),
            []
        );
    }
}
