//! `iac-ls/context`, for the status item and the picker.

use super::Request;
use crate::answer::Assumed;
use crate::server::convert::from_lsp;
use iac_ide::context::{self, Skipped, SkippedKind};
use iac_sema::relative_path;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tower_lsp::lsp_types as lsp;

/// The parameters of the request: a document, or else the folder of a module.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ContextParams {
    text_document: Option<lsp::TextDocumentIdentifier>,
    folder: Option<lsp::Url>,
    /// Whether to look for the workspaces and variable files that could be picked.
    #[serde(default)]
    alternatives: bool,
}

/// Answers the request. It does not wait for the index, but says whether that is there.
pub(crate) fn context(request: &Request, params: ContextParams) -> Option<Value> {
    let module = module_folder(request, &params);
    let module = module.map(|folder| describe(request, &folder, &params));

    Some(json!({ "indexing": request.index.is_none(), "module": module }))
}

fn module_folder(request: &Request, params: &ContextParams) -> Option<PathBuf> {
    let Some(document) = &params.text_document else {
        return params.folder.as_ref().map(from_lsp::path);
    };

    let file = request.file(&document.uri)?;
    let folder = request.document(&file).run_folders().into_iter().next()?;
    if folder.starts_with(iac_workspace::DETACHED) {
        return None;
    }
    Some(folder)
}

fn describe(request: &Request, folder: &Path, params: &ContextParams) -> Value {
    let workspace = &request.state.workspace;
    let converter = request.converter();
    let found = context::context(workspace, folder);
    let relative = |path: &PathBuf| relative_path(&found.root, path);

    let mut described = json!({
        "root": converter.uri(&found.root),
        "roots": found.roots.iter().map(|root| converter.uri(root)).collect::<Vec<_>>(),
        "rootsInUse": found.roots_in_use,
        "engine": found.engine,
        "assumed": Assumed::new(&found.assumed, &found.root),
        "chosenVarFiles": found.chosen_var_files.iter().map(relative).collect::<Vec<_>>(),
        "skipped": found.skipped.iter().map(describe_skipped).collect::<Vec<_>>(),
    });

    if params.alternatives {
        let others = iac_ide::alternatives::alternatives(workspace, &workspace.root(&found.root));
        described["workspaces"] = json!(others.workspaces);
        described["varFiles"] = others.var_files.iter().map(relative).collect();
    }
    described
}

fn describe_skipped(skipped: &Skipped) -> Value {
    let kind = match skipped.kind {
        SkippedKind::Module => "module",
        SkippedKind::Provider => "provider",
        SkippedKind::File => "file",
    };
    json!({ "kind": kind, "name": skipped.name, "reason": skipped.reason })
}
