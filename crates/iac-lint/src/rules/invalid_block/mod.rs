//! `invalid-block`.

mod combinations;
mod dynamic;

use crate::context::Context;
use crate::diagnostic::Fix;
use crate::registry::{Check, register};
use crate::reshape::{block_to_argument, remove_equals_sign};
use crate::rule::{Reach, Rule, Severity};
use crate::shapes;
use iac_model::{BodyItem, FileKind, Kind, Meaning, NAME_RULE, Nested, Section, Slot, SourceFile};
use iac_schema::{Block as Shape, Nesting};
use iac_syntax::{Body, is_identifier};
use std::sync::Arc;

static RULE: Rule = Rule {
    code: "invalid-block",
    severity: Severity::Error,
    reach: Reach::Unit,
    summary: "One of the language's own blocks has the wrong labels, arguments or nested blocks",
    explanation: "\
This covers `variable`, `output`, `lifecycle`, `moved` and the like, the blocks of tests, mocks, queries and Stacks, and
the meta-arguments of resources and module calls. For what only one engine has, see `unsupported-feature`.",
    wrong: r#"
output "region" {
  vaule = "eu-west-2"
}
"#,
    right: r#"
output "region" {
  value = "eu-west-2"
}
"#,
    can_be_silenced: true,
    gives_way: true,
};

register!(
    RULE,
    Check::File(check_configuration),
    Check::AnyFile(check_other_file),
    Check::File(combinations::check_override_file),
    Check::Declaration(combinations::check_merged),
    Check::Unit(combinations::check_root_outputs),
);

/// The body that an item stands in.
#[derive(Clone, Copy)]
struct Parent<'a> {
    section: Section,
    shape: Shape<'a>,
    body: &'a Body,
    /// `None` for a file.
    keyword: Option<&'a str>,
}

fn check_configuration(cx: &mut Context, file: &Arc<SourceFile>) {
    check_file(cx, file, iac_schema::configuration_file());
}

fn check_other_file(cx: &mut Context, file: &Arc<SourceFile>) {
    if file.kind != FileKind::Configuration
        && let Some(shape) = file.kind.schema()
    {
        check_file(cx, file, shape);
    }
}

fn check_file(cx: &mut Context, file: &Arc<SourceFile>, shape: Shape) {
    let gaps = &file.tree.gaps;
    let parent = Parent {
        section: file.kind.section(),
        shape,
        body: &file.tree.body,
        keyword: None,
    };

    for item in BodyItem::of_file(file) {
        let is_in_gap = gaps.iter().any(|gap| gap.meets(item.node.span()));
        // A stray `}` spills a block's content into the file, where it would all be out of place.
        let is_spilled = !gaps.is_empty() && shape.field(&item.node.name().text).is_none();
        if !is_in_gap && !is_spilled {
            check_item(cx, item, parent);
        }
    }
}

fn check_item(cx: &mut Context, item: BodyItem, parent: Parent) {
    let name = item.node.name();
    let Some(field) = parent.shape.field(&name.text) else {
        check_unlisted(cx, item, parent);
        return;
    };

    if field.is_block()
        && let Some(nested) = item.nested()
    {
        if let Some(shape) = field.block() {
            check_block(cx, nested, shape);
        }
        return;
    }

    // JSON does not say whether a block is meant, and providers have fields of any name.
    let is_misplaced_lifecycle = item.meaning == Meaning::Argument(Slot::MisplacedLifecycle);
    if item.file.is_json || (parent.shape.is_open() && !is_misplaced_lifecycle) {
        return;
    }

    match item.attribute() {
        Some(attribute) if field.is_block() => {
            let message = format!("`{}` is a block, so it takes no `=`", name.text);
            cx.error(&RULE, attribute.name_location(), message)
                .fix(remove_equals_sign(attribute));
        }
        Some(_) => {}
        None => {
            let message = format!("`{}` is an argument, so it needs `=`", name.text);
            let takes_object = !field.ty().is_primitive() && !field.ty().is_sequence();
            let finding = cx.error(&RULE, item.file.at(name.span), message);
            if takes_object {
                finding.fix(add_equals_sign(item, parent));
            }
        }
    }
}

