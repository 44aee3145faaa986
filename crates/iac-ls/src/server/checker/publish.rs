//! Decides which diagnostics the editor gets, and sends those that it does not have yet.

use crate::server::abilities::ClientAbilities;
use crate::server::editor::Editor;
use crate::server::state::State;
use iac_lint::Diagnostic;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tower_lsp::lsp_types as lsp;

/// What the editor is to show for the files of one folder.
pub(super) type Reports = FxHashMap<PathBuf, Report>;

/// What the editor is to show for one file.
#[derive(PartialEq)]
pub(super) struct Report {
    uri: lsp::Url,
    /// `None` unless the file is open.
    version: Option<i32>,
    diagnostics: Vec<lsp::Diagnostic>,
}

/// A report for every open file of `folder`, and for every discovered one with something to show.
pub(super) fn reports(
    state: &State,
    folder: &Path,
    discovered_names: Option<&BTreeSet<OsString>>,
    findings: &[Diagnostic],
) -> Reports {
    let converter = state.converter();
    let report = |path: &Path, diagnostics| Report {
        uri: converter.uri(path),
        version: converter.version(path),
        diagnostics,
    };

    let mut reports = Reports::default();
    for path in state.documents.keys() {
        if path.parent() == Some(folder) {
            reports.insert(path.clone(), report(path, Vec::new()));
        }
    }

    for in_file in findings.chunk_by(are_in_same_file) {
        let path = in_file[0].location.path();
        let is_led_to = in_file.iter().any(|finding| finding.origin.is_some());
        if !reports.contains_key(path) && !is_in_workspace(path, discovered_names) && !is_led_to {
            continue;
        }

        let shown: Vec<&Diagnostic> = in_file
            .iter()
            .filter(|finding| state.shows(finding))
            .collect();
        if !shown.is_empty() {
            reports.insert(path.to_owned(), report(path, converter.diagnostics(shown)));
        }
    }
    reports
}

/// Brings the editor from showing `earlier` to showing `current`.
pub(super) fn send_changes(
    editor: &Editor,
    client: &ClientAbilities,
    mut earlier: Reports,
    current: &Reports,
) {
    let mut must_pull = false;

    for (path, report) in current {
        let old = earlier.remove(path);
        let is_pulled = client.pulls_diagnostics && report.version.is_some();
        if !is_pulled {
            push(editor, old, report);
            continue;
        }

        let Some(old) = old else {
            continue;
        };
        if old.version.is_none() {
            // The file was opened, and the client would show what was pushed beside what it pulls.
            clear(editor, old);
        } else if old.version == report.version && old.diagnostics != report.diagnostics {
            // The client pulls by itself only when the text changes.
            must_pull = true;
        }
    }

    for old in earlier.into_values() {
        clear(editor, old);
    }
    if must_pull {
        editor.refresh_diagnostics();
    }
}

fn push(editor: &Editor, old: Option<Report>, report: &Report) {
    if let Some(old) = old {
        if old == *report {
            return;
        }
        if old.uri != report.uri {
            clear(editor, old);
        }
    }

    let diagnostics = report.diagnostics.clone();
    editor.publish_diagnostics(report.uri.clone(), diagnostics, report.version);
}

fn clear(editor: &Editor, old: Report) {
    editor.publish_diagnostics(old.uri, Vec::new(), None);
}

/// Compares bytes, which is quicker than comparing paths part by part.
fn are_in_same_file(left: &Diagnostic, right: &Diagnostic) -> bool {
    left.location.path().as_os_str() == right.location.path().as_os_str()
}

/// A check also reads the files that the walk left out, such as ignored ones.
fn is_in_workspace(path: &Path, discovered_names: Option<&BTreeSet<OsString>>) -> bool {
    let Some(name) = path.file_name() else {
        return false;
    };

    name == iac_workspace::SETTINGS_FILE
        || discovered_names.is_some_and(|names| names.contains(name))
}
