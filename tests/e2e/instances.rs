//! The instances that `target` lists: Terraform's own, or unknown.

use crate::project::{BINARY, Project, finish, strings};
use serde_json::{Value, json};

const COUNTED: &str =
    "variable \"n\" { default = 1 }\nresource \"terraform_data\" \"a\" { count = var.n }\n";

/// How many instances the first block of an answer has.
fn count(answer: &Value) -> Option<usize> {
    answer["resources"][0]["instances"].as_array().map(Vec::len)
}

#[test]
fn counts_are_computed_as_terraform_does() {
    for (expression, expected) in [
        ("ceil(50 * 0.3)", Some(16)),
        ("(true ? 1 : terraform_data.b.id) == 1 ? 1 : 2", Some(2)),
        ("(true ? 1 : t_a.schemaless.id) == 1 ? 1 : 2", None),
        ("true ? 3 : t_a.schemaless.id", Some(3)),
        ("length(fileset(path.module, \"d/[!a]*\"))", Some(1)),
        ("length(fileset(path.module, \"d/?.txt\"))", Some(3)),
    ] {
        let text = format!(
            "resource \"terraform_data\" \"a\" {{ count = {expression} }}\n\
             resource \"terraform_data\" \"b\" {{}}\nresource \"t_a\" \"schemaless\" {{}}\n"
        );
        let project = Project::new(&[
            ("main.tf", &text),
            ("d/a.txt", ""),
            ("d/b.txt", ""),
            ("d/ж.txt", ""),
        ]);

        assert_eq!(
            count(&project.target(&["terraform_data.a"])),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn hidden_automatic_variables_load() {
    let project = Project::new(&[("main.tf", COUNTED), (".local.auto.tfvars", "n = 3\n")]);

    assert_eq!(count(&project.target(&["terraform_data.a"])), Some(3));
}

#[test]
fn the_environments_arguments_set_variables() {
    let project = Project::new(&[("main.tf", COUNTED), ("five.tfvars", "n = 5\n")]);

    for (name, arguments, expected) in [
        ("TF_CLI_ARGS_plan", "-var=n=4", 4),
        ("TF_CLI_ARGS", "-no-color -var-file five.tfvars", 5),
        ("TF_CLI_ARGS_apply", "-var=n=4", 1),
    ] {
        let run = finish(
            project
                .command(BINARY)
                .args(["target", "--format", "json", "terraform_data.a"])
                .env(name, arguments),
        );
        assert_eq!(count(&run.json()), Some(expected), "{name}");
    }
}

#[test]
fn a_block_that_a_key_narrows_still_counts_as_coming_along() {
    let project = Project::new(&[(
        "main.tf",
        r#"
resource "terraform_data" "disk" { for_each = toset(["a", "b"]) }
resource "terraform_data" "backup" { for_each = terraform_data.disk }
resource "terraform_data" "report" { input = terraform_data.backup }
"#,
    )]);

    let answer = project.target(&["terraform_data.disk[\"a\"]", "terraform_data.report"]);
    let blocks = answer["resources"].as_array().unwrap();
    let backup = blocks
        .iter()
        .find(|block| block["address"] == "terraform_data.backup")
        .unwrap();
    assert_eq!(backup["instances"], json!(["terraform_data.backup[\"a\"]"]));
    assert_eq!(backup["depends_on_state"], true);
    assert!(strings(&answer["notes"], "code").contains(&"depends-on-state".to_owned()));

    let emptied = project.run(&[
        "target",
        "--strict",
        "terraform_data.disk[\"none\"]",
        "terraform_data.report",
    ]);
    assert_eq!(emptied.code, 1);
}

#[test]
fn old_addresses_are_accepted() {
    let project = Project::new(&[(
        "main.tf",
        r#"
resource "terraform_data" "b" {}
moved {
  from = terraform_data.a
  to   = terraform_data.b
}
removed { from = module.gone }
"#,
    )]);

    for (address, code) in [
        ("terraform_data.a", 0),
        ("module.gone.t_a.inner", 0),
        ("terraform_data.c", 1),
    ] {
        assert_eq!(
            project.run(&["target", address, "terraform_data.b"]).code,
            code,
            "{address}"
        );
    }
}

#[test]
fn an_installed_module_is_found_by_the_rules_of_modules() {
    for (call, source, version, is_found) in [
        (
            "source = \"acme/net/aws\"\nversion = \"~> 4\"",
            "registry.terraform.io/acme/net/aws",
            "5.1.0",
            true,
        ),
        (
            "source = \"acme/net/aws\"\nversion = \"~> 4.0\"",
            "registry.terraform.io/acme/net/aws",
            "5.1.0",
            false,
        ),
        (
            "source = \"assets.s3.amazonaws.com/net.zip\"",
            "s3::https://s3.amazonaws.com/assets/net.zip",
            "",
            true,
        ),
        (
            "source = \"git::https://git.example/a?ref=v1-2\"",
            "git::https://git.example/a?ref=v1.2",
            "",
            false,
        ),
    ] {
        let manifest = json!({ "Modules": [{ "Key": "m", "Source": source, "Version": version, "Dir": ".terraform/modules/m" }] });
        let project = Project::new(&[
            ("main.tf", &format!("module \"m\" {{\n{call}\n}}\n")),
            (
                ".terraform/modules/m/main.tf",
                "resource \"terraform_data\" \"a\" {}\n",
            ),
            (".terraform/modules/modules.json", &manifest.to_string()),
        ]);

        assert_eq!(
            count(&project.target(&["module.m"])).is_some(),
            is_found,
            "{call}"
        );
    }
}
