//! The documents that are open in the editor.

use ropey::Rope;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use tower_lsp::lsp_types::Url;

/// The open documents, by the path under which the workspace knows them.
pub(super) type OpenDocuments = FxHashMap<PathBuf, OpenDocument>;

/// An editor's buffer, which stands in for the file on disk.
#[derive(Clone)]
pub(super) struct OpenDocument {
    /// As the client spells it.
    pub(super) uri: Url,
    pub(super) version: i32,
    pub(super) text: Rope,
}

impl OpenDocument {
    /// Whether it is a file as it was in some commit, such as the left side of a diff.
    pub(super) fn is_past_version(&self) -> bool {
        self.uri.scheme() == "git"
    }
}
