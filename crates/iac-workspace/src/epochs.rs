//! Telling whether a folder was invalidated since something was read from it.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// When each folder was last invalidated, by a clock that ticks at each invalidation.
#[derive(Default)]
pub(crate) struct Epochs {
    by_folder: Mutex<FxHashMap<OsString, u64>>,
    clock: AtomicU64,
}

impl Epochs {
    pub(crate) fn of(&self, folder: &Path) -> u64 {
        let by_folder = self.by_folder.lock();
        by_folder.get(folder.as_os_str()).copied().unwrap_or(0)
    }

    pub(crate) fn now(&self) -> u64 {
        self.clock.load(Ordering::SeqCst)
    }

    pub(crate) fn advance(&self, folder: &Path) {
        let mut by_folder = self.by_folder.lock();
        let now = self.clock.fetch_add(1, Ordering::SeqCst) + 1;
        by_folder.insert(folder.into(), now);
    }
}
