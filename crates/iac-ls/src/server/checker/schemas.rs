//! Fetches the schemas of the providers that are installed for the open files.

use crate::server::errors::Warning;
use crate::server::events::Event;
use crate::server::session::Session;
use crate::server::state::State;
use crate::spawn;
use iac_workspace::SCHEMA_TIMEOUT;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Asks once for each root module and set of providers.
#[derive(Default)]
pub(super) struct SchemaFetcher {
    /// The providers that schemas were last asked for, by root module.
    fingerprints: FxHashMap<PathBuf, String>,
}

impl SchemaFetcher {
    /// Starts a fetch for every root module that uses `folder`, if its providers have changed.
    pub(super) fn fetch_for(&mut self, session: &Arc<Session>, state: &State, folder: &Path) {
        for (root, _) in state.workspace.usages(folder) {
            let root = root.folder().to_owned();
            let Some(fingerprint) = state.workspace.provider_fingerprint(&root) else {
                continue;
            };
            if self.fingerprints.get(&root) == Some(&fingerprint) {
                continue;
            }
            self.fingerprints.insert(root.clone(), fingerprint.clone());

            // Without a thread, the embedded schemas stay in use.
            let session = session.clone();
            let _ = spawn(move || fetch(&session, &root, &fingerprint));
        }
    }

    /// Has every root module asked about again.
    pub(super) fn forget(&mut self) {
        self.fingerprints.clear();
    }
}

fn fetch(session: &Session, root: &Path, fingerprint: &str) {
    let workspace = session.snapshot().workspace;
    tracing::info!("Fetching the provider schemas of {}", root.display());
    if let Err(reason) = workspace.fetch_schemas(root, fingerprint, SCHEMA_TIMEOUT) {
        session.editor.warn(&Warning::SchemasNotFetched(reason));
    }

    session.tell_checker(Event::EverythingChanged);
}
