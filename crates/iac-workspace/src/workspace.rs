//! A snapshot of files, buffers and options, and the folders and modules in it.

pub(crate) mod backends;
mod calls;
#[cfg(test)]
mod case_tests;
mod companions;
mod declared;
pub(crate) mod input_sets;
mod listings;
mod other_states;
mod provider_limits;
mod providers;
mod roots;
mod side_modules;
pub(crate) mod surveys;
pub(crate) mod terragrunt;
pub(crate) mod units;
mod variables;

use crate::buffers::{BufferedFiles, Buffers};
use crate::cache::Cache;
use crate::disk::Disk;
use crate::environment::Environment;
use crate::folder::Folder;
use crate::folder::reading::Reading;
use crate::memo::{Kept, Memo, Moment};
use crate::options::Options;
use crate::settings::{SETTINGS_FILE, Settings};
use crate::source::FileSource;
use crate::tracking::{Consulted, Tracker};
use iac_model::{Engine, Module, SourceFile};
use std::path::Path;
use std::sync::Arc;

/// Cheap to clone. A change to one clone's buffers or options leaves the others as they were.
///
/// Every path that it is given must be absolute, with no `.` or `..` in it.
#[derive(Clone)]
pub struct Workspace {
    files: BufferedFiles,
    options: Arc<Options>,
    environment: Arc<Environment>,
    cache: Arc<Cache>,
}

impl Default for Workspace {
    /// The disk, in the environment of this process.
    fn default() -> Self {
        Self::new(Environment::of_process())
    }
}

impl Workspace {
    /// The disk, as Terraform would see it in `environment`.
    pub fn new(environment: Environment) -> Self {
        Self {
            files: BufferedFiles {
                source: Arc::new(Disk),
                buffers: Buffers::default(),
                tracker: Tracker::default(),
            },
            options: Arc::default(),
            environment: Arc::new(environment),
            cache: Arc::default(),
        }
    }

    /// Replaces the options of this snapshot.
    pub fn set_options(&mut self, options: Options) {
        self.options = Arc::new(options);
    }

    /// Has `text` stand in for the file at `path`.
    pub fn open(&mut self, path: &Path, text: Arc<str>) {
        self.files.buffers.set(path, Some(text));
    }

    /// Has the file at `path` count again, as it is now.
    pub fn close(&mut self, path: &Path) {
        self.files.buffers.set(path, None);
        if let Some(folder) = path.parent() {
            self.invalidate(folder);
        }
    }

    /// Has the files directly in `folder` read again when next needed.
    pub fn invalidate(&self, folder: &Path) {
        self.cache.epochs.advance(folder);
    }

    /// Whether a folder's trees are in memory, be they up to date or not.
    pub fn is_parsed(&self, folder: &Path) -> bool {
        self.cache.folders.lock().contains_key(folder.as_os_str())
    }

    /// A number that changes whenever the folder is invalidated.
    pub fn epoch_of(&self, folder: &Path) -> u64 {
        self.cache.epochs.of(folder)
    }

    /// Frees a folder's trees, unless another module calls it and so may need them.
    pub fn release(&self, folder: &Path) {
        if self.cache.callers.lock().contains_key(folder.as_os_str()) {
            return;
        }

        self.keep_caller_facts(folder);
        self.cache.unit_configs.forget(folder);
        self.cache.typed_unit_configs.forget(folder);
        self.cache.unit_modules.forget(folder);
        self.cache.supplied_modules.forget(folder);
        self.cache.names.lock().remove(folder.as_os_str());

        // Freeing takes a while, so it happens after the lock is given back.
        let released = self.cache.folders.lock().remove(folder.as_os_str());
        drop(released);
    }

