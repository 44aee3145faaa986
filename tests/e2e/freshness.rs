//! After any change, in the editor or outside, a server says what a new one would.

#![cfg(unix)]

use crate::client::Client;
use crate::project::{Project, strings};
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::time::{Duration, Instant};

/// Only reached when something stays stale.
const PATIENCE: Duration = Duration::from_secs(30);

const MAIN: &str = r#"module "kid" {
  source = "./kid"
  size   = var.size
}
resource "terraform_data" "user" {
  for_each = toset(yamldecode(file("zones.yaml")))
  input    = [local.extra, module.kid.id, local.linked]
}
resource "terraform_data" "pages" {
  count = length(templatefile("pages.tftpl", {})) + jsondecode(file("data/count.json"))
}
variable "size" { default = 1 }
"#;

const KID: &str = r#"variable "size" {}
resource "terraform_data" "disk" { count = var.size }
output "id" { value = terraform_data.disk[*].id }
"#;

/// Each file with the texts that it takes in turn. Those in `outside` are reached through links.
const VERSIONS: [(&str, [&str; 2]); 8] = [
    ("app/zones.yaml", ["[a]", "[a, b, c]"]),
    ("app/pages.tftpl", ["x", "xxx"]),
    ("app/data/count.json", ["1", "5"]),
    ("app/terraform.tfvars", ["size = 2", "size = 3\nnone = 1"]),
    (
        "app/extra.tf",
        [
            "locals { extra = terraform_data.pages }",
            "locals { extra = var.missing }",
        ],
    ),
    ("app/moved.tf", ["", "locals { extra = 2 }"]),
    (
        "outside/linked.tf",
        [
            "locals { linked = 1 }",
            "locals { other = terraform_data.pages }",
        ],
    ),
    ("outside/kid/main.tf", [KID, "variable \"other\" {}"]),
];

/// The texts of the open documents.
type Tabs = BTreeMap<&'static str, String>;

fn project() -> Project {
    let project = Project::new(&[("app/main.tf", MAIN)]);
    for (name, [text, _]) in VERSIONS {
        project.write(name, text);
    }

    symlink("../outside/linked.tf", project.path("app/linked.tf")).unwrap();
    symlink("../outside/kid", project.path("app/kid")).unwrap();
    project
}

/// A server that has only `app` for its workspace.
fn server(project: &Project, tabs: &Tabs) -> Client {
    let capabilities = json!({ "experimental": { "iac-ls": { "changed": true } } });
    let command = project.command(crate::project::BINARY);
    let mut client = Client::start(
        command,
        Some(&project.path("app")),
        capabilities,
        Value::Null,
    );

    client.open(&project.path("app/main.tf"), MAIN);
    for (name, text) in tabs {
        client.open(&project.path(name), text);
    }
    client
}

fn views(project: &Project, client: &mut Client) -> Value {
    let place = project.at("app/main.tf", "\"user\"");
    let mut params = place.clone();
    params["range"] = json!({
        "start": { "line": 0, "character": 0 },
        "end": { "line": 99, "character": 0 },
    });

    let mut lenses = client.request("textDocument/codeLens", place);
    for lens in lenses.as_array_mut().unwrap() {
        *lens = client.request("codeLens/resolve", lens.take());
    }

    let mut views = json!({ "lenses": lenses });
    for method in [
        "iac-ls/impact",
        "textDocument/hover",
        "textDocument/inlayHint",
        "textDocument/documentLink",
        "textDocument/semanticTokens/full",
    ] {
        views[method] = client.request(method, params.clone());
    }
    views
}

fn checked_files(project: &Project) -> [String; 4] {
    ["main.tf", "extra.tf", "moved.tf", "terraform.tfvars"]
        .map(|name| project.uri(&format!("app/{name}")))
}

/// The messages that were pushed, as the Problems view holds them.
fn pushed(project: &Project, client: &Client) -> Vec<Vec<String>> {
    let messages = |uri| match client.published.get(uri) {
        Some(diagnostics) => strings(diagnostics, "message"),
        None => Vec::new(),
    };
    checked_files(project).iter().map(messages).collect()
}

fn pulled(project: &Project, client: &mut Client) -> Vec<Vec<String>> {
    let mut messages = Vec::new();
    for uri in checked_files(project) {
        let params = json!({ "textDocument": { "uri": uri } });
        let report = client.request("textDocument/diagnostic", params);
        messages.push(strings(&report["items"], "message"));
    }
    messages
}

#[track_caller]
fn assert_catches_up(project: &Project, live: &mut Client, tabs: &Tabs, history: &[String]) {
    let mut fresh = server(project, tabs);
    let expected = (views(project, &mut fresh), pulled(project, &mut fresh));
    let deadline = Instant::now() + PATIENCE;

    loop {
        let actual = (views(project, live), pushed(project, live));
        if actual == expected {
            return;
        }
        if Instant::now() > deadline {
            assert_eq!(actual, expected, "after {history:#?}");
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn after_any_events_every_view_equals_a_fresh_start() {
    let project = project();
    let mut tabs = Tabs::new();
    let mut live = server(&project, &tabs);
    let mut rng = Rng::with_seed(4);
    let mut history = Vec::new();

    for version in 2..50 {
        let (name, texts) = VERSIONS[rng.usize(..VERSIONS.len())];
        let (path, text) = (project.path(name), texts[rng.usize(..2)]);
        let can_be_open =
            name.starts_with("app/") && name.contains(".tf") && !name.ends_with("tpl");

        let event = match rng.u8(..4) {
            0 if tabs.remove(name).is_some() => {
                let document = json!({ "textDocument": { "uri": project.uri(name) } });
                live.notify("textDocument/didClose", document);
                "closed"
            }
            _ if tabs.contains_key(name) => {
                tabs.insert(name, text.to_owned());
                live.change(&path, version, Value::Null, text);
                "typed"
            }
            1 if can_be_open => {
                tabs.insert(name, text.to_owned());
                live.open(&path, text);
                "opened"
            }
            2 if path.exists() => {
                std::fs::remove_file(&path).unwrap();
                "removed"
            }
            _ => {
                project.write(name, text);
                "wrote"
            }
        };

        history.push(format!("{event} {name}: {text}"));
        assert_catches_up(&project, &mut live, &tabs, &history);
    }
}

#[test]
fn the_client_hears_of_a_change_to_a_file_that_was_read() {
    let project = project();
    let mut client = server(&project, &Tabs::new());

    for (name, [_, text]) in VERSIONS {
        let before = views(&project, &mut client);
        client.forget_unread();

        project.write(name, text);
        loop {
            client.wait_for("iac-ls/changed", |_| true);
            if views(&project, &mut client) != before || name.ends_with("moved.tf") {
                break;
            }
        }
    }
}

#[test]
fn the_tab_of_a_removed_file_does_not_count_and_a_new_file_does() {
    let declaration = "variable \"a\" {}\n";
    let user = "output \"a\" { value = [var.a, var.b] }\n";
    let project = Project::new(&[("main.tf", user), ("old.tf", declaration)]);
    let uri = project.uri("main.tf");

    let mut client = project.server(json!({}));
    client.open(&project.path("main.tf"), user);
    client.open(&project.path("old.tf"), declaration);
    client.open(&project.path("unsaved.tf"), "variable \"b\" {}\n");
    client.expect_codes(&uri, &[]);

    std::fs::remove_file(project.path("old.tf")).unwrap();
    client.expect_codes(&uri, &["undeclared-reference"]);

    project.write("old.tf", declaration);
    client.expect_codes(&uri, &[]);
}
