//! What the snapshots of a workspace share.
//!
//! No lock is held while something loads, so parallel work may repeat a load but cannot deadlock.

use crate::epochs::Epochs;
use crate::folder::Folder;
use crate::manifest::Manifest;
use crate::memo::Memo;
use crate::root::Root;
use crate::settings::Settings;
use crate::source::EntryKind;
use crate::survey::Survey;
use crate::ties::Ties;
use iac_model::Module;
use iac_schema::Schemas;
use iac_terragrunt::UnitConfig;
use iac_value::Type;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Keyed by `OsString`, which hashes far faster than a path does.
type ByFolder<T> = Mutex<FxHashMap<OsString, T>>;

#[derive(Default)]
pub(crate) struct Cache {
    pub(crate) epochs: Epochs,
    pub(crate) folders: ByFolder<Arc<Folder>>,
    pub(crate) settings: ByFolder<Dated<Option<Arc<Settings>>>>,
    /// By the folder that holds the manifest.
    pub(crate) manifests: ByFolder<Dated<Option<Arc<Manifest>>>>,
    /// The most recently used, last.
    pub(crate) roots: Mutex<Vec<Arc<Root>>>,
    /// For each folder, those that called it when they were last read.
    pub(crate) callers: ByFolder<BTreeSet<PathBuf>>,
    /// The folders that were indexed and call a module.
    pub(crate) indexed: Mutex<FxHashSet<OsString>>,
    /// By root.
    pub(crate) fetched: ByFolder<Arc<Schemas>>,
    /// Of the folders whose trees were freed.
    pub(crate) released: ByFolder<Dated<Arc<CallerFacts>>>,
    /// What each folder holds.
    pub(crate) names: ByFolder<Dated<Arc<FxHashMap<OsString, EntryKind>>>>,
    pub(crate) unit_configs: Memo<Option<Arc<UnitConfig>>>,
    pub(crate) typed_unit_configs: Memo<Option<Arc<UnitConfig>>>,
    pub(crate) unit_modules: Memo<Arc<Module>>,
    /// Of the modules that lack a name. `None` if no unit supplies it.
    pub(crate) supplied_modules: Memo<Option<Arc<Module>>>,
    pub(crate) output_types: Memo<Option<Type>>,
    /// Of the folders whose trees are not kept.
    pub(crate) declared: Memo<Arc<[(iac_model::Address, iac_model::Location)]>>,
    /// By a Terragrunt file, the names of the sensitive variables that it may set.
    pub(crate) secret_inputs: Memo<Arc<BTreeSet<String>>>,
    pub(crate) paths: crate::tracking::SharedPaths,
    pub(crate) ties: Mutex<Ties>,
    /// By the folder that was walked.
    pub(crate) surveys: ByFolder<Arc<Survey>>,
    /// For a commit, its files that a walk of the disk does not find.
    pub(crate) removed_files: Vec<PathBuf>,
}

/// What a folder means for the providers of the modules that it calls.
pub(crate) struct CallerFacts {
    /// Its own constraints, and its lock file.
    pub(crate) limits: iac_sema::ProviderLimits,
    pub(crate) called: Vec<PathBuf>,
    pub(crate) is_surely_root: bool,
}

/// A value, with its folder's epoch from before it was read.
pub(crate) struct Dated<T> {
    epoch: u64,
    value: T,
}

impl Cache {
    /// What `read` gave for a folder, unless the folder was invalidated since.
    pub(crate) fn remember<T: Clone>(
        &self,
        memory: &ByFolder<Dated<T>>,
        folder: &Path,
        read: impl FnOnce() -> T,
    ) -> T {
        let epoch = self.epochs.of(folder);
        if let Some(known) = memory.lock().get(folder.as_os_str())
            && known.epoch == epoch
        {
            return known.value.clone();
        }

        let value = read();
        let dated = Dated {
            epoch,
            value: value.clone(),
        };
        memory.lock().insert(folder.into(), dated);
        value
    }

    pub(crate) fn note_call(&self, caller: &Path, called: &Path) {
        let mut callers = self.callers.lock();
        let of_called = callers.entry(called.into()).or_default();
        if !of_called.contains(caller) {
            of_called.insert(caller.to_owned());
        }
    }

    /// Some of them may no longer call it.
    pub(crate) fn noted_callers(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let callers = self.callers.lock();
        callers.get(folder.as_os_str()).cloned().unwrap_or_default()
    }
}
