//! Noting what some work reads, so that it can be done again when that changes.

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What some work depended on. None of it need exist.
#[derive(Debug, Default)]
pub struct Consulted {
    /// The folders whose configuration, variable files or settings it read.
    pub folders: BTreeSet<PathBuf>,
    /// Any other files, and the links that it followed.
    pub files: BTreeSet<PathBuf>,
    /// The folders in which it looked at every name.
    pub listings: BTreeSet<PathBuf>,
    /// Whether it asked what the rest of the repository does with a folder or a state.
    pub ties: bool,
}

/// The same as [`Consulted`], in the form that is kept with each of thousands of results.
pub(crate) struct Trail {
    pub(crate) folders: Box<[Arc<Path>]>,
    pub(crate) files: Box<[Arc<Path>]>,
    pub(crate) listings: Box<[Arc<Path>]>,
    pub(crate) ties: bool,
}

/// One copy of each path. The units of a repository all look for the same few files.
#[derive(Default)]
pub(crate) struct SharedPaths(Mutex<FxHashMap<OsString, Arc<Path>>>);

impl SharedPaths {
    pub(crate) fn get(&self, path: &Path) -> Arc<Path> {
        let mut paths = self.0.lock();
        if let Some(shared) = paths.get(path.as_os_str()) {
            return shared.clone();
        }

        let shared: Arc<Path> = path.into();
        paths.insert(path.into(), shared.clone());
        shared
    }
}

/// Notes nothing unless it was [started](Tracker::started). Clones add to the same notes.
#[derive(Clone, Default)]
pub(crate) struct Tracker(Option<Arc<Notes>>);

#[derive(Default)]
struct Notes {
    folders: Paths,
    files: Paths,
    listings: Paths,
    ties: AtomicBool,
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

    pub(crate) fn ties(&self) {
        if let Some(notes) = &self.0 {
            notes.ties.store(true, Ordering::Relaxed);
        }
    }

    /// Notes all that earlier work read, whose result is used again.
    pub(crate) fn repeat(&self, consulted: &Trail) {
        if !self.is_on() {
            return;
        }

        consulted.folders.iter().for_each(|path| self.folder(path));
        consulted.files.iter().for_each(|path| self.file(path));
        consulted
            .listings
            .iter()
            .for_each(|path| self.listing(path));

        if consulted.ties {
            self.ties();
        }
    }

    /// Takes what was noted so far.
    pub(crate) fn trail(&self, shared: &SharedPaths) -> Trail {
        let notes = self.0.clone().unwrap_or_default();
        let share = |paths: &Paths| {
            paths
                .0
                .lock()
                .drain()
                .map(|path| shared.get(Path::new(&path)))
                .collect()
        };

        Trail {
            folders: share(&notes.folders),
            files: share(&notes.files),
            listings: share(&notes.listings),
            ties: notes.ties.load(Ordering::Relaxed),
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
            ties: notes.ties.load(Ordering::Relaxed),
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
