//! The folders of a repository that may bear on one another.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// What a walk of a repository found.
#[derive(Default)]
pub(crate) struct Survey {
    /// The folders with a Terragrunt unit or stack.
    pub(crate) terragrunt: Round,
    /// Those with a unit or a module.
    pub(crate) configured: Round,
}

/// Folders that each need one visit. Threads that need the round share its work.
#[derive(Default)]
pub(crate) struct Round {
    pub(crate) folders: Vec<PathBuf>,
    next: AtomicUsize,
    is_done: AtomicBool,
}

impl Round {
    /// Returns when every folder has had its visit. `visit` must be quick for one that has.
    pub(crate) fn complete(&self, visit: impl Fn(&PathBuf)) {
        if self.is_done.load(Ordering::Acquire) {
            return;
        }

        // A folder that panics here does so in its own check too, which reports it.
        let visit = |folder: &PathBuf| {
            iac_value::contain_panic(|| visit(folder));
        };

        while let Some(folder) = self.folders.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            visit(folder);
        }

        // Another thread may have been cancelled, or still be at work. Waiting could deadlock.
        self.folders.iter().for_each(visit);
        self.is_done.store(true, Ordering::Release);
    }
}