/// Checks an item whose name the language does not list where it stands.
fn check_unlisted(cx: &mut Context, item: BodyItem, parent: Parent) {
    let name = item.node.name();

    if parent.shape.is_open() {
        if item.nested().is_some()
            && holds_only_values(parent.section)
            && let Some(keyword) = parent.keyword
        {
            let message = format!(
                "`{}` needs `=` here, since `{keyword}` takes no such block",
                name.text
            );
            cx.error(&RULE, item.file.at(name.span), message)
                .fix(add_equals_sign(item, parent));
        }
        return;
    }

    let message = shapes::out_of_place(&name.text, parent.keyword);
    let near = iac_model::closest(&name.text, parent.shape.fields().map(|field| field.name()));

    // A Stack is run by a service, whose release no file names.
    let is_of_stack = matches!(item.file.kind, FileKind::Components | FileKind::Deployments);
    let severity = Severity::error_if(if is_of_stack {
        near.is_some()
    } else {
        cx.knows_the_language()
    });
    let location = item.file.at(name.span);
    cx.report(&RULE, severity, location.clone(), message)
        .suggest(near, location);
}

fn holds_only_values(section: Section) -> bool {
    matches!(
        section,
        Section::Locals | Section::ModuleCall | Section::InputEscape | Section::TestVariables
    )
}

fn add_equals_sign(item: BodyItem, parent: Parent) -> Option<Fix> {
    let mut namesakes = parent
        .body
        .items
        .iter()
        .filter(|other| other.name().text == item.node.name().text);

    block_to_argument(item.nested()?, namesakes.nth(1).is_some())
}

fn check_block(cx: &mut Context, nested: Nested, shape: Shape) {
    let Nested {
        file,
        block,
        section,
    } = nested;
    let keyword = block.kind.text.as_str();

    if let Some(message) = shapes::wrong_labels(block, shape) {
        cx.error(&RULE, file.at(block.kind.span), message);
        return;
    }

    if section.declares().is_some_and(|kind| kind != Kind::Run) {
        for label in &block.labels {
            if !is_identifier(&label.text) {
                cx.error(&RULE, file.at(label.span), NAME_RULE);
            }
        }
    }

    let parent = Parent {
        section,
        shape,
        body: &block.body,
        keyword: Some(keyword),
    };
    for item in nested.items() {
        check_item(cx, item, parent);
    }
    check_occurrences(cx, nested, shape);

    if nested.get(Slot::Count).is_some()
        && let Some(second) = nested.get(Slot::ForEach)
    {
        let message = "A block can have `count` or `for_each`, but not both";
        cx.error(&RULE, second.name_location(), message);
    }
}

/// Checks that nothing required is missing, and that no single block is repeated.
fn check_occurrences(cx: &mut Context, nested: Nested, shape: Shape) {
    let Nested { file, block, .. } = nested;
    let keyword = &block.kind.text;

    for repeat in shapes::repeated_blocks(&block.body, shape) {
        let message = format!("`{keyword}` may have only one `{}` block", repeat.text);
        cx.error(&RULE, file.at(repeat.span), message);
    }

    for field in shape.fields() {
        let is_single_block = || field.is_block() && field.nesting() == Nesting::Single;
        if field.is_required() && !file.is_override && !is_single_block() {
            require(cx, nested, field.name());
        }
    }
}

