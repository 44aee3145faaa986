//! Paths as the editors of each system spell them.

use crate::project::Project;
use serde_json::json;

const READER: &str = "output \"a\" { value = var.size }\n";

/// As VS Code spells it: the drive in lower case, and all but letters, digits and `/._-` encoded.
fn as_in_vs_code(project: &Project, name: &str) -> String {
    let mut path = iac_sema::with_slashes(&project.path(name));
    if !path.starts_with('/') {
        path = format!("/{}{}", path[..1].to_lowercase(), &path[1..]);
    }

    let mut uri = "file://".to_owned();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}

#[test]
fn a_buffer_counts_however_its_uri_is_spelt() {
    let project = Project::new(&[("main.tf", READER), ("variables.tf", "")]);
    let mut client = project.server(json!({}));
    client.expect_codes(&project.uri("main.tf"), &["undeclared-reference"]);

    let uri = as_in_vs_code(&project, "variables.tf");
    assert_ne!(uri, project.uri("variables.tf"));

    let document = json!({ "uri": uri, "languageId": "terraform", "version": 1, "text": "variable \"size\" {}\n" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.expect_codes(&project.uri("main.tf"), &[]);

    let found = client.request("textDocument/definition", project.at("main.tf", "size"));
    assert_eq!(found[0]["uri"], uri);
}

#[test]
fn a_module_source_may_have_backslashes() {
    let project = Project::new(&[
        ("main.tf", r#"module "a" { source = ".\\modules\\a" }"#),
        ("modules/a/main.tf", "variable \"size\" {}\n"),
    ]);

    assert_eq!(project.findings(&[]), ["error missing-module-input"]);
}

/// On macOS, every temporary folder is reached so.
#[cfg(unix)]
#[test]
fn a_workspace_behind_a_link_keeps_its_spelling_and_follows_the_disk() {
    let project = Project::new(&[
        ("private/main.tf", "module \"a\" { source = \"./a\" }\n"),
        ("private/a/main.tf", "variable \"size\" {}\n"),
    ]);
    std::os::unix::fs::symlink("private", project.path("tmp")).unwrap();

    let command = project.command(crate::project::BINARY);
    let mut client =
        crate::client::Client::start(command, Some(&project.path("tmp")), json!({}), json!({}));
    client.expect_codes(&project.uri("tmp/main.tf"), &["missing-module-input"]);

    project.write("private/a/main.tf", "");
    client.expect_codes(&project.uri("tmp/main.tf"), &[]);
}

#[test]
fn a_file_that_another_program_holds_is_replaced_whole_or_named() {
    const UNFORMATTED: &str = "locals {\na=1\n}\n";

    let project = Project::new(&[("main.tf", UNFORMATTED)]);
    let mut options = std::fs::OpenOptions::new();
    #[cfg(windows)]
    {
        // As most programs open a file: others may read and write it, but not replace it.
        const SHARE_READ_AND_WRITE: u32 = 3;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_WRITE);
    }
    let held = options.read(true).open(project.path("main.tf")).unwrap();

    let run = project.run(&["fmt"]);

    assert_eq!(std::io::read_to_string(held).unwrap(), UNFORMATTED);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
    if cfg!(windows) {
        crate::project::assert_contains(&run.err, "another program has it open");
    } else {
        assert_eq!(project.read("main.tf"), "locals {\n  a = 1\n}\n");
    }
}
