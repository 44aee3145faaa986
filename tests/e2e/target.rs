//! `target` and `graph`: what an address pulls in, and how that is said.

use crate::project::{
    BINARY, Project, assert_contains, assert_lacks, assert_starts_with, finish, strings,
};
use serde_json::{Value, json};

const GROUP: &str = "aws_autoscaling_group.web";
const POOL: &str = "aws_lb_target_group.api";

/// The JSON answer with one more variable in the environment.
fn target_with_variable(project: &Project, name: &str, value: &str, arguments: &[&str]) -> Value {
    let mut command = project.command(BINARY);
    command
        .args(["target", "--format", "json"])
        .args(arguments)
        .env(name, value);
    finish(&mut command).json()
}

#[test]
fn each_block_has_its_chain() {
    let project = Project::demo();

    let answer = project.target(&[GROUP]);
    let resources = answer["resources"].as_array().unwrap();
    let pool = resources
        .iter()
        .find(|resource| resource["address"] == POOL)
        .unwrap();
    assert_eq!(pool["pulled_by"], GROUP);
    assert_eq!(strings(&pool["via"], "address"), ["local.pools", POOL]);
    assert_eq!(pool["via"][1]["path"], "pools.tf");
    assert_eq!(pool["via"][1]["line"], 4);

    let text = project.run(&["target", GROUP]).out;
    assert_starts_with(&text, "-target pulls in 7 others");
    assert_contains(&text, "through target_group_arns → local.pools");
    assert_lacks(&text, "\x1b");

    let why = project.run(&["target", GROUP, "--why", POOL]).out;
    assert_contains(&why, "pools.tf:4: pools refers to aws_lb_target_group.api");

    for (address, code) in [(GROUP, 1), ("module.network", 0)] {
        let run = project.run(&["target", "--strict", address]);
        assert_eq!(run.code, code, "{address}");
    }
}

#[test]
fn slips_get_the_nearest_real_address() {
    let project = Project::new(&[("main.tf", "resource \"t_a\" \"web\" { count = 2 }\n")]);

    for (typed, code, advice) in [
        ("t_a.web1", 1, "`t_a.web[1]`"),
        ("t_a.wbe[0]", 1, "`t_a.web[0]`"),
        ("t_a.web.0", 2, "`t_a.web[0]`"),
        ("t_a.web[7]", 0, "It has `t_a.web[0]`, `t_a.web[1]`"),
    ] {
        let run = project.run(&["target", typed]);
        let output = format!("{}{}", run.out, run.err);

        assert_eq!(run.code, code, "{typed}: {output}");
        assert_contains(&output, advice);
    }
}

#[test]
fn the_surprising_things_are_said() {
    let root = r#"
module "m" {
  source = "./m"
  count = 2
}
resource "t_a" "a" {
  count = 2
  x = module.m[*].id
}
moved {
  from = t_a.old
  to = t_a.a
}
"#;
    let child = r#"
resource "t_a" "b" {}
output "id" { value = 1 }
"#;
    let project = Project::new(&[("main.tf", root), ("m/main.tf", child)]);

    let with_key = project.target(&["t_a.a[0]"]);
    let notes = &with_key["notes"];
    assert_eq!(
        strings(notes, "code"),
        ["key-does-not-narrow", "whole-module", "pending-move"]
    );
    assert_contains(&strings(notes, "message")[1], "`module.m[0].id`");

    let without_key = project.target(&["module.m.t_a.b"]);
    assert_eq!(without_key["notes"][0]["code"], "missing-module-key");

    let by_file = project.target(&["--file", "m/main.tf"]);
    assert_eq!(
        by_file["targets"],
        json!(["module.m[0].t_a.b", "module.m[1].t_a.b"])
    );

    let by_pattern = project.target(&["--match", "t_a.*"]);
    assert_eq!(by_pattern["targets"], json!(["t_a.a"]));
}

#[test]
fn what_cannot_be_seen_is_named_until_it_is_installed() {
    let root = r#"
module "m" {
  source = "acme/m/aws"
  version = "~> 1.0"
}
"#;
    let project = Project::new(&[
        ("main.tf", root),
        ("data/modules/m/main.tf", "resource \"t_a\" \"a\" {}\n"),
    ]);
    let ask = || target_with_variable(&project, "TF_DATA_DIR", "data", &["module.m"]);
    let install = |version: &str| {
        let manifest = json!({
            "Modules": [{
                "Key": "m",
                "Source": "registry.terraform.io/acme/m/aws",
                "Version": version,
                "Dir": "data/modules/m",
            }],
        });
        project.write("data/modules/modules.json", manifest.to_string());
    };

    assert_eq!(strings(&ask()["incomplete"], "address"), ["module.m"]);

    install("2.0.0");
    let reasons = strings(&ask()["incomplete"], "reason");
    assert_contains(&reasons[0], "another source or version");

    install("1.2.0");
    project.write("broken.tf", "a {\n");
    let answer = ask();
    assert_eq!(strings(&answer["resources"], "address"), ["module.m.t_a.a"]);
    assert_eq!(strings(&answer["incomplete"], "address"), ["broken.tf"]);
}

