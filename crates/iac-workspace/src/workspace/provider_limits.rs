//! What bears on the versions of a module's providers from outside: its callers, and the user.

use super::Workspace;
use super::roots::likely_callers;
use crate::cache::CallerFacts;
use iac_model::Kind;
use iac_sema::ProviderLimits;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The limits under which each folder is run, as far as they are worked out.
type Known = BTreeMap<PathBuf, Option<ProviderLimits>>;

impl Workspace {
    /// Whether a folder has a backend or a lock file, so that no caller has a say in its providers.
    pub fn is_surely_root(&self, folder: &Path) -> bool {
        let module = self.run_module(folder);
        self.folder(folder).lock_file.is_some()
            || module.backend().is_some()
            || module.unit_folder.is_some()
    }

    /// Whether the check of a folder looks at the constraints of its callers.
    pub fn follows_callers(&self, folder: &Path) -> bool {
        !self.is_surely_root(folder) && !self.is_installed(folder)
    }

    /// The folders that this one calls by a local path.
    pub fn called_folders(&self, folder: &Path) -> Vec<PathBuf> {
        self.caller_facts(folder).called.clone()
    }

    pub(super) fn outer_limits(&self, folder: &Path) -> ProviderLimits {
        let mut limits = ProviderLimits::default();
        if self.follows_callers(folder) {
            // Reading a folder's facts notes its calls.
            for above in likely_callers(folder) {
                self.caller_facts(above);
            }
            limits = self
                .limits_of_callers(folder, &mut Known::new())
                .unwrap_or_default();
        }

        for assumed in &self.options.provider_versions {
            limits.narrow(assumed);
        }
        limits
    }

    /// Has the little that called modules need of a folder outlive its trees.
    pub(super) fn keep_caller_facts(&self, folder: &Path) {
        let facts = self.caller_facts(folder);
        self.cache.released.lock().remove(folder.as_os_str());
        self.cache.remember(&self.cache.released, folder, || facts);
    }

    /// Whatever any of them allows. `None` if nothing calls it.
    fn limits_of_callers(&self, folder: &Path, known: &mut Known) -> Option<ProviderLimits> {
        let mut allowed: Option<ProviderLimits> = None;

        for caller in self.cache.noted_callers(folder) {
            let facts = self.caller_facts(&caller);
            if !facts.called.iter().any(|called| called == folder) {
                continue;
            }

            if !known.contains_key(&caller) {
                // The entry stays empty while it is worked out, which ends a cycle.
                known.insert(caller.clone(), None);
                let mut limits = facts.limits.clone();
                if !facts.is_surely_root {
                    limits.narrow(&self.limits_of_callers(&caller, known).unwrap_or_default());
                }
                known.insert(caller.clone(), Some(limits));
            }

            match (&mut allowed, &known[&caller]) {
                (Some(allowed), Some(limits)) => allowed.widen(limits),
                (None, limits) => allowed = limits.clone(),
                (Some(_), None) => {}
            }
        }
        allowed
    }

    fn caller_facts(&self, folder: &Path) -> Arc<CallerFacts> {
        self.tracker().folder(folder);
        let read = || Arc::new(self.read_caller_facts(folder));

        if self.is_parsed(folder) {
            read()
        } else {
            self.cache.remember(&self.cache.released, folder, read)
        }
    }

    fn read_caller_facts(&self, folder: &Path) -> CallerFacts {
        let module = self.run_module(folder);
        let mut limits = ProviderLimits::of_module(&module);
        if let Some(file) = &self.folder(folder).lock_file {
            limits.narrow(&ProviderLimits::of_lock_file(file));
        }

        let calls = module.of_kind(Kind::Module);
        let mut called: Vec<PathBuf> = calls.filter_map(|call| self.local_source(call)).collect();
        if module.folder != folder {
            called.push(module.folder.clone());
        }

        CallerFacts {
            limits,
            called,
            is_surely_root: self.is_surely_root(folder),
        }
    }
}
