//! Open buffers, and the files that functions such as `file` see through them.

use crate::source::{EntryKind, FileSource, MAX_WALKED_ENTRIES, Resolved, is_absence};
use crate::tracking::Tracker;
use iac_sema::{Files, normalize_path};
use iac_value::FileError;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The open buffers of one folder, by file name.
pub(crate) type FolderBuffers = BTreeMap<OsString, Arc<str>>;

/// The texts that stand in for files. Cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Buffers(Arc<FxHashMap<PathBuf, Arc<FolderBuffers>>>);

impl Buffers {
    /// The result has the same address for as long as none of them changes.
    pub(crate) fn in_folder(&self, folder: &Path) -> Option<&Arc<FolderBuffers>> {
        self.0.get(folder)
    }

    /// Whether those of a folder are what [`Self::in_folder`] gave earlier.
    pub(crate) fn are_still(&self, folder: &Path, earlier: &Option<Arc<FolderBuffers>>) -> bool {
        self.in_folder(folder).map(Arc::as_ptr) == earlier.as_ref().map(Arc::as_ptr)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&Arc<str>> {
        self.in_folder(path.parent()?)?.get(path.file_name()?)
    }

    /// Opens or changes a buffer, or closes it if there is no `text`.
    pub(crate) fn set(&mut self, path: &Path, text: Option<Arc<str>>) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };

        // Always a new allocation, since the cache compares these by address.
        let by_folder = Arc::make_mut(&mut self.0);
        let mut buffers = match by_folder.remove(folder) {
            Some(earlier) => FolderBuffers::clone(&earlier),
            None => FolderBuffers::new(),
        };

        match text {
            Some(text) => buffers.insert(name.to_owned(), text),
            None => buffers.remove(name),
        };
        if !buffers.is_empty() {
            by_folder.insert(folder.to_owned(), Arc::new(buffers));
        }
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let by_folder = self.0.iter();
        by_folder.flat_map(|(folder, buffers)| buffers.keys().map(|name| folder.join(name)))
    }
}

/// A source of files, in which open buffers win.
#[derive(Clone)]
pub(crate) struct BufferedFiles {
    pub(crate) source: Arc<dyn FileSource>,
    pub(crate) buffers: Buffers,
    pub(crate) tracker: Tracker,
}

impl Files for BufferedFiles {
    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.tracker.file(path);
        if let Some(text) = self.buffer_behind(path) {
            return Ok(text.as_bytes().to_vec());
        }

        match self.source.read(path) {
            Ok(bytes) => Ok(bytes),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(FileError::Missing),
            Err(_) => Err(FileError::Unknown),
        }
    }

    fn list(&self, folder: &Path, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        self.tracker.listing(&normalize_path(folder));
        let mut listing = Listing {
            source: &*self.source,
            tracker: &self.tracker,
            max_depth: max_depth.unwrap_or(usize::MAX),
            entered: Vec::new(),
            entries_seen: 0,
            names: BTreeSet::new(),
        };

        match self.source.resolve(folder) {
            Ok(found) if found.kind == EntryKind::Folder => listing.add_folder(found, "")?,
            Err(error) if !is_absence(&error) => return Err(FileError::Unknown),
            Ok(_) | Err(_) => {}
        }

        let folder = normalize_path(folder);
        for path in self.buffers.paths() {
            let Ok(below) = path.strip_prefix(&folder) else {
                continue;
            };
            if (1..=listing.max_depth).contains(&below.iter().count()) {
                let name = iac_sema::relative_path(&folder, &path);
                listing.names.insert(name);
            }
        }

        Ok(listing.names.into_iter().collect())
    }
}

impl BufferedFiles {
    /// The buffer that is open at `path`, or at the place that it leads to.
    pub(crate) fn buffer_behind(&self, path: &Path) -> Option<&Arc<str>> {
        if self.buffers.0.is_empty() {
            return None;
        }

        self.buffers
            .get(&normalize_path(path))
            .or_else(|| self.buffers.get(&self.source.resolve(path).ok()?.path))
    }
}

/// The files found so far below a folder.
struct Listing<'a> {
    source: &'a dyn FileSource,
    tracker: &'a Tracker,
    max_depth: usize,
    /// The folders around the one being listed, by which a loop of links is noticed.
    entered: Vec<PathBuf>,
    entries_seen: usize,
    names: BTreeSet<String>,
}

impl Listing<'_> {
    fn add_folder(&mut self, folder: Resolved, prefix: &str) -> Result<(), FileError> {
        if self.entered.len() >= self.max_depth {
            return Ok(());
        }
        if self.entered.contains(&folder.path) {
            return Err(FileError::Unknown);
        }

        self.tracker.listing(&folder.path);
        let entries = self.source.list(&folder.path);
        let entries = entries.map_err(|_| FileError::Unknown)?;
        self.entries_seen += entries.len();
        if self.entries_seen > MAX_WALKED_ENTRIES {
            return Err(FileError::Unknown);
        }

        self.entered.push(folder.path.clone());
        for entry in entries {
            let name = entry.name.to_str().ok_or(FileError::Unknown)?;
            let found = self.source.resolve_entry(&folder.path, &entry);
            let found = found.map_err(|_| FileError::Unknown)?;

            if found.kind == EntryKind::Folder {
                self.add_folder(found, &format!("{prefix}{name}/"))?;
            } else if found.kind == EntryKind::File {
                self.names.insert(format!("{prefix}{name}"));
            }
        }
        self.entered.pop();

        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::Disk;
    use crate::testing::Project;

    fn files() -> BufferedFiles {
        BufferedFiles {
            source: Arc::new(Disk),
            buffers: Buffers::default(),
            tracker: Tracker::default(),
        }
    }

    #[test]
    fn open_buffers_win_over_the_disk() {
        let project = Project::with(&[("d/a.txt", "saved"), ("d/deep/b.txt", "")]);
        let mut files = files();
        for name in ["d/a.txt", "d/new.txt"] {
            files.buffers.set(&project.path(name), Some("typed".into()));
        }
        let list = |depth| files.list(&project.path("d"), depth).ok().unwrap();

        let text = files.read(&project.path("d/deep/../a.txt"));
        assert_eq!(text.ok().unwrap(), b"typed");
        assert_eq!(list(Some(1)), ["a.txt", "new.txt"]);
        assert_eq!(list(None), ["a.txt", "deep/b.txt", "new.txt"]);
    }

    #[test]
    fn a_missing_file_is_missing_and_a_missing_folder_is_empty() {
        let project = Project::with(&[]);
        let path = project.path("nothing");

        assert!(matches!(files().read(&path), Err(FileError::Missing)));
        assert!(files().list(&path, None).is_ok_and(|all| all.is_empty()));
    }

    #[cfg(unix)]
    #[test]
    fn a_loop_of_links_makes_a_listing_unknown() {
        let project = Project::with(&[("d/a.txt", "")]);
        project.link("d/again", ".");

        let listing = files().list(&project.path("d"), None);
        assert!(matches!(listing, Err(FileError::Unknown)));
    }
}
