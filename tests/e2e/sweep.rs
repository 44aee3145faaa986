//! Seeded properties over whole and damaged files. `IAC_LS_SWEEP=FOLDER` sweeps that workspace instead of the demo.

use crate::client::{Client, position_of, uri};
use crate::project::{BINARY, Project, fixture};
use fastrand::Rng;
use iac_workspace::Workspace;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const AT_A_POSITION: [&str; 10] = [
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "codeAction",
    "selectionRange",
];
const ON_A_FILE: [&str; 9] = [
    "documentSymbol",
    "documentLink",
    "foldingRange",
    "codeLens",
    "inlayHint",
    "formatting",
    "rangeFormatting",
    "semanticTokens/full",
    "diagnostic",
];

fn damaged(rng: &mut Rng, text: &str) -> String {
    const PIECES: [&str; 20] = [
        "{", "}", "[", "]", "(", "\"", "${", "\n", "\r\n", ".", ",", "=", "#", "/*", "<<E\n",
        "é😀", "tags.%, ", "var.", "*", "",
    ];
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    format!(
        "{}{}{}",
        &text[..start],
        PIECES[rng.usize(..PIECES.len())],
        &text[text.floor_char_boundary(start + rng.usize(..8))..]
    )
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let found = iac_workspace::discover(&Workspace::default(), &[folder.to_owned()]);
    found
        .files
        .iter()
        .flat_map(|(folder, names)| names.iter().map(|name| folder.join(name)))
        .collect()
}

/// `open` is the one document whose text is not on disk.
fn assert_ranges_inside(value: &Value, document: &str, open: (&str, &str)) {
    let document = value["uri"]
        .as_str()
        .or(value["textDocument"]["uri"].as_str())
        .unwrap_or(document);
    if let (Some(line), Some(column)) = (value["line"].as_u64(), value["character"].as_u64()) {
        let text = if document == open.0 {
            open.1.to_owned()
        } else {
            std::fs::read_to_string(url::Url::parse(document).unwrap().to_file_path().unwrap())
                .unwrap()
        };
        let length = text
            .replace("\r\n", "\n")
            .split(['\n', '\r'])
            .nth(line as usize)
            .map(|line| line.encode_utf16().count());
        assert!(
            length.is_some_and(|length| column as usize <= length),
            "{value} is outside {document}"
        );
    }
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain(
            value
                .as_object()
                .into_iter()
                .flat_map(|members| members.values()),
        )
        .for_each(|inner| assert_ranges_inside(inner, document, open));
}

#[test]
fn no_request_panics_or_leaves_its_document() {
    let (root, rounds) = std::env::var_os("IAC_LS_SWEEP")
        .map_or((fixture("demo"), 15), |folder| (folder.into(), 200));
    let (files, mut rng) = (files_in(&root), Rng::with_seed(1));
    let mut client = Client::start(
        std::process::Command::new(BINARY),
        Some(&root),
        json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } }),
        Value::Null,
    );
    for round in 0..rounds {
        let path = &files[rng.usize(..files.len())];
        let text = (0..round % 4).fold(std::fs::read_to_string(path).unwrap(), |text, _| {
            damaged(&mut rng, &text)
        });
        client.open(path, &text);
        for place in 0..15 {
            let position = position_of(&text, text.floor_char_boundary(rng.usize(..=text.len())));
            let params = json!({
                "textDocument": { "uri": uri(path) }, "position": position, "positions": [position], "newName": "renamed",
                "range": { "start": position, "end": position }, "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
                "options": { "tabSize": 2, "insertSpaces": true },
            });
            let methods = AT_A_POSITION
                .iter()
                .chain(ON_A_FILE.iter().filter(|_| place == 0))
                .chain(&["prepareCallHierarchy"]);
            let mut pending: Vec<(String, Value)> = methods
                .map(|method| (format!("textDocument/{method}"), params.clone()))
                .chain([("iac-ls/impact".to_owned(), params.clone())])
                .collect();
            while let Some((method, params)) = pending.pop() {
                let id = client.send(&method, params);
                let mut response = client.response(id);
                assert!(
                    response["error"].is_null() || response["error"]["code"] == -32803,
                    "{method} at {position} in {text}: {response}"
                );
                if method.ends_with("prepareCallHierarchy") && response["result"][0].is_object() {
                    pending.extend(["incoming", "outgoing"].map(|way| {
                        (
                            format!("callHierarchy/{way}Calls"),
                            json!({ "item": response["result"][0] }),
                        )
                    }));
                }
                // These belong to a document that the response does not name beside them.
                response["result"]
                    .as_array_mut()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_object_mut)
                    .for_each(|call| _ = call.remove("fromRanges"));
                assert_ranges_inside(&response["result"], &uri(path), (&uri(path), &text));
            }
        }
        client.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": uri(path) } }),
        );
    }
}

#[test]
fn after_any_edits_the_findings_equal_a_fresh_load() {
    let project = Project::demo();
    let (root, mut rng) = (project.path(""), Rng::with_seed(2));
    let (files, mut workspace, mut memory) = (
        files_in(&root),
        Workspace::default(),
        iac_lint::Memory::default(),
    );
    for _ in 0..300 {
        let path = &files[rng.usize(..files.len())];
        let original = fixture("demo").join(path.strip_prefix(&root).unwrap());
        let text = damaged(
            &mut rng.fork(),
            &std::fs::read_to_string(if rng.bool() { path } else { &original }).unwrap(),
        );
        std::fs::write(path, &text).unwrap();
        workspace.open(path, text.into());
        assert_eq!(
            memory.check(&workspace, &root),
            iac_lint::check(&Workspace::default(), &root)
        );
    }
}

#[test]
fn fixes_settle_and_never_add_a_syntax_error() {
    let cases: Vec<Value> = serde_json::from_str(
        &std::fs::read_to_string(fixture("ignore-changes/cases.json")).unwrap(),
    )
    .unwrap();
    let sources: Vec<&str> = cases
        .iter()
        .filter(|case| case["file"] == "main.tf")
        .filter_map(|case| case["source"].as_str())
        .chain([crate::check::LEGACY; 20])
        .collect();
    let (project, mut rng) = (Project::new(&[]), Rng::with_seed(3));
    let (root, path) = (project.path(""), project.path("main.tf"));
    for _ in 0..2000 {
        let (source, mut workspace) = (sources[rng.usize(..sources.len())], Workspace::default());
        let (head, tail) = source.split_at(source.find("ignore_").unwrap_or(0));
        let text = head.to_owned() + &damaged(&mut rng, tail);
        workspace.open(&path, text.as_str().into());
        let (changes, left) = iac_lint::settle(&workspace, &root, &|_| true);
        let errors = iac_syntax::parse(&text).errors.len();
        assert!(
            changes
                .iter()
                .all(|(_, fixed)| iac_syntax::parse(fixed).errors.len() <= errors),
            "{text}"
        );
        assert!(
            errors > 0
                || left
                    .iter()
                    .all(|each| each.fixes.iter().all(|fix| !fix.is_safe)),
            "{text}"
        );
    }
}
