//! No lock is held while something loads, so parallel work may repeat a load but cannot deadlock.

use crate::loader::Manifest;
use crate::{Folder, Root, Settings};
use iac_schema::Schemas;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Keyed by `OsString`, which hashes far faster than a path does.
type ByFolder<T> = Mutex<FxHashMap<OsString, T>>;

/// A value, with its folder's epoch from before it was read.
pub(crate) type Memo<T> = ByFolder<(u64, T)>;

#[derive(Default)]
pub(crate) struct Cache {
    epochs: ByFolder<u64>,
    pub(crate) folders: Memo<Arc<Folder>>,
    pub(crate) settings: Memo<Option<Arc<Settings>>>,
    pub(crate) manifests: Memo<Arc<Manifest>>,
    /// The most recently used, last.
    pub(crate) roots: Mutex<Vec<Arc<Root>>>,
    /// For each folder, those that called it when they were last read.
    pub(crate) callers: ByFolder<BTreeSet<PathBuf>>,
    pub(crate) fetched: ByFolder<Arc<Schemas>>,
}

impl Cache {
    pub(crate) fn epoch(&self, folder: &Path) -> u64 {
        self.epochs
            .lock()
            .get(folder.as_os_str())
            .copied()
            .unwrap_or(0)
    }

    pub(crate) fn invalidate(&self, folder: &Path) {
        *self.epochs.lock().entry(folder.into()).or_default() += 1;
    }

    pub(crate) fn remember<T: Clone>(
        &self,
        memo: &Memo<T>,
        folder: &Path,
        read: impl FnOnce() -> T,
    ) -> T {
        let epoch = self.epoch(folder);
        let known = memo
            .lock()
            .get(folder.as_os_str())
            .filter(|(read_at, _)| *read_at == epoch)
            .map(|(_, value)| value.clone());
        known.unwrap_or_else(|| {
            let value = read();
            memo.lock().insert(folder.into(), (epoch, value.clone()));
            value
        })
    }
}
