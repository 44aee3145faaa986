//! What is at a path, from listings of folders that are kept.

use super::Workspace;
use crate::source::{EntryKind, folded};
use std::path::Path;
use std::sync::Arc;

impl Workspace {
    /// Whether a file or a folder is there.
    pub(super) fn is_on_disk(&self, path: &Path) -> bool {
        match self.kind_on_disk(path) {
            Some(EntryKind::Link) => self.source().resolve(path).is_ok(),
            Some(_) => true,
            None => path.parent().is_none(),
        }
    }

    /// Thousands of units ask about the same few folders, so each is listed once.
    pub(super) fn kind_on_disk(&self, path: &Path) -> Option<EntryKind> {
        let (folder, name) = (path.parent()?, path.file_name()?);
        let list = || {
            let mut names = rustc_hash::FxHashMap::default();
            for entry in self.source().list(folder).unwrap_or_default() {
                names.entry(folded(&entry.name)).or_insert(EntryKind::Link);
                names.insert(entry.name, entry.kind);
            }
            Arc::new(names)
        };

        let names = self.cache.remember(&self.cache.names, folder, list);
        // A file system that ignores case takes another spelling much as it takes a link.
        let spelt_otherwise = || names.get(&folded(name)).map(|_| EntryKind::Link);
        names.get(name).copied().or_else(spelt_otherwise)
    }
}
