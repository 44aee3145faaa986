//! Who has read what, so that a change reaches exactly the work that rests on it.

use crate::server::watcher::Watcher;
use iac_workspace::Consulted;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// For each path that anything has read, the folders whose last check did. A path that only
/// requests have read has none.
type ByPath = BTreeMap<PathBuf, FxHashSet<PathBuf>>;

/// The three kinds of [`Consulted`] path.
#[derive(Default)]
pub(super) struct Readers {
    of_folders: ByPath,
    of_files: ByPath,
    of_listings: ByPath,
}

/// The paths that may have changed between being read and being watched.
#[derive(Default)]
pub(super) struct Unwatched {
    pub(super) folders: Vec<PathBuf>,
    pub(super) others: Vec<PathBuf>,
}

impl Readers {
    /// Notes and watches what the check of `reader`, or else a request, has read.
    pub(super) fn add(
        &mut self,
        reader: Option<&Path>,
        consulted: &Consulted,
        watcher: &Watcher,
    ) -> Unwatched {
        let mut unwatched = Unwatched::default();

        for folder in &consulted.folders {
            note(&mut self.of_folders, folder, reader);
            if watcher.watch_folder(folder) {
                unwatched.folders.push(folder.clone());
            }
        }
        for file in &consulted.files {
            note(&mut self.of_files, file, reader);
            if watcher.watch_file(file) {
                unwatched.others.push(file.clone());
            }
        }
        for folder in &consulted.listings {
            note(&mut self.of_listings, folder, reader);
            if watcher.watch_folder(folder) {
                unwatched.others.push(folder.clone());
            }
        }
        unwatched
    }

    /// Takes back what [`Self::add`] noted for a check.
    pub(super) fn remove(&mut self, reader: &Path, consulted: &Consulted) {
        for (by_path, paths) in [
            (&mut self.of_folders, &consulted.folders),
            (&mut self.of_files, &consulted.files),
            (&mut self.of_listings, &consulted.listings),
        ] {
            for path in paths {
                if let Some(readers) = by_path.get_mut(path) {
                    readers.remove(reader);
                }
            }
        }
    }

    /// The checks that read the configuration in a folder.
    pub(super) fn of_folder(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.of_folders.get(folder).into_iter().flatten()
    }

    /// The folders at or below `top` whose configuration was read.
    pub(super) fn folders_under(&self, top: &Path) -> Vec<PathBuf> {
        let folders = under(&self.of_folders, top);
        folders.map(|(folder, _)| folder.clone()).collect()
    }

    /// The checks that read what is at or below `path` as data, or listed it. `None` if not even a
    /// request did.
    pub(super) fn of_data(&self, path: &Path) -> Option<Vec<PathBuf>> {
        let around = path
            .parent()
            .and_then(|folder| self.of_listings.get_key_value(folder));
        let mut entries = under(&self.of_files, path)
            .chain(under(&self.of_listings, path))
            .chain(around)
            .peekable();

        entries.peek()?;
        Some(entries.flat_map(|(_, readers)| readers).cloned().collect())
    }
}

fn note(by_path: &mut ByPath, path: &Path, reader: Option<&Path>) {
    let readers = by_path.entry(path.to_owned()).or_default();
    readers.extend(reader.map(Path::to_owned));
}

fn under<'a>(
    by_path: &'a ByPath,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a FxHashSet<PathBuf>)> {
    let from_top = by_path.range(top.to_owned()..);
    from_top.take_while(move |(path, _)| path.starts_with(top))
}
