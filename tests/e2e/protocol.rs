//! The transport's traps, synchronisation, and diagnostics that are never stale.

use crate::client::Client;
use crate::project::{BINARY, Project};
use serde_json::{Value, json};

const USER: &str = "output \"a\" { value = var.size }\n";
const DECLARATION: &str = "variable \"size\" {}\n";
const UNDECLARED: &[&str] = &["undeclared-reference"];

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn first_symbol(client: &mut Client, uri: &str) -> Value {
    client.request(
        "textDocument/documentSymbol",
        json!({ "textDocument": { "uri": uri } }),
    )[0]["name"]
        .take()
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    client.open(&project.path("main.tf"), "a {}\n");
    (1..500).for_each(|at| {
        client.change(
            &project.path("main.tf"),
            at as i32 + 1,
            range(0, at, at),
            &(at % 10).to_string(),
        )
    });
    assert_eq!(
        first_symbol(&mut client, &project.uri("main.tf")),
        format!(
            "a{}",
            (1..500).map(|at| (at % 10).to_string()).collect::<String>()
        )
    );
}

#[test]
fn positions_follow_the_agreed_encoding_and_are_clamped() {
    for (encoding, column) in [("utf-16", 27), ("utf-8", 30)] {
        let project = Project::new(&[]);
        let (mut client, path) = (
            project.server(json!({ "general": { "positionEncodings": [encoding] } })),
            project.path("main.tf"),
        );
        client.open(
            &path,
            "# a\u{2028}b\r\noutput \"a\" { value=[/*😀é*/var.x] }\r\n",
        );
        let start =
            client.expect_codes(&project.uri("main.tf"), UNDECLARED)[0]["range"]["start"].take();

        assert_eq!(start, json!({ "line": 1, "character": column }));
        client.change(&path, 2, range(1, column, 999), "1] }");
        client.change(&path, 3, range(99, 0, 5), "# end");
        client.expect_codes(&project.uri("main.tf"), &[]);
    }
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_costs_one_request() {
    let project = Project::new(&[("main.tf", DECLARATION)]);
    let mut client = project.server(json!({}));
    let id = client.send("iac-ls/panic", Value::Null);
    assert_eq!(client.response(id)["error"]["code"], -32603);
    assert_eq!(
        first_symbol(&mut client, &project.uri("main.tf")),
        "variable \"size\""
    );
}

#[test]
fn a_malformed_frame_costs_only_itself() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    for frame in ["{nope", "[]", ""] {
        client.send_raw(frame);
        assert_eq!(client.response(Value::Null)["error"]["code"], -32700);
    }
    let document = json!({ "uri": project.uri("main.tf"), "languageId": "terraform", "version": 1, "text": "a \"HALF\" {}" });
    client.send_raw(
        &json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } })
            .to_string()
            .replace("HALF", "\\ud83d"),
    );
    assert_eq!(
        first_symbol(&mut client, &project.uri("main.tf")),
        "a \"\u{fffd}\""
    );
}

#[test]
fn a_cancellation_gets_past_waiting_requests() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    // Until a change of folders has been indexed, these wait; a FIFO keeps the walk from finishing.
    let blocked = Project::new(&[]);
    blocked.tool("mkfifo", &[".gitignore"]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [{ "uri": blocked.uri(""), "name": "" }], "removed": [] } }),
    );
    let waiting: Vec<u64> = (0..20)
        .map(|_| client.send("workspace/symbol", json!({ "query": "" })))
        .collect();
    client.open(&project.path("main.tf"), USER);
    client.expect_codes(&project.uri("main.tf"), UNDECLARED);
    client.notify("$/cancelRequest", json!({ "id": waiting[19] }));
    assert_eq!(client.response(waiting[19])["error"]["code"], -32800);
}

#[test]
fn it_ends_after_exit_and_at_the_end_of_input() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    assert!(client.request("shutdown", Value::Null).is_null());
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
    let mut client = project.server(json!({ "workspace": { "configuration": true } }));
    client.answers = false;
    client.wait_for("workspace/configuration", |_| true);
    client.end_input();
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn other_schemes_are_not_the_file_and_uris_are_echoed() {
    let project = Project::new(&[("main.tf", USER), ("variables.tf", DECLARATION)]);
    let mut client = project.server(json!({}));
    let spelt = project.uri("main.tf").replace("main.tf", "m%61in.tf");
    for (uri, text) in [
        (project.uri("variables.tf").replace("file://", "git:"), ""),
        ("untitled:Untitled-1".to_owned(), "a {\n"),
        (spelt.clone(), USER),
    ] {
        client.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "terraform", "version": 1, "text": text } }),
        );
    }
    client.expect_codes("untitled:Untitled-1", &["syntax-error"]);
    client.expect_codes(&spelt, &[]);
}

