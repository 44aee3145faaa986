use crate::testing::{Fixture, check, check_only, findings};
use crate::{Diagnostic, Memory};
use expect_test::expect;

#[test]
fn attributes_and_indexes() {
    check(
        r#"
variable "subnets" { type = list(object({ id = string })) }
variable "names" { type = set(string) }
locals { sizes = { small = 1, large = 2 } }
resource "terraform_data" "node" { count = 2 }
resource "terraform_data" "one" {}
output "a" { value = var.subnets.id }
output "b" { value = var.subnets[0].idd }
output "c" { value = var.names[0] }
output "d" { value = local.sizes["smal"] }
output "e" { value = terraform_data.node[2] }
output "f" { value = try(terraform_data.node.id, null) }
output "g" { value = terraform_data.one[0].id }
output "h" { value = [for subnet in var.subnets : subnet.cidr] }
"#,
        expect![[r#"
            error[unknown-attribute] main.tf:6:34 `id`
              `var.subnets` is a list of objects, so pick an element before reading `id`
              see main.tf:1:11 `subnets`: `var.subnets` is declared here
              choice: Read it from the first element
                - output "a" { value = var.subnets.id }
                + output "a" { value = var.subnets[0].id }
              choice: Read it from every element
                - output "a" { value = var.subnets.id }
                + output "a" { value = var.subnets[*].id }
            error[unknown-attribute] main.tf:7:37 `idd`
              `var.subnets[0]` has no attribute `idd`; did you mean `id`?
              see main.tf:1:11 `subnets`: `var.subnets` is declared here
              choice: Change to `id`
                - output "b" { value = var.subnets[0].idd }
                + output "b" { value = var.subnets[0].id }
            error[invalid-index] main.tf:8:31 `[0]`
              `var.names` is a set of strings, whose elements have no index or key
              see main.tf:2:11 `names`: `var.names` is declared here
              choice: Turn it into a list first
                - output "c" { value = var.names[0] }
                + output "c" { value = tolist(var.names)[0] }
            error[invalid-index] main.tf:9:33 `["smal"]`
              `local.sizes` has no key "smal"; did you mean `small`?
              see main.tf:3:10 `sizes`: `local.sizes` is declared here
              choice: Change to `small`
                - output "d" { value = local.sizes["smal"] }
                + output "d" { value = local.sizes["small"] }
            error[invalid-index] main.tf:10:41 `[2]`
              `terraform_data.node` has 2 elements, so it has no index 2
              see main.tf:4:28 `node`: `terraform_data.node` is declared here
            error[invalid-index] main.tf:11:46 `id`
              `terraform_data.node` has `count`, so pick an instance first, as in `terraform_data.node[0]`
              see main.tf:4:28 `node`: `terraform_data.node` is declared here
              choice: Read it from the first instance
                - output "f" { value = try(terraform_data.node.id, null) }
                + output "f" { value = try(terraform_data.node[0].id, null) }
              choice: Read it from every instance
                - output "f" { value = try(terraform_data.node.id, null) }
                + output "f" { value = try(terraform_data.node[*].id, null) }
            error[invalid-index] main.tf:12:40 `[0]`
              `terraform_data.one` has neither `count` nor `for_each`, so it takes no index
              see main.tf:5:28 `one`: `terraform_data.one` is declared here
              choice: Remove the index
                - output "g" { value = terraform_data.one[0].id }
                + output "g" { value = terraform_data.one.id }
            warning[unknown-attribute] main.tf:13:58 `cidr`
              `subnet` has no attribute `cidr`, only `id`
        "#]],
    );
}

#[test]
fn a_type_with_any_in_it_still_tells_the_kind() {
    let found = findings(
        r#"
variable "zones" { type = list(any) }
variable "pool" { type = object({ size = number, extra = any }) }
output "a" { value = [var.zones.id, var.pool.sise, var.pool.extra.anything, var.zones[0].anything] }
"#,
    );

    assert_eq!(found.len(), 2);
}

#[test]
fn what_try_or_a_branch_hides_is_not_reported() {
    check(
        r#"
variable "flag" { type = bool }
variable "disk" { type = object({ size = number }) }
locals { none = [] }
output "a" { value = try(var.disk.kind, "ssd") }
output "b" { value = var.flag ? local.none[0] : "" }
output "c" { value = length(local.none) > 0 && local.none[0] == "a" }
resource "terraform_data" "off" {
  count = length(local.none)
  input = local.none[count.index]
}
"#,
        expect![[r#""#]],
    );
}

#[test]
fn operands_and_arguments() {
    check(
        r#"
variable "zones" { type = list(string) }
variable "on" { type = bool }
output "a" { value = "in ${var.zones}" }
output "b" { value = "a" + 1 }
output "c" { value = var.on ? "a" : ["b"] }
output "d" { value = max(var.zones) }
output "e" { value = cidrsubnet("10.0.0.0/16", 2, 4) }
output "f" { value = [for n in [1] : upper(n, n)] }
output "g" { value = { for n in ["a", "a"] : n => n } }
output "h" { value = var.zones == [] || var.on == "true" }
"#,
        expect![[r#"
            error[type-mismatch] main.tf:3:28 `var.zones`
              What goes into text must be a string, but `var.zones` is a list of strings
              see main.tf:1:11 `zones`: `var.zones` is declared here
              choice: Join the elements with commas
                - output "a" { value = "in ${var.zones}" }
                + output "a" { value = "in ${join(",", var.zones)}" }
              choice: Write it as JSON
                - output "a" { value = "in ${var.zones}" }
                + output "a" { value = "in ${jsonencode(var.zones)}" }
            error[type-mismatch] main.tf:4:22 `"a"`
              An operand of `+` must be a number, but this value is text that is not one
            error[type-mismatch] main.tf:5:31 `"a" : ["b"]`
              Both results must convert to one type, but one is a string and the other a tuple
            error[invalid-function-argument] main.tf:6:26 `var.zones`
              `numbers` of `max` must be a number, but `var.zones` is a list of strings
              see main.tf:1:11 `zones`: `var.zones` is declared here
              choice: Pass its elements as the arguments
                - output "d" { value = max(var.zones) }
                + output "d" { value = max(var.zones...) }
            error[invalid-function-argument] main.tf:7:22 `cidrsubnet("10.0.0.0/16", 2, 4)`
              `cidrsubnet` fails: the prefix has no room for this
            error[invalid-call] main.tf:8:38 `upper`
              `upper` takes 1 argument, but gets 2
            error[duplicate-key] main.tf:9:46 `n`
              Two elements give the key "a"
              choice: Group the values of each key in a list
                - output "g" { value = { for n in ["a", "a"] : n => n } }
                + output "g" { value = { for n in ["a", "a"] : n => n ... } }
            warning[never-equal] main.tf:10:22 `var.zones == []`
              This is always false: `var.zones` is a list of strings, which never equals a tuple
              choice: Compare its length with zero
                - output "h" { value = var.zones == [] || var.on == "true" }
                + output "h" { value = length(var.zones) == 0 || var.on == "true" }
            warning[never-equal] main.tf:10:41 `var.on == "true"`
              This is always false: `var.on` is a bool, which never equals a string
              choice: Compare with `true`
                - output "h" { value = var.zones == [] || var.on == "true" }
                + output "h" { value = var.zones == [] || var.on == true }
        "#]],
    );
}

#[test]
fn repetition() {
    check(
        r#"
variable "on" { type = bool }
variable "names" { type = list(string) }
variable "secrets" {
  type      = map(string)
  sensitive = true
}
resource "terraform_data" "a" { count = var.on }
resource "terraform_data" "b" { count = 1.5 }
resource "terraform_data" "c" { for_each = var.names }
resource "terraform_data" "d" { for_each = var.secrets }
resource "terraform_data" "e" {}
resource "terraform_data" "f" {
  for_each = toset([terraform_data.e.id])
  input    = each.key
}
"#,
        expect![[r#"
            error[invalid-count] main.tf:7:41 `var.on`
              `count` must be a number, but `var.on` is a bool
              see main.tf:1:11 `on`: `var.on` is declared here
              choice: Make one instance if it is true
                - resource "terraform_data" "a" { count = var.on }
                + resource "terraform_data" "a" { count = var.on ? 1 : 0 }
            error[invalid-count] main.tf:8:41 `1.5`
              `count` must be a whole number of zero or more, but this value is not
            error[invalid-for-each] main.tf:9:44 `var.names`
              `for_each` must be a map or a set of strings, but `var.names` is a list of strings
              see main.tf:2:11 `names`: `var.names` is declared here
              choice: Turn it into a set
                - resource "terraform_data" "c" { for_each = var.names }
                + resource "terraform_data" "c" { for_each = toset(var.names) }
            error[sensitive-value] main.tf:10:44 `var.secrets`
              `var.secrets` is sensitive, and its keys would show in the addresses of the instances
              see main.tf:3:11 `secrets`: `var.secrets` is declared here
            warning[unknown-until-apply] main.tf:13:14 `toset([terraform_data.e.id])`
              `for_each` depends on `id` of `terraform_data.e`, which is unknown until that is created, so a first plan fails; use keys that are written in the configuration
              choice: Use keys that a plan knows
                -   for_each = toset([terraform_data.e.id])
                -   input    = each.key
                +   for_each = { e = terraform_data.e.id }
                +   input    = each.value
        "#]],
    );
}

#[test]
fn an_input_is_judged_at_the_part_at_fault() {
    check(
        r#"
module "app" {
  source = "./app"
  disks  = [{ size = 1 }, { size = "big" }]
  owner  = { naem = "a" }
  boot   = { size = 1, encypted = true, note = "" }
  zones  = "a"
}
#- app/main.tf
variable "disks" { type = list(object({ size = number })) }
variable "owner" { type = object({ name = string }) }
variable "boot" { type = object({ size = number, encrypted = optional(bool) }) }
variable "zones" { type = list(string) }
"#,
        expect![[r#"
            error[type-mismatch] main.tf:3:36 `"big"`
              `disks[1].size` must be a number, but this value is text that is not one
              see app/main.tf:1:27 `list(object({ size = number }))`: The type of `disks`
            error[type-mismatch] main.tf:4:12 `{ naem = "a" }`
              `owner` must have the attribute `name`, but this value lacks it, and has `naem` instead
              see app/main.tf:2:27 `object({ name = string })`: The type of `owner`
              choice: Change `naem` to `name`
                -   owner  = { naem = "a" }
                +   owner  = { name = "a" }
            warning[dropped-key] main.tf:5:24 `encypted`
              `boot` has no attribute `encypted`, so that is dropped; did you mean `encrypted`?
              choice: Change to `encrypted`
                -   boot   = { size = 1, encypted = true, note = "" }
                +   boot   = { size = 1, encrypted = true, note = "" }
            hint[dropped-key] main.tf:5:41 `note`
              `boot` has no attribute `note`, so that is dropped
            error[type-mismatch] main.tf:6:12 `"a"`
              `zones` must be a list of strings, but this value is a string
              see app/main.tf:4:27 `list(string)`: The type of `zones`
              choice: Make it a list of one
                -   zones  = "a"
                +   zones  = ["a"]
        "#]],
    );
}

const LOOKS_UP_SIZE: &str = r#"
variable "tier" { default = "small" }
variable "other" { default = 1 }
locals { cores = { small = 1, large = 8 } }
output "cores" { value = local.cores[var.tier] * var.other }
"#;

#[test]
fn a_finding_names_the_variable_file_that_brings_it_about() {
    check(
        &format!(
            "{LOOKS_UP_SIZE}#- envs/dev.tfvars\ntier = \"small\"\n#- envs/prod.tfvars\ntier = \"huge\"\n"
        ),
        expect![[r#"
            warning[invalid-index] main.tf:4:37 `[var.tier]`
              `local.cores` has no key "huge", only `large` and `small` (with `var.tier` from envs/prod.tfvars)
              see main.tf:3:10 `cores`: `local.cores` is declared here
              see envs/prod.tfvars:1:8 `"huge"`: `var.tier` gets its value here
        "#]],
    );
}

#[test]
fn a_file_that_every_plan_loads_proves_it() {
    check(
        &format!("{LOOKS_UP_SIZE}#- terraform.tfvars\ntier = \"huge\"\n"),
        expect![[r#"
            error[invalid-index] main.tf:4:37 `[var.tier]`
              `local.cores` has no key "huge", only `large` and `small` (with `var.tier` from terraform.tfvars)
              see main.tf:3:10 `cores`: `local.cores` is declared here
              see terraform.tfvars:1:8 `"huge"`: `var.tier` gets its value here
        "#]],
    );
}

#[test]
fn a_default_that_another_file_may_replace_proves_nothing() {
    let module = LOOKS_UP_SIZE.replacen("small", "unset", 1);
    assert!(
        findings(&format!(
            "{module}#- a.tfvars\nother = 2\n#- b.tfvars\ntier = \"small\"\n"
        ))
        .is_empty()
    );
}

#[test]
fn a_called_module_is_blamed_only_for_what_its_caller_brings_about() {
    check(
        r#"
module "app" {
  source   = "./app"
  for_each = { a = "small", b = "huge" }
  tier     = each.value
}
#- app/main.tf
variable "tier" {}
locals { cores = { small = 1 } }
output "cores" { value = local.cores[var.tier] }
output "always" { value = local.cores.large }
"#,
        expect![[r#"
            error[invalid-index] app/main.tf:3:37 `[var.tier]`
              `local.cores` has no key "huge", only `small` (in `module.app["b"]`)
              see main.tf:1:9 `app`: The module is called here
              see app/main.tf:2:10 `cores`: `local.cores` is declared here
        "#]],
    );
}

#[test]
fn a_comment_at_the_call_or_in_the_module_silences_it() {
    let fixture = |call: &str, output: &str| {
        format!(
            "{call}module \"app\" {{\n  source = \"./app\"\n  list = []\n}}\n\
             #- app/main.tf\nvariable \"list\" {{}}\n{output}output \"a\" {{ value = var.list[0] }}\n"
        )
    };
    let comment = "# iac-ls: ignore[invalid-index]\n";

    assert_eq!(findings(&fixture("", "")).len(), 1);
    assert!(findings(&fixture(comment, "")).is_empty());
    assert!(findings(&fixture("", comment)).is_empty());
}

#[test]
fn a_failed_validation_is_reported_once_where_the_value_is_given() {
    check(
        r#"
module "app" {
  source = "./app"
  tier   = "huge"
}
#- app/main.tf
output "cores" { value = { small = 1 }[var.tier] }
variable "tier" {
  validation {
    condition     = var.tier == "small"
    error_message = "Not ${var.tier}."
  }
}
"#,
        expect![[r#"
            error[failed-condition] main.tf:3:12 `"huge"`
              `var.tier` fails its validation: Not huge. (in `module.app`)
              see app/main.tf:4:21 `var.tier == "small"`: The condition
        "#]],
    );
}

#[test]
fn a_call_that_a_caller_turns_off_is_not_validated_with_that_callers_values() {
    let found = findings(
        r#"
module "app" {
  source = "./app"
  hours  = 0
}
#- app/main.tf
variable "hours" {}
module "timer" {
  source = "../timer"
  count  = var.hours > 0 ? 1 : 0
  hours  = var.hours
}
#- timer/main.tf
variable "hours" {
  validation {
    condition     = var.hours > 0
    error_message = "No."
  }
}
"#,
    );

    assert!(found.is_empty(), "{}", found[0].message);
}

#[test]
fn templates_and_files() {
    check(
        r#"
resource "local_file" "made" {
  filename = "${path.module}/made.txt"
  content  = ""
}
output "a" { value = templatefile("${path.module}/a.tftpl", { nmae = "x" }) }
output "b" { value = templatefile("${path.module}/b.tftpl", { list = [] }) }
output "c" { value = file("${path.module}/a.tftp") }
output "d" { value = filemd5("${path.module}/built.zip") }
output "e" { value = file("${path.module}/made.txt") }
#- a.tftpl
Hello, ${name}!
#- b.tftpl
${list[0]}
"#,
        expect![[r#"
            error[invalid-template] a.tftpl:1:10 `name`
              The template reads `name`, which it is not given; it is given `nmae`
              see main.tf:5:61 `{ nmae = "x" }`: The template is rendered here
            error[invalid-index] b.tftpl:1:7 `[0]`
              In the template: `list` is empty, so it has no index 0
              see main.tf:6:35 `"${path.module}/b.tftpl"`: The template is rendered here
            error[invalid-template] main.tf:5:61 `{ nmae = "x" }`
              The template reads `name`, which it is not given; it is given `nmae`
              see a.tftpl:1:10 `name`: The place in the template
              choice: Change `nmae` to `name`
                - output "a" { value = templatefile("${path.module}/a.tftpl", { nmae = "x" }) }
                + output "a" { value = templatefile("${path.module}/a.tftpl", { name = "x" }) }
            error[invalid-index] main.tf:6:35 `"${path.module}/b.tftpl"`
              In the template: `list` is empty, so it has no index 0
              see b.tftpl:1:7 `[0]`: The place in the template
            error[missing-file] main.tf:7:22 `file("${path.module}/a.tftp")`
              There is no file `a.tftp`; did you mean `a.tftpl`?
              choice: Change to `a.tftpl`
                - output "c" { value = file("${path.module}/a.tftp") }
                + output "c" { value = file("${path.module}/a.tftpl") }
            warning[missing-file] main.tf:8:22 `filemd5("${path.module}/built.zip")`
              There is no file `built.zip`
        "#]],
    );
}

#[test]
fn sensitive_and_ephemeral_values() {
    check(
        r#"
variable "token" { sensitive = true }
variable "session" { ephemeral = true }
resource "terraform_data" "a" { input = var.session }
output "a" {
  value = "${var.token}-a"
}
"#,
        expect![[r#"
            error[ephemeral-value] main.tf:3:41 `var.session`
              `var.session` is ephemeral, but `input` is stored in the state
              see main.tf:2:11 `session`: `var.session` is declared here
            error[sensitive-value] main.tf:4:9 `a`
              `output.a` holds a sensitive value, so it needs `sensitive = true`
              choice: Mark the output as sensitive
                +   sensitive = true
        "#]],
    );
}

#[test]
fn no_message_shows_a_secret() {
    let found = findings(
        r#"
variable "keys" {
  default   = { hunter2 = "swordfish" }
  sensitive = true
  validation {
    condition     = length(var.keys) > 1
    error_message = "Not ${jsonencode(var.keys)}."
  }
}
locals {
  secret = sensitive({ hunter2 = "swordfish" })
  a      = local.secret.other
  b      = { a = 1 }[local.secret["hunter2"]]
  c      = { for n in [1, 2] : values(local.secret)[0] => n }
  d      = file(values(local.secret)[0])
  e      = [for key, text in local.secret : { a = 1 }[key]]
}
"#,
    );

    assert!(
        found
            .iter()
            .filter(|finding| finding.severity > crate::Severity::Hint)
            .count()
            >= 6
    );
    for finding in found {
        let message = &finding.message;
        assert!(
            !message.contains("hunter2") && !message.contains("swordfish"),
            "{message}"
        );
    }
}

#[test]
fn a_schema_that_may_be_of_another_version_gives_warnings() {
    let module = |constraint: &str| {
        format!(
            "terraform {{\n  required_providers {{\n    aws = {{ version = \"{constraint}\" }}\n  }}\n}}\n\
             resource \"aws_vpc\" \"a\" {{ cidr_block = [] }}\noutput \"a\" {{ value = aws_vpc.a.arnn }}\n"
        )
    };

    check(
        &module(">= 5"),
        expect![[r#"
            warning[mistyped-argument] main.tf:6:39 `[]`
              `cidr_block` must be a string, but this value is a tuple (going by aws 6.46.0)
            warning[unknown-attribute] main.tf:7:32 `arnn`
              `aws_vpc.a` has no attribute `arnn`; did you mean `arn`? (going by aws 6.46.0)
              see main.tf:6:21 `a`: `aws_vpc.a` is declared here
              choice: Change to `arn`
                - output "a" { value = aws_vpc.a.arnn }
                + output "a" { value = aws_vpc.a.arn }
        "#]],
    );
    assert!(findings(&module("~> 2.0")).is_empty());
}

#[test]
fn a_constant_is_judged_though_its_block_may_have_no_instance() {
    let found = findings(
        "variable \"copies\" {}\nresource \"aws_vpc\" \"a\" {\n  count = var.copies\n  enable_dns_support = \"yes\"\n}\n",
    );

    assert_eq!(found[0].rule.code, "mistyped-argument");
}

#[test]
fn unknown_instances_are_not_held_to_be_a_list_or_a_map() {
    let found = findings(
        r#"
variable "names" {}
resource "terraform_data" "each" { for_each = var.names }
resource "terraform_data" "some" { count = length(var.names) }
output "a" { value = [lookup(terraform_data.each, "a", {}), terraform_data.some[*].id == []] }
"#,
    );

    assert!(found.is_empty(), "{}", found[0].message);
}

#[test]
fn a_check_that_skips_what_is_unchanged_finds_what_a_fresh_one_does() {
    let mut fixture = Fixture::new(
        r#"
#- a.tf
#- main.tf
locals { first = local.list[0] }
data "terraform_remote_state" "a" { backend = local.list[1] }
output "text" { value = jsondecode(file("${path.module}/data.json")).key }
module "app" {
  source = "./app"
  sizes  = try(local.list, [])
}
#- app/main.tf
variable "sizes" {}
output "last" { value = var.sizes[2] }
"#,
    );
    let folder = fixture.folder().to_owned();
    let mut memory = Memory::default();
    let mut counts = Vec::new();

    for (list, data) in [
        ("[1, 2, 3]", "key"),
        ("[1, 2]", "key"),
        ("[1, 2, 3]", "key"),
        ("[1, 2, 3]", "other"),
        ("[]", "key"),
        ("", "key"),
    ] {
        let locals = if list.is_empty() {
            String::new()
        } else {
            format!("locals {{ list = {list} }}\n")
        };
        fixture.workspace.open(&folder.join("a.tf"), locals.into());
        std::fs::write(folder.join("data.json"), format!("{{\"{data}\": 1}}")).unwrap();

        let messages = |found: Vec<Diagnostic>| {
            found
                .into_iter()
                .map(|finding| finding.message)
                .collect::<Vec<_>>()
        };
        let fresh = messages(fixture.check());
        assert_eq!(messages(memory.check(&fixture.workspace, &folder)), fresh);
        counts.push(
            fresh
                .iter()
                .filter(|message| message.contains(" has no "))
                .count(),
        );
    }

    assert_eq!(counts, [0, 1, 0, 1, 3, 0]);
}

#[test]
fn a_key_that_is_written_twice() {
    check_only(
        "duplicate-key",
        r#"
output "a" { value = { a = 1, "a" = 2, b = 1, b = 1 } }
"#,
        expect![[r#"
            warning[duplicate-key] main.tf:1:31 `"a"`
              This key is already set, and the earlier value is lost
              see main.tf:1:24 `a`: The earlier one
            hint[duplicate-key] main.tf:1:47 `b`
              This key is already set, to the same value
              see main.tf:1:40 `b`: The earlier one
        "#]],
    );
}

#[test]
fn instances_beyond_the_limit_are_said_to_be_unchecked() {
    let found = findings("resource \"terraform_data\" \"a\" { count = 2000000000 }\n");

    assert_eq!(found[0].rule.code, "not-analysed");
}

#[test]
fn values_that_take_too_long_are_said_to_be_unchecked() {
    check_only(
        "not-analysed",
        r#"
locals {
  some = range(1000)
  all  = [for a in local.some : length([for b in local.some : length([for c in local.some : c])])]
}
"#,
        expect![[r#"
            warning[not-analysed] main.tf:3:3 `all`
              Working out the values takes too long, so those from here on were not checked
        "#]],
    );
}

#[test]
fn a_slip_for_an_attribute_of_a_remote_state_is_not_taken_for_an_output() {
    let mut text =
        "data \"terraform_remote_state\" \"n\" { backend = \"s3\" }\nlocals {\n".to_owned();
    for index in 0..120 {
        text += &format!("  a{index} = data.terraform_remote_state.n.vpc\n");
    }
    text += "  b = data.terraform_remote_state.n.ouputs.vpc\n";
    text += "  c = data.terraform_remote_state.n.workspac\n}\n";

    let mut found = findings(&text);
    found.retain(|finding| finding.rule.code == "unknown-attribute");

    let fixed = found.iter().filter(|finding| finding.safe_fix().is_some());
    assert_eq!((found.len(), fixed.count()), (122, 120));
}

#[test]
fn many_slips_are_judged_as_the_first_is() {
    let mut text = String::new();
    for index in 0..120 {
        text += &format!("resource \"aws_vpc\" \"a{index}\" {{ cidr_blok = \"10.0.0.0/16\" }}\n");
    }

    let mut found = findings(&text);
    found.retain(|finding| finding.severity == crate::Severity::Warning);

    assert_eq!(found.len(), 120);
}

#[test]
fn instances_that_share_a_large_input_or_ask_for_a_large_file_stay_within_the_limit() {
    let files = r#"
#- main.tf
locals { all = { for index in range(1000) : "k${index}" => { a = format("%1000s", "") } } }
module "each" {
  source   = "./each"
  for_each = local.all
  all      = local.all
  is_there = fileexists("large.txt")
}
#- each/main.tf
variable "all" { type = map(object({ a = string, b = optional(number) })) }
variable "is_there" {}
#- large.txt
"#;

    check_only(
        "not-analysed",
        &(files.to_owned() + &"x".repeat(200_000)),
        expect![""],
    );
}
