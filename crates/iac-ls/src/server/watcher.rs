//! Notices changes on disk, which not every client reports.
//!
//! The system watches folders, and names each by one path only. So only real folders are watched,
//! and a change there is reported under every path that was seen to lead to it.

mod links;
mod trees;

use super::errors::Warning;
use super::events::Event;
use super::session::Session;
use links::{Aliases, Route};
use notify::{ErrorKind, EventKindMask, RecommendedWatcher, Watcher as _};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use trees::Trees;

/// Windows cannot rename a folder above a watched one, and macOS starts all watches anew for each
/// that is added. Both watch a whole tree at no cost, which Linux cannot.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

/// Reports folder by folder, so that `.git`, `.terraform` and what git ignores cost nothing.
pub(super) struct Watcher {
    session: Arc<Session>,
    watches: Mutex<Watches>,
    /// Apart from `watches`, since adding a watch waits for the thread that reads these.
    aliases: Arc<Mutex<Aliases>>,
    trees: Arc<Mutex<Trees>>,
    limit_warning: Once,
}

#[derive(Default)]
struct Watches {
    /// `None` if the system refused to give one.
    system: Option<RecommendedWatcher>,
    /// Those that the system watches.
    real_folders: BTreeSet<PathBuf>,
    /// Those that were asked for, as they were spelt.
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl Watcher {
    /// A watcher that reports to `session`, and watches nothing yet.
    pub(super) fn new(session: Arc<Session>) -> Self {
        let aliases = Arc::<Mutex<Aliases>>::default();
        let trees = Arc::<Mutex<Trees>>::default();
        let handler = {
            let (session, aliases, trees) = (session.clone(), aliases.clone(), trees.clone());
            move |event| report(&session, &aliases, &trees, event)
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watches = Watches {
            system: RecommendedWatcher::new(handler, config).ok(),
            ..Watches::default()
        };

        Self {
            session,
            watches: Mutex::new(watches),
            aliases,
            trees,
            limit_warning: Once::new(),
        }
    }

    /// Watches what is directly in a folder, which need not exist. Says whether a change there
    /// would have been missed until now.
    pub(super) fn watch_folder(&self, folder: &Path) -> bool {
        let mut watches = self.watches.lock();
        if watches.folders.contains(folder) || folder.starts_with(iac_workspace::DETACHED) {
            return false;
        }
        watches.folders.insert(folder.to_owned());

        let route = Route::to(folder);
        let has_new_link = self.watch_links(&mut watches, folder, &route);
        self.watch_nearest(&mut watches, &route.end) || has_new_link
    }

    /// The same for whatever is at one path.
    pub(super) fn watch_file(&self, file: &Path) -> bool {
        let mut watches = self.watches.lock();
        if watches.files.contains(file) || file.starts_with(iac_workspace::DETACHED) {
            return false;
        }
        watches.files.insert(file.to_owned());

        let route = Route::to(file);
        let has_new_link = self.watch_links(&mut watches, file, &route);
        self.watch_nearest(&mut watches, parent(&route.end)) || has_new_link
    }

    /// What is removed or replaced takes its watches along. Says whether it held a watched folder.
    pub(super) fn forget(&self, path: &Path) -> bool {
        let watches = &mut *self.watches.lock();

        let real_folders = take_under(&mut watches.real_folders, path);
        if let Some(system) = &mut watches.system {
            for folder in &real_folders {
                // The system may have dropped the watch already.
                let _ = system.unwatch(folder);
            }
        }

        self.trees.lock().forget(&real_folders);
        take_under(&mut watches.files, path);
        let folders = take_under(&mut watches.folders, path);
        !folders.is_empty() || !real_folders.is_empty()
    }

    fn watch_links(&self, watches: &mut Watches, spelt: &Path, route: &Route) -> bool {
        let mut is_new = self.aliases.lock().add(spelt, route);
        for link in &route.links {
            is_new |= self.watch_nearest(watches, parent(link));
        }
        is_new
    }

    /// Watches a real folder or, until it exists, the nearest one above. Says whether that is new.
    fn watch_nearest(&self, watches: &mut Watches, folder: &Path) -> bool {
        let Some(existing) = folder.ancestors().find(|ancestor| ancestor.is_dir()) else {
            return false;
        };
        if !watches.real_folders.insert(existing.to_owned()) {
            return false;
        }

        let mut tops = Vec::new();
        if WATCHES_TREES {
            let opened = self.session.snapshot().workspace_folders;
            tops.extend(opened.iter().map(|folder| Route::to(folder).end));
        }
        let Some((watched, mode)) = self.trees.lock().add(existing, &tops) else {
            return true;
        };

        let is_over_limit = match &mut watches.system {
            Some(system) => system
                .watch(&watched, mode)
                .is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch)),
            None => true,
        };
        if is_over_limit {
            self.limit_warning
                .call_once(|| self.session.editor.warn(&Warning::WatchLimit));
        }
        true
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn take_under(paths: &mut BTreeSet<PathBuf>, top: &Path) -> Vec<PathBuf> {
    let under = paths.range(top.to_owned()..);
    let taken: Vec<PathBuf> = under
        .take_while(|path| path.starts_with(top))
        .cloned()
        .collect();

    for path in &taken {
        paths.remove(path);
    }
    taken
}

fn report(
    session: &Session,
    aliases: &Mutex<Aliases>,
    trees: &Mutex<Trees>,
    event: notify::Result<notify::Event>,
) {
    match event {
        Ok(event) if !event.need_rescan() => {
            for path in event.paths {
                if !trees.lock().is_wanted(&path) {
                    continue;
                }

                let spellings = aliases.lock().spellings(path);
                for spelling in spellings {
                    session.disk_changed(spelling);
                }
            }
        }
        _ => session.tell_checker(Event::LostTrack),
    }
}
