//! What the protocol asks of a server beside its answers.

use crate::client::Client;
use crate::project::{BINARY, Project, assert_lacks};
use serde_json::{Value, json};

const METHOD_NOT_FOUND: i64 = -32601;
const CONTENT_MODIFIED: i64 = -32801;

/// Each of its values takes all the work that one evaluation is allowed.
fn slow_project() -> Project {
    let mut text = "resource \"t_a\" \"slow\" {\n  input = [\n".to_owned();
    let mut others = String::new();
    for index in 0..300 {
        text += &format!("    t_a.r{index},\n");
        others += &format!(
            "resource \"t_a\" \"r{index}\" {{\n  count = length([for a in range(1000) : \
             [for b in range(1000) : a + b + {index}]])\n}}\n"
        );
    }
    Project::new(&[
        ("main.tf", &format!("{text}  ]\n}}\n")),
        ("others.tf", &others),
    ])
}

fn debugging_server(project: &Project) -> Client {
    let (root, options) = (project.path(""), json!({ "logLevel": "debug" }));
    Client::start(project.command(BINARY), Some(&root), json!({}), options)
}

fn wait_for_log(client: &mut Client, part: &str) -> Value {
    client.wait_for("window/logMessage", |params| {
        params["message"].as_str().unwrap().contains(part)
    })
}

#[test]
fn a_cancellation_or_an_edit_stops_work_that_is_running() {
    let project = slow_project();
    let place = project.at("main.tf", "slow");
    let mut client = debugging_server(&project);
    client.open(&project.path("main.tf"), &project.read("main.tf"));
    client.request("workspace/symbol", json!({ "query": "slow" }));

    // Requests start in order, so the answer to the second shows that the first is running.
    let id = client.send("iac-ls/impact", place.clone());
    client.request("textDocument/foldingRange", place.clone());
    client.notify("$/cancelRequest", json!({ "id": id }));
    wait_for_log(&mut client, "Impact request was stopped");

    let id = client.send("iac-ls/impact", place.clone());
    client.request("textDocument/foldingRange", place);
    client.change(&project.path("main.tf"), 2, Value::Null, "");
    assert_eq!(client.response(id)["error"]["code"], CONTENT_MODIFIED);
    wait_for_log(&mut client, "Impact request was stopped");
}

#[test]
#[cfg(unix)]
fn it_ends_with_its_editor() {
    let project = Project::new(&[]);
    let mut editor = project.command("sleep").arg("600").spawn().unwrap();

    let params = json!({ "processId": editor.id(), "capabilities": {} });
    let mut client = Client::start_with(project.command(BINARY), params);
    client.request("workspace/symbol", json!({ "query": "" }));

    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn the_log_tells_what_is_done_and_holds_no_value() {
    let text = "variable \"key\" { default = \"hunter2\" }\noutput \"a\" { value = var.key }\n";
    let project = Project::new(&[("main.tf", text), ("a.auto.tfvars", "key = \"hunter2")]);

    let mut client = debugging_server(&project);
    client.open(&project.path("main.tf"), text);
    client.request("textDocument/hover", project.at("main.tf", "key }"));

    loop {
        let line = wait_for_log(&mut client, "").to_string();
        assert_lacks(&line, "hunter2");
        if line.contains("Hover request took") {
            break;
        }
    }
}

#[test]
fn an_optional_request_that_is_unknown_gets_an_error() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));

    let id = client.send("$/unknown", json!({}));
    assert_eq!(client.response(id)["error"]["code"], METHOD_NOT_FOUND);
}
