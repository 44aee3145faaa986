//! `iac-ls/roots`, for the graph of roots.

use super::Request;
use crate::overview::Overview;
use iac_sema::relative_path;
use iac_workspace::{ListedRoot, list_roots};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

/// The request has no parameters.
#[derive(Deserialize)]
pub(crate) struct RootsParams {}

/// Answers the request, for every folder that the editor has open.
pub(crate) fn roots(request: &Request, _: RootsParams) -> Option<Value> {
    let workspace = &request.state.workspace;
    let (roots, doubts) = list_roots(workspace, request.index.as_ref()?);

    // Paths start at the innermost folder that holds all the open ones.
    let folders = &request.state.workspace_folders;
    let holds_all = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
    let top = folders
        .first()
        .and_then(|first| first.ancestors().find(holds_all))
        .unwrap_or(Path::new(""));

    let listed: Vec<&ListedRoot> = roots.iter().collect();
    let overview = Overview::new(&listed, None, &doubts, top, &|path| {
        relative_path(top, path)
    });

    let mut answer = json!(overview);
    let mut picture = Vec::new();
    overview
        .print_mermaid(&mut picture)
        .expect("writing to memory cannot fail");
    answer["mermaid"] = String::from_utf8_lossy(&picture).into();

    for (position, root) in roots.iter().enumerate() {
        let file = iac_ide::entry_files::main_file(workspace, &root.folder);
        answer["roots"][position]["uri"] =
            json!(file.map(|file| request.converter().uri(file.path())));
    }

    Some(answer)
}
