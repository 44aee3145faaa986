//! What all threads share, and every way in which the state changes.

use super::abilities::{ClientAbilities, Encoding};
use super::documents::{OpenDocument, Presence};
use super::editor::Editor;
use super::errors::Warning;
use super::events::{Event, Inboxes, Rescan};
use super::settings::Settings;
use super::state::State;
use iac_value::Interruption;
use iac_workspace::Options;
use parking_lot::Mutex;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use tokio::sync::watch;

/// The folders of the workspace that hold files to work on, or `None` while they are being read.
pub(super) type Index = Option<Arc<Vec<PathBuf>>>;

/// The server's side of its connection to one editor.
pub(super) struct Session {
    pub(super) editor: Editor,
    /// Set by the indexer, and awaited by the requests that need every caller.
    pub(super) index: watch::Sender<Index>,
    /// The switch that the next edit triggers, and then replaces.
    pub(super) until_edit: watch::Sender<Interruption>,
    is_shut_down: AtomicBool,
    state: Mutex<State>,
    events: Sender<Event>,
    rescans: Sender<Rescan>,
    /// What `initializationOptions` held. Later settings are laid over it.
    initial_settings: Mutex<Value>,
}

impl Session {
    /// A session that knows nothing yet, and the inboxes of its background threads.
    pub(super) fn new(editor: Editor) -> (Self, Inboxes) {
        let (event_sender, events) = channel();
        let (rescan_sender, rescans) = channel();

        let session = Self {
            editor,
            index: watch::Sender::new(None),
            until_edit: watch::Sender::default(),
            is_shut_down: AtomicBool::new(false),
            state: Mutex::default(),
            events: event_sender,
            rescans: rescan_sender,
            initial_settings: Mutex::default(),
        };
        (session, Inboxes { events, rescans })
    }

    /// The state as it is now. Later changes do not reach it.
    pub(super) fn snapshot(&self) -> State {
        self.state.lock().clone()
    }

    /// Ends the work in the background, since the client wants no more of it.
    pub(super) fn shut_down(&self) {
        self.is_shut_down.store(true, Ordering::Relaxed);
        self.until_edit.borrow().trigger();
    }

    /// Whether the client has sent `shutdown`.
    pub(super) fn is_shut_down(&self) -> bool {
        self.is_shut_down.load(Ordering::Relaxed)
    }

    /// Takes in what the client says when it connects.
    pub(super) fn initialize(
        &self,
        client: ClientAbilities,
        workspace_folders: Vec<PathBuf>,
        settings: Value,
    ) {
        let mut state = self.state.lock();
        state.workspace_folders = Arc::new(workspace_folders);
        state.client = Arc::new(client);
        drop(state);

        *self.initial_settings.lock() = settings;
        self.apply_settings(&Value::Null);
    }

    /// Has `document` stand in for the file at `path`.
    pub(super) fn open_document(&self, path: &Path, mut document: OpenDocument) {
        document.look_for_file(path);
        self.change_document(path, |_, _| Some(document));
    }

    /// Edits the document at `path`, if it is open, and stops the work on its earlier text.
    pub(super) fn edit_document(
        &self,
        path: &Path,
        edit: impl FnOnce(&mut OpenDocument, Encoding),
    ) {
        self.change_document(path, |document, encoding| {
            let mut document = document?;
            edit(&mut document, encoding);
            Some(document)
        });

        let until_now = self.until_edit.send_replace(Interruption::default());
        until_now.trigger();
    }

    /// Goes back to the file on disk.
    pub(super) fn close_document(&self, path: &Path) {
        self.change_document(path, |_, _| None);
    }

    /// Something at this path was created, changed or removed.
    pub(super) fn disk_changed(&self, path: PathBuf) {
        if let Some(folder) = path.parent() {
            self.state.lock().workspace.invalidate(folder);
        }
        self.forget_previews();
        self.look_for_files(&path);
        self.tell_checker(Event::DiskChanged(path));
    }

    /// An earlier version is the disk with what differs put back, so any change there outdates it.
    pub(super) fn forget_previews(&self) {
        self.state.lock().previews.forget_all();
    }

    /// The client says that the file at `path` was deleted, so a document for it is not a new one.
    pub(super) fn file_deleted(&self, path: PathBuf) {
        if self.state.lock().documents.contains_key(&path) {
            self.change_document(&path, |document, _| {
                let mut document = document?;
                document.presence = Presence::OnDisk;
                document.look_for_file(&path);
                Some(document)
            });
        }
        self.disk_changed(path);
    }

