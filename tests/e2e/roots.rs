//! `iac-ls roots`, and roots that are joined by their states.

use crate::project::{Project, assert_contains, strings};
use serde_json::json;

const MAIL: &str = "live/workers/.terragrunt-stack/mail";

/// `path reach` for each root that the changes since the commit affect.
fn affected(project: &Project) -> Vec<String> {
    let run = project.run(&["roots", "--changed-since", "HEAD", "--format", "json"]);
    let roots = &run.json()["roots"];

    let pairs = strings(roots, "path")
        .into_iter()
        .zip(strings(roots, "affected"));
    pairs
        .map(|(path, reach)| format!("{path} {reach}"))
        .collect()
}

/// What `reader` depends on, given its `terraform_remote_state` and the backends of `a` and `b`.
fn writers(reader: &str, backends: [&str; 2], more: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new(more);
    project.write(
        "reader/main.tf",
        format!("data \"terraform_remote_state\" \"it\" {{\n{reader}\n}}\n"),
    );
    for (name, backend) in ["a", "b"].into_iter().zip(backends) {
        project.write(
            &format!("{name}/main.tf"),
            format!("terraform {{\n{backend}\n}}\n"),
        );
    }

    let answer = project.run(&["roots", "--format", "json"]).json();
    let roots = answer["roots"].as_array().unwrap();
    let reader = roots.iter().find(|root| root["path"] == "reader").unwrap();
    serde_json::from_value(reader["dependencies"].clone()).unwrap()
}

fn backend(kind: &str, settings: &str) -> String {
    format!(
        "backend \"{kind}\" {{\n{}\n}}",
        settings.replace(", ", "\n")
    )
}

#[test]
fn lists_each_root_after_those_that_it_reads() {
    let answer = Project::terragrunt()
        .run(&["roots", "--format", "json"])
        .json();

    let needs = ["live/network"];
    assert_eq!(
        answer,
        json!({
            "roots": [
                { "path": "catalog/worker", "kind": "terragrunt", "dependencies": [], "level": 0, "unplanned": "template" },
                { "path": "live/network", "kind": "terragrunt", "dependencies": [], "level": 0 },
                { "path": "dns", "kind": "terraform", "dependencies": needs, "level": 1 },
                { "path": "live/app", "kind": "terragrunt", "dependencies": needs, "level": 1 },
                { "path": MAIL, "kind": "terragrunt", "dependencies": needs, "level": 1, "stack": "live/workers" },
            ],
            "removed": [],
            "incomplete": [],
        })
    );
}

/// Windows has no such names.
#[cfg(unix)]
#[test]
fn pictures_keep_a_name_as_text() {
    let project = Project::new(&[
        (
            "a [x] <b>/terragrunt.hcl",
            "dependencies { paths = [\"../c\"] }",
        ),
        ("c/terragrunt.hcl", ""),
    ]);

    let mermaid = project.run(&["roots", "--format", "mermaid"]).out;
    assert_contains(&mermaid, "n1 --> n0");
    crate::project::assert_lacks(&mermaid, "<b>");
    assert_contains(&project.run(&["roots", "--format", "dot"]).out, "n1 -> n0");
}

#[test]
fn a_change_goes_only_through_outputs_that_may_change() {
    let module = "modules/network/main.tf";
    let mail = format!("{MAIL} dependent");

    let project = Project::terragrunt();
    project.commit(".");
    assert_eq!(affected(&project), [""; 0]);

    project.replace(module, "30 days", "90 days");
    assert_eq!(affected(&project), ["live/network changed"]);

    let project = Project::terragrunt();
    project.commit(".");
    project.replace("live/network/terragrunt.hcl", "\"b\"", "\"b\", \"c\"");
    assert_eq!(
        affected(&project),
        ["live/network changed", "live/app dependent", &mail]
    );

    let project = Project::terragrunt();
    project.commit(".");
    project.replace(
        module,
        "input            = local.prefix",
        "input            = \"other\"",
    );
    assert_eq!(
        affected(&project),
        ["live/network changed", "dns dependent"]
    );
}

