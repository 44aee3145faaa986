//! Everything that touches the disk: finding and reading files, open buffers, settings and caches.
//!
//! A [`Workspace`] is a cheap, immutable snapshot of the open buffers and options. Snapshots share one cache, in
//! which an entry is good for as long as its folder's buffers are the same and nobody has invalidated the folder.
//! Nothing done for one module looks at the rest of the workspace.

mod cache;
mod disk;
mod fetch;
mod folder;
mod git;
mod inputs;
mod loader;
mod roots;
mod schemas;
mod settings;
mod walk;

use cache::Cache;
pub use disk::{Disk, MAX_FILE_SIZE, read_source, read_text, replace_file};
pub use fetch::{SCHEMA_TIMEOUT, read_schemas};
pub use folder::{Folder, Unreadable};
pub use git::EarlierVersion;
use iac_model::{Engine, SourceFile};
use iac_schema::Schemas;
pub use inputs::Assignment;
use parking_lot::Mutex;
pub use roots::Root;
use rustc_hash::FxHashMap;
pub use schemas::{ModuleSchemas, SchemaStamp, Trust};
pub use settings::{Level, SETTINGS_FILE, Settings};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
pub use walk::{Discovery, discover, subfolders};

/// Buffers that have no place on disk each get a folder under this one.
pub const DETACHED: &str = "/(unsaved)";

/// What the user chose by flag, editor setting or environment.
#[derive(Clone, Default)]
pub struct Options {
    /// Wins over `iac-ls.toml`.
    pub engine: Option<Engine>,
    pub schemas: Option<Arc<Schemas>>,
    /// Relative to each root, and passed over where they do not exist.
    pub var_files: Vec<PathBuf>,
}

/// The files of a folder that differ from the disk. `None` hides one.
type Buffers = BTreeMap<OsString, Option<Arc<str>>>;

#[derive(Clone, Default)]
pub struct Workspace {
    options: Arc<Options>,
    buffers: Arc<FxHashMap<PathBuf, Arc<Buffers>>>,
    cache: Arc<Cache>,
    consulted: Option<Arc<Mutex<rustc_hash::FxHashSet<OsString>>>>,
}

impl Workspace {
    pub fn set_options(&mut self, options: Options) {
        self.options = Arc::new(options);
    }

    /// Has `text` stand in for the file at `path`, which must be absolute.
    pub fn open(&mut self, path: &Path, text: Arc<str>) {
        self.change_buffers(path, |buffers, name| _ = buffers.insert(name, Some(text)));
    }

    pub fn close(&mut self, path: &Path) {
        self.change_buffers(path, |buffers, name| _ = buffers.remove(&name));
        path.parent().inspect(|folder| self.invalidate(folder));
    }

    fn change_buffers(&mut self, path: &Path, change: impl FnOnce(&mut Buffers, OsString)) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };
        let all = Arc::make_mut(&mut self.buffers);
        // Always a new allocation, since the cache compares these by address.
        let mut buffers = all
            .remove(folder)
            .map(|old| Buffers::clone(&old))
            .unwrap_or_default();
        change(&mut buffers, name.to_owned());
        if !buffers.is_empty() {
            all.insert(folder.to_owned(), Arc::new(buffers));
        }
    }

    /// Has the files directly in `folder` read again when next needed.
    pub fn invalidate(&self, folder: &Path) {
        self.cache.invalidate(folder);
    }

    pub fn file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.folder(path.parent()?)
            .files
            .iter()
            .find(|file| file.path().file_name() == path.file_name())
            .cloned()
    }

    /// Runs `work`, and gives the folders whose content it depended on.
    pub fn tracking<T>(&self, work: impl FnOnce(&Workspace) -> T) -> (T, BTreeSet<PathBuf>) {
        let consulted = Arc::new(Mutex::default());
        let result = work(&Self {
            consulted: Some(consulted.clone()),
            ..self.clone()
        });
        (
            result,
            consulted.lock().drain().map(PathBuf::from).collect(),
        )
    }

    fn consult(&self, folder: &Path) {
        if let Some(mut consulted) = self
            .consulted
            .as_ref()
            .map(|all| all.lock())
            .filter(|all| !all.contains(folder.as_os_str()))
        {
            consulted.insert(folder.into());
        }
    }
}
