//! Notices changes on disk, which not every client reports.

use super::errors::Warning;
use super::events::Event;
use super::session::Session;
use notify::{ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

/// Watches folder by folder, so that `.git`, `.terraform` and what git ignores cost nothing.
pub(super) struct Watcher {
    session: Arc<Session>,
    watches: Mutex<Watches>,
    limit_warning: Once,
}

struct Watches {
    /// `None` if the system refused to give one.
    system: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    /// A watcher that reports to `session`, and watches nothing yet.
    pub(super) fn new(session: Arc<Session>) -> Self {
        let receiver = session.clone();
        let handler = move |event: notify::Result<notify::Event>| report(&receiver, event);
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watches = Watches {
            system: RecommendedWatcher::new(handler, config).ok(),
            folders: BTreeSet::new(),
        };

        Self {
            session,
            watches: Mutex::new(watches),
            limit_warning: Once::new(),
        }
    }

    /// Watches a folder or, until it exists, the nearest one above. Says whether that is new.
    pub(super) fn watch(&self, folder: &Path) -> bool {
        let mut watches = self.watches.lock();
        if watches.folders.contains(folder) || folder.starts_with(iac_workspace::DETACHED) {
            return false;
        }
        let Some(existing) = folder.ancestors().find(|ancestor| ancestor.is_dir()) else {
            return false;
        };
        if !watches.folders.insert(existing.to_owned()) {
            return false;
        }

        let is_over_limit = match &mut watches.system {
            Some(system) => system
                .watch(existing, RecursiveMode::NonRecursive)
                .is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch)),
            None => true,
        };
        if is_over_limit {
            self.limit_warning
                .call_once(|| self.session.editor.warn(&Warning::WatchLimit));
        }
        true
    }

    /// A folder that is removed or replaced takes its watches along. Says whether there were any.
    pub(super) fn forget(&self, path: &Path) -> bool {
        let mut watches = self.watches.lock();
        let gone: Vec<PathBuf> = watches
            .folders
            .range(path.to_owned()..)
            .take_while(|folder| folder.starts_with(path))
            .cloned()
            .collect();

        for folder in &gone {
            watches.folders.remove(folder);
            if let Some(system) = &mut watches.system {
                // The system may have dropped the watch already.
                let _ = system.unwatch(folder);
            }
        }
        !gone.is_empty()
    }
}

fn report(session: &Session, event: notify::Result<notify::Event>) {
    match event {
        Ok(event) if !event.need_rescan() => {
            for path in event.paths {
                session.disk_changed(path);
            }
        }
        _ => session.tell_checker(Event::LostTrack),
    }
}
