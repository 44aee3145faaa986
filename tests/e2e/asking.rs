//! An answer is for the thing that was asked, in the context that it names.

use crate::client::{Client, position_of};
use crate::project::{BINARY, Project, assert_contains, strings};
use serde_json::{Value, json};

const DISK: &str = "resource \"terraform_data\" \"disk\" {}\n";
const BY_WORKSPACE: &str = r#"resource "terraform_data" "node" {
  count = terraform.workspace == "prod" ? var.size : 1
}
variable "size" { default = 2 }
"#;

fn call(repetition: &str) -> String {
    format!("variable \"zones\" {{}}\nmodule \"m\" {{\n  source = \"./m\"\n  {repetition}\n}}\n")
}

fn first_answer(client: &mut Client, params: Value) -> Value {
    client.request("iac-ls/impact", params)["answers"][0].clone()
}

#[test]
fn a_destroy_command_never_widens_to_the_module() {
    let root = call("for_each = var.zones");
    let project = Project::new(&[("main.tf", &root), ("m/main.tf", DISK)]);

    let mut params = project.at("m/main.tf", "disk");
    params["mode"] = "destroy".into();
    let answer = first_answer(&mut project.server(json!({})), params);

    assert_eq!(answer["command"], "");
    assert!(strings(&answer["notes"], "code").contains(&"no-address".to_owned()));
}

#[test]
fn a_block_is_followed_through_new_keys_and_names() {
    let project = Project::new(&[("main.tf", &call("count = 1")), ("m/main.tf", DISK)]);
    let mut client = project.server(json!({}));

    let first = first_answer(&mut client, project.at("m/main.tf", "disk"));
    let by_name = json!({ "root": first["root"], "block": first["block"] });

    client.open(&project.path("main.tf"), &call("for_each = { a = 1 }"));
    let answer = first_answer(&mut client, by_name.clone());
    assert_eq!(answer["targets"][0], "module.m[\"a\"].terraform_data.disk");

    client.open(&project.path("m/main.tf"), &DISK.replace("disk", "big"));
    assert_eq!(first_answer(&mut client, by_name.clone()), Value::Null);

    let mut by_place = project.at("m/main.tf", "disk");
    by_place["root"] = by_name["root"].clone();
    by_place["block"] = by_name["block"].clone();
    let answer = first_answer(&mut client, by_place);
    assert_eq!(answer["block"], "module.m.terraform_data.big");
}

#[test]
fn a_workspace_can_be_named_and_every_answer_says_which_it_assumed() {
    let project = Project::new(&[("main.tf", BY_WORKSPACE), ("big.tfvars", "size = 3")]);
    let count = |answer: &Value| {
        answer["resources"][0]["instances"]
            .as_array()
            .unwrap()
            .len()
    };

    let usual = project.target(&["terraform_data.node"]);
    assert_eq!(usual["assumed"]["workspace"], "default");
    assert_eq!(count(&usual), 1);

    let named = project.target(&["--workspace", "prod", "terraform_data.node"]);
    assert_eq!(count(&named), 2);
    assert_contains(named["command"].as_str().unwrap(), "TF_WORKSPACE=prod ");

    let choice = json!({ "workspace": "prod", "varFiles": ["big.tfvars"] });
    let (root, options) = (project.path(""), json!({ "roots": { ".": choice } }));
    let mut client = Client::start(project.command(BINARY), Some(&root), json!({}), options);

    let mut place = project.at("main.tf", "node");
    let answer = first_answer(&mut client, place.clone());
    assert_eq!(count(&answer), 3);
    assert_eq!(answer["assumed"]["var_files"], json!(["big.tfvars"]));

    place["alternatives"] = true.into();
    let context = client.request("iac-ls/context", place);
    assert_eq!(context["module"]["workspaces"], json!(["default", "prod"]));
}

#[test]
fn a_mark_that_nothing_can_follow_brings_no_suggestions() {
    let project = Project::new(&[]);
    let mut client = project.server(json!({}));

    for (typed, is_offered) in [
        ("\"a\"", false),
        ("[", false),
        ("1.", false),
        ("\"a/", false),
        ("var.", true),
    ] {
        let start = format!("variable \"v\" {{}}\nlocals {{\n  a = {typed}");
        client.open(&project.path("main.tf"), &format!("{start}\n}}\n"));

        let params = json!({
            "textDocument": { "uri": project.uri("main.tf") },
            "position": position_of(&start, start.len()),
            "context": { "triggerKind": 2, "triggerCharacter": &typed[typed.len() - 1..] },
        });
        let list = client.request("textDocument/completion", params);
        assert_eq!(list["items"][0].is_object(), is_offered, "{typed}");
    }
}

#[test]
fn the_user_settles_the_doubts_of_a_rename() {
    let files = [("main.tf", "variable \"a\" {}\n"), ("run.sh", "TF_VAR_a=1")];
    let project = Project::new(&files);
    let mut params = project.at("main.tf", "a\"");
    params["newName"] = "b".into();

    let mut client = project.server(json!({}));
    let id = client.send("textDocument/rename", params.clone());
    assert_contains(
        &client.response(id)["error"].to_string(),
        "run.sh on line 1",
    );

    let mut client = project.server(json!({ "window": { "showMessage": {} } }));
    client.answers = false;
    for (choice, file_count) in [(0, 2), (1, 1)] {
        let id = client.send("textDocument/rename", params.clone());
        client.answer("window/showMessageRequest", |question| {
            question["actions"][choice].clone()
        });

        let changes = &client.response(id)["result"]["changes"];
        assert_eq!(changes.as_object().unwrap().len(), file_count);
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_another_module_links_to_is_not_renamed() {
    let project = Project::new(&[("a/shared.tf", "variable \"v\" {}\n"), ("b/main.tf", "")]);
    std::os::unix::fs::symlink("../a/shared.tf", project.path("b/shared.tf")).unwrap();

    let mut params = project.at("a/shared.tf", "v\"");
    params["newName"] = "w".into();
    let mut client = project.server(json!({}));
    let id = client.send("textDocument/rename", params);

    assert_contains(&client.response(id)["error"].to_string(), "b/shared.tf");
}
