//! What the background threads are told.

use iac_workspace::Consulted;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

/// The names of the workspace's files, by folder.
pub(super) type FilesByFolder = BTreeMap<PathBuf, BTreeSet<OsString>>;

/// News for the checker.
pub(super) enum Event {
    /// The document at this path was opened, edited or closed, or it lost or regained its file.
    DocumentChanged(PathBuf),
    /// A request was answered from this, so the editor may be showing something that rests on it.
    Consulted(Consulted),
    /// The content of this folder changed, and the cache knows.
    FolderChanged(PathBuf),
    /// Something at this path was created, changed or removed.
    DiskChanged(PathBuf),
    /// A walk of the workspace has ended.
    Discovered(FilesByFolder),
    /// The settings or schemas changed.
    EverythingChanged,
    /// The system dropped some events of the watcher.
    LostTrack,
}

/// Asks the indexer to walk the workspace again.
pub(super) struct Rescan;

/// Where the background threads receive. What is sent before they start waits here.
pub(super) struct Inboxes {
    pub(super) events: Receiver<Event>,
    pub(super) rescans: Receiver<Rescan>,
}
