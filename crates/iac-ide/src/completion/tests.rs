//! When there is a list at all.

use super::{Trigger, complete};
use crate::testing::Fixture;

const DECLARATIONS: &str = r#"
variable "name" { type = string }
variable "name_prefix" { type = string }
variable "vpc_name" { type = string }
variable "wanted" { type = bool }
locals { common_tags = {} }
resource "aws_vpc" "old_one" {}
#- net/main.tf
variable "on" { type = bool }
#- network/main.tf
"#;

fn offered(text: &str, trigger: Trigger) -> Vec<String> {
    let fixture = Fixture::new(&format!("#- edited.tf\n{text}\n#- main.tf{DECLARATIONS}"));
    let found = complete(fixture.document(), fixture.offset, trigger);
    found.items.into_iter().map(|item| item.label).collect()
}

fn in_resource(body: &str, trigger: Trigger) -> Vec<String> {
    offered(
        &format!("resource \"aws_vpc\" \"a\" {{\n  {body}\n}}"),
        trigger,
    )
}

#[test]
fn a_mark_gives_a_list_only_where_a_name_must_follow_it() {
    for body in [
        "a = \"b\"$0",
        "a = \"$0\"",
        "a = [$0]",
        "a = var.name[$0]",
        "a = 1.$0",
        "a = 1 /$0",
        "a = \"b/$0\"",
        "a = f(b...$0)",
        "a = 1 # var.$0",
        "lifecycle {\n    ignore_changes = [$0]\n  }",
        "lifecycle {\n    ignore_changes = [tags[\"a\"$0]]\n  }",
        "dynamic \"rule\"$0",
    ] {
        assert_eq!(in_resource(body, Trigger::Character), [""; 0], "{body}");
    }

    for body in [
        "a = var.$0",
        "tags = { A = 1 }\n  lifecycle {\n    ignore_changes = [tags[$0]]\n  }",
    ] {
        assert_ne!(in_resource(body, Trigger::Character), [""; 0], "{body}");
    }
    for text in ["resource \"$0\"", "module \"m\" {\n  source = \"./$0\"\n}"] {
        assert_ne!(offered(text, Trigger::Character), [""; 0], "{text}");
    }
}

#[test]
fn a_finished_word_gets_no_list() {
    for trigger in [Trigger::Invoked, Trigger::Narrowing] {
        for body in [
            "a = true$0",
            "a = null$0",
            "a = 10$0",
            "a = var.name$0",
            "a = aws_vpc.old_one.id$0",
            "a = [for$0]",
            "a = [for v in [] : v$0]",
            "provider = aws$0",
            "lifecycle {\n    ignore_changes = all$0\n  }",
            "lifecycle {\n    ignore_changes = [\n      tags$0\n    ]\n  }",
        ] {
            assert_eq!(in_resource(body, trigger), [""; 0], "{body}");
        }

        for text in [
            "variable \"a\" {\n  type = string$0\n}",
            "module \"m\" {\n  source = \"./net$0\"\n}",
        ] {
            assert_eq!(offered(text, trigger), [""; 0], "{text}");
        }
    }

    assert!(offered("resource \"aws_vpc$0\" \"a\" {}", Trigger::Narrowing).is_empty());
    assert_eq!(in_resource("a = var.name$0_p", Trigger::Invoked).len(), 3);
}

#[test]
fn a_name_that_the_user_makes_up_gets_no_list() {
    for body in [
        "a = { va$0 }",
        "a = {\n    b = 1\n    va$0\n  }",
        "a = [for va$0]",
        "a = [for k, va$0]",
        "a = [for k i$0]",
        "a = <<EO$0",
        "a = <<EOT\n  ta$0",
        "a = local.tags$0",
    ] {
        assert_eq!(in_resource(body, Trigger::Invoked), [""; 0], "{body}");
    }

    assert!(offered("moved {\n  from = aws_vpc.old$0\n}", Trigger::Invoked).is_empty());
}

#[test]
fn what_is_typed_must_start_a_word_of_the_name() {
    let names = |typed: &str| in_resource(&format!("a = var.{typed}$0"), Trigger::Invoked);

    assert_eq!(names("nam"), ["name", "name_prefix", "vpc_name"]);
    assert_eq!(names("n_p"), ["name_prefix"]);
    assert_eq!(names("n"), ["name", "name_prefix"]);
    assert_eq!(names("nme"), [""; 0]);
}

#[test]
fn what_fits_the_slot_comes_first() {
    let first = |body: &str| in_resource(body, Trigger::Invoked).remove(0);

    assert_eq!(first("enable_dns_support = t$0"), "true");
    assert_eq!(first("enable_dns_support = var.$0"), "wanted");
    assert_eq!(first("cidr_block = var.$0 ? 1 : 2"), "wanted");
    assert_eq!(first("cidr_block = t$0"), "terraform");

    let call = "module \"m\" {\n  source = \"./net\"\n  on = f$0\n}";
    assert_eq!(offered(call, Trigger::Invoked)[0], "false");
    assert_eq!(
        offered("variable \"a\" {\n  sensitive = t$0\n}", Trigger::Invoked),
        ["true"]
    );
    assert!(in_resource("depends_on = [len$0]", Trigger::Invoked).is_empty());
}
