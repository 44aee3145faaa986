//! Findings that one folder's check makes in another, and those that hold only for a root.

use crate::project::{Project, assert_contains};
use serde_json::json;

const CALL: &str = "module \"app\" {\n  source = \"../app\"\n  zones  = []\n}\n";
const APP: &str = "variable \"zones\" {}\noutput \"first\" { value = var.zones[0] }\n";
const SECRET_OUTPUT: &str =
    "variable \"zones\" { sensitive = true }\noutput \"all\" { value = var.zones }\n";

#[test]
fn two_callers_lead_to_one_finding_in_the_module() {
    let project = Project::new(&[
        ("a/main.tf", CALL),
        ("b/main.tf", CALL),
        ("app/main.tf", APP),
    ]);

    assert_eq!(project.findings(&[]), ["error invalid-index"]);
    assert_eq!(project.findings(&["a"]), ["error invalid-index"]);
    assert!(project.findings(&["app"]).is_empty());

    let report = project.run(&["--check"]).out;
    for place in ["app/main.tf:2", "a/main.tf:1", "b/main.tf:1"] {
        assert_contains(&report, place);
    }
}

#[test]
fn what_only_a_root_must_do_is_not_asked_of_a_called_module() {
    let project = Project::new(&[("app/main.tf", SECRET_OUTPUT)]);
    assert_eq!(project.findings(&[]), ["error sensitive-value"]);

    project.write("z/main.tf", CALL);
    assert!(project.findings(&[]).is_empty());
}

#[test]
fn a_workspace_and_a_variable_file_can_be_chosen() {
    let module = "variable \"tier\" {}\nlocals { sizes = { dev = 1 } }\n\
                  output \"a\" { value = [local.sizes[terraform.workspace], local.sizes[var.tier]] }\n";
    let project = Project::new(&[
        ("main.tf", module),
        ("dev.tfvars", "tier = \"dev\"\n"),
        ("prod.tfvars", "tier = \"prod\"\n"),
    ]);

    assert_contains(
        &project.run(&["--check"]).out,
        "`var.tier` from prod.tfvars",
    );
    assert!(project.findings(&["--var-file", "dev.tfvars"]).is_empty());

    let run = project.run(&["--check", "--var-file", "dev.tfvars", "--workspace", "test"]);
    assert_contains(&run.out, "in the workspace `test`");
    assert_eq!(
        project.run(&["--check", "--var-file", "devv.tfvars"]).code,
        2
    );
}

#[test]
fn the_editor_shows_and_clears_a_finding_in_the_called_module() {
    let project = Project::new(&[("a/main.tf", CALL), ("app/main.tf", APP)]);
    let mut client = project.server(json!({}));
    let app = project.uri("app/main.tf");
    client.expect_codes(&app, &["invalid-index"]);

    client.open(&project.path("a/main.tf"), &CALL.replace("[]", "[\"a\"]"));
    client.expect_codes(&app, &[]);

    client.change(&project.path("a/main.tf"), 2, json!(null), CALL);
    client.expect_codes(&app, &["invalid-index"]);
}

#[test]
fn the_editor_follows_a_template_on_disk() {
    let module = "output \"a\" { value = templatefile(\"${path.module}/texts/a.tftpl\", {}) }\n";
    let project = Project::new(&[("main.tf", module), ("texts/a.tftpl", "${name}\n")]);
    let mut client = project.server(json!({}));
    let template = project.uri("texts/a.tftpl");
    client.expect_codes(&template, &["invalid-template"]);

    project.write("texts/a.tftpl", "$${name}\n");
    client.expect_codes(&template, &[]);
    client.expect_codes(&project.uri("main.tf"), &[]);
}

#[test]
fn the_editor_stops_taking_a_module_for_a_root_once_it_is_called() {
    let project = Project::new(&[("app/main.tf", SECRET_OUTPUT), ("z/main.tf", "")]);
    let mut client = project.server(json!({}));
    let app = project.uri("app/main.tf");
    client.expect_codes(&app, &["sensitive-value"]);

    client.open(&project.path("z/main.tf"), CALL);
    client.expect_codes(&app, &[]);

    client.change(&project.path("z/main.tf"), 2, json!(null), "");
    client.expect_codes(&app, &["sensitive-value"]);
}
