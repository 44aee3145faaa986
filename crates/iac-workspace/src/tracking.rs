//! Noting what some work reads, so that it can be done again when that changes.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What some work depended on. None of it need exist.
#[derive(Debug, Default)]
pub struct Consulted {
    /// The folders whose configuration, variable files or settings it read.
    pub folders: BTreeSet<PathBuf>,
    /// Any other files, and the links that it followed.
    pub files: BTreeSet<PathBuf>,
    /// The folders in which it looked at every name.
    pub listings: BTreeSet<PathBuf>,
}

/// Notes nothing unless it was [started](Tracker::started). Clones add to the same notes.
#[derive(Clone, Default)]
pub(crate) struct Tracker(Option<Arc<Notes>>);

#[derive(Default)]
struct Notes {
    folders: Paths,
    files: Paths,
    listings: Paths,
}

/// As `OsString`, which hashes far faster than a path does.
#[derive(Default)]
struct Paths(Mutex<FxHashSet<OsString>>);

impl Tracker {
    pub(crate) fn started() -> Self {
        Self(Some(Arc::default()))
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn folder(&self, path: &Path) {
        if let Some(notes) = &self.0 {
            notes.folders.add(path);
        }
    }

    pub(crate) fn file(&self, path: &Path) {
        if let Some(notes) = &self.0 {
            notes.files.add(path);
        }
    }

    pub(crate) fn listing(&self, path: &Path) {
        if let Some(notes) = &self.0 {
            notes.listings.add(path);
        }
    }

    pub(crate) fn finish(self) -> Consulted {
        let Some(notes) = self.0 else {
            return Consulted::default();
        };

        Consulted {
            folders: notes.folders.take(),
            files: notes.files.take(),
            listings: notes.listings.take(),
        }
    }
}

impl Paths {
    fn add(&self, path: &Path) {
        let mut paths = self.0.lock();
        if !paths.contains(path.as_os_str()) {
            paths.insert(path.into());
        }
    }

    fn take(&self) -> BTreeSet<PathBuf> {
        self.0.lock().drain().map(PathBuf::from).collect()
    }
}
