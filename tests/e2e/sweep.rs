//! Seeded properties over whole and damaged files.
//!
//! `IAC_LS_SWEEP=FOLDER` sweeps that workspace instead of the fixtures.

use crate::check::LEGACY;
use crate::client::{Client, position_of, uri};
use crate::project::{BINARY, Project, fixture};
use fastrand::Rng;
use iac_workspace::Workspace;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const AT_A_POSITION: [&str; 12] = [
    "iac-ls/impact",
    "textDocument/hover",
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/prepareRename",
    "textDocument/rename",
    "textDocument/codeAction",
    "textDocument/selectionRange",
    "textDocument/prepareCallHierarchy",
];
const ON_A_FILE: [&str; 9] = [
    "textDocument/documentSymbol",
    "textDocument/documentLink",
    "textDocument/foldingRange",
    "textDocument/codeLens",
    "textDocument/inlayHint",
    "textDocument/formatting",
    "textDocument/rangeFormatting",
    "textDocument/semanticTokens/full",
    "textDocument/diagnostic",
];
const ON_A_CALL_ITEM: [&str; 2] = ["callHierarchy/incomingCalls", "callHierarchy/outgoingCalls"];

/// LSP's code for a request that is refused, such as a rename where there is no name.
const REQUEST_FAILED: i64 = -32803;

/// The one document whose text is not on disk.
struct OpenDocument {
    uri: String,
    text: String,
}

#[test]
fn no_request_panics_or_leaves_its_document() {
    if let Some(folder) = std::env::var_os("IAC_LS_SWEEP") {
        return sweep(Path::new(&folder), 200);
    }

    sweep(&fixture("demo"), 15);
    sweep(&Project::copy_of("terragrunt").path(""), 15);
    sweep(&Project::of(crate::stacks::FILES).path(""), 10);
}

fn sweep(root: &Path, rounds: usize) {
    let files = files_in(root);
    let mut rng = Rng::with_seed(1);

    let capabilities = json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let mut client = Client::start(
        crate::project::isolated(BINARY),
        Some(root),
        capabilities,
        Value::Null,
    );

    for round in 0..rounds {
        let path = &files[rng.usize(..files.len())];
        let mut text = std::fs::read_to_string(path).unwrap();
        for _ in 0..round % 4 {
            text = damaged(&mut rng, &text);
        }

        client.open(path, &text);
        let open = OpenDocument {
            uri: uri(path),
            text,
        };
        sweep_document(&mut client, &open, &mut rng);

        let params = json!({ "textDocument": { "uri": open.uri } });
        client.notify("textDocument/didClose", params);
    }
}

fn sweep_document(client: &mut Client, open: &OpenDocument, rng: &mut Rng) {
    for place in 0..15 {
        let position = position_of(&open.text, random_offset(rng, &open.text));
        let params = params_for_any_request(&open.uri, &position);

        for method in AT_A_POSITION {
            check_request(client, open, method, &params);
        }
        if place == 0 {
            for method in ON_A_FILE {
                check_request(client, open, method, &params);
            }
        }
    }
}

/// A request passes over the members that it does not know, so one object serves them all.
fn params_for_any_request(uri: &str, position: &Value) -> Value {
    json!({
        "textDocument": { "uri": uri },
        "position": position,
        "positions": [position],
        "newName": "renamed",
        "range": { "start": position, "end": position },
        "context": {
            "includeDeclaration": true,
            "diagnostics": [],
            "triggerKind": 1,
            "isRetrigger": false,
        },
        "options": { "tabSize": 2, "insertSpaces": true },
    })
}

fn check_request(client: &mut Client, open: &OpenDocument, method: &str, params: &Value) {
    let id = client.send(method, params.clone());
    let mut response = client.response(id);
    if !response["error"].is_null() {
        let text = &open.text;
        assert_eq!(
            response["error"]["code"], REQUEST_FAILED,
            "{method} {params} in {text}: {response}"
        );
    }

    let mut result = response["result"].take();
    remove_call_ranges(&mut result);
    assert_ranges_inside(&result, &open.uri, open);

    if method == "textDocument/prepareCallHierarchy" && result[0].is_object() {
        for follow_up in ON_A_CALL_ITEM {
            check_request(client, open, follow_up, &json!({ "item": result[0] }));
        }
    }
}

/// They belong to a document that the response does not name beside them.
fn remove_call_ranges(result: &mut Value) {
    let Value::Array(items) = result else {
        return;
    };

    for item in items {
        if let Value::Object(members) = item {
            members.remove("fromRanges");
        }
    }
}

