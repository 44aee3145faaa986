//! Keeping every file's diagnostics current.
//!
//! One thread checks folder after folder, those with an open file first. Each check records the folders that it
//! read, and a change to any of them queues it again. Events are taken only between checks, so none is missed.

use super::state::{Shared, State};
use super::watcher::Watcher;
use iac_lint::Severity;
use iac_model::FileKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use tower_lsp::lsp_types::{Diagnostic, Url, request};

pub(super) enum Event {
    /// The content of this folder changed, and the cache knows.
    Changed(PathBuf),
    Disk(PathBuf),
    Discovered(BTreeMap<PathBuf, BTreeSet<OsString>>),
    /// The settings or schemas changed.
    Everything,
    /// The system dropped some events of the watcher.
    LostTrack,
}

#[derive(PartialEq)]
struct Published {
    uri: Url,
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
struct Checked {
    consulted: BTreeSet<PathBuf>,
    files: FxHashMap<PathBuf, Published>,
}

pub(super) struct Checker {
    shared: Arc<Shared>,
    watcher: Arc<Watcher>,
    discovered: BTreeMap<PathBuf, BTreeSet<OsString>>,
    checked: FxHashMap<PathBuf, Checked>,
    /// For each folder, those whose last check read it.
    readers: BTreeMap<PathBuf, FxHashSet<PathBuf>>,
    queue: BTreeSet<PathBuf>,
    /// The providers that schemas were last asked for, by root.
    fetched: FxHashMap<PathBuf, String>,
    /// Something other than typing has changed what lenses and hints would show.
    views_are_stale: bool,
}

impl Checker {
    pub(super) fn run(shared: Arc<Shared>, watcher: Arc<Watcher>, events: &Receiver<Event>) {
        let (discovered, checked, readers, queue, fetched) = Default::default();
        let mut checker = Self {
            shared,
            watcher,
            discovered,
            checked,
            readers,
            queue,
            fetched,
            views_are_stale: false,
        };
        loop {
            if checker.queue.is_empty() {
                if std::mem::take(&mut checker.views_are_stale) {
                    checker.shared.refresh_views();
                }
                let Ok(event) = events.recv() else { return };
                checker.handle(event);
            }
            events.try_iter().for_each(|event| checker.handle(event));
            let state = checker.shared.snapshot();
            let open = state
                .documents
                .keys()
                .filter_map(|path| path.parent())
                .find_map(|folder| checker.queue.take(folder));
            if let Some(folder) = open.or_else(|| checker.queue.pop_first())
                && std::panic::catch_unwind(AssertUnwindSafe(|| checker.check(&state, &folder)))
                    .is_err()
            {
                checker.publish(&state, &folder, FxHashMap::default());
                checker.shared.warn(format!(
                    "Checking {} failed because of a bug, so it has no diagnostics",
                    folder.display()
                ));
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Changed(folder) => self.changed(&folder),
            Event::Disk(path) => self.disk_changed(&path),
            Event::Discovered(discovered) => {
                let earlier = std::mem::replace(&mut self.discovered, discovered);
                let differing = earlier
                    .keys()
                    .chain(self.discovered.keys())
                    .filter(|folder| earlier.get(*folder) != self.discovered.get(*folder));
                self.queue.extend(differing.cloned());
            }
            Event::Everything => self.queue.extend(self.checked.keys().cloned()),
            Event::LostTrack => {
                self.invalidate_under(Path::new(""));
                _ = self.shared.rescans.send(());
            }
        }
    }

    fn changed(&mut self, folder: &Path) {
        self.queue.insert(folder.to_owned());
        self.queue
            .extend(self.readers.get(folder).into_iter().flatten().cloned());
    }

    fn invalidate_under(&mut self, path: &Path) {
        let workspace = self.shared.snapshot().workspace;
        let folders: Vec<PathBuf> = self
            .readers
            .range(path.to_owned()..)
            .map(|(folder, _)| folder)
            .take_while(|folder| folder.starts_with(path))
            .cloned()
            .collect();
        for folder in folders {
            workspace.invalidate(&folder);
            self.changed(&folder);
        }
    }

    fn disk_changed(&mut self, path: &Path) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };
        let is_rule_file = name == iac_workspace::SETTINGS_FILE || name == ".gitignore";
        let is_folder = self.watcher.forget(path) | path.is_dir();
        let is_source = FileKind::of(path).is_some();
        if is_folder || is_rule_file {
            self.invalidate_under(if is_folder { path } else { folder });
        }
        if is_source || name == ".terraform.lock.hcl" || name == "modules.json" {
            self.changed(folder);
            self.views_are_stale = true;
        }
        let is_known = self
            .discovered
            .get(folder)
            .is_some_and(|names| names.contains(name));
        if is_folder || is_rule_file || (is_source && is_known != path.symlink_metadata().is_ok()) {
            _ = self.shared.rescans.send(());
        }
    }