#[test]
fn a_change_reaches_units_through_includes_files_read_and_stacks() {
    let mail = format!("{MAIL} changed");

    for file in ["root.hcl", "live/env.hcl"] {
        let project = Project::terragrunt();
        project.commit(".");
        project.write(file, project.read(file) + "# a remark\n");
        assert_eq!(
            affected(&project),
            ["live/network changed", "live/app changed", &mail],
            "{file}"
        );
    }

    for file in [
        "live/workers/terragrunt.stack.hcl",
        "catalog/worker/terragrunt.hcl",
    ] {
        let project = Project::terragrunt();
        project.commit(".");
        project.write(file, project.read(file) + "# a remark\n");
        assert_eq!(affected(&project), [mail.as_str()], "{file}");
    }

    // A new file that `find_in_parent_folders` would now find first.
    let project = Project::terragrunt();
    project.commit(".");
    project.write("live/workers/env.hcl", project.read("live/env.hcl"));
    assert_eq!(affected(&project), [mail.as_str()]);

    let project = Project::terragrunt();
    project.commit(".");
    project.write("README.md", "Notes\n");
    assert_eq!(affected(&project), [""; 0]);
}

#[test]
fn a_change_reaches_plain_roots_through_modules_variable_files_and_files_read() {
    let files = r#"
#- a/main.tf
module "shared" { source = "../modules/outer" }
#- b/main.tf
variable "size" {}
output "size" { value = var.size }
#- b/env/prod.tfvars
size = 1
#- c/main.tf
output "policy" { value = file("${path.module}/../policies/one.json") }
#- d/main.tf
data "terraform_remote_state" "c" {
  backend = "local"
  config  = { path = "../c/terraform.tfstate" }
}
output "policy" { value = data.terraform_remote_state.c.outputs.policy }
#- e/main.tf
data "terraform_remote_state" "d" {
  backend = "local"
  config  = { path = "../d/terraform.tfstate" }
}
output "policy" { value = data.terraform_remote_state.d.outputs.policy }
#- modules/outer/main.tf
module "inner" { source = "../inner" }
#- modules/inner/main.tf
locals { size = 1 }
#- policies/one.json
1
#- policies/two.json
1
"#;

    for (file, expected) in [
        ("modules/inner/main.tf", &["a changed"][..]),
        ("b/env/prod.tfvars", &["b changed"]),
        (
            "policies/one.json",
            &["c changed", "d dependent", "e dependent"],
        ),
        ("policies/two.json", &[]),
    ] {
        let project = Project::of(files);
        project.commit(".");
        project.replace(file, "1", "2");
        assert_eq!(affected(&project), expected, "{file}");
    }
}

#[test]
fn a_removed_root_is_named_and_its_readers_are_affected() {
    let project = Project::terragrunt();
    project.commit(".");
    std::fs::remove_dir_all(project.path("live/network")).unwrap();

    let mail = format!("{MAIL} dependent");
    assert_eq!(
        affected(&project),
        ["dns dependent", "live/app dependent", &mail]
    );
    assert_contains(
        &project.run(&["roots", "--changed-since", "HEAD"]).err,
        "live/network was removed",
    );
}

#[test]
fn a_dependency_that_cannot_be_worked_out_may_be_any_unit() {
    let project = Project::of(
        r#"
#- a/terragrunt.hcl
#- a/main.tf
output "size" { value = 1 }
#- b/terragrunt.hcl
dependency "some" { config_path = run_cmd("./choose") }
inputs = { size = dependency.some.outputs.size }
#- b/main.tf
variable "size" {}
"#,
    );
    project.commit(".");
    assert_contains(
        &project.run(&["roots"]).err,
        "b/terragrunt.hcl:1: the path of a dependency cannot be worked out",
    );

    project.replace("a/main.tf", "1", "2");
    assert_eq!(affected(&project), ["a changed", "b dependent"]);
}

#[test]
fn bad_requests_exit_with_2() {
    let project = Project::terragrunt();
    project.commit(".");
    for arguments in [
        &["roots", "nowhere"][..],
        &["roots", "root.hcl"],
        &["roots", "--changed-since", "no-such-commit"],
    ] {
        assert_eq!(project.run(arguments).code, 2, "{arguments:?}");
    }
}

