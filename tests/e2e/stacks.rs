//! The editor's features in the files of a Stack, and in query and mock files.

use crate::project::{Project, edited, strings};
use serde_json::json;

const COMPONENTS: &str = "main.tfcomponent.hcl";
const DEPLOYMENTS: &str = "main.tfdeploy.hcl";
const QUERY: &str = "network/find.tfquery.hcl";
const MOCKS: &str = "network/tests/aws.tfmock.hcl";

pub(crate) const FILES: &str = r#"
#- main.tfcomponent.hcl
variable "range" {
  type = string
}
component "network" {
  source = "./network"
  inputs = {
    cidr = var.range
  }
}
output "subnets" {
  type  = list(string)
  value = component.network.ranges
}
#- main.tfdeploy.hcl
identity_token "aws" {
  audience = ["aws"]
}
deployment "prod" {
  inputs = {
    range = identity_token.aws.jwt
  }
}
#- network/main.tf
variable "cidr" {}
variable "zones" { default = 2 }
output "ranges" { value = [var.cidr, var.zones] }
#- network/find.tfquery.hcl
list "aws_instance" "all" {
  provider = aws
  limit    = var.zones
}
#- network/tests/aws.tfmock.hcl
mock_resource "aws_s3_bucket" {
  defaults = {}
}
"#;

#[test]
fn definitions() {
    let project = Project::of(FILES);
    assert_eq!(project.findings(&[]), [""; 0]);

    let mut server = project.server(json!({}));
    for (file, text, expected) in [
        (COMPONENTS, "range\n", "main.tfcomponent.hcl:1"),
        (COMPONENTS, "cidr", "network/main.tf:1"),
        (COMPONENTS, "./network", "network/main.tf:1"),
        (COMPONENTS, "network.ranges", "main.tfcomponent.hcl:4"),
        (COMPONENTS, "ranges", "network/main.tf:3"),
        (DEPLOYMENTS, "range", "main.tfcomponent.hcl:1"),
        (DEPLOYMENTS, "aws.jwt", "main.tfdeploy.hcl:1"),
        (QUERY, "zones", "network/main.tf:2"),
    ] {
        let found = server.request("textDocument/definition", project.at(file, text));
        assert_eq!(project.places(&found), [expected], "{text:?} in {file}");
    }
}

#[test]
fn completion() {
    for (file, old, new, expected) in [
        (
            COMPONENTS,
            "output \"subnets\"",
            "§\noutput \"subnets\"",
            "component",
        ),
        (COMPONENTS, "  inputs = {", "  §\n  inputs = {", "providers"),
        (COMPONENTS, "cidr = var.range", "§", "zones"),
        (COMPONENTS, "var.range", "var.§", "range"),
        (COMPONENTS, "network.ranges", "§", "network"),
        (COMPONENTS, "network.ranges", "network.§", "ranges"),
        (
            DEPLOYMENTS,
            "deployment \"",
            "§\ndeployment \"",
            "deployment_group",
        ),
        (DEPLOYMENTS, "range = identity_token.aws.jwt", "§", "range"),
        (DEPLOYMENTS, "aws.jwt", "§", "aws"),
        (QUERY, "limit    = var.zones", "§", "include_resource"),
        (QUERY, "var.zones", "var.§", "cidr"),
        (MOCKS, "mock_resource", "§\nmock_resource", "mock_data"),
        (MOCKS, "defaults = {}", "§", "defaults"),
    ] {
        let project = Project::of(FILES);
        project.replace(file, old, new);
        let params = project.at(file, "§");
        project.replace(file, "§", "");

        let items = project
            .server(json!({}))
            .request("textDocument/completion", params);
        let labels = strings(&items["items"], "label");
        assert!(
            labels.iter().any(|label| label == expected),
            "{new:?} in {file}: {labels:?}"
        );
    }
}

#[test]
fn a_rename_in_a_module_reaches_components_and_queries() {
    for (text, other) in [
        ("cidr", COMPONENTS),
        ("ranges", COMPONENTS),
        ("zones", QUERY),
    ] {
        let project = Project::of(FILES);
        let mut params = project.at("network/main.tf", text);
        params["newName"] = "renamed".into();

        let edit = project
            .server(json!({}))
            .request("textDocument/rename", params);
        let before = project.read(other);
        let edits = &edit["changes"][project.uri(other)];
        assert!(edits.is_array(), "{text}: {edit}");
        assert_eq!(edited(&before, edits), before.replace(text, "renamed"));
    }
}

#[test]
fn formatting() {
    let project = Project::of(FILES);
    let files = [COMPONENTS, DEPLOYMENTS, QUERY, MOCKS];
    let formatted = files.map(|file| project.read(file));

    for file in files {
        project.replace(file, " = ", "=");
    }

    assert_eq!(project.run(&["fmt"]).code, 0);
    assert_eq!(files.map(|file| project.read(file)), formatted);
}
