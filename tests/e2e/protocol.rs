//! The transport's traps, synchronisation, and diagnostics that are never stale.

use crate::client::Client;
use crate::project::{BINARY, Project, assert_contains};
use serde_json::{Value, json};

const USER: &str = "output \"a\" { value = var.size }\n";
const DECLARATION: &str = "variable \"size\" {}\n";
const UNDECLARED: &[&str] = &["undeclared-reference"];

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
#[cfg(unix)]
const REQUEST_CANCELLED: i64 = -32800;

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({
        "start": { "line": line, "character": start },
        "end": { "line": line, "character": end },
    })
}

/// Parameters that name a document and nothing else.
fn document(uri: &str) -> Value {
    json!({ "textDocument": { "uri": uri } })
}

/// Parameters that open a document, with its URI spelt just so.
fn opening(uri: &str, text: &str) -> Value {
    json!({
        "textDocument": { "uri": uri, "languageId": "terraform", "version": 1, "text": text },
    })
}

fn first_symbol(client: &mut Client, uri: &str) -> Value {
    let mut symbols = client.request("textDocument/documentSymbol", document(uri));
    symbols[0]["name"].take()
}

fn change_folders(client: &mut Client, added: &[&Project], removed: &[&Project]) {
    let folders = |projects: &[&Project]| -> Vec<Value> {
        projects
            .iter()
            .map(|project| json!({ "uri": project.uri(""), "name": "" }))
            .collect()
    };

    let params = json!({ "event": { "added": folders(added), "removed": folders(removed) } });
    client.notify("workspace/didChangeWorkspaceFolders", params);
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let project = Project::new(&[]);
    let path = project.path("main.tf");
    let mut client = project.server(json!({}));
    client.open(&path, "a {}\n");

    let mut name = String::from("a");
    for column in 1..500_u32 {
        let version = column as i32 + 1;
        let digit = (column % 10).to_string();
        client.change(&path, version, range(0, column, column), &digit);
        name += &digit;
    }

    assert_eq!(first_symbol(&mut client, &project.uri("main.tf")), name);
}

#[test]
fn positions_follow_the_agreed_encoding_and_are_clamped() {
    let text = "# a\u{2028}b\r\noutput \"a\" { value=[/*😀é*/var.x] }\r\n";

    for (encoding, column) in [("utf-16", 27), ("utf-8", 30)] {
        let project = Project::new(&[]);
        let path = project.path("main.tf");
        let uri = project.uri("main.tf");
        let mut client = project.server(json!({ "general": { "positionEncodings": [encoding] } }));

        client.open(&path, text);
        let diagnostics = client.expect_codes(&uri, UNDECLARED);
        let start = json!({ "line": 1, "character": column });
        assert_eq!(diagnostics[0]["range"]["start"], start, "{encoding}");

        client.change(&path, 2, range(1, column, 999), "1] }");
        client.change(&path, 3, range(99, 0, 5), "# end");
        client.expect_codes(&uri, &[]);
    }
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_costs_one_request() {
    const INTERNAL_ERROR: i64 = -32603;

    let project = Project::new(&[("main.tf", DECLARATION)]);
    let mut client = project.server(json!({}));

    let id = client.send("iac-ls/panic", Value::Null);
    assert_eq!(client.response(id)["error"]["code"], INTERNAL_ERROR);

    let symbol = first_symbol(&mut client, &project.uri("main.tf"));
    assert_eq!(symbol, "variable \"size\"");
}

#[test]
fn a_malformed_frame_costs_only_itself() {
    let project = Project::new(&[]);
    let uri = project.uri("main.tf");
    let mut client = project.server(json!({}));

    for (frame, code) in [
        ("{nope", PARSE_ERROR),
        ("[]", INVALID_REQUEST),
        ("", PARSE_ERROR),
    ] {
        client.send_raw(frame);
        let response = client.response(Value::Null);
        assert_eq!(response["error"]["code"], code, "{frame}");
    }

    // No Rust string holds half of a surrogate pair, so it is put into the finished JSON.
    let message = json!({
        "jsonrpc": "2.0",
        "method": "textDocument/didOpen",
        "params": opening(&uri, "a \"HALF\" {}"),
    });
    client.send_raw(&message.to_string().replace("HALF", "\\ud83d"));
    assert_eq!(first_symbol(&mut client, &uri), "a \"\u{fffd}\"");
}

#[test]
#[cfg(unix)]
fn a_cancellation_gets_past_waiting_requests() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));

    // These wait until the new folder is indexed, and a FIFO keeps that from finishing.
    let blocked = Project::new(&[]);
    blocked.tool("mkfifo", &[".gitignore"]);
    change_folders(&mut client, &[&blocked], &[]);
    let mut waiting = Vec::new();
    for _ in 0..20 {
        waiting.push(client.send("workspace/symbol", json!({ "query": "" })));
    }

    client.open(&project.path("main.tf"), USER);
    client.expect_codes(&project.uri("main.tf"), UNDECLARED);

    let last = waiting.pop().unwrap();
    client.notify("$/cancelRequest", json!({ "id": last }));
    assert_eq!(client.response(last)["error"]["code"], REQUEST_CANCELLED);
}

