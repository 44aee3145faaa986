//! Keeps every file's diagnostics current, and tells the editor when its other views are not.
//!
//! One thread checks folder after folder, those with an open file first. Each check and each request
//! records what it read, and a change to any of that queues the check again. Events are taken only
//! between checks, so none is missed.

mod publish;
mod readers;
mod schemas;

use super::errors::Warning;
use super::events::{Event, FilesByFolder};
use super::session::Session;
use super::state::{State, TrackedCheck};
use super::watcher::Watcher;
use iac_model::FileKind;
use iac_value::contain_panic;
use iac_workspace::Consulted;
use publish::Reports;
use readers::Readers;
use rustc_hash::FxHashMap;
use schemas::SchemaFetcher;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Views are drawn again after a pause this long, and not at each key.
const PAUSE: Duration = Duration::from_millis(150);

/// The checker's thread.
pub(super) fn run(session: Arc<Session>, watcher: Arc<Watcher>, events: &Receiver<Event>) {
    let mut checker = Checker::new(session, watcher);

    loop {
        if checker.queue.is_empty() {
            let event = match checker.staleness {
                Some(Staleness { since, .. }) => {
                    events.recv_timeout(PAUSE.saturating_sub(since.elapsed()))
                }
                None => events.recv().map_err(RecvTimeoutError::from),
            };

            match event {
                Ok(event) => checker.handle(event),
                Err(RecvTimeoutError::Timeout) => checker.refresh_views(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        for event in events.try_iter() {
            checker.handle(event);
        }

        if checker.session.is_shut_down() {
            return;
        }
        checker.check_next();
        checker.follow_ties();
    }
}

struct Checker {
    session: Arc<Session>,
    watcher: Arc<Watcher>,
    /// What the indexer's last walk found.
    discovered: FilesByFolder,
    last_checks: FxHashMap<PathBuf, LastCheck>,
    readers: Readers,
    /// The folders to check.
    queue: BTreeSet<PathBuf>,
    /// It comes first, so that a slow folder cannot keep the one that is typed in waiting.
    last_edited: Option<PathBuf>,
    /// The folders with findings that go away once something calls them.
    taken_for_roots: BTreeSet<PathBuf>,
    /// The workspace's, when the checks that rest on it were last queued.
    ties_epoch: u64,
    schemas: SchemaFetcher,
    /// `None` while the editor's views are current.
    staleness: Option<Staleness>,
}

#[derive(Default)]
struct LastCheck {
    consulted: Consulted,
    reports: Reports,
}

/// What has changed since the editor was last told to draw its views again.
struct Staleness {
    /// The time of the last change.
    since: Instant,
    /// The one document that all the changes were to, if there is one.
    only_document: Option<PathBuf>,
}

// From events to the queue.
impl Checker {
    fn new(session: Arc<Session>, watcher: Arc<Watcher>) -> Self {
        Self {
            session,
            watcher,
            discovered: FilesByFolder::new(),
            last_checks: FxHashMap::default(),
            readers: Readers::default(),
            queue: BTreeSet::new(),
            last_edited: None,
            taken_for_roots: BTreeSet::new(),
            ties_epoch: 0,
            schemas: SchemaFetcher::default(),
            staleness: None,
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::DocumentChanged(path) => self.document_changed(path),
            Event::FolderChanged(folder) => self.folder_changed(&folder),
            Event::DiskChanged(path) => self.disk_changed(&path),
            Event::Discovered(files) => self.replace_discovered(files),
            Event::Consulted(consulted) => self.record(None, &consulted),
            Event::EverythingChanged => self.everything_changed(),
            Event::LostTrack => {
                tracing::warn!("Some changes on disk were not reported, so all is read again");

                // Every path starts with the empty one.
                self.session.look_for_files(Path::new(""));
                self.session.forget_previews();
                self.invalidate_under(Path::new(""));
                self.session.request_rescan();
            }
        }
    }

    fn document_changed(&mut self, path: PathBuf) {
        if let Some(folder) = path.parent() {
            self.queue_with_readers(folder);
            self.last_edited = Some(folder.to_owned());
        }
        self.queue
            .extend(self.readers.of_data(&path).unwrap_or_default());
        self.mark_stale(Some(path));
    }

    fn folder_changed(&mut self, folder: &Path) {
        self.queue_with_readers(folder);
        self.mark_stale(None);
    }

    fn everything_changed(&mut self) {
        self.queue.extend(self.last_checks.keys().cloned());
        self.mark_stale(None);

        if let Some(schema_file) = self.session.snapshot().schema_file() {
            self.watcher.watch_file(&schema_file);
        }
    }

    fn disk_changed(&mut self, path: &Path) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };

        let was_folder = self.watcher.forget(path);
        let is_folder = was_folder || path.is_dir();
        let governs_subfolders = name == iac_workspace::SETTINGS_FILE || name == ".gitignore";
        if is_folder {
            self.invalidate_under(path);
        } else if governs_subfolders {
            self.invalidate_under(folder);
        }

        let is_source = FileKind::of(path).is_some();
        let is_manifest = name == "modules.json";
        if is_source || is_manifest || name == ".terraform.lock.hcl" {
            self.folder_changed(folder);
        }
        self.data_changed(path);

        let schema_file = self.session.snapshot().schema_file();
        if schema_file.is_some_and(|file| file.starts_with(path)) {
            self.session.reload_schemas();
        }

        let names = self.discovered.get(folder);
        let was_discovered = names.is_some_and(|names| names.contains(name));
        let came_or_went = is_source && was_discovered != path.symlink_metadata().is_ok();
        if is_folder || governs_subfolders || came_or_went || is_manifest {
            self.session.request_rescan();
        }
    }

    /// Queues the checks that read what is at `path` through a function, or as a link.
    fn data_changed(&mut self, path: &Path) {
        let Some(readers) = self.readers.of_data(path) else {
            return;
        };

        let workspace = self.session.snapshot().workspace;
        if let Some(holder) = path.parent() {
            workspace.invalidate(holder);
        }

        for reader in readers {
            // A folder remembers where its links and its modules' sources lead.
            workspace.invalidate(&reader);
            self.queue.insert(reader);
        }
        self.mark_stale(None);
    }

    /// Queues the checks that asked who runs, includes or writes something, if that has changed.
    fn follow_ties(&mut self) {
        let epoch = self.session.snapshot().workspace.ties_epoch();
        if std::mem::replace(&mut self.ties_epoch, epoch) == epoch {
            return;
        }

        let askers = self
            .last_checks
            .iter()
            .filter(|(_, last)| last.consulted.ties);
        self.queue.extend(askers.map(|(folder, _)| folder.clone()));
        self.mark_stale(None);
    }

    /// Queues the folders that have gained or lost files.
    fn replace_discovered(&mut self, files: FilesByFolder) {
        let earlier = std::mem::replace(&mut self.discovered, files);

        for folder in earlier.keys().chain(self.discovered.keys()) {
            if earlier.get(folder) != self.discovered.get(folder) {
                self.queue.insert(folder.clone());
            }
        }

        // The index is there now, and may know new callers.
        self.mark_stale(None);
    }

    /// Treats every folder at or below `path` that has been read as changed.
    fn invalidate_under(&mut self, path: &Path) {
        let workspace = self.session.snapshot().workspace;

        for folder in self.readers.folders_under(path) {
            workspace.invalidate(&folder);
            self.folder_changed(&folder);
        }
    }

    fn queue_with_readers(&mut self, folder: &Path) {
        self.queue.insert(folder.to_owned());
        self.queue.extend(self.readers.of_folder(folder).cloned());
    }

    fn mark_stale(&mut self, mut document: Option<PathBuf>) {
        if let Some(earlier) = &self.staleness
            && earlier.only_document != document
        {
            document = None;
        }

        self.staleness = Some(Staleness {
            since: Instant::now(),
            only_document: document,
        });
    }
}

// From the queue to the editor.
impl Checker {
    /// An edit stops the check, which is then done again. A panic costs only that folder's
    /// diagnostics.
    fn check_next(&mut self) {
        let until_edit = self.session.until_edit.borrow().clone();
        let state = self.session.snapshot();
        let Some(folder) = self.take_next(&state) else {
            return;
        };

        let was_parsed = state.workspace.is_parsed(&folder);
        let start = Instant::now();

        let outcome = contain_panic(|| match until_edit.run(|| self.check(&state, &folder)) {
            Ok(check) => {
                let (name, count) = (folder.display(), check.findings.len());
                tracing::debug!(
                    "Checked {name} in {:.1?}: {count} findings",
                    start.elapsed()
                );
                self.finish(&state, &folder, check);

                // It was parsed for this check alone.
                if !was_parsed && !self.session.snapshot().has_open_file(&folder) {
                    state.workspace.release(&folder);
                }
            }
            Err(_) => {
                tracing::debug!("An edit stopped the check of {}", folder.display());
                self.queue.insert(folder.clone());
            }
        });

        if outcome.is_none() {
            self.publish(&state, &folder, Reports::default());
            self.session.editor.warn(&Warning::CheckPanicked(folder));
        }
    }

    fn take_next(&mut self, state: &State) -> Option<PathBuf> {
        for folder in self
            .last_edited
            .as_deref()
            .into_iter()
            .chain(state.open_folders())
        {
            if let Some(queued) = self.queue.take(folder) {
                return Some(queued);
            }
        }
        self.queue.pop_first()
    }

    fn check(&mut self, state: &State, folder: &Path) -> TrackedCheck {
        let is_open = state.has_open_file(folder);
        if !state.settings.fetch_schemas {
            self.schemas.forget();
        } else if is_open {
            self.schemas.fetch_for(&self.session, state, folder);
        }

        if is_open || self.discovered.contains_key(folder) {
            state.check_tracked(folder)
        } else {
            state.workspace.retie(folder);
            TrackedCheck::default()
        }
    }

    fn finish(&mut self, state: &State, folder: &Path, mut check: TrackedCheck) {
        self.share(state, folder, &mut check);

        let names = self.discovered.get(folder);
        let reports = publish::reports(state, folder, names, &check.findings);
        self.publish(state, folder, reports);

        let Some(mut last) = self.last_checks.remove(folder) else {
            return;
        };
        self.readers.remove(folder, &last.consulted);
        if check.consulted.folders.is_empty() && last.reports.is_empty() {
            state.workspace.release(folder);
            return;
        }

        self.record(Some(folder), &check.consulted);
        last.consulted = check.consulted;
        self.last_checks.insert(folder.to_owned(), last);
    }

    /// Passes on what a check means for other folders, and adds what theirs mean for this one.
    fn share(&mut self, state: &State, folder: &Path, check: &mut TrackedCheck) {
        let foreign = std::mem::take(&mut check.foreign);

        if check
            .findings
            .iter()
            .chain(&foreign)
            .any(|finding| finding.assumes_root)
        {
            self.taken_for_roots.insert(folder.to_owned());
        } else {
            self.taken_for_roots.remove(folder);
        }

        let mut changed = state.foreign.replace(folder, foreign);
        for root in &self.taken_for_roots {
            let is_read = root != folder && check.consulted.folders.contains(root);
            if is_read && state.workspace.is_library(&state.workspace.module(root)) {
                changed.insert(root.clone());
            }
        }

        // A module that this folder has begun to call may now have other provider versions.
        for called in state.workspace.called_folders(folder) {
            let is_unaware = |last: &LastCheck| !last.consulted.folders.contains(folder);
            if self.last_checks.get(&called).is_some_and(is_unaware)
                && state.workspace.follows_callers(&called)
            {
                changed.insert(called);
            }
        }

        self.queue.extend(changed);
        state
            .foreign
            .add_to(&mut check.findings, &state.workspace, folder);
    }

    fn publish(&mut self, state: &State, folder: &Path, reports: Reports) {
        let last = self.last_checks.entry(folder.to_owned()).or_default();
        let earlier = std::mem::replace(&mut last.reports, reports);

        publish::send_changes(&self.session.editor, &state.client, earlier, &last.reports);
    }

    /// Arranges for a check, or else the views, to be done again when something that it read changes.
    fn record(&mut self, reader: Option<&Path>, consulted: &Consulted) {
        let unwatched = self.readers.add(reader, consulted, &self.watcher);

        if !unwatched.folders.is_empty() || !unwatched.others.is_empty() {
            self.session.forget_previews();
        }
        for folder in &unwatched.folders {
            self.session.snapshot().workspace.invalidate(folder);
            self.session.look_for_files(folder);
            self.folder_changed(folder);
        }
        for path in &unwatched.others {
            self.data_changed(path);
        }
    }

    fn refresh_views(&mut self) {
        let Some(staleness) = self.staleness.take() else {
            return;
        };

        let client = self.session.snapshot().client;
        self.session.editor.refresh_views(&client);

        // A client pulls after an edit by itself, but perhaps before another change that followed.
        if client.pulls_diagnostics && staleness.only_document.is_none() {
            self.session.editor.refresh_diagnostics();
        }
    }
}
