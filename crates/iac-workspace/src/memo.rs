//! Results that rest on several folders. Each is kept until anything that it consulted changes.

use crate::buffers::Buffers;
use crate::epochs::Epochs;
use crate::options::Options;
use crate::tracking::Trail;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

/// One result for each folder.
pub(crate) struct Memo<T>(Mutex<FxHashMap<OsString, Arc<Kept<T>>>>);

pub(crate) struct Kept<T> {
    pub(crate) value: T,
    pub(crate) consulted: Trail,
    /// From before the work began.
    pub(crate) moment: Moment,
}

/// The state of a workspace at one time.
pub(crate) struct Moment {
    pub(crate) clock: u64,
    pub(crate) ties_epoch: u64,
    pub(crate) buffers: Buffers,
    pub(crate) options: Arc<Options>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    /// The result for a folder, if working it out now would give the same.
    pub(crate) fn get(&self, folder: &Path, now: &Moment, epochs: &Epochs) -> Option<Arc<Kept<T>>> {
        let kept = self.0.lock().get(folder.as_os_str()).cloned()?;
        kept.holds_at(now, epochs).then_some(kept)
    }

    pub(crate) fn keep(&self, folder: &Path, kept: Kept<T>) {
        self.0.lock().insert(folder.into(), Arc::new(kept));
    }

    pub(crate) fn forget(&self, folder: &Path) {
        // Freeing takes a while, so it happens after the lock is given back.
        let forgotten = self.0.lock().remove(folder.as_os_str());
        drop(forgotten);
    }

    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }
}

impl<T> Kept<T> {
    fn holds_at(&self, now: &Moment, epochs: &Epochs) -> bool {
        let (then, consulted) = (&self.moment, &self.consulted);
        if !Arc::ptr_eq(&then.options, &now.options)
            || (consulted.ties && then.ties_epoch != now.ties_epoch)
        {
            return false;
        }

        if then.clock == now.clock && then.buffers.is_same(&now.buffers) {
            return true;
        }

        // A listing reaches to any depth, where a folder may have come to be.
        if !consulted.listings.is_empty() {
            return false;
        }

        let holders = consulted.files.iter().filter_map(|file| file.parent());
        let mut folders = consulted.folders.iter().map(AsRef::as_ref).chain(holders);
        folders.all(|folder| {
            epochs.of(folder) <= then.clock
                && now
                    .buffers
                    .are_still(folder, &then.buffers.in_folder(folder).cloned())
        })
    }
}