#[test]
fn a_block_that_carriage_returns_hide_is_not_missing_without_a_cause() {
    let project = Project::new(&[("main.tf", "# Storage\rresource \"t_a\" \"a\" {}\r")]);

    assert_contains(&project.run(&["target", "t_a.a"]).out, "carriage return");
}

#[test]
fn variables_come_in_order_and_sensitive_ones_stay_hidden() {
    let root = r#"
variable "n" { type = number }
variable "key" { sensitive = true }
resource "t_a" "a" { count = var.n }
resource "t_a" "b" { for_each = toset([var.key]) }
resource "t_a" "c" { for_each = yamldecode(file("${path.module}/c.yaml")) }
"#;
    let project = Project::new(&[
        ("main.tf", root),
        ("two.tfvars", "n = 2\n"),
        ("c.yaml", "x: 1\n"),
    ]);

    for (arguments, count) in [
        (&["t_a.a"][..], 1),
        (&["t_a.a", "--var", "n=3", "--var-file", "two.tfvars"], 2),
        (&["t_a.a", "--var-file", "two.tfvars", "--var", "n=3"], 3),
    ] {
        let answer = target_with_variable(&project, "TF_VAR_n", "1", arguments);
        let instances = answer["resources"][0]["instances"].as_array().unwrap();
        assert_eq!(instances.len(), count, "{arguments:?}");
    }

    let answer = project.target(&["t_a.a", "t_a.b", "t_a.c", "--var", "key=hunter2"]);
    let resources = answer["resources"].as_array().unwrap();
    assert_eq!(resources.len(), 3);
    assert_eq!(resources[0]["instances"], Value::Null);
    assert_eq!(resources[1]["instances"], Value::Null);
    assert_eq!(resources[2]["instances"], json!(["t_a.c[\"x\"]"]));
    assert_lacks(&answer.to_string(), "hunter2");
}

#[test]
fn pictures_group_by_module_and_escape_names() {
    let odd = r#"
resource "t_a" "x\"]`\n" {}
"#;
    let project = Project::demo();
    project.write("odd.tf", odd);

    let targeted = project.run(&["target", GROUP, "--format", "dot"]).out;
    assert_contains(&targeted, r#"label="module.network""#);

    let dot = project.run(&["graph"]).out;
    assert_contains(&dot, r#"label="t_a.x\"]`\\n""#);

    let mermaid = project.run(&["graph", "--format", "mermaid"]).out;
    assert_contains(&mermaid, "t_a.x#34;#93;#96;#92;n");
}

#[test]
fn changes_since_a_commit_follow_meaning() {
    let root = r#"
locals { a = 1 }
resource "t_a" "reads" { x = local.a }
resource "t_a" "next" { x = t_a.reads.id }
resource "t_a" "gone" {}
resource "t_a" "script" { x = file("run.sh") }
module "m" {
  source = "./m"
  v = local.a
}
"#;
    let child = r#"
variable "v" {}
resource "t_a" "uses" { x = var.v }
resource "t_a" "not" {}
"#;
    let project = Project::new(&[("main.tf", root), ("run.sh", "a"), ("m/main.tf", child)]);

    project.commit(".");

    let respelt = "{\r\n  # why\r\n  x   = \"${local.a}\"\r\n}";
    project.write("main.tf", root.replace("{ x = local.a }", respelt));
    let answer = project.target(&["--changed-since", "HEAD"]);
    assert_eq!(answer["targets"], json!([]));

    let changed = root
        .replace("a = 1", "a = 2")
        .replace(r#"resource "t_a" "gone" {}"#, "");
    project.write("main.tf", changed);
    project.write("run.sh", "b");
    let answer = project.target(&["--changed-since", "HEAD"]);
    assert_eq!(
        answer["targets"],
        json!(["t_a.reads", "t_a.script", "module.m.t_a.uses", "t_a.gone"])
    );

    assert_eq!(project.run(&["target", "--changed-since", "HEAD"]).code, 0);
    assert_eq!(project.run(&["target", "--changed-since", "nope"]).code, 2);
}

#[test]
fn excluding_by_a_pattern_that_matches_nothing_is_no_answer() {
    let run = Project::demo().run(&["target", "--exclude", "--match", "nope*"]);
    assert_eq!(
        run.out,
        Project::demo().run(&["target", "--match", "nope*"]).out
    );
}
