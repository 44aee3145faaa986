//! The schemas that were fetched from the providers of initialised roots.

use super::Workspace;
use crate::provider_schemas::{FetchError, cached_or_fetched};
use iac_schema::Schemas;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

impl Workspace {
    /// What identifies the providers of an initialised root. `None` for any other folder.
    pub fn provider_fingerprint(&self, root: &Path) -> Option<String> {
        let folder = self.folder(root);
        let lock_file = folder.lock_file.as_ref()?;

        let installed = self.environment.data_folder(root).join("providers");
        if !installed.is_dir() {
            return None;
        }
        Some(hex::encode(Sha256::digest(lock_file.text())))
    }

    /// Gives a root and the modules that it calls the schemas of its installed providers.
    ///
    /// This runs those providers, so only the user's own flag or editor setting may lead here.
    pub fn fetch_schemas(
        &self,
        root: &Path,
        fingerprint: &str,
        timeout: Duration,
    ) -> Result<(), FetchError> {
        // The modules that it calls find it by the calls that these two note.
        self.index(root);
        let program = self.tree(root).root().engine.program();

        let outcome = cached_or_fetched(root, program, fingerprint, timeout);

        let mut fetched = self.cache.fetched.lock();
        fetched.remove(root.as_os_str());
        self.cache.output_types.clear();
        fetched.insert(root.into(), Arc::new(outcome?));
        Ok(())
    }

    /// Goes back to the embedded schemas, in every snapshot.
    pub fn forget_fetched_schemas(&self) {
        self.cache.fetched.lock().clear();
        self.cache.output_types.clear();
    }

    pub(super) fn fetched_schemas(&self, root: &Path) -> Option<Arc<Schemas>> {
        self.cache.fetched.lock().get(root.as_os_str()).cloned()
    }
}
