//! `iac-ls/preview`, and what a marker adds to hovers and code actions.

use super::Request;
use crate::answer::describe_gaps;
use crate::server::previews::Base;
use iac_graph::preview::Extent;
use iac_ide::preview::{self, Marker, Places, RootPreview};
use iac_model::{Location, SourceFile};
use iac_syntax::{Span, printable};
use iac_wording::{Caveats, change_details, change_fate, in_reading_order, preview_assumption};
use iac_workspace::EarlierVersion;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use tower_lsp::lsp_types as lsp;

/// The parameters of the request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PreviewParams {
    text_document: lsp::TextDocumentIdentifier,
    /// Whether to list all that changes in the roots that reach the document.
    #[serde(default)]
    list: bool,
}

/// Answers the request.
pub(crate) fn preview(request: &Request, params: PreviewParams) -> Option<Value> {
    let file = request.file(&params.text_document.uri)?;
    let (state, document) = (&request.state, request.document(&file));
    if !state.settings.preview && !params.list {
        return Some(json!({ "state": "ready", "markers": [] }));
    }

    let earlier = match base(request, &file)? {
        Ok(earlier) => earlier,
        Err(reason) => {
            let message = format!("There is no version to compare with: {reason}");
            return Some(json!({ "state": "unavailable", "message": message, "markers": [] }));
        }
    };

    let is_marked = state.settings.preview && preview::is_edited(document, &earlier);
    let mut previews = Vec::new();
    if is_marked || params.list {
        let extent = if params.list {
            Extent::Whole
        } else {
            Extent::Edited
        };
        previews = state.previews.reaching(document, &earlier, extent);
    }
    if previews.iter().any(|preview| preview.is_half_typed()) {
        let message = "The preview waits until the syntax errors are fixed.";
        return Some(json!({ "state": "pending", "message": message, "markers": [] }));
    }

    let mut markers = Vec::new();
    if is_marked {
        for marker in preview::markers(document, &earlier, &previews) {
            let range = request.converter().range(&file.source, marker.span);
            let text = marker.text();
            markers.push(
                json!({ "range": range, "text": printable(&text), "certain": marker.is_certain() }),
            );
        }
    }

    let mut answer = json!({ "state": "ready", "markers": markers });
    if params.list {
        answer["roots"] = previews
            .iter()
            .map(|preview| root_json(request, preview, &earlier))
            .collect();
    }
    Some(answer)
}

/// What `read` makes of the marker on the line where `selection` starts, if there is one.
pub(super) fn at_marker<T>(
    request: &Request,
    file: &Arc<SourceFile>,
    selection: Span,
    read: impl FnOnce(&Marker) -> T,
) -> Option<T> {
    let (state, document) = (&request.state, request.document(file));
    // Before the index is there, a module would be taken for a root.
    if !state.settings.preview || request.index.is_none() {
        return None;
    }

    let earlier = base(request, file)?.ok()?;
    if !preview::is_edited(document, &earlier) {
        return None;
    }

    // Most lines have no marker, which the quicker answer tells.
    let previews = |extent| state.previews.reaching(document, &earlier, extent);
    let is_here = |marker: &&Marker| marker.span.touches(selection.start);
    preview::markers(document, &earlier, &previews(Extent::Edited))
        .iter()
        .find(is_here)?;

    let whole = previews(Extent::Whole);
    preview::markers(document, &earlier, &whole)
        .iter()
        .find(is_here)
        .map(read)
}

/// `None` for a file that no commit can have: one of no module, or of an installed one.
fn base(request: &Request, file: &Arc<SourceFile>) -> Option<Base> {
    let state = &request.state;
    let folder = request.document(file).run_folders().into_iter().next()?;
    if folder.starts_with(iac_workspace::DETACHED) || state.workspace.is_installed(&folder) {
        return None;
    }

    Some(
        state
            .previews
            .base(&state.workspace, &state.settings.preview_base, &folder),
    )
}

fn root_json(request: &Request, root: &RootPreview, earlier: &EarlierVersion) -> Value {
    let preview = &root.preview;
    let mut places = Places::new(&request.state.workspace);
    let mut place = |location: &Location| {
        let now = places.now(location)?;
        Some(request.converter().location(&now))
    };

    let mut listed = Vec::new();
    for change in in_reading_order(&preview.changes) {
        let mut because = Vec::new();
        for link in &change.because {
            because.push(json!({ "address": link.address, "earlier": link.is_earlier, "location": place(&link.location) }));
        }

        listed.push(json!({
            "address": change.address.to_string(),
            "action": change.action.name(),
            "certain": change.doubt.is_none(),
            "stateful": change.loses_data(),
            "fate": change_fate(change),
            "details": change_details(change),
            "location": place(&change.location),
            "because": because,
        }));
    }

    let errors = root.errors(&request.state.workspace, earlier);
    let gaps = [preview.incomplete.clone(), errors.gaps].concat();

    let mut remarks = Vec::new();
    for refusal in &errors.refusals {
        remarks.push(format!("The plan would fail: {}", refusal.message));
    }
    let old = earlier.workspace.module(root.root.folder());
    for output in iac_workspace::lost_outputs(&request.state.workspace, &old, root.root.tree.root())
    {
        let mut readers: Vec<String> = output
            .readers
            .iter()
            .map(|reader| iac_sema::relative_path(root.root.folder(), &reader.root))
            .collect();
        readers.dedup();
        remarks.push(format!(
            "The output `{}` is removed, but is read in {}.",
            output.name,
            readers.join(", ")
        ));
    }

    for gap in describe_gaps(&gaps, root.root.folder()) {
        remarks.push(format!("Not looked into: {}: {}", gap.address, gap.reason));
    }
    remarks.push(root.assumed.clone());
    remarks.push(preview_assumption(
        &request.state.settings.preview_base,
        None,
    ));

    let caveats = Caveats {
        would_fail: !errors.refusals.is_empty(),
        removes_read_output: false,
        is_incomplete: !gaps.is_empty(),
    };
    let headline = iac_wording::whole_headline(preview.changes.iter(), caveats);
    let uri = request.converter().uri(root.root.folder());
    json!({ "root": uri, "headline": headline, "changes": listed, "remarks": remarks })
}