/// A position belongs to the nearest document that is named around it, or else to `document`.
fn assert_ranges_inside(value: &Value, document: &str, open: &OpenDocument) {
    let document = value["uri"]
        .as_str()
        .or(value["textDocument"]["uri"].as_str())
        .unwrap_or(document);

    if let Some(line) = value["line"].as_u64()
        && let Some(column) = value["character"].as_u64()
    {
        let text = text_of(document, open).replace("\r\n", "\n");
        let Some(line) = text.split(['\n', '\r']).nth(line as usize) else {
            panic!("{value} is below the end of {document}");
        };
        let length = line.encode_utf16().count() as u64;
        assert!(column <= length, "{value} is beyond its line in {document}");
    }

    match value {
        Value::Array(items) => {
            for item in items {
                assert_ranges_inside(item, document, open);
            }
        }
        Value::Object(members) => {
            for member in members.values() {
                assert_ranges_inside(member, document, open);
            }
        }
        _ => {}
    }
}

fn text_of(document: &str, open: &OpenDocument) -> String {
    if document == open.uri {
        return open.text.clone();
    }

    let path = url::Url::parse(document).unwrap().to_file_path().unwrap();
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn after_any_edits_the_findings_equal_a_fresh_load() {
    let project = Project::demo();
    let root = project.path("");
    let files = files_in(&root);
    let mut rng = Rng::with_seed(2);

    let mut workspace = Workspace::default();
    let mut memory = iac_lint::Memory::default();

    for _ in 0..300 {
        let path = &files[rng.usize(..files.len())];
        let original = fixture("demo").join(path.strip_prefix(&root).unwrap());
        let mut damage_rng = rng.fork();

        // Damage either piles up or starts afresh.
        let source = if rng.bool() { path } else { &original };
        let text = damaged(&mut damage_rng, &std::fs::read_to_string(source).unwrap());
        std::fs::write(path, &text).unwrap();
        workspace.open(path, text.into());

        let remembered = memory.check(&workspace, &root);
        let fresh = iac_lint::check(&Workspace::default(), &root);
        assert_eq!(remembered, fresh);
    }
}

#[test]
fn fixes_settle_and_never_add_a_syntax_error() {
    let recorded = std::fs::read_to_string(fixture("ignore-changes/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&recorded).unwrap();
    let sources: Vec<&str> = cases
        .iter()
        .filter(|case| case["file"] == "main.tf")
        .filter_map(|case| case["source"].as_str())
        .chain([LEGACY; 20])
        .collect();

    let project = Project::new(&[]);
    let mut rng = Rng::with_seed(3);

    for _ in 0..2000 {
        let source = sources[rng.usize(..sources.len())];

        // Damage goes where the fixes are.
        let (head, tail) = source.split_at(source.find("ignore_").unwrap_or(0));
        let text = head.to_owned() + &damaged(&mut rng, tail);

        check_fixes(&project, &text);
    }
}

fn check_fixes(project: &Project, text: &str) {
    let root = project.path("");
    let mut workspace = Workspace::default();
    workspace.open(&project.path("main.tf"), text.into());

    let found = iac_lint::check(&workspace, &root);
    let settled = iac_lint::settle(&workspace, &root, found, &|_| true);

    let errors_before = iac_syntax::parse(text).errors.len();
    for file in &settled.files {
        let errors_after = iac_syntax::parse(&file.text).errors.len();
        assert!(errors_after <= errors_before, "an error is added to {text}");
    }

    if errors_before == 0 {
        for finding in &settled.left {
            let has_safe_fix = finding.fixes.iter().any(|fix| fix.is_safe);
            assert!(!has_safe_fix, "a safe fix is left in {text}");
        }
    }
}

/// Replaces a few bytes with something that matters to the parser.
fn damaged(rng: &mut Rng, text: &str) -> String {
    const PIECES: [&str; 20] = [
        "{", "}", "[", "]", "(", "\"", "${", "\n", "\r\n", ".", ",", "=", "#", "/*", "<<E\n",
        "é😀", "tags.%, ", "var.", "*", "",
    ];

    let start = random_offset(rng, text);
    let piece = PIECES[rng.usize(..PIECES.len())];
    let end = text.floor_char_boundary(start + rng.usize(..8));

    format!("{}{piece}{}", &text[..start], &text[end..])
}

fn random_offset(rng: &mut Rng, text: &str) -> usize {
    text.floor_char_boundary(rng.usize(..=text.len()))
}

fn files_in(root: &Path) -> Vec<PathBuf> {
    let found = iac_workspace::discover(&Workspace::default(), &[root.to_owned()]);

    let mut files = Vec::new();
    for (folder, names) in &found.files {
        for name in names {
            files.push(folder.join(name));
        }
    }
    files
}