#[test]
fn a_state_is_joined_to_the_root_whose_backend_has_it() {
    for (kind, settings) in [
        ("s3", r#"bucket = "acme", key = "NAME/terraform.tfstate""#),
        ("gcs", r#"bucket = "acme", prefix = "NAME""#),
        (
            "azurerm",
            r#"storage_account_name = "acme", container_name = "state", key = "NAME""#,
        ),
        ("local", r#"path = "../NAME.tfstate""#),
    ] {
        let [network, app] =
            ["network", "app"].map(|name| backend(kind, &settings.replace("NAME", name)));
        let reader = |name| {
            format!(
                "backend = \"{kind}\"\nconfig = {{ {} }}",
                settings.replace("NAME", name)
            )
        };

        assert_eq!(
            writers(&reader("app"), [&network, &app], &[]),
            ["b"],
            "{kind}"
        );
        assert_eq!(
            writers(&reader("other"), [&network, &app], &[]),
            [""; 0],
            "{kind}"
        );
        assert_eq!(
            writers(&reader("app"), [&app, &app], &[]),
            [""; 0],
            "{kind}"
        );
    }
}

#[test]
fn workspaces_and_partial_backends_are_joined_too() {
    let cloud = "cloud {\norganization = \"acme\"\nworkspaces { name = \"network\" }\n}";
    let remote = backend(
        "remote",
        "organization = \"acme\", workspaces { prefix = \"app-\" }",
    );
    let reader = |name| {
        format!(
            "backend = \"remote\"\nconfig = {{ organization = \"acme\", workspaces = {{ name = \"{name}\" }} }}"
        )
    };
    assert_eq!(writers(&reader("network"), [cloud, &remote], &[]), ["a"]);
    assert_eq!(writers(&reader("app-prod"), [cloud, &remote], &[]), ["b"]);

    let [network, app] =
        ["network", "app"].map(|key| backend("s3", &format!("bucket = \"acme\", key = \"{key}\"")));
    let by_key = r#"backend = "s3"
        config = { bucket = "acme", key = "env:/prod/app" }"#;
    assert_eq!(writers(by_key, [&network, &app], &[]), ["b"]);

    let partial = backend("s3", "");
    let given = [("a/prod.tfbackend", "bucket = \"acme\"\nkey = \"app\"\n")];
    assert_eq!(writers(by_key, [&partial, &network], &given), ["a"]);
    assert_eq!(writers(by_key, [&partial, &network], &[]), [""; 0]);
}

#[test]
fn an_output_that_is_removed_warns_its_readers_and_the_preview_names_them() {
    let project = Project::terragrunt();
    project.commit(".");
    project.replace(
        "modules/network/main.tf",
        "output \"network_id\"",
        "output \"id\"",
    );
    assert_eq!(project.findings(&[]), ["warning unknown-state-output"]);

    let preview = project.run(&["preview", "-C", "live/network"]).out;
    assert_contains(&preview, "network_id");
    assert_contains(&preview, "dns/main.tf:10");
}

#[test]
fn an_output_of_another_state_has_its_type() {
    let project = Project::terragrunt();
    project.replace(
        "dns/main.tf",
        "outputs.network_id",
        "outputs.network_id.first",
    );

    let findings = project.findings(&[]);
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_contains(&findings[0], "warning");
}

#[test]
fn units_whose_key_is_the_same_for_all_share_a_state() {
    let project = Project::terragrunt();
    project.replace("root.hcl", "${path_relative_to_include()}", "all");
    assert_eq!(project.findings(&["live/app"]), ["warning shared-state"]);
}

#[test]
fn an_argument_that_only_looks_like_a_module_source_may_lead_to_another_root() {
    let reader = r#"resource "terraform_data" "name" {}
locals {
  source_file = file("../b/${terraform_data.name.output}")
}
resource "terraform_data" "copy" { input = local.source_file }
"#;
    let project = Project::committed(&[("a/main.tf", reader), ("b/main.tf", ""), ("b/f.py", "")]);

    project.write("b/f.py", "pass");
    assert_eq!(affected(&project), ["a changed"]);
}

#[test]
fn markdown_reaches_only_a_root_that_may_read_it() {
    let reader = |ending: &str| {
        format!(
            "resource \"terraform_data\" \"name\" {{}}\n\
             resource \"terraform_data\" \"copy\" {{ input = file(\"${{terraform_data.name.output}}.{ending}\") }}\n"
        )
    };
    let project =
        Project::committed(&[("a/main.tf", &reader("md")), ("b/main.tf", &reader("txt"))]);

    project.write("a/page.md", "new");
    project.write("b/README.md", "new");
    assert_eq!(affected(&project), ["a changed"]);
}
