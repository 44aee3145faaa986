//! What completes in an expression.

use crate::completion::{items, labels};

const DECLARATIONS: &str = r#"
variable "sites" { type = map(object({ zone = string })) }
variable "rules" {
  type    = list(object({ port = number }))
  default = []
}
variable "owner" {
  type    = object({ team = object({ mail = string }) })
  default = null
}
variable "login" {
  type      = object({ user = string, extra = map(string) })
  default   = { user = "u", extra = { hidden = "x" } }
  sensitive = true
}
variable "tokens" {
  default   = { hidden = { inner = 1 } }
  sensitive = true
}
locals {
  names  = { short = 1 }
  colors = tomap({ red = "r" })
  mixed  = { a = { size = 1 }, b = { size = 2, zones = [] } }
  users  = [{ name = "a", secret = var.tokens }]
  login  = var.login
}
resource "aws_vpc" "main" { count = 1 }
resource "aws_vpc" "off" { count = 0 }
resource "t_other" "plain" {
  size = 1
  lifecycle {}
}
module "net" { source = "./net" }
module "off" {
  source = "./net"
  count  = 0
}
#- net/main.tf
resource "aws_vpc" "inner" {}
output "id" {
  value       = 1
  description = "Its number."
}
output "keys" {
  value     = { hidden = 1 }
  sensitive = true
}
output "vpc" {
  value     = aws_vpc.inner
  sensitive = true
}
"#;

const OUTPUTS: [&str; 3] = ["id", "keys", "vpc"];

fn beside_declarations(text: &str) -> String {
    format!("#- edited.tf\n{text}\n#- main.tf\n{DECLARATIONS}")
}

fn in_body(body: &str) -> Vec<String> {
    labels(&beside_declarations(&format!(
        "resource \"t_a\" \"here\" {{\n{body}\n}}"
    )))
}

fn in_value(value: &str) -> Vec<String> {
    in_body(&format!("for_each = var.sites\nx = {value}"))
}

#[test]
fn names_and_their_members_complete_in_half_typed_code() {
    assert_eq!(in_value("var.si$0"), ["sites"]);
    assert_eq!(in_value("upper(\"a${local.names.$0"), ["short"]);
    assert_eq!(in_value("local.colors.$0"), ["red"]);
    assert_eq!(in_value("module.net.$0"), OUTPUTS);
    assert_eq!(in_value("aws_vpc.$0"), ["main", "off"]);
    assert_eq!(in_value("aws_vpc.main[0].cidr_b$0")[0], "cidr_block");
    assert_eq!(in_value("path.$0"), ["cwd", "module", "root"]);
}

#[test]
fn iterators_have_the_members_of_their_elements() {
    assert_eq!(in_value("each.$0"), ["key", "value"]);
    assert_eq!(in_value("each.value.$0"), ["zone"]);
    assert_eq!(in_value("[for site in var.sites : site.$0]"), ["zone"]);
    assert_eq!(in_value("[for key, var in var.sites : var.$0]"), ["zone"]);
    assert_eq!(in_value("[for module in module.off : module.$0]"), OUTPUTS);

    let dynamic = "dynamic \"rule\" {\nfor_each = var.rules\ncontent {\nx = rule.value.$0\n}\n}";
    assert_eq!(in_body(dynamic), ["port"]);
}

#[test]
fn the_first_element_stands_for_those_that_differ() {
    assert_eq!(
        in_body("for_each = local.mixed\nx = each.value.$0"),
        ["size"]
    );
    assert_eq!(in_value("local.mixed[each.key].$0"), ["size"]);
    assert_eq!(in_value("local.mixed[\"b\"].$0"), ["size", "zones"]);
}

#[test]
fn a_splat_has_the_members_of_an_element() {
    assert_eq!(in_value("aws_vpc.main[*].cidr_b$0")[0], "cidr_block");
    assert_eq!(in_value("aws_vpc.main.*.cidr_b$0")[0], "cidr_block");
    assert_eq!(in_value("var.rules[*].$0"), ["port"]);
    assert_eq!(in_value("module.off[*].$0"), OUTPUTS);
}

#[test]
fn types_tell_the_members_of_what_has_no_value() {
    assert_eq!(in_value("var.rules[0].$0"), ["port"]);
    assert_eq!(in_value("var.owner.team.$0"), ["mail"]);
    assert_eq!(in_value("aws_vpc.off[0].cidr_b$0")[0], "cidr_block");
    assert_eq!(in_value("module.off[0].$0"), OUTPUTS);
    assert_eq!(in_value("t_other.plain.$0"), ["size"]);
}

#[test]
fn an_output_has_its_type_and_description() {
    let found = items(&beside_declarations("locals { a = module.off[0].i$0 }"));

    assert_eq!(found[0].detail, "number");
    assert_eq!(found[0].description, "Its number.");
}