    /// Notes which of the documents at or below `top` have lost their file, or have it back.
    pub(super) fn look_for_files(&self, top: &Path) {
        let documents = self.state.lock().documents.clone();

        for (path, document) in documents.iter() {
            if path.starts_with(top) && document.presence_now(path) != document.presence {
                self.change_document(path, |document, _| {
                    let mut document = document?;
                    document.look_for_file(path);
                    Some(document)
                });
            }
        }
    }

    /// Reads the schema file of the settings again.
    pub(super) fn reload_schemas(&self) {
        let mut warnings = Vec::new();
        let mut state = self.state.lock();
        let settings = state.settings.clone();
        configure_workspace(&mut state, &settings, &mut warnings);

        self.tell_checker(Event::EverythingChanged);
        for warning in &warnings {
            self.editor.warn(warning);
        }
    }

    /// Changes the workspace's folders, and has them read again.
    pub(super) fn change_workspace_folders(&self, removed: &[PathBuf], added: Vec<PathBuf>) {
        let mut state = self.state.lock();
        let folders = Arc::make_mut(&mut state.workspace_folders);
        folders.retain(|folder| !removed.contains(folder));
        folders.extend(added);

        self.index.send_replace(None);
        self.request_rescan();
    }

    /// Lays `given` over the initial settings, and has the editor redraw if that changes anything.
    pub(super) fn change_settings(&self, given: &Value) {
        let has_changed = self.apply_settings(given);
        if has_changed {
            let client = self.state.lock().client.clone();
            self.editor.refresh_tokens(&client);
        }
    }

    /// Queues an event for the checker. It is dropped if that thread is gone.
    pub(super) fn tell_checker(&self, event: Event) {
        let _ = self.events.send(event);
    }

    /// Asks the indexer to walk the workspace again, unless that thread is gone.
    pub(super) fn request_rescan(&self) {
        let _ = self.rescans.send(Rescan);
    }

    /// Replaces the document at `path` with what `change` makes of it. `None` is a closed document.
    fn change_document(
        &self,
        path: &Path,
        change: impl FnOnce(Option<OpenDocument>, Encoding) -> Option<OpenDocument>,
    ) {
        let state = &mut *self.state.lock();
        let documents = Arc::make_mut(&mut state.documents);
        let earlier = documents.remove(path);
        let was_open = earlier.is_some();

        let document = change(earlier, state.client.encoding);
        match &document {
            Some(document) if document.presence != Presence::Removed => {
                let text = String::from(&document.text);
                state.workspace.open(path, text.into());
            }
            _ => state.workspace.close(path),
        }
        if let Some(document) = document {
            documents.insert(path.to_owned(), document);
        }

        state.previews.forget_answers();

        // Nothing may have been watching this folder.
        if !was_open && let Some(folder) = path.parent() {
            state.workspace.invalidate(folder);
            state.previews.forget_all();
        }
        self.tell_checker(Event::DocumentChanged(path.to_owned()));
    }

    /// Says whether anything changed.
    fn apply_settings(&self, given: &Value) -> bool {
        let mut warnings = Vec::new();
        let settings = Settings::read(&self.over_initial_settings(given), &mut warnings);

        let mut state = self.state.lock();
        let has_changed = *state.settings != settings;
        if has_changed {
            super::log::set_level(settings.log_level);
            tracing::info!("Settings: {}", settings.summary());

            // VS Code sends another shell whenever the user switches terminals.
            if !settings.needs_no_check_after(&state.settings) {
                configure_workspace(&mut state, &settings, &mut warnings);
                self.tell_checker(Event::EverythingChanged);
            }
            state.settings = Arc::new(settings);
        }

        for warning in &warnings {
            self.editor.warn(warning);
        }
        has_changed
    }

    fn over_initial_settings(&self, given: &Value) -> Value {
        let initial = self.initial_settings.lock();
        let mut merged = initial.as_object().cloned().unwrap_or_default();

        if let Some(members) = given.as_object() {
            merged.extend(members.clone());
        }
        Value::Object(merged)
    }
}

fn configure_workspace(state: &mut State, settings: &Settings, warnings: &mut Vec<Warning>) {
    let mut options = Options {
        provider_versions: Vec::new(),
        engine: settings.engine,
        schemas: None,
        var_files: settings.var_files.clone(),
        workspace: settings.workspace.clone(),
        root: settings.root_path(&state.workspace_folders),
        by_root: settings.choices_by_root(&state.workspace_folders),
    };
    if let Some(path) = settings.schema_path(&state.workspace_folders) {
        match iac_workspace::read_schemas(&path) {
            Ok(schemas) => options.schemas = Some(schemas),
            Err(reason) => warnings.push(Warning::UnusableSchemaFile(reason)),
        }
    }
    state.workspace.set_options(options);
    state.previews.forget_all();

    if !settings.fetch_schemas {
        state.workspace.forget_fetched_schemas();
    }
}
