//! The main job through LSP, and the settings. Each feature's own cases are in `iac-ide`.

use crate::project::{Project, edited, strings};
use serde_json::json;

#[test]
fn the_hover_suits_the_client_and_the_request_gives_the_same_answer() {
    let project = Project::demo();
    let place = project.at("main.tf", "aws_autoscaling_group");
    let mut client =
        project.server(json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } }));
    let text = client.request("textDocument/hover", place.clone())["contents"]["value"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        text.starts_with("**`-target` pulls in 7")
            && text.contains("pools.tf#L15) through `target_group_arns`, through `local.pools`"),
        "{text}"
    );
    assert_eq!(
        project
            .server(json!({}))
            .request("textDocument/hover", place.clone())["contents"]["kind"],
        "plaintext"
    );
    let answer = client.request("iac-ls/impact", place)["answers"][0].take();
    assert_eq!(
        strings(&answer["resources"], "address"),
        strings(
            &project.target(&["aws_autoscaling_group.web"])["resources"],
            "address"
        )
    );
}

#[test]
fn the_quick_fix_and_fix_all_keep_comments_and_line_endings() {
    let text = "resource \"aws_vpc\" \"a\" {\r\n  lifecycle {\r\n    ignore_changes = [tags.%, tags.Né] # why\r\n  }\r\n}\r\n";
    let project = Project::new(&[("main.tf", text)]);
    let (mut client, uri) = (project.server(json!({})), project.uri("main.tf"));
    let range = client.expect_codes(
        &uri,
        &["ignore-changes-count-key", "ignore-changes-dotted-key"],
    )[0]["range"]
        .take();
    for kind in ["quickfix", "source.fixAll"] {
        let actions = client.request(
            "textDocument/codeAction",
            json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [], "only": [kind] } }),
        );
        assert_eq!(
            edited(text, &actions[0]["edit"]["changes"][&uri]),
            text.replace("tags.%, tags.Né", "tags[\"Né\"]")
        );
    }
}

#[test]
fn settings_apply_at_once_and_snippets_need_support() {
    let project = Project::demo();
    let (mut client, place) = (project.server(json!({})), project.at("main.tf", "min_size"));
    let lens = client.request("textDocument/codeLens", place.clone())[1].take();
    assert_eq!(
        client.request("codeLens/resolve", lens)["command"]["title"],
        "-target pulls in 7"
    );
    let items = client.request(
        "textDocument/completion",
        project.at("main.tf", "\n  launch_template"),
    )["items"]
        .take();
    assert!(items[0].is_object() && !items.to_string().contains('$'));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "iac-ls": { "codeLens": false } } }),
    );
    assert_eq!(
        client.request("textDocument/codeLens", place.clone()),
        json!([])
    );
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "iac-ls": { "companionMode": true } } }),
    );
    assert!(
        client
            .request("textDocument/completion", place.clone())
            .is_null()
            && client.request("textDocument/hover", place).is_null()
    );
    assert!(
        client
            .request(
                "textDocument/hover",
                project.at("main.tf", "aws_autoscaling_group")
            )
            .is_object()
    );
}