#[test]
fn the_keys_of_a_sensitive_value_are_not_listed() {
    for value in [
        "var.tokens.$0",
        "var.tokens.hidden.$0",
        "var.login.extra.$0",
        "[for token in var.tokens : token.$0]",
        "local.users[0].secret.$0",
        "module.net.keys.$0",
        "module.off[*].keys.$0",
        "[for net in module.off : net.keys.$0]",
    ] {
        assert_eq!(in_value(value), [""; 0], "{value}");
    }
}

#[test]
fn declared_members_of_a_sensitive_value_are_listed() {
    assert_eq!(in_value("var.login.$0"), ["extra", "user"]);
    assert_eq!(in_value("local.login.$0"), ["extra", "user"]);
    assert_eq!(in_value("module.net.vpc.cidr_b$0")[0], "cidr_block");
}

#[test]
fn one_sensitive_attribute_does_not_hide_the_others() {
    assert_eq!(
        in_value("[for user in local.users : user.$0]"),
        ["name", "secret"]
    );
}

#[test]
fn first_words_depend_on_the_place() {
    let words = in_value("$0");
    assert_eq!(words[0], "each");
    assert!(words.contains(&"aws_vpc".into()) && words.contains(&"upper".into()));
    for absent in ["count", "self", "caller"] {
        assert!(!words.contains(&absent.into()), "{absent}");
    }

    assert!(!in_body("for_each = $0").contains(&"each".into()));
    assert!(in_value("\"va$0\"").is_empty());
}

#[test]
fn self_is_the_resource_around_a_provisioner() {
    let in_provisioner = |ty: &str, value: &str| {
        labels(&format!(
            r#"
resource "{ty}" "a" {{
  size = 1
  provisioner "local-exec" {{
    command = {value}
  }}
}}
"#
        ))
    };

    assert_eq!(in_provisioner("aws_vpc", "$0")[0], "self");
    assert_eq!(in_provisioner("aws_vpc", "self.cidr_b$0")[0], "cidr_block");
    assert_eq!(in_provisioner("t_a", "self.$0"), ["size"]);
}

#[test]
fn caller_is_the_resource_that_triggers_an_action() {
    let in_action = |value: &str| {
        labels(&format!(
            r#"
resource "aws_vpc" "a" {{
  count = 0
  lifecycle {{
    action_trigger {{
      events  = [after_create]
      actions = [action.t_notify.team]
    }}
  }}
}}
action "t_notify" "team" {{
  config {{
    text = {value}
  }}
}}
"#
        ))
    };

    assert_eq!(in_action("$0")[0], "caller");
    assert_eq!(in_action("caller.cidr_b$0")[0], "cidr_block");
}

#[test]
fn a_test_can_name_outputs_and_runs() {
    let in_assertion = |value: &str| {
        labels(&format!(
            r#"
#- main.tf
output "site" {{ value = {{ zone = "a" }} }}
#- a.tftest.hcl
run "first" {{
  assert {{
    condition = {value}
  }}
}}
"#
        ))
    };

    assert_eq!(in_assertion("$0")[..4], ["false", "output", "run", "true"]);
    assert_eq!(in_assertion("run.$0"), ["first"]);
    assert_eq!(in_assertion("output.$0"), ["site"]);
    assert_eq!(in_assertion("output.site.$0"), ["zone"]);
}

#[test]
fn a_slot_with_few_choices_offers_only_those() {
    assert_eq!(labels("variable \"a\" {\n  type = str$0\n}\n"), ["string"]);
    assert_eq!(
        in_body("provisioner \"file\" {\nwhen = $0\n}"),
        ["create", "destroy"]
    );

    let providers = "provider \"t\" {}\nprovider \"t\" { alias = \"west\" }\n";
    let in_provider = |value: &str| {
        labels(&format!(
            "{providers}data \"t_a\" \"a\" {{\n  provider = {value}\n}}\n"
        ))
    };
    assert_eq!(in_provider("$0"), ["t", "t.west"]);
    assert_eq!(in_provider("t.$0"), ["west"]);
}

#[test]
fn a_name_that_the_user_chose_is_no_keyword() {
    for text in [
        "locals {\n  ignore_changes = [var.si$0]\n}",
        "locals {\n  source = var.si$0\n}",
        "module \"m\" {\n  type = var.si$0\n}",
        "module \"m\" {\n  ignore_changes = var.si$0\n}",
        "resource \"t_a\" \"a\" {\n  variable {\n    type = var.si$0\n  }\n}",
    ] {
        assert_eq!(labels(&beside_declarations(text)), ["sites"], "{text}");
    }
}
