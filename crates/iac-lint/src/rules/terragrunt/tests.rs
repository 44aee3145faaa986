//! The top folder of each fixture is the unit that is checked.

use crate::testing::check;
use expect_test::expect;

#[test]
fn generated_files_declare_names_and_have_findings_where_they_are_written() {
    check(
        r#"
#- main.tf
output "name" { value = "${local.prefix}-${var.region}" }
#- terragrunt.hcl
locals { team = "shop" }
generate "common" {
  path      = "common.tf"
  if_exists = "overwrite"
  contents  = <<-TF
    variable "region" { default = "${local.team}" }
    locals { prefix = "${local.team}-$${var.regoin}" }
  TF
}
"#,
        expect![[r#"
            error[undeclared-reference] terragrunt.hcl:7:41 `var.regoin`
              The variable `var.regoin` is not declared in this module; did you mean `var.region`?
        "#]],
    );
}

#[test]
fn an_unknown_part_of_a_generated_file_may_declare_anything() {
    let with = |contents: &str| {
        format!(
            "output \"a\" {{ value = var.region }}\n#- terragrunt.hcl\n\
             generate \"a\" {{\npath = \"a.tf\"\nif_exists = \"skip\"\ncontents = {contents}\n}}\n"
        )
    };

    check(&with(r#"run_cmd("./variables.sh")"#), expect![""]);

    // A hole where a value stands hides no declaration.
    check(
        &with(r#""locals { id = \"${get_aws_account_id()}\" }""#),
        expect![[r#"
            error[undeclared-reference] main.tf:1:22 `var.region`
              The variable `var.region` is not declared in this module
        "#]],
    );
}

#[test]
fn inputs_of_an_include_may_be_for_other_modules() {
    check(
        r#"
variable "replicas" { default = 1 }
output "replicas" { value = var.replicas }
#- shared/root.hcl
inputs = { owner = "shop" }
#- terragrunt.hcl
include "root" { path = "shared/root.hcl" }
inputs = { replcas = 3 }
"#,
        expect![[r#"
            warning[unknown-unit-input] terragrunt.hcl:2:12 `replcas`
              The module has no variable `replcas`, so Terragrunt drops this input; did you mean `replicas`?
              choice: Change to `replicas`
                - inputs = { replcas = 3 }
                + inputs = { replicas = 3 }
        "#]],
    );
}

#[test]
fn each_way_of_setting_a_required_variable_counts() {
    check(
        r#"
variable "by_input" {}
variable "by_null" {}
variable "by_file" {}
variable "by_flag" {}
variable "by_environment" {}
variable "by_nothing" {}
output "all" {
  value = [var.by_input, var.by_null, var.by_file, var.by_flag, var.by_environment, var.by_nothing]
}
#- terraform.tfvars
by_file = 1
#- terragrunt.hcl
terraform {
  extra_arguments "more" {
    commands  = get_terraform_commands_that_need_vars()
    arguments = ["-var", "by_flag=1"]
    env_vars  = { TF_VAR_by_environment = "1" }
  }
}
inputs = { by_input = 1, by_null = null }
"#,
        expect![[r#"
            warning[missing-unit-input] terragrunt.hcl:8:1 `inputs`
              Nothing here sets `by_nothing`, which has no default
              see main.tf:6:11 `by_nothing`: `by_nothing` is declared here
        "#]],
    );
}

#[test]
fn an_input_travels_as_text() {
    check(
        r#"
variable "list" { type = list(string) }
variable "encoded" { type = list(string) }
variable "anything" { type = any }
variable "untyped" {}
variable "decoded" {}
variable "port" { type = number }
output "all" {
  value = [var.list, var.encoded, var.anything, var.untyped, jsondecode(var.decoded), var.port]
}
#- terragrunt.hcl
inputs = {
  list     = "a"
  encoded  = jsonencode(["a"])
  anything = "two words"
  untyped  = ["a"]
  decoded  = ["a"]
  port     = "443"
}
"#,
        expect![[r#"
            error[mistyped-unit-input] terragrunt.hcl:2:14 `"a"`
              `list` must be a list of strings, but this value is a string
              see main.tf:1:26 `list(string)`: The type of `list`
              choice: Make it a list of one
                -   list     = "a"
                +   list     = ["a"]
            error[mistyped-unit-input] terragrunt.hcl:4:14 `"two words"`
              `anything` has the type `any`, so this text is read as HCL, which it is not; pass it through `jsonencode`
              see main.tf:3:30 `any`: The type of `anything`
            warning[mistyped-unit-input] terragrunt.hcl:5:14 `["a"]`
              `untyped` takes text, so it gets a tuple as JSON; give the variable a type that fits
              see main.tf:4:11 `untyped`: The type of `untyped`
        "#]],
    );
}

#[test]
fn a_deep_merge_joins_what_a_shallow_one_replaces() {
    let with = |strategy: &str| {
        format!(
            r#"
variable "size" {{ type = object({{ min = number, max = number }}) }}
output "size" {{ value = var.size }}
#- shared/root.hcl
inputs = {{ size = {{ min = 1 }} }}
#- terragrunt.hcl
include "root" {{
  path           = "shared/root.hcl"
  merge_strategy = "{strategy}"
}}
inputs = {{ size = {{ max = 2 }} }}
"#
        )
    };

    check(&with("deep"), expect![""]);
    check(
        &with("shallow"),
        expect![[r#"
        error[mistyped-unit-input] terragrunt.hcl:5:19 `{ max = 2 }`
          `size` must have the attribute `min`, but this value lacks it
          see main.tf:1:26 `object({ min = number, max = number })`: The type of `size`
    "#]],
    );
}

#[test]
fn outputs_and_mocks_are_held_against_the_dependency() {
    check(
        r#"
variable "values" { type = any }
output "values" { value = var.values }
#- terragrunt.hcl
dependency "network" {
  config_path  = "network"
  mock_outputs = { subnets = "one", gone = 1 }
}
dependency "empty" {
  config_path  = "empty"
  mock_outputs = { id = 1 }
}
inputs = {
  values = [
    dependency.network.outputs.subnet,
    dependency.network.outputs.id,
    try(dependency.network.outputs.perhaps, null),
    dependency.empty.outputs.id,
  ]
}
#- network/terragrunt.hcl
#- network/main.tf
output "subnets" { value = ["a"] }
output "id" { value = "a" }
#- empty/terragrunt.hcl
#- empty/main.tf
resource "terraform_data" "a" {}
"#,
        expect![[r#"
            warning[mock-mismatch] terragrunt.hcl:3:30 `"one"`
              This mock is a string, but the output `subnets` is a tuple
              see network/main.tf:1:9 `subnets`: The real output
            warning[mock-mismatch] terragrunt.hcl:3:37 `gone`
              `network` has no output `gone` to mock
            warning[mock-mismatch] terragrunt.hcl:7:20 `id`
              `empty` has no output `id` to mock
            warning[unknown-dependency-output] terragrunt.hcl:11:32 `subnet`
              `network` has no output `subnet`; did you mean `subnets`?
              choice: Change to `subnets`
                -     dependency.network.outputs.subnet,
                +     dependency.network.outputs.subnets,
            warning[mock-mismatch] terragrunt.hcl:12:32 `id`
              The mocks leave out `id`, so this fails until the dependency is applied
              see terragrunt.hcl:2:18 `"network"`: The dependency
        "#]],
    );
}

#[test]
fn names_that_mean_nothing() {
    check(
        r#"
#- shared/a.hcl
locals { a = 1 }
#- shared/b.hcl
locals { b = 1 }
#- shared/c.hcl
locals { c = 1 }
#- terragrunt.hcl
include { path = "shared/a.hcl" }
include "b" {
  path   = "shared/b.hcl"
  expose = true
}
include "c" { path = "shared/c.hcl" }
locals {
  fine     = include.b.locals.b
  hidden   = include.c.locals.c
  variable = var.region
  circle   = local.circle
  slip     = get_envv("A")
}
input = {}
"#,
        expect![[r#"
            error[invalid-terragrunt] terragrunt.hcl:9:14 `include.c`
              An included file can be read only if its `include` has `expose = true`
            error[invalid-terragrunt] terragrunt.hcl:10:14 `var`
              `var` means nothing in Terragrunt's files
            error[invalid-terragrunt] terragrunt.hcl:11:3 `circle`
              `local.circle` is worked out from itself
            error[invalid-terragrunt] terragrunt.hcl:12:14 `get_envv`
              There is no function `get_envv`; did you mean `get_env`?
              choice: Change to `get_env`
                -   slip     = get_envv("A")
                +   slip     = get_env("A")
            error[invalid-terragrunt] terragrunt.hcl:14:1 `input`
              `input` does not belong at the top of a file; did you mean `inputs`?
              choice: Change to `inputs`
                - input = {}
                + inputs = {}
        "#]],
    );
}

#[test]
fn what_rests_on_the_environment_is_no_error() {
    check(
        r#"
#- terragrunt.hcl
dependencies {
  paths = ["gone", get_env("IAC_LS_NOT_SET", "perhaps"), run_cmd("pwd")]
}
"#,
        expect![[r#"
            error[missing-path] terragrunt.hcl:2:12 `"gone"`
              There is no unit `gone`
            warning[missing-path] terragrunt.hcl:2:20 `get_env("IAC_LS_NOT_SET", "perhaps")`
              There is no unit `perhaps`
        "#]],
    );
}

#[test]
fn a_cycle_names_its_units_unless_a_step_is_disabled() {
    let with = |enabled: bool| {
        format!(
            r#"
#- terragrunt.hcl
dependencies {{ paths = ["a"] }}
#- a/terragrunt.hcl
dependencies {{ paths = ["../b"] }}
#- b/terragrunt.hcl
dependency "top" {{
  config_path = ".."
  enabled     = {enabled}
}}
"#
        )
    };

    check(
        &with(true),
        expect![[r#"
        error[unit-cycle] terragrunt.hcl:1:25 `"a"`
          This unit waits for itself, by way of a → b
    "#]],
    );
    check(&with(false), expect![""]);
}

#[test]
fn a_variable_file_that_is_read_as_data_may_hold_other_names() {
    check(
        r#"
variable "region" {}
output "region" { value = var.region }
#- data.tfvars
location = "eu"
#- terragrunt.hcl
inputs = { region = jsondecode(read_tfvars_file("data.tfvars")).location }
"#,
        expect![""],
    );
}

#[test]
fn a_file_that_a_stack_includes_holds_units() {
    check(
        r#"
#- terragrunt.stack.hcl
include "more" { path = "more/units.hcl" }
unit "a" {
  source = "template"
  path   = "a"
}
#- more/units.hcl
unit "b" {
  source = "missing"
  path   = "b"
}
#- template/terragrunt.hcl
"#,
        expect![[r#"
            error[missing-path] more/units.hcl:2:12 `"missing"`
              There is no folder `missing`
        "#]],
    );
}

#[test]
fn an_input_may_be_decoded_through_a_local_and_doubt_makes_nothing_graver() {
    let found = crate::testing::findings(
        r#"
#- main.tf
variable "settings" { type = string }
variable "disk" { type = object({ size = number }) }
locals { raw = var.settings }
output "all" { value = [jsondecode(local.raw), var.disk] }
#- terragrunt.hcl
inputs = {
  settings = { a = 1 }
  disk     = { size = 1, comment = get_env("NO_SUCH_VARIABLE", "x") }
}
"#,
    );

    assert!(
        found
            .iter()
            .all(|finding| finding.severity == crate::Severity::Hint),
        "{found:#?}"
    );
}

#[test]
fn inputs_that_are_merged_with_themselves_again_and_again_meet_the_limit() {
    let mut text = "#- main.tf\n#- terragrunt.hcl\nlocals {\n  l0 = {}\n".to_owned();
    for level in 0..30 {
        text += &format!("  l{} = merge(local.l{level}, local.l{level})\n", level + 1);
    }
    text += "}\ninputs = local.l30\n";

    assert_eq!(crate::testing::findings(&text)[0].rule.code, "not-analysed");
}

#[test]
fn a_computed_file_that_may_be_disabled_clashes_with_nothing() {
    crate::testing::check_only(
        "duplicate",
        r#"
#- main.tf
variable "a" { default = 1 }
#- terragrunt.hcl
generate = merge({
  g = { path = "g.tf", if_exists = "overwrite", disable = run_cmd("x") == "y", contents = "variable \"a\" {}" }
})
"#,
        expect![""],
    );
}
