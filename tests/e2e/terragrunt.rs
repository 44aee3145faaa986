//! `fixtures/terragrunt` through the command line, and beside the real Terragrunt.

use crate::project::{BINARY, Project, assert_contains, assert_lacks, finish, strings};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const APP: &str = "live/app/terragrunt.hcl";

/// `path:line code` for each finding that is not a hint.
fn places(project: &Project, paths: &[&str]) -> Vec<String> {
    let report = project
        .run(&[&["--check", "--format", "json"], paths].concat())
        .json();

    let mut places = Vec::new();
    for finding in report["diagnostics"].as_array().unwrap() {
        if finding["severity"] != "hint" {
            let text = |member: &str| finding[member].as_str().unwrap();
            places.push(format!(
                "{}:{} {}",
                text("path"),
                finding["start"]["line"],
                text("code")
            ));
        }
    }

    places
}

#[test]
fn the_repository_is_clean_from_wherever_it_is_checked() {
    let project = Project::terragrunt();
    project.write("live/app/.terragrunt-cache/a/b/main.tf", "broken {");

    for path in [
        ".",
        "live",
        "live/app",
        APP,
        "modules/app",
        "root.hcl",
        "catalog",
    ] {
        let run = project.run(&["--check", "--fail-on", "warning", "--fail-on-skipped", path]);
        assert_eq!(run.code, 0, "{path}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_mistake_in_a_generated_file_is_reported_once_where_it_is_written() {
    let project = Project::terragrunt();
    project.replace("root.hcl", "$${var.environment}", "$${var.enviroment}");
    assert_eq!(places(&project, &[]), ["root.hcl:27 undeclared-reference"]);
}

#[test]
fn files_with_other_line_ends_and_a_byte_order_mark_give_the_same() {
    let project = Project::terragrunt();
    project.replace("root.hcl", "$${var.environment}", "$${var.enviroment}");
    project.replace(APP, "outputs.subnets", "outputs.subnet");
    let clean = (places(&project, &[]), project.run(&["roots"]).out);
    assert_eq!(clean.0.len(), 2);

    for file in [
        "root.hcl",
        "live/env.hcl",
        APP,
        "live/workers/terragrunt.stack.hcl",
    ] {
        let text = project.read(file).trim_end().replace('\n', "\r\n");
        project.write(file, format!("\u{feff}{text}"));
    }

    assert_eq!((places(&project, &[]), project.run(&["roots"]).out), clean);
}

#[test]
fn the_values_of_a_stack_reach_the_module_of_its_unit() {
    let project = Project::terragrunt();
    project.replace(
        "catalog/worker/terragrunt.hcl",
        "values.image",
        "values.imgae",
    );
    assert_eq!(
        places(&project, &[]),
        ["catalog/worker/terragrunt.hcl:14 invalid-terragrunt"]
    );
}

#[test]
fn target_uses_the_inputs_and_gives_a_terragrunt_command() {
    let answer = Project::terragrunt().target(&["-C", "live/network", "terraform_data.subnet"]);

    let addresses = strings(&answer["resources"], "address");
    assert_eq!(
        BTreeSet::from_iter(addresses),
        ["terraform_data.network", "terraform_data.subnet"]
            .map(String::from)
            .into()
    );
    assert_contains(
        &answer["resources"].to_string(),
        r#"terraform_data.subnet[\"b\"]"#,
    );
    assert_contains(answer["command"].as_str().unwrap(), "terragrunt ");
}

#[test]
fn preview_follows_an_edited_input() {
    let project = Project::terragrunt();
    project.commit(".");
    project.replace(APP, "web:1", "web:2");

    let run = project.run(&["preview", "-C", "live/app", "--fail-on", "destroy"]);
    assert_eq!(run.code, 1, "{}{}", run.out, run.err);
    assert_contains(&run.out, "terraform_data.service");
    assert_contains(&run.out, "live/app/terragrunt.hcl:18");

    let untouched = project
        .run(&["preview", "-C", "live/network", "--format", "json"])
        .json();
    assert_eq!(untouched["changes"], serde_json::json!([]));
}

#[test]
fn fights_are_found_with_the_inputs_of_a_unit() {
    let project = Project::of(
        r#"
#- module/main.tf
variable "first" {}
variable "second" {}
resource "aws_s3_bucket_policy" "first" {
  bucket = var.first
  policy = "{}"
}
resource "aws_s3_bucket_policy" "second" {
  bucket = var.second
  policy = jsonencode({ Statement = [] })
}
#- unit/terragrunt.hcl
terraform { source = "../module" }
inputs = { first = "logs", second = "data" }
"#,
    );
    assert_eq!(project.findings(&[]), [""; 0]);

    project.replace("unit/terragrunt.hcl", "data", "logs");
    assert_contains(&project.findings(&[]).concat(), "-fight");
}

#[test]
fn nothing_is_run_and_no_secret_is_shown() {
    let project = Project::of(
        r#"
variable "port" { type = number }
variable "password" {
  type      = number
  sensitive = true
}
#- terragrunt.hcl
locals { made = run_cmd("touch", "ran") }
terraform {
  before_hook "a" {
    commands = ["plan"]
    execute  = ["touch", "ran"]
  }
}
inputs = {
  port     = get_env("API_TOKEN")
  password = "hunter2"
}
"#,
    );

    let run = finish(
        project
            .command(BINARY)
            .env("API_TOKEN", "s3cr3t")
            .arg("--check"),
    );
    assert_contains(&run.out, "mistyped-unit-input");
    assert_lacks(&run.out, "hunter2");
    assert_lacks(&run.out, "s3cr3t");
    assert!(!project.path("ran").exists());
}

#[test]
fn fmt_takes_the_files_that_units_read_and_no_other_hcl() {
    let project = Project::terragrunt();
    assert_eq!(project.run(&["fmt", "--check"]).code, 0);

    let formatted = project.read("live/env.hcl");
    project.replace("live/env.hcl", "  name =", "name=");
    project.write("nomad.hcl", "a=1\n");

    assert_eq!(project.run(&["fmt"]).code, 0);
    assert_eq!(project.read("live/env.hcl"), formatted);
    assert_eq!(project.read("nomad.hcl"), "a=1\n");
}

#[test]
fn fetch_brings_the_source_of_a_unit() {
    let remote = Project::committed(&[("app/main.tf", "variable \"size\" { default = 1 }\n")]);
    let source = format!("git::{}//app", remote.uri("").trim_end_matches('/'));
    let unit = format!("terraform {{ source = \"{source}\" }}\ninputs = {{ sise = 2 }}\n");
    let project = Project::new(&[("terragrunt.hcl", &unit)]);

    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.run(&["--check", "--fail-on-skipped"]).code, 1);

    let run = project.run(&["fetch"]);
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
    assert_eq!(project.findings(&[]), ["warning unknown-unit-input"]);
}

#[cfg(unix)]
#[test]
fn a_dependency_behind_a_link_is_the_unit_that_it_leads_to() {
    let project = Project::terragrunt();
    std::os::unix::fs::symlink("network", project.path("live/alias")).unwrap();
    project.replace(APP, "../network", "../alias");
    assert_contains(&project.run(&["roots"]).out, "live/app  after live/network");
}

/// The dependencies of each unit in a list of them.
fn graph(units: &Value) -> BTreeMap<String, Value> {
    let mut graph = BTreeMap::new();
    for unit in units.as_array().unwrap() {
        let path = unit["path"].as_str().unwrap();
        if (unit["type"] == "unit" || unit["kind"] == "terragrunt") && path.starts_with("live") {
            let needed = unit.get("dependencies").cloned();
            graph.insert(path.to_owned(), needed.unwrap_or(Value::Array(Vec::new())));
        }
    }

    graph
}

#[test]
#[ignore = "needs terragrunt and terraform"]
fn units_and_dependencies_are_those_that_terragrunt_finds() {
    let project = Project::for_real_terragrunt();
    let before = project.run(&["roots", "--format", "json"]).json();

    project.tool(
        "terragrunt",
        &["stack", "generate", "--working-dir", "live/workers"],
    );
    let found = project.tool("terragrunt", &["find", "--dependencies", "--json"]);
    let real = graph(&serde_json::from_str(&found).unwrap());

    assert_eq!(real.len(), 3);
    assert_eq!(graph(&before["roots"]), real);
    assert_eq!(project.run(&["roots", "--format", "json"]).json(), before);
}

#[test]
#[ignore = "needs terragrunt and terraform"]
fn the_command_of_a_target_plans_what_was_listed() {
    let project = Project::for_real_terragrunt();
    let answer = project.target(&["-C", "live/network", "terraform_data.subnet"]);

    let command = format!(
        "cd live/network && {} -no-color",
        answer["command"].as_str().unwrap()
    );
    let run = finish(
        project
            .command("bash")
            .env("TG_TF_PATH", "terraform")
            .args(["-c", &command]),
    );

    assert_eq!(run.code, 0, "{}", run.err);
    assert_contains(&run.out, "3 to add");
    assert_contains(&run.out, "\"shop-prod\"");
    assert_lacks(&run.out, "terraform_data.logs");
}