#[test]
fn an_edit_reaches_callers_and_closing_returns_to_the_disk() {
    let project = Project::new(&[
        (
            "live/main.tf",
            "module \"m\" {\n  source = \"../m\"\n  size = 1\n}\n",
        ),
        ("m/main.tf", DECLARATION),
    ]);
    let mut client = project.server(json!({}));
    client.open(&project.path("m/main.tf"), "");
    client.expect_codes(&project.uri("live/main.tf"), &["unknown-module-input"]);
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": project.uri("m/main.tf") } }),
    );
    client.expect_codes(&project.uri("live/main.tf"), &[]);
}

#[test]
fn changes_on_disk_are_noticed_unaided() {
    let project = Project::new(&[("a/main.tf", USER)]);
    let (mut client, main) = (project.server(json!({})), project.uri("a/main.tf"));
    client.expect_codes(&main, UNDECLARED);
    project.write("a/variables.tf", DECLARATION);
    client.expect_codes(&main, &[]);
    std::fs::remove_file(project.path("a/variables.tf")).unwrap();
    client.expect_codes(&main, UNDECLARED);
    std::fs::rename(project.path("a"), project.path("b")).unwrap();
    client.expect_codes(&main, &[]);
    client.expect_codes(&project.uri("b/main.tf"), UNDECLARED);
    project.write("iac-ls.toml", "rules.undeclared-reference = \"off\"");
    client.expect_codes(&project.uri("b/main.tf"), &[]);
}

#[test]
fn a_checkout_and_a_change_of_folders_leave_nothing_stale() {
    let (project, other) = (
        Project::new(&[("deep/er/main.tf", USER)]),
        Project::new(&[("main.tf", USER)]),
    );
    let commit = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=",
        "commit",
        "-m",
        "next",
    ];
    [
        &["init"][..],
        &["add", "."],
        &commit,
        &["tag", "old"],
        &["rm", "-r", "deep"],
        &commit,
    ]
    .iter()
    .for_each(|arguments| _ = project.tool("git", arguments));
    let mut client = project.server(json!({}));
    for (reference, codes) in [("old", UNDECLARED), ("-", &[]), ("old", UNDECLARED)] {
        project.tool("git", &["checkout", reference]);
        client.expect_codes(&project.uri("deep/er/main.tf"), codes);
    }
    let folder = |project: &Project| json!([{ "uri": project.uri(""), "name": "" }]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folder(&other), "removed": folder(&project) } }),
    );
    client.expect_codes(&other.uri("main.tf"), UNDECLARED);
    client.expect_codes(&project.uri("deep/er/main.tf"), &[]);
}

#[test]
fn a_single_file_needs_no_workspace_and_diagnostics_can_be_pulled() {
    let project = Project::new(&[("main.tf", USER), ("variables.tf", DECLARATION)]);
    let capabilities = json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } }, "window": { "workDoneProgress": true } });
    let mut client = Client::start(project.command(BINARY), None, capabilities, Value::Null);
    client.wait_for("$/progress", |params| params["value"]["kind"] == "end");
    client.open(&project.path("main.tf"), USER);
    let pull = |client: &mut Client| {
        client.request(
            "textDocument/diagnostic",
            json!({ "textDocument": { "uri": project.uri("main.tf") } }),
        )["items"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(pull(&mut client), 0);
    client.open(&project.path("variables.tf"), "");
    client.wait_for("workspace/diagnostic/refresh", |_| true);
    assert!(pull(&mut client) == 1 && client.published.is_empty());
}

#[test]
fn of_very_many_findings_the_gravest_are_sent_and_the_rest_counted() {
    let unused: String = (0..5_010)
        .map(|n| format!("variable \"v{n}\" {{}}\n"))
        .collect();
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    client.open(&project.path("main.tf"), &(unused + USER));
    let sent = client.expect_codes(
        &project.uri("main.tf"),
        &["too-many-findings", "undeclared-reference"],
    );
    assert_eq!(sent.as_array().unwrap().len(), 5_001);
    assert!(
        sent[0]["message"]
            .as_str()
            .unwrap()
            .contains("11 more findings")
    );
}

#[test]
fn a_huge_file_is_refused_an_item_for_each_block() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));
    client.open(&project.path("main.tf"), &"moved {}\n".repeat(60_001));
    for method in ["documentSymbol", "codeLens", "documentLink"] {
        let id = client.send(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": project.uri("main.tf") } }),
        );
        assert!(
            client.response(id)["error"]["message"]
                .as_str()
                .unwrap()
                .contains("over 60000 blocks")
        );
    }
}
