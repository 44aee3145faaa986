//! The editor's features across the units and roots of `fixtures/terragrunt`.

use crate::client::Client;
use crate::project::{Project, assert_contains, assert_lacks, edited, strings};
use serde_json::{Value, json};

const APP: &str = "live/app/terragrunt.hcl";
const NETWORK: &str = "modules/network/main.tf";
const WORKER: &str = "catalog/worker/terragrunt.hcl";

fn start() -> (Project, Client) {
    let project = Project::terragrunt();

    let server = project.server(json!({}));
    (project, server)
}

/// The files after a rename of the name at `text`, of which all are written.
fn rename(
    project: &Project,
    server: &mut Client,
    file: &str,
    text: &str,
    name: &str,
) -> Vec<String> {
    let mut params = project.at(file, text);
    params["newName"] = name.into();
    let edit = server.request("textDocument/rename", params);

    let mut files = Vec::new();
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        let file = project.name_of(uri);
        project.write(&file, edited(&project.read(&file), edits));
        files.push(file);
    }

    files.sort();
    files
}

#[test]
fn definitions_lead_across_files_units_and_states() {
    let (project, mut server) = start();

    for (file, text, expected) in [
        (APP, "image ", "modules/app/main.tf:1"),
        (APP, "subnets\n}", "modules/network/main.tf:29"),
        (APP, "subnets = [", "modules/network/main.tf:29"),
        (APP, "network.outputs", "live/app/terragrunt.hcl:9"),
        (APP, "../network", "live/network/terragrunt.hcl:1"),
        (APP, "../../modules", "modules/app/main.tf:1"),
        (APP, "root.hcl", "root.hcl:1"),
        ("root.hcl", "name\n", "live/env.hcl:2"),
        (NETWORK, "prefix", "root.hcl:27"),
        ("dns/main.tf", "network_id", "modules/network/main.tf:25"),
        (
            "live/workers/terragrunt.stack.hcl",
            "../../catalog",
            "catalog/worker/terragrunt.hcl:1",
        ),
    ] {
        let found = server.request("textDocument/definition", project.at(file, text));
        assert_eq!(project.places(&found), [expected], "{text:?} in {file}");
    }
}

#[test]
fn the_references_of_an_output_are_in_other_roots() {
    let (project, mut server) = start();

    for (text, expected) in [
        ("network_id", &["dns/main.tf:10"][..]),
        (
            "subnets",
            &[
                "catalog/worker/terragrunt.hcl:15",
                "live/app/terragrunt.hcl:13",
                "live/app/terragrunt.hcl:19",
            ],
        ),
    ] {
        let mut params = project.at(NETWORK, text);
        params["context"] = json!({ "includeDeclaration": false });
        assert_eq!(
            project.places(&server.request("textDocument/references", params)),
            expected
        );
    }
}

#[test]
fn a_rename_goes_through_inputs_dependencies_and_states() {
    for (file, text, expected) in [
        (NETWORK, "subnets", &[WORKER, APP, NETWORK][..]),
        (APP, "subnets\n}", &[WORKER, APP, NETWORK]),
        (APP, "image ", &[WORKER, APP, "modules/app/main.tf"]),
        (NETWORK, "network_id", &["dns/main.tf", NETWORK]),
    ] {
        let (project, mut server) = start();
        assert_eq!(
            rename(&project, &mut server, file, text, "renamed"),
            expected,
            "{text:?}"
        );
        assert_eq!(project.findings(&[]), [""; 0], "{text:?}");
    }
}

#[test]
fn a_name_that_a_generate_block_declares_is_not_renamed() {
    let (project, mut server) = start();

    let mut params = project.at(NETWORK, "prefix");
    params["newName"] = "renamed".into();
    let id = server.send("textDocument/rename", params);
    assert_contains(
        server.response(id)["error"]["message"].as_str().unwrap(),
        "Terragrunt",
    );
}

