//! The documents that are open in the editor.

use ropey::Rope;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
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
    pub(super) presence: Presence,
}

/// Whether a document has a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    /// It never had one, and counts as a file of its folder.
    New,
    OnDisk,
    /// Its file is gone, as after a switch of branch. It counts for nothing until it is saved.
    Removed,
}

impl OpenDocument {
    /// Whether it is a file as it was in some commit, such as the left side of a diff.
    pub(super) fn is_past_version(&self) -> bool {
        self.uri.scheme() == "git"
    }

    /// What [`Self::presence`] should be, given what is at its `path`.
    pub(super) fn presence_now(&self, path: &Path) -> Presence {
        if path.symlink_metadata().is_ok() {
            Presence::OnDisk
        } else if self.presence == Presence::New {
            Presence::New
        } else {
            Presence::Removed
        }
    }

    /// Brings [`Self::presence`] up to date.
    pub(super) fn look_for_file(&mut self, path: &Path) {
        self.presence = self.presence_now(path);
    }
}
