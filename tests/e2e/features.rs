//! The main job through LSP, and the settings. Each feature's own cases are in `iac-ide`.

use crate::client::Client;
use crate::project::{Project, assert_contains, assert_lacks, assert_starts_with, edited, strings};
use serde_json::{Value, json};

fn configure(client: &mut Client, settings: Value) {
    let params = json!({ "settings": { "iac-ls": settings } });
    client.notify("workspace/didChangeConfiguration", params);
}

#[test]
fn the_hover_suits_the_client_and_the_request_gives_the_same_answer() {
    let project = Project::demo();
    let place = project.at("main.tf", "aws_autoscaling_group");

    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut client = project.server(capabilities);
    let hover = client.request("textDocument/hover", place.clone());
    let text = hover["contents"]["value"].as_str().unwrap();
    assert_starts_with(text, "**`-target` pulls in 7");
    assert_contains(
        text,
        "pools.tf#L15) through `target_group_arns`, through `local.pools`",
    );

    let mut plain_client = project.server(json!({}));
    let plain_hover = plain_client.request("textDocument/hover", place.clone());
    assert_eq!(plain_hover["contents"]["kind"], "plaintext");

    let from_server = client.request("iac-ls/impact", place);
    let from_command = project.target(&["aws_autoscaling_group.web"]);
    assert_eq!(
        strings(&from_server["answers"][0]["resources"], "address"),
        strings(&from_command["resources"], "address")
    );
}

#[test]
fn the_quick_fix_and_fix_all_keep_comments_and_line_endings() {
    let text = r#"resource "aws_vpc" "a" {
  lifecycle {
    ignore_changes = [tags.%, tags.Né] # why
  }
}
"#;
    let text = text.replace('\n', "\r\n");
    let fixed = text.replace("tags.%, tags.Né", r#"tags["Né"]"#);
    let project = Project::new(&[("main.tf", &text)]);
    let uri = project.uri("main.tf");

    let mut client = project.server(json!({}));
    let codes = ["ignore-changes-count-key", "ignore-changes-dotted-key"];
    let diagnostics = client.expect_codes(&uri, &codes);

    for kind in ["quickfix", "source.fixAll"] {
        let params = json!({
            "textDocument": { "uri": uri },
            "range": diagnostics[0]["range"],
            "context": { "diagnostics": [], "only": [kind] },
        });
        let actions = client.request("textDocument/codeAction", params);

        let edits = &actions[0]["edit"]["changes"][&uri];
        assert_eq!(edited(&text, edits), fixed, "{kind}");
    }
}

#[test]
fn settings_apply_at_once_and_snippets_need_support() {
    let project = Project::demo();
    let argument = project.at("main.tf", "min_size");
    let line_end = project.at("main.tf", "\n  launch_template");
    let header = project.at("main.tf", "aws_autoscaling_group");
    let mut client = project.server(json!({}));

    let lenses = client.request("textDocument/codeLens", argument.clone());
    let lens = client.request("codeLens/resolve", lenses[1].clone());
    assert_eq!(lens["command"]["title"], "-target pulls in 7");

    let completion = client.request("textDocument/completion", line_end);
    assert!(completion["items"][0].is_object(), "{completion}");
    assert_lacks(&completion["items"].to_string(), "$");

    configure(&mut client, json!({ "codeLens": false }));
    let lenses = client.request("textDocument/codeLens", argument.clone());
    assert_eq!(lenses, json!([]));

    configure(&mut client, json!({ "companionMode": true }));
    let completion = client.request("textDocument/completion", argument.clone());
    assert_eq!(completion, Value::Null);
    assert_eq!(client.request("textDocument/hover", argument), Value::Null);
    assert!(client.request("textDocument/hover", header).is_object());
}
