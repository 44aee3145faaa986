//! Keeps every file's diagnostics current.
//!
//! One thread checks folder after folder, those with an open file first. Each check records the
//! folders that it read, and a change to any of them queues it again. Events are taken only between
//! checks, so none is missed.

mod publish;
mod schemas;

use super::errors::Warning;
use super::events::{Event, FilesByFolder};
use super::session::Session;
use super::state::{State, TrackedCheck};
use super::watcher::Watcher;
use iac_model::FileKind;
use publish::Reports;
use rustc_hash::{FxHashMap, FxHashSet};
use schemas::SchemaFetcher;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

/// The checker's thread.
pub(super) fn run(session: Arc<Session>, watcher: Arc<Watcher>, events: &Receiver<Event>) {
    let mut checker = Checker::new(session, watcher);

    loop {
        if checker.queue.is_empty() {
            checker.refresh_stale_views();
            let Ok(event) = events.recv() else {
                return;
            };
            checker.handle(event);
        }
        for event in events.try_iter() {
            checker.handle(event);
        }

        checker.check_next();
    }
}

struct Checker {
    session: Arc<Session>,
    watcher: Arc<Watcher>,
    /// What the indexer's last walk found.
    discovered: FilesByFolder,
    last_checks: FxHashMap<PathBuf, LastCheck>,
    /// For each folder, those whose last check read it.
    readers: BTreeMap<PathBuf, FxHashSet<PathBuf>>,
    /// The folders to check.
    queue: BTreeSet<PathBuf>,
    schemas: SchemaFetcher,
    /// Something other than typing has changed what lenses and hints would show.
    views_are_stale: bool,
}

#[derive(Default)]
struct LastCheck {
    consulted: BTreeSet<PathBuf>,
    reports: Reports,
}

// From events to the queue.
impl Checker {
    fn new(session: Arc<Session>, watcher: Arc<Watcher>) -> Self {
        Self {
            session,
            watcher,
            discovered: FilesByFolder::new(),
            last_checks: FxHashMap::default(),
            readers: BTreeMap::new(),
            queue: BTreeSet::new(),
            schemas: SchemaFetcher::default(),
            views_are_stale: false,
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::FolderChanged(folder) => self.queue_with_readers(&folder),
            Event::DiskChanged(path) => self.disk_changed(&path),
            Event::Discovered(files) => self.replace_discovered(files),
            Event::EverythingChanged => self.queue.extend(self.last_checks.keys().cloned()),
            Event::LostTrack => {
                // Every path starts with the empty one.
                self.invalidate_under(Path::new(""));
                self.session.request_rescan();
            }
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
            self.queue_with_readers(folder);
            self.views_are_stale = true;
        }

        let names = self.discovered.get(folder);
        let was_discovered = names.is_some_and(|names| names.contains(name));
        let came_or_went = is_source && was_discovered != path.symlink_metadata().is_ok();
        if is_folder || governs_subfolders || came_or_went || is_manifest {
            self.session.request_rescan();
        }
    }

    /// Queues the folders that have gained or lost files.
    fn replace_discovered(&mut self, files: FilesByFolder) {
        let earlier = std::mem::replace(&mut self.discovered, files);

        for folder in earlier.keys().chain(self.discovered.keys()) {
            if earlier.get(folder) != self.discovered.get(folder) {
                self.queue.insert(folder.clone());
            }
        }
    }

    /// Treats every folder at or below `path` that a check has read as changed.
    fn invalidate_under(&mut self, path: &Path) {
        let workspace = self.session.snapshot().workspace;
        let folders: Vec<PathBuf> = self
            .readers
            .range(path.to_owned()..)
            .map(|(folder, _)| folder)
            .take_while(|folder| folder.starts_with(path))
            .cloned()
            .collect();

        for folder in folders {
            workspace.invalidate(&folder);
            self.queue_with_readers(&folder);
        }
    }

    fn queue_with_readers(&mut self, folder: &Path) {
        self.queue.insert(folder.to_owned());
        if let Some(readers) = self.readers.get(folder) {
            self.queue.extend(readers.iter().cloned());
        }
    }
}

// From the queue to the editor.
impl Checker {
    /// A panic costs only that folder's diagnostics.
    fn check_next(&mut self) {
        let state = self.session.snapshot();
        let Some(folder) = self.take_next(&state) else {
            return;
        };

        let outcome = catch_unwind(AssertUnwindSafe(|| self.check(&state, &folder)));
        if outcome.is_err() {
            self.publish(&state, &folder, Reports::default());
            self.session.editor.warn(&Warning::CheckPanicked(folder));
        }
    }

    fn take_next(&mut self, state: &State) -> Option<PathBuf> {
        for folder in state.open_folders() {
            if let Some(queued) = self.queue.take(folder) {
                return Some(queued);
            }
        }
        self.queue.pop_first()
    }

    fn check(&mut self, state: &State, folder: &Path) {
        let is_open = state.has_open_file(folder);
        let discovered_names = self.discovered.get(folder);
        let check = if is_open || discovered_names.is_some() {
            state.check_tracked(folder)
        } else {
            TrackedCheck::default()
        };

        let reports = publish::reports(state, folder, discovered_names, &check.findings);
        self.publish(state, folder, reports);
        self.record_consulted(state, folder, check.consulted);

        if !state.settings.fetch_schemas {
            self.schemas.forget();
        } else if is_open {
            self.schemas.fetch_for(&self.session, state, folder);
        }
    }

    fn publish(&mut self, state: &State, folder: &Path, reports: Reports) {
        let last = self.last_checks.entry(folder.to_owned()).or_default();
        let earlier = std::mem::replace(&mut last.reports, reports);

        publish::send_changes(&self.session.editor, &state.client, earlier, &last.reports);
    }

    /// Arranges for `folder` to be checked again when one of `consulted` changes.
    fn record_consulted(&mut self, state: &State, folder: &Path, consulted: BTreeSet<PathBuf>) {
        let last = self.last_checks.entry(folder.to_owned()).or_default();
        for no_longer_read in last.consulted.difference(&consulted) {
            if let Some(readers) = self.readers.get_mut(no_longer_read) {
                readers.remove(folder);
            }
        }

        for read in &consulted {
            let readers = self.readers.entry(read.clone()).or_default();
            readers.insert(folder.to_owned());

            // It may have changed between being read and being watched.
            if self.watcher.watch(read) {
                state.workspace.invalidate(read);
                self.queue.extend(readers.iter().cloned());
            }
        }

        if consulted.is_empty() {
            self.last_checks.remove(folder);
            state.workspace.release(folder);
        } else {
            last.consulted = consulted;
        }
    }

    fn refresh_stale_views(&mut self) {
        if self.views_are_stale {
            self.views_are_stale = false;
            self.session.refresh_views();
        }
    }
}
