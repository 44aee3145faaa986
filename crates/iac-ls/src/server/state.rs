//! What the server knows, and how it changes.

use super::capabilities::ClientAbilities;
use super::convert::Converter;
use super::diagnostics::Event;
use super::documents::{OpenDocument, path_of};
use super::settings::Settings;
use iac_lint::{Diagnostic, Memory};
use iac_workspace::{Options, Workspace};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, Url, request};

/// Cheap to clone, and a clone is a snapshot.
#[derive(Clone)]
pub(super) struct State {
    pub(super) workspace: Workspace,
    pub(super) documents: Arc<FxHashMap<PathBuf, OpenDocument>>,
    pub(super) settings: Arc<Settings>,
    pub(super) client: Arc<ClientAbilities>,
    pub(super) roots: Arc<Vec<PathBuf>>,
    /// For the folders that have an open file.
    memories: Arc<Mutex<FxHashMap<PathBuf, Memory>>>,
}

pub(super) struct Shared {
    pub(super) client: Client,
    pub(super) runtime: tokio::runtime::Handle,
    pub(super) state: Mutex<State>,
    pub(super) events: Sender<Event>,
    /// Asks for the workspace to be walked again.
    pub(super) rescans: Sender<()>,
    /// The folders of the workspace, or `None` while they are being read.
    pub(super) indexed: tokio::sync::watch::Sender<Option<Arc<Vec<PathBuf>>>>,
    /// What `initializationOptions` held. Later settings are laid over it.
    pub(super) initial_settings: Mutex<Value>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            workspace: Workspace::default(),
            documents: Arc::default(),
            settings: Arc::new(Settings::read(&Value::Null, &mut Vec::new())),
            client: Arc::default(),
            roots: Arc::default(),
            memories: Arc::default(),
        }
    }

    pub(super) fn converter(&self) -> Converter<'_> {
        Converter::new(self)
    }

    pub(super) fn has_open_file(&self, folder: &Path) -> bool {
        self.documents
            .keys()
            .any(|path| path.parent() == Some(folder))
    }

    pub(super) fn check(&self, workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
        let mut memory = self.memories.lock().remove(folder).unwrap_or_default();
        let found = memory.check(workspace, folder);
        if self.has_open_file(folder) {
            self.memories.lock().insert(folder.to_owned(), memory);
        }
        found
    }
}

impl Shared {
    pub(super) fn snapshot(&self) -> State {
        self.state.lock().clone()
    }

    /// Opens, edits or, if `change` leaves `None`, closes a document.
    pub(super) fn change_document(
        &self,
        uri: &Url,
        change: impl FnOnce(&mut Option<OpenDocument>, &ClientAbilities),
    ) {
        let path = path_of(uri);
        let mut guard = self.state.lock();
        let state = &mut *guard;
        let documents = Arc::make_mut(&mut state.documents);
        let mut document = documents.remove(&path);
        let was_open = document.is_some();
        change(&mut document, &state.client);
        match document {
            Some(document) => {
                state
                    .workspace
                    .open(&path, String::from(&document.text).into());
                documents.insert(path.clone(), document);
            }
            None => state.workspace.close(&path),
        }
        if let Some(folder) = path.parent() {
            if !was_open {
                state.workspace.invalidate(folder);
            }
            _ = self.events.send(Event::Changed(folder.to_owned()));
        }
    }

    /// Something at this path was created, changed or removed.
    pub(super) fn disk_changed(&self, path: PathBuf) {
        path.parent()
            .inspect(|folder| self.state.lock().workspace.invalidate(folder));
        _ = self.events.send(Event::Disk(path));
    }

    /// Says whether anything changed.
    pub(super) fn apply_settings(&self, given: &Value) -> bool {
        let mut merged = self
            .initial_settings
            .lock()
            .as_object()
            .cloned()
            .unwrap_or_default();
        merged.extend(given.as_object().cloned().unwrap_or_default());
        let mut complaints = Vec::new();
        let settings = Settings::read(&merged.into(), &mut complaints);
        let mut state = self.state.lock();
        let has_changed = *state.settings != settings;
        if has_changed {
            let file = Some(&settings.schema_file).filter(|file| !file.as_os_str().is_empty());
            let path = file.map(|file| {
                state
                    .roots
                    .iter()
                    .map(|root| root.join(file))
                    .find(|path| path.exists())
                    .unwrap_or(file.clone())
            });
            let schemas = path.and_then(|path| {
                iac_workspace::read_schemas(&path)
                    .map_err(|reason| {
                        complaints.push(format!("The embedded schemas are used: {reason}"))
                    })
                    .ok()
            });
            state.workspace.set_options(Options {
                engine: settings.engine,
                schemas,
                var_files: settings.var_files.clone(),
            });
            if !settings.fetch_schemas {
                state.workspace.forget_fetched_schemas();
            }
            state.settings = Arc::new(settings);
            _ = self.events.send(Event::Everything);
        }
        complaints
            .into_iter()
            .for_each(|complaint| self.warn(complaint));
        has_changed
    }

    pub(super) fn warn(&self, message: String) {
        let client = self.client.clone();
        self.runtime.spawn(async move {
            client
                .show_message(MessageType::WARNING, format!("iac-ls: {message}"))
                .await
        });
    }

    /// Has the client ask again for what it may be showing from before. Nothing waits for its answer.
    pub(super) fn refresh_views(&self) {
        let abilities = self.state.lock().client.clone();
        self.refresh::<request::CodeLensRefresh>(abilities.refreshes_lenses);
        self.refresh::<request::InlayHintRefreshRequest>(abilities.refreshes_hints);
        self.refresh::<request::SemanticTokensRefresh>(abilities.refreshes_tokens);
    }

    pub(super) fn refresh<R: request::Request<Params = (), Result = ()> + 'static>(
        &self,
        is_wanted: bool,
    ) {
        let client = self.client.clone();
        is_wanted.then(|| {
            self.runtime
                .spawn(async move { client.send_request::<R>(()).await })
        });
    }
}
