//! The file to open for something that is a folder.

use iac_model::{Module, SourceFile};
use iac_workspace::Workspace;
use std::path::Path;
use std::sync::Arc;

/// The file to open for a root or a unit.
pub fn main_file(workspace: &Workspace, root: &Path) -> Option<Arc<SourceFile>> {
    match workspace.unit_config(root) {
        Some(unit) => Some(unit.file.clone()),
        None => entry_file(&workspace.plain_module(root)).cloned(),
    }
}

/// The file to open for a module.
pub(crate) fn entry_file(module: &Module) -> Option<&Arc<SourceFile>> {
    let mut files = module.files.iter();
    let main = files.find(|file| file.source.name().starts_with("main."));
    main.or(module.files.first())
}