#[test]
fn it_ends_after_exit_and_at_the_end_of_input() {
    let project = Project::new(&[]);

    let mut client = project.server(json!({}));
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(0));

    // The input ends while the server waits for an answer.
    let mut client = project.server(json!({ "workspace": { "configuration": true } }));
    client.answers = false;
    client.wait_for("workspace/configuration", |_| true);
    client.end_input();
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn other_schemes_are_not_the_file_and_uris_are_echoed() {
    let project = Project::new(&[("main.tf", USER), ("variables.tf", DECLARATION)]);
    let in_git = project.uri("variables.tf").replace("file://", "git:");
    let untitled = "untitled:Untitled-1";
    let oddly_spelt = project.uri("main.tf").replace("main.tf", "m%61in.tf");
    let mut client = project.server(json!({}));

    client.notify("textDocument/didOpen", opening(&in_git, ""));
    client.notify("textDocument/didOpen", opening(untitled, "a {\n"));
    client.notify("textDocument/didOpen", opening(&oddly_spelt, USER));

    client.expect_codes(untitled, &["syntax-error"]);
    client.expect_codes(&oddly_spelt, &[]);
}

#[test]
fn an_edit_reaches_callers_and_closing_returns_to_the_disk() {
    let root = r#"
module "m" {
  source = "../m"
  size = 1
}
"#;
    let project = Project::new(&[("live/main.tf", root), ("m/main.tf", DECLARATION)]);
    let caller = project.uri("live/main.tf");
    let mut client = project.server(json!({}));

    client.open(&project.path("m/main.tf"), "");
    client.expect_codes(&caller, &["unknown-module-input"]);

    client.notify("textDocument/didClose", document(&project.uri("m/main.tf")));
    client.expect_codes(&caller, &[]);
}

#[test]
fn changes_on_disk_are_noticed_unaided() {
    let project = Project::new(&[("a/main.tf", USER)]);
    let original = project.uri("a/main.tf");
    let moved = project.uri("b/main.tf");
    let mut client = project.server(json!({}));
    client.expect_codes(&original, UNDECLARED);

    project.write("a/variables.tf", DECLARATION);
    client.expect_codes(&original, &[]);

    std::fs::remove_file(project.path("a/variables.tf")).unwrap();
    client.expect_codes(&original, UNDECLARED);

    std::fs::rename(project.path("a"), project.path("b")).unwrap();
    client.expect_codes(&original, &[]);
    client.expect_codes(&moved, UNDECLARED);

    project.write("iac-ls.toml", "rules.undeclared-reference = \"off\"");
    client.expect_codes(&moved, &[]);
}

#[test]
fn a_checkout_and_a_change_of_folders_leave_nothing_stale() {
    let project = Project::new(&[("deep/er/main.tf", USER)]);
    let uri = project.uri("deep/er/main.tf");

    project.commit(".");
    project.git(".", &["tag", "old"]);
    project.git(".", &["rm", "-r", "deep"]);
    project.commit(".");

    let mut client = project.server(json!({}));
    for (reference, codes) in [("old", UNDECLARED), ("-", &[]), ("old", UNDECLARED)] {
        project.tool("git", &["checkout", reference]);
        client.expect_codes(&uri, codes);
    }

    let other = Project::new(&[("main.tf", USER)]);
    change_folders(&mut client, &[&other], &[&project]);
    client.expect_codes(&other.uri("main.tf"), UNDECLARED);
    client.expect_codes(&uri, &[]);
}

#[test]
fn a_single_file_needs_no_workspace_and_diagnostics_can_be_pulled() {
    let project = Project::new(&[("main.tf", USER), ("variables.tf", DECLARATION)]);
    let uri = project.uri("main.tf");
    let pulled_count = |client: &mut Client| {
        let report = client.request("textDocument/diagnostic", document(&uri));
        report["items"].as_array().unwrap().len()
    };

    let capabilities = json!({
        "textDocument": { "diagnostic": {} },
        "workspace": { "diagnostics": { "refreshSupport": true } },
        "window": { "workDoneProgress": true },
    });
    let mut client = Client::start(project.command(BINARY), None, capabilities, Value::Null);
    client.wait_for("$/progress", |params| params["value"]["kind"] == "end");

    client.open(&project.path("main.tf"), USER);
    assert_eq!(pulled_count(&mut client), 0);

    client.open(&project.path("variables.tf"), "");
    client.wait_for("workspace/diagnostic/refresh", |_| true);
    assert_eq!(pulled_count(&mut client), 1);
    assert!(client.published.is_empty(), "{:?}", client.published);
}

#[test]
fn of_very_many_findings_the_gravest_are_sent_and_the_rest_counted() {
    let unused: String = (0..5_010)
        .map(|n| format!("variable \"v{n}\" {{}}\n"))
        .collect();
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));

    client.open(&project.path("main.tf"), &(unused + USER));

    let codes = ["too-many-findings", "undeclared-reference"];
    let sent = client.expect_codes(&project.uri("main.tf"), &codes);
    assert_eq!(sent.as_array().unwrap().len(), 5_001);
    assert_contains(sent[0]["message"].as_str().unwrap(), "11 more findings");
}

#[test]
fn a_huge_file_is_refused_an_item_for_each_block() {
    let project = Project::new(&[]);
    let uri = project.uri("main.tf");
    let mut client = project.server(json!({}));
    client.open(&project.path("main.tf"), &"moved {}\n".repeat(60_001));

    for method in ["documentSymbol", "codeLens", "documentLink"] {
        let id = client.send(&format!("textDocument/{method}"), document(&uri));
        let response = client.response(id);

        let message = response["error"]["message"].as_str().expect(method);
        assert_contains(message, "over 60000 blocks");
    }
}
