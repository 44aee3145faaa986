use crate::testing::check;
use expect_test::expect;

const MODULES: &str = r#"
#- network/main.tf
variable "cidr" { type = string }
output "subnets" { value = [var.cidr] }
#- app/main.tf
variable "subnets" { type = list(string) }
variable "replicas" {
  type    = number
  default = 1
}
output "url" { value = "${var.subnets[0]}-${var.replicas}" }
"#;

#[test]
fn a_stack_that_uses_each_kind_of_block_is_clean() {
    let stack = r#"
#- main.tfcomponent.hcl
required_providers {
  aws = {
    source  = "hashicorp/aws"
    version = "~> 5.7"
  }
}
variable "regions" { type = set(string) }
variable "token" {
  type      = string
  ephemeral = true
}
locals { cidr = "10.0.0.0/16" }
provider "aws" "regional" {
  for_each = var.regions
  config {
    region = each.value
    assume_role_with_web_identity {
      role_arn           = "arn:aws:iam::123456789012:role/stacks"
      web_identity_token = var.token
    }
  }
}
component "network" {
  for_each  = var.regions
  source    = "./network"
  inputs    = { cidr = local.cidr }
  providers = { aws = provider.aws.regional[each.value] }
}
component "app" {
  source     = "./app"
  inputs     = { subnets = flatten([for network in component.network : network.subnets]) }
  depends_on = [component.network]
}
removed {
  source = "./app"
  from   = component.old
}
output "url" {
  type  = string
  value = component.app.url
}
#- main.tfdeploy.hcl
identity_token "aws" { audience = ["aws.workload.identity"] }
store "varset" "shared" {
  name     = "shared"
  category = "terraform"
}
upstream_input "base" {
  type   = "stack"
  source = "app.terraform.io/acme/shop/base"
}
locals { regions = ["eu-west-2", upstream_input.base.region, store.varset.shared.region] }
deployment_auto_approve "safe" {
  check {
    condition = context.plan.changes.remove == 0
    reason    = "It removes something."
  }
}
deployment_group "all" { auto_approve_checks = [deployment_auto_approve.safe] }
deployment "prod" {
  deployment_group = deployment_group.all
  inputs = {
    regions = local.regions
    token   = identity_token.aws.jwt
  }
}
publish_output "url" { value = deployment.prod.url }"#;

    check(&format!("{stack}{MODULES}"), expect![""]);
}

#[test]
fn a_component_is_a_module_call_and_a_deployment_calls_the_components() {
    let stack = r#"
#- main.tfcomponent.hcl
variable "cidr" { type = string }
component "network" {
  source = "./network"
  inputs = { cdir = var.cidr }
}
component "app" {
  source = "./app"
  inputs = {
    subnets  = component.network.subnet
    replicas = "many"
  }
  provider = {}
}
component "gone" { source = "./gone" }
output "url" {
  type  = string
  value = component.ap.url
}
#- main.tfdeploy.hcl
deployment "prod" {
  inputs = { cidr = ["10.0.0.0/16"], size = local.size }
}
deployment "test" {
  inputs = {}
}"#;

    check(
        &format!("{stack}{MODULES}"),
        expect![[r#"
        error[missing-module-input] main.tfcomponent.hcl:2:12 `network`
          This call must set `cidr`, which has no default
          see network/main.tf:1:11 `cidr`: `cidr` is declared here
        error[unknown-module-input] main.tfcomponent.hcl:4:14 `cdir`
          The module has no variable `cdir`; did you mean `cidr`?
          choice: Change to `cidr`
            -   inputs = { cdir = var.cidr }
            +   inputs = { cidr = var.cidr }
        error[unknown-module-output] main.tfcomponent.hcl:9:34 `subnet`
          `component.network` has no output `subnet`; did you mean `subnets`?
          choice: Change to `subnets`
            -     subnets  = component.network.subnet
            +     subnets  = component.network.subnets
        error[type-mismatch] main.tfcomponent.hcl:10:16 `"many"`
          `replicas` must be a number, but this value is text that is not one
          see app/main.tf:3:13 `number`: The type of `replicas`
        error[invalid-block] main.tfcomponent.hcl:12:3 `provider`
          `provider` does not belong in `component`; did you mean `providers`?
          choice: Change to `providers`
            -   provider = {}
            +   providers = {}
        error[module-not-found] main.tfcomponent.hcl:14:29 `"./gone"`
          There is no folder at this path
        error[undeclared-reference] main.tfcomponent.hcl:17:11 `component.ap`
          The component `component.ap` is not declared in this module; did you mean `component.app`?
          choice: Change to `component.app`
            -   value = component.ap.url
            +   value = component.app.url
        error[type-mismatch] main.tfdeploy.hcl:2:21 `["10.0.0.0/16"]`
          `cidr` must be a string, but this value is a tuple
          see main.tfcomponent.hcl:1:26 `string`: The type of `cidr`
        error[unknown-module-input] main.tfdeploy.hcl:2:38 `size`
          The module has no variable `size`
        error[undeclared-reference] main.tfdeploy.hcl:2:45 `local.size`
          The local value `local.size` is not declared in this module
        error[missing-module-input] main.tfdeploy.hcl:4:13 `test`
          This call must set `cidr`, which has no default
          see main.tfcomponent.hcl:1:11 `cidr`: `cidr` is declared here
    "#]],
    );
}

#[test]
fn a_query_file_sees_the_names_of_its_folder() {
    check(
        r#"
variable "region" { default = "eu-west-2" }
output "region" { value = var.region }
#- find.tfquery.hcl
variable "most" { default = 10 }
list "aws_instance" "all" {
  provider = aws
  limit    = var.most
  config { region = var.region }
}
list "aws_instance" "others" {
  provider = aws
  count    = length(list.aws_instance.all.data)
  limt     = var.least
}
"#,
        expect![[r#"
            error[invalid-block] find.tfquery.hcl:10:3 `limt`
              `limt` does not belong in `list`; did you mean `limit`?
              choice: Change to `limit`
                -   limt     = var.least
                +   limit     = var.least
            error[undeclared-reference] find.tfquery.hcl:10:14 `var.least`
              The variable `var.least` is not declared in this module
        "#]],
    );
}

#[test]
fn a_mock_file_holds_only_mocks_and_overrides() {
    check(
        r#"
#- aws.tfmock.hcl
mock_resource "aws_s3_bucket" {
  defaults = { arn = "arn:aws:s3:::name" }
}
mock_data "aws_region" {
  default = { name = "eu-west-2" }
}
override_resource {
  target = aws_s3_bucket.logs
  values = { id = "logs" }
}
run "misplaced" {}
"#,
        expect![[r#"
            error[invalid-block] aws.tfmock.hcl:5:3 `default`
              `default` does not belong in `mock_data`; did you mean `defaults`?
              choice: Change to `defaults`
                -   default = { name = "eu-west-2" }
                +   defaults = { name = "eu-west-2" }
            error[invalid-block] aws.tfmock.hcl:11:1 `run`
              `run` does not belong at the top of a file
        "#]],
    );
}