#[test]
fn completion_offers_variables_outputs_functions_and_blocks() {
    let (project, mut server) = start();
    let original = project.read(APP);
    server.open(&project.path(APP), &original);

    for (version, (old, new, expected)) in [
        ("image   = \"web:1\"", "rep§", "replicas"),
        ("outputs.subnets", "outputs.§", "network_id"),
        (
            "dependency.network.outputs.subnets",
            "dependency.§",
            "network",
        ),
        ("subnets = [\"10.0.0.0/24\"]", "net§", "network_id"),
        ("\"web:1\"", "get_§", "get_env"),
        ("config_path = \"../network\"", "skip§", "skip_outputs"),
        ("inputs = {", "gen§\ninputs = {", "generate"),
    ]
    .into_iter()
    .enumerate()
    {
        project.write("marked.txt", original.replace(old, new));
        let mut params = project.at("marked.txt", "§");
        params["textDocument"]["uri"] = project.uri(APP).into();

        let text = project.read("marked.txt").replace('§', "");
        server.change(&project.path(APP), version as i32 + 2, Value::Null, &text);

        let labels = strings(
            &server.request("textDocument/completion", params)["items"],
            "label",
        );
        assert!(
            labels.iter().any(|label| label == expected),
            "{new}: {labels:?}"
        );
    }
}

#[test]
fn hovers_show_values_variables_and_a_terragrunt_command() {
    let (project, mut server) = start();

    // It waits for the index, which knows who runs a module.
    server.request("iac-ls/roots", json!({}));

    for (file, text, expected) in [
        ("root.hcl", "team\n", "shop"),
        (
            "live/network/terragrunt.hcl",
            "cidr",
            "The range of the whole network",
        ),
        (APP, "subnets\n}", "One range for each zone"),
        (APP, "find_in_parent_folders", "find_in_parent_folders("),
        (NETWORK, "\"subnet\"", "terragrunt "),
    ] {
        let hover = server.request("textDocument/hover", project.at(file, text));
        assert_contains(&hover["contents"]["value"].to_string(), expected);
    }
}

#[test]
fn an_edit_in_a_module_or_an_include_reaches_the_units_and_the_readers() {
    let (project, mut server) = start();
    for file in [APP, "dns/main.tf", NETWORK, "root.hcl"] {
        server.open(&project.path(file), &project.read(file));
    }
    server.expect_codes(&project.uri(APP), &[]);

    let module = project.read(NETWORK);
    let renamed = module.replace("output \"", "output \"old_");
    server.change(&project.path(NETWORK), 2, Value::Null, &renamed);
    server.expect_codes(
        &project.uri(APP),
        &["mock-mismatch", "unknown-dependency-output"],
    );
    server.expect_codes(&project.uri("dns/main.tf"), &["unknown-state-output"]);

    // The state moves, so nothing says any more whose it is.
    let root = project.read("root.hcl").replace("/state/", "/moved/");
    server.change(&project.path("root.hcl"), 2, Value::Null, &root);
    server.expect_codes(&project.uri("dns/main.tf"), &[]);

    server.change(&project.path(NETWORK), 3, Value::Null, &module);
    server.expect_codes(&project.uri(APP), &[]);

    let without_local = root.replace("prefix =", "other =");
    server.change(&project.path("root.hcl"), 3, Value::Null, &without_local);
    server.expect_codes(&project.uri(NETWORK), &["undeclared-reference"]);
}

#[test]
fn an_edited_input_gets_a_marker() {
    let project = Project::terragrunt();
    project.commit(".");
    let mut server = project.server(json!({}));
    server.open(
        &project.path(APP),
        &project.read(APP).replace("web:1", "web:2"),
    );

    let document = json!({ "textDocument": { "uri": project.uri(APP) } });
    let markers = server.request("iac-ls/preview", document)["markers"].take();
    assert_eq!(markers[0]["range"]["start"]["line"], 17, "{markers}");
}

#[test]
fn a_hover_shows_no_input_of_a_sensitive_variable() {
    let project = Project::of(
        r#"
variable "password" { sensitive = true }
#- terragrunt.hcl
locals { word = "hunter2" }
inputs = { password = local.word }
"#,
    );

    let mut server = project.server(json!({}));
    for text in ["password", "word }"] {
        let hover = server.request("textDocument/hover", project.at("terragrunt.hcl", text));
        assert!(!hover.is_null(), "{text}");
        assert_lacks(&hover.to_string(), "hunter2");
    }
}