fn require(cx: &mut Context, nested: Nested, name: &str) {
    let Nested { file, block, .. } = nested;

    if let Some(message) = shapes::lack_of(block, name) {
        cx.error(&RULE, file.at(block.kind.span), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_only;
    use expect_test::{Expect, expect};

    #[track_caller]
    fn check(fixture: &str, expected: Expect) {
        check_only("invalid-block", fixture, expected);
    }

    #[test]
    fn labels_and_names() {
        check(
            r#"
resource "x_y" {}
variable "1st" {}
variable "count" {}
ouptut "a" {}
"#,
            expect![[r#"
                error[invalid-block] main.tf:1:1 `resource`
                  This block must start `resource "TYPE" "NAME" {`
                error[invalid-block] main.tf:2:11 `1st`
                  A name starts with a letter or `_`, and holds only letters, digits, `_` and `-`
                error[invalid-block] main.tf:3:11 `count`
                  `count` has a meaning of its own in a module call, so no variable can have that name
                error[invalid-block] main.tf:4:1 `ouptut`
                  `ouptut` does not belong at the top of a file; did you mean `output`?
                  choice: Change to `output`
                    - ouptut "a" {}
                    + output "a" {}
            "#]],
        );
    }

    #[test]
    fn arguments_and_blocks_in_each_others_place() {
        check(
            r#"
variable "a" {
  default {}
  validation = {}
}
locals {
  tags {}
}
module "m" {
  source = "a/b/c"
  dynamic "rule" {}
  _ {
    count {}
  }
}
"#,
            expect![[r#"
                error[invalid-block] main.tf:2:3 `default`
                  `default` is an argument, so it needs `=`
                  fix: Add the `=`
                    -   default {}
                    +   default = {}
                error[invalid-block] main.tf:3:3 `validation`
                  `validation` is a block, so it takes no `=`
                  choice: Remove the `=`
                    -   validation = {}
                    +   validation {}
                error[invalid-block] main.tf:6:3 `tags`
                  `tags` needs `=` here, since `locals` takes no such block
                  fix: Add the `=`
                    -   tags {}
                    +   tags = {}
                error[invalid-block] main.tf:10:3 `dynamic`
                  `dynamic` needs `=` here, since `module` takes no such block
                error[invalid-block] main.tf:12:5 `count`
                  `count` needs `=` here, since `_` takes no such block
                  fix: Add the `=`
                    -     count {}
                    +     count = {}
            "#]],
        );
    }

    #[test]
    fn missing_repeated_and_exclusive_items() {
        check(
            r#"
output "a" {}
check "c" {}
resource "x_y" "a" {
  count    = 1
  for_each = {}
  dynamic "rule" {}
  lifecycle {}
  lifecycle {}
}
#- override.tf
output "a" { depends_on = [x_y.a] }
"#,
            expect![[r#"
                error[invalid-block] main.tf:1:1 `output`
                  This `output` block needs `value`
                error[invalid-block] main.tf:2:8 `c`
                  A check needs at least one `assert` block
                error[invalid-block] main.tf:5:3 `for_each`
                  A block can have `count` or `for_each`, but not both
                error[invalid-block] main.tf:6:3 `dynamic`
                  This `dynamic` block needs `content`
                error[invalid-block] main.tf:6:3 `dynamic`
                  This `dynamic` block needs `for_each`
                error[invalid-block] main.tf:8:3 `lifecycle`
                  `resource` may have only one `lifecycle` block
                error[invalid-block] override.tf:1:14 `depends_on`
                  An override cannot set `depends_on`
            "#]],
        );
    }

    #[test]
    fn a_newer_release_may_know_more_words() {
        check(
            r#"
terraform { required_version = ">= 9" }
variable "a" { colour = 1 }
"#,
            expect![[r#"
                warning[invalid-block] main.tf:2:16 `colour`
                  `colour` does not belong in `variable`
            "#]],
        );
    }

    #[test]
    fn a_name_means_something_only_in_its_own_section() {
        check(
            r#"
locals {
  count      = 1
  for_each   = 2
  lifecycle  = {}
  dynamic    = {}
  depends_on = [1]
  _          = {}
}
module "m" {
  source     = "a/b/c"
  count      = 1
  validation = {}
  connection = {}
  _ { for_each = 1 }
}
data "x_y" "a" {
  connection = {}
  rule {
    count    = 1
    for_each = 2
    lifecycle { anything = 1 }
  }
}
#- override.tf
locals { depends_on = [2] }
#- a.tftest.hcl
variables {
  count    = 1
  for_each = 2
}
"#,
            expect![""],
        );
    }

    #[test]
    fn test_files_in_both_syntaxes() {
        check(
            r#"
#- a.tftest.hcl
run "any name" {
  comand = plan
  variables {
    tags {}
  }
}
#- b.tftest.json
{"run": {"b": {"command": "plan", "assert": [{"condition": "${true}"}]}}}
"#,
            expect![[r#"
                error[invalid-block] a.tftest.hcl:2:3 `comand`
                  `comand` does not belong in `run`; did you mean `command`?
                  choice: Change to `command`
                    -   comand = plan
                    +   command = plan
                error[invalid-block] a.tftest.hcl:4:5 `tags`
                  `tags` needs `=` here, since `variables` takes no such block
                  fix: Add the `=`
                    -     tags {}
                    +     tags = {}
                error[invalid-block] b.tftest.json:1:36 `assert`
                  This `assert` block needs `error_message`
            "#]],
        );
    }

    #[test]
    fn what_a_stray_brace_spills_is_not_out_of_place() {
        check(
            "resource \"x_y\" \"a\" {\n}\n  name = 1\n  rule {}\n}\n",
            expect![""],
        );
    }
}
