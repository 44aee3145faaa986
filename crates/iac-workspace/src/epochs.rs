//! Telling whether a folder was invalidated since something was read from it.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::path::Path;

/// How often each folder has been invalidated.
#[derive(Default)]
pub(crate) struct Epochs(Mutex<FxHashMap<OsString, u64>>);

impl Epochs {
    pub(crate) fn of(&self, folder: &Path) -> u64 {
        self.0.lock().get(folder.as_os_str()).copied().unwrap_or(0)
    }

    pub(crate) fn advance(&self, folder: &Path) {
        *self.0.lock().entry(folder.into()).or_default() += 1;
    }
}
