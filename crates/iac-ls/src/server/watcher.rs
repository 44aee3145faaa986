//! Noticing changes on disk, which not every client reports.

use super::diagnostics::Event;
use super::state::Shared;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

pub(super) struct Watcher {
    shared: Arc<Shared>,
    /// Folder by folder, so that `.git`, `.terraform` and what git ignores cost nothing.
    watches: Mutex<(Option<RecommendedWatcher>, BTreeSet<PathBuf>)>,
    complaint: Once,
}

impl Watcher {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        let receiver = shared.clone();
        let handler = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => event
                .paths
                .into_iter()
                .for_each(|path| receiver.disk_changed(path)),
            _ => _ = receiver.events.send(Event::LostTrack),
        };
        let watcher = RecommendedWatcher::new(
            handler,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        );
        Self {
            shared,
            watches: Mutex::new((watcher.ok(), BTreeSet::new())),
            complaint: Once::new(),
        }
    }

    /// Watches a folder or, until it exists, the nearest one above. Says whether that is new.
    pub(super) fn watch(&self, folder: &Path) -> bool {
        let (watcher, watched) = &mut *self.watches.lock();
        if watched.contains(folder) || folder.starts_with(iac_workspace::DETACHED) {
            return false;
        }
        let Some(existing) = folder
            .ancestors()
            .find(|each| each.is_dir())
            .filter(|each| watched.insert(each.to_path_buf()))
        else {
            return false;
        };
        let outcome = watcher
            .as_mut()
            .map(|watcher| watcher.watch(existing, RecursiveMode::NonRecursive));
        if outcome.is_none_or(|outcome| {
            outcome.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch))
        }) {
            self.complaint.call_once(|| self.shared.warn("The system's limit on watched folders is reached, so a change on disk may go unnoticed until the file is opened".to_owned()));
        }
        true
    }

    /// A folder that is removed or replaced takes its watches along. Says whether there were any.
    pub(super) fn forget(&self, path: &Path) -> bool {
        let (watcher, watched) = &mut *self.watches.lock();
        let gone: Vec<PathBuf> = watched
            .range(path.to_owned()..)
            .take_while(|each| each.starts_with(path))
            .cloned()
            .collect();
        for folder in &gone {
            watched.remove(folder);
            watcher.as_mut().map(|watcher| watcher.unwatch(folder));
        }
        !gone.is_empty()
    }
}