    fn check(&mut self, state: &State, folder: &Path) {
        let is_open = state.has_open_file(folder);
        let (found, consulted) = match is_open || self.discovered.contains_key(folder) {
            true => state
                .workspace
                .tracking(|workspace| state.check(workspace, folder)),
            false => Default::default(),
        };
        let (converter, names) = (state.converter(), self.discovered.get(folder));
        let blank = |path: &Path| Published {
            uri: converter.uri(path),
            version: state.documents.get(path).map(|open| open.version),
            diagnostics: Vec::new(),
        };
        let open = state
            .documents
            .keys()
            .filter(|path| path.parent() == Some(folder));
        let mut files: FxHashMap<PathBuf, Published> =
            open.map(|path| (path.clone(), blank(path))).collect();
        for in_file in found.chunk_by(|left, right| {
            left.location.path().as_os_str() == right.location.path().as_os_str()
        }) {
            let path = in_file[0].location.path();
            let is_listed = path.file_name().is_some_and(|name| {
                name == iac_workspace::SETTINGS_FILE
                    || names.is_some_and(|names| names.contains(name))
            });
            let shown: Vec<_> = in_file
                .iter()
                .filter(|each| is_shown(state, each))
                .collect();
            if !shown.is_empty() && (files.contains_key(path) || is_listed) {
                files
                    .entry(path.to_owned())
                    .or_insert_with(|| blank(path))
                    .diagnostics = converter.diagnostics(shown);
            }
        }
        self.publish(state, folder, files);
        self.note_consulted(state, folder, consulted);
        if !state.settings.fetch_schemas {
            self.fetched.clear();
        } else if is_open {
            self.fetch_schemas(state, folder);
        }
    }

    fn publish(&mut self, state: &State, folder: &Path, files: FxHashMap<PathBuf, Published>) {
        let checked = self.checked.entry(folder.to_owned()).or_default();
        let mut earlier = std::mem::replace(&mut checked.files, files);
        let send = |file: &Published, diagnostics| {
            self.shared
                .runtime
                .block_on(self.shared.client.publish_diagnostics(
                    file.uri.clone(),
                    diagnostics,
                    file.version,
                ))
        };
        let mut must_pull = false;
        for (path, file) in &checked.files {
            let old = earlier.remove(path);
            // A client that pulls an open file's diagnostics would show pushed ones twice.
            if state.client.pulls_diagnostics && file.version.is_some() {
                old.as_ref()
                    .filter(|old| old.version.is_none())
                    .inspect(|old| send(old, Vec::new()));
                must_pull |= old.is_some_and(|old| {
                    old.version == file.version && old.diagnostics != file.diagnostics
                });
            } else if old.as_ref() != Some(file) {
                old.as_ref()
                    .filter(|old| old.uri != file.uri)
                    .inspect(|old| {
                        send(
                            &Published {
                                version: None,
                                uri: old.uri.clone(),
                                diagnostics: Vec::new(),
                            },
                            Vec::new(),
                        )
                    });
                send(file, file.diagnostics.clone());
            }
        }
        earlier.into_values().for_each(|old| {
            send(
                &Published {
                    version: None,
                    ..old
                },
                Vec::new(),
            )
        });
        self.shared
            .refresh::<request::WorkspaceDiagnosticRefresh>(must_pull);
    }

    fn note_consulted(&mut self, state: &State, folder: &Path, consulted: BTreeSet<PathBuf>) {
        let checked = self.checked.entry(folder.to_owned()).or_default();
        for gone in checked.consulted.difference(&consulted) {
            self.readers
                .get_mut(gone)
                .map(|readers| readers.remove(folder));
        }
        for read in &consulted {
            self.readers
                .entry(read.clone())
                .or_default()
                .insert(folder.to_owned());
            // It may have changed between being read and being watched.
            if self.watcher.watch(read) {
                state.workspace.invalidate(read);
                self.queue.extend(self.readers[read].iter().cloned());
            }
        }
        checked.consulted = consulted;
        if checked.consulted.is_empty() {
            self.checked.remove(folder);
            state.workspace.release(folder);
        }
    }

    fn fetch_schemas(&mut self, state: &State, folder: &Path) {
        for (root, _) in state.workspace.usages(folder) {
            let Some(fingerprint) = state.workspace.provider_fingerprint(root.folder()) else {
                continue;
            };
            if self
                .fetched
                .insert(root.folder().to_owned(), fingerprint.clone())
                .as_ref()
                != Some(&fingerprint)
            {
                let (shared, root) = (self.shared.clone(), root.folder().to_owned());
                _ = crate::spawn(move || {
                    _ = shared
                        .snapshot()
                        .workspace
                        .fetch_schemas(&root, &fingerprint, iac_workspace::SCHEMA_TIMEOUT)
                        .map_err(|reason| shared.warn(reason));
                    shared.events.send(Event::Everything).is_ok()
                });
            }
        }
    }
}

/// Hints matter only where someone is looking, and a past version of a file has nothing to mend.
pub(super) fn is_shown(state: &State, found: &iac_lint::Diagnostic) -> bool {
    match state.documents.get(found.location.path()) {
        Some(open) => open.uri.scheme() != "git",
        None => found.severity > Severity::Hint,
    }
}
