//! Walks the workspace and reads its modules, apart from everything that a user waits for.

use super::editor::Progress;
use super::events::{Event, Rescan};
use super::session::Session;
use super::state::State;
use super::watcher::Watcher;
use iac_workspace::Workspace;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A checkout changes many files, and one walk after the burst serves them all.
const BURST: Duration = Duration::from_millis(30);
const FOLDERS_PER_REPORT: usize = 50;

/// Trees take some six times the memory of their text. Past this, a root is parsed again when it
/// is needed.
const MAX_KEPT_TEXT: usize = 4 << 20;

/// The folders whose trees were not kept, each with its epoch when it was indexed.
type Released = FxHashMap<PathBuf, u64>;

#[derive(Clone, Copy, PartialEq)]
enum Walk {
    First,
    Later,
}

#[derive(PartialEq)]
enum Outcome {
    Current,
    /// Something may have changed unnoticed during the walk.
    MustRepeat,
}

/// The indexer's thread. It walks once, and again whenever it is asked to.
pub(super) fn run(session: &Session, watcher: &Watcher, rescans: &Receiver<Rescan>) {
    let mut initialised_roots = Vec::new();
    let mut released = Released::default();
    let mut walk = |walk| {
        index_workspace(
            session,
            watcher,
            walk,
            &mut initialised_roots,
            &mut released,
        )
    };

    let mut outcome = walk(Walk::First);

    loop {
        if outcome == Outcome::Current && rescans.recv().is_err() {
            return;
        }
        wait_out_burst(session, rescans);
        outcome = walk(Walk::Later);
    }
}

fn wait_out_burst(session: &Session, rescans: &Receiver<Rescan>) {
    while rescans.recv_timeout(BURST).is_ok() {
        // Without an index, requests may be waiting.
        if session.index.borrow().is_none() {
            break;
        }
    }
}

/// `initialised_roots` are those that the last walk found, and are brought up to date.
fn index_workspace(
    session: &Session,
    watcher: &Watcher,
    walk: Walk,
    initialised_roots: &mut Vec<PathBuf>,
    released: &mut Released,
) -> Outcome {
    let state = session.snapshot();
    let start = Instant::now();
    let mut progress = None;
    if walk == Walk::First && state.client.progress {
        let editor = &session.editor;
        progress = Some(editor.begin_progress("iac-ls/index", "Indexing modules"));
    }

    let discovery = iac_workspace::discover(&state.workspace, &state.workspace_folders);
    let newly_watched = watch_all(watcher, &discovery.folders);

    // What happened in a folder before it was watched would be missed. A file there may have been
    // opened and checked during the walk.
    let watched_state = session.snapshot();
    for &folder in &newly_watched {
        state.workspace.invalidate(folder);
        session.look_for_files(folder);

        if walk == Walk::Later || watched_state.has_open_file(folder) {
            session.tell_checker(Event::FolderChanged(folder.clone()));
        }
    }

    let folders: Vec<PathBuf> = discovery.files.keys().cloned().collect();
    read_modules(session, &folders, progress, released);

    let (count, time) = (folders.len(), start.elapsed());
    match walk {
        Walk::First => tracing::info!("Indexed {count} folders in {time:.1?}"),
        Walk::Later => tracing::debug!("Indexed {count} folders again in {time:.1?}"),
    }
    for folder in &discovery.unreadable {
        tracing::warn!("{} was skipped: {}", folder.path.display(), folder.reason);
    }

    // After the first walk, every folder is checked anyway.
    for root in &discovery.initialised_roots {
        if walk == Walk::Later && !initialised_roots.contains(root) {
            recheck_modules_of(session, &state.workspace, root);
        }
    }
    *initialised_roots = discovery.initialised_roots;

    let is_behind = session.snapshot().workspace_folders != state.workspace_folders;
    if !is_behind {
        session.index.send_replace(Some(Arc::new(folders)));
    }
    session.tell_checker(Event::Discovered(discovery.files));

    if is_behind || !newly_watched.is_empty() {
        Outcome::MustRepeat
    } else {
        Outcome::Current
    }
}

/// A root's local modules can now find what it installed for them. Their last checks may not have
/// known of the root, and then nothing else would have them checked again.
fn recheck_modules_of(session: &Session, workspace: &Workspace, root: &Path) {
    for (_, module) in workspace.tree(root).modules() {
        if !workspace.is_installed(&module.folder) {
            session.tell_checker(Event::FolderChanged(module.folder.clone()));
        }
    }
}

/// Gives the folders that were not watched before.
fn watch_all<'a>(watcher: &Watcher, folders: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let mut newly_watched = Vec::new();
    for folder in folders {
        if watcher.watch_folder(folder) {
            newly_watched.push(folder);
        }
    }
    newly_watched
}

fn index_folder(state: &State, folder: &Path, bytes_read: &mut usize, released: &mut Released) {
    let workspace = &state.workspace;
    let (was_parsed, epoch) = (workspace.is_parsed(folder), workspace.epoch_of(folder));
    if !was_parsed && released.get(folder) == Some(&epoch) {
        return;
    }

    workspace.index(folder);
    for file in &workspace.folder(folder).files {
        *bytes_read += file.text().len();
    }

    if *bytes_read > MAX_KEPT_TEXT && !was_parsed && !state.has_open_file(folder) {
        workspace.release(folder);
        released.insert(folder.to_owned(), epoch);
    }
}

/// Has the workspace learn which module calls which, and then ends the progress bar.
fn read_modules(
    session: &Session,
    folders: &[PathBuf],
    progress: Option<Progress>,
    released: &mut Released,
) {
    let mut bytes_read = 0;

    for (done, folder) in folders.iter().enumerate() {
        // The folder's check will meet the same panic, and tell the user.
        iac_value::contain_panic(|| {
            index_folder(&session.snapshot(), folder, &mut bytes_read, released)
        });

        if let Some(progress) = &progress
            && (done + 1).is_multiple_of(FOLDERS_PER_REPORT)
        {
            progress.report(done, folders.len());
        }
    }
}
