//! `target --plan`, on files as the engines and shells write them.

use crate::project::Project;
use serde_json::{Value, json};

fn change(name: &str, actions: &[&str]) -> Value {
    json!({ "address": format!("terraform_data.{name}"), "change": { "actions": actions } })
}

fn plan(changes: &[Value]) -> Value {
    json!({ "format_version": "1.2", "planned_values": {}, "resource_changes": changes })
}

fn project(plan: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&[("main.tf", "resource \"terraform_data\" \"a\" {}\n")]);
    project.write("plan.json", plan);
    project
}

#[test]
fn moves_imports_and_deposed_objects_are_told_apart() {
    let mut moved = change("a", &["no-op"]);
    moved["previous_address"] = json!("terraform_data.old");
    let mut imported = change("b", &["no-op"]);
    imported["change"]["importing"] = json!({ "id": "not-for-logs" });
    let mut deposed = change("a", &["delete"]);
    deposed["deposed"] = json!("00000001");
    let project = project(plan(&[moved, imported, deposed, change("c", &["no-op"])]).to_string());

    let changes = project.target(&["--plan", "plan.json", "terraform_data.a"])["changes"].take();
    assert_eq!(changes.as_array().unwrap().len(), 3);
    assert_eq!(changes[0]["previous_address"], "terraform_data.old");
    assert_eq!(changes[1]["importing"], true);
    assert_eq!(changes[2]["deposed"], "00000001");

    let text = project
        .run(&["target", "--plan", "plan.json", "terraform_data.a"])
        .out;
    for word in ["move", "terraform_data.old", "import", "deposed"] {
        assert!(text.contains(word), "{word}: {text}");
    }
    assert!(!text.contains("not-for-logs"));
}

#[test]
fn a_failed_plan_is_incomplete_and_not_strictly_clean() {
    let mut failed = plan(&[]);
    failed["errored"] = json!(true);

    for (plan, code) in [(failed, 1), (plan(&[]), 0)] {
        let run = project(plan.to_string()).run(&[
            "target",
            "--plan",
            "plan.json",
            "--strict",
            "terraform_data.a",
        ]);
        assert_eq!(
            (run.code, run.out.contains("incomplete")),
            (code, code == 1),
            "{}",
            run.out
        );
    }
}

#[test]
fn a_plan_is_read_as_each_shell_saves_it() {
    let text = format!("\u{feff}{}\r\n", plan(&[change("a", &["create"])]));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();

    for bytes in [text.into_bytes(), utf16] {
        let answer = project(bytes).target(&["--plan", "plan.json", "terraform_data.a"]);
        assert_eq!(answer["changes"][0]["actions"], json!(["create"]));
    }
}

#[test]
fn a_wrong_file_is_named_and_never_quoted() {
    let stream = "{\"@level\":\"info\",\"@message\":\"not-for-logs\",\"type\":\"version\"}\n{}\n";
    let state = "{\"format_version\":\"1.0\",\"values\":{\"secret\":\"not-for-logs\"}}";

    for content in [
        "",
        "PK\u{3}\u{4}not-for-logs",
        stream,
        state,
        "\"not-for-logs\"",
    ] {
        for arguments in [
            &["target", "terraform_data.a", "--plan"][..],
            &["--check", "--schema"],
        ] {
            let run = project(content).run(&[arguments, &["plan.json"]].concat());
            assert!(
                run.code == 2 && run.err.contains("plan.json") && !run.err.contains("not-for-logs"),
                "{content}: {}",
                run.err
            );
        }
    }
}