    /// The parsed file at `path`, if it is of a kind that we know and can be read.
    pub fn file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.folder(path.parent()?).file(path.file_name()?).cloned()
    }

    /// The files directly in a folder, which need not exist.
    pub fn folder(&self, path: &Path) -> Arc<Folder> {
        iac_value::checkpoint();
        let folder = self.current_folder(path);

        self.tracker().folder(path);
        for link in &folder.links {
            self.tracker().file(&link.path);
            if let Some(target) = &link.target {
                self.tracker().folder(&target.folder);
            }
        }
        folder
    }

    /// The module that a run in a folder loads. That of a Terragrunt unit has the files of its
    /// source, and one that units run has the files by which they declare what it lacks.
    pub fn module(&self, path: &Path) -> Arc<Module> {
        self.with_supplied_files(self.run_module(path))
    }

    /// The same, without what other folders supply.
    fn run_module(&self, path: &Path) -> Arc<Module> {
        match self.standalone_unit(path) {
            Some(unit) => self.module_of_unit(&unit),
            None => self.plain_module(path),
        }
    }

    /// The files of the folder alone, as its own engine reads them.
    pub fn plain_module(&self, path: &Path) -> Arc<Module> {
        let folder = self.folder(path);
        let chosen = self.chosen_engine(path);

        folder.module(chosen.unwrap_or_else(|| folder.detected_engine()))
    }

    /// The engine that a flag or a setting names for a folder.
    pub fn chosen_engine(&self, folder: &Path) -> Option<Engine> {
        self.options.engine.or_else(|| self.settings(folder).engine)
    }

    /// What `iac-ls.toml` says in this folder and in those above it.
    pub fn settings(&self, folder: &Path) -> Settings {
        let mut settings = Settings::default();
        for holder in folder.ancestors() {
            let read = || Settings::read(self.source(), holder).map(Arc::new);
            if let Some(outer) = self.cache.remember(&self.cache.settings, holder, read) {
                self.tracker().folder(holder);
                if self.tracker().is_on() {
                    self.tracker().file(&holder.join(SETTINGS_FILE));
                }
                settings.inherit(&outer);
            }
        }
        settings
    }

    /// Runs `work`, and gives what it depended on.
    pub fn tracking<T>(&self, work: impl FnOnce(&Workspace) -> T) -> (T, Consulted) {
        let mut tracked = self.clone();
        tracked.files.tracker = Tracker::started();

        let result = work(&tracked);
        (result, tracked.files.tracker.finish())
    }

    /// The same snapshot, for work that the present work does not rest on.
    fn untracked(&self) -> Self {
        let mut untracked = self.clone();
        untracked.files.tracker = Tracker::default();
        untracked
    }

    /// What `work` gave for a folder, unless anything that it consulted has changed.
    fn memoized<T: Clone>(
        &self,
        memo: &Memo<T>,
        folder: &Path,
        work: impl FnOnce(&Workspace) -> T,
    ) -> T {
        let moment = Moment {
            clock: self.cache.epochs.now(),
            ties_epoch: self.ties_epoch(),
            buffers: self.files.buffers.clone(),
            options: self.options.clone(),
        };

        if let Some(kept) = memo.get(folder, &moment, &self.cache.epochs) {
            self.tracker().repeat(&kept.consulted);
            return kept.value.clone();
        }

        let mut tracked = self.clone();
        tracked.files.tracker = Tracker::started();

        let value = work(&tracked);
        let consulted = tracked.tracker().trail(&self.cache.paths);
        self.tracker().repeat(&consulted);

        memo.keep(
            folder,
            Kept {
                value: value.clone(),
                consulted,
                moment,
            },
        );
        value
    }

    /// The same options and environment over other files, of which the disk lacks `removed_files`.
    pub(crate) fn with_source(
        &self,
        source: Arc<dyn FileSource>,
        removed_files: Vec<std::path::PathBuf>,
    ) -> Self {
        let cache = Cache {
            removed_files,
            ..Cache::default()
        };
        cache.fetched.lock().clone_from(&self.cache.fetched.lock());

        Self {
            files: BufferedFiles {
                source,
                buffers: Buffers::default(),
                tracker: Tracker::default(),
            },
            cache: Arc::new(cache),
            ..self.clone()
        }
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.environment
    }

    pub(crate) fn files(&self) -> BufferedFiles {
        self.files.clone()
    }

    fn source(&self) -> &dyn FileSource {
        &*self.files.source
    }

    fn current_folder(&self, path: &Path) -> Arc<Folder> {
        let buffers = &self.files.buffers;
        let epochs = &self.cache.epochs;

        let earlier = self.cache.folders.lock().get(path.as_os_str()).cloned();
        if let Some(earlier) = &earlier
            && earlier.is_current(epochs, buffers)
        {
            return earlier.clone();
        }

        let reading = Reading {
            path,
            source: self.source(),
            buffers,
            epochs,
            earlier: earlier.as_deref(),
        };
        let fresh = Arc::new(reading.folder());

        // If another thread got there first, everyone should share its copy.
        let mut folders = self.cache.folders.lock();
        if let Some(other) = folders.get(path.as_os_str())
            && other.is_current(epochs, buffers)
        {
            return other.clone();
        }
        folders.insert(path.into(), fresh.clone());
        fresh
    }

    fn tracker(&self) -> &Tracker {
        &self.files.tracker
    }
}
