//! Walking the workspace and reading its modules, apart from everything that a user waits for.

use super::diagnostics::Event;
use super::state::Shared;
use super::watcher::Watcher;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tower_lsp::lsp_types::*;

/// A checkout changes many files, and one walk after the burst serves them all.
const BURST: Duration = Duration::from_millis(30);

pub(super) fn run(shared: &Arc<Shared>, watcher: &Watcher, rescans: &Receiver<()>) {
    let mut progress = Progress::begin(shared);
    let mut is_first = true;
    loop {
        let state = shared.snapshot();
        let discovery = iac_workspace::discover(&state.workspace, &state.roots);
        let newly_watched: Vec<_> = discovery
            .folders
            .iter()
            .filter(|folder| watcher.watch(folder))
            .collect();
        // What happened in a folder before it was watched would be missed.
        for &folder in newly_watched
            .iter()
            .filter(|folder| !is_first || state.has_open_file(folder))
        {
            state.workspace.invalidate(folder);
            _ = shared.events.send(Event::Changed(folder.clone()));
        }
        let folders: Vec<_> = discovery.files.keys().cloned().collect();
        for (done, folder) in folders.iter().enumerate() {
            shared.snapshot().workspace.index(folder);
            progress
                .as_ref()
                .filter(|_| done % 50 == 49)
                .inspect(|progress| progress.report(done, folders.len()));
        }
        drop(progress.take());
        let is_behind = *shared.snapshot().roots != *state.roots;
        if !is_behind {
            shared.indexed.send_replace(Some(Arc::new(folders)));
        }
        _ = shared.events.send(Event::Discovered(discovery.files));
        if std::mem::take(&mut is_first) {
            shared.refresh_views();
        }
        if newly_watched.is_empty() && !is_behind && rescans.recv().is_err() {
            return;
        }
        while rescans.recv_timeout(BURST).is_ok() && shared.indexed.borrow().is_some() {}
    }
}

/// Reports go through a task of their own, since the client must first agree, and may never do so.
struct Progress(tokio::sync::mpsc::UnboundedSender<WorkDoneProgress>);

impl Progress {
    fn begin(shared: &Shared) -> Option<Self> {
        let client = Some(shared.client.clone()).filter(|_| shared.snapshot().client.progress)?;
        let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
        shared.runtime.spawn(async move {
            let token = NumberOrString::String("iac-ls/index".to_owned());
            client
                .send_request::<request::WorkDoneProgressCreate>(WorkDoneProgressCreateParams {
                    token: token.clone(),
                })
                .await
                .ok()?;
            while let Some(report) = receiver.recv().await {
                client
                    .send_notification::<notification::Progress>(ProgressParams {
                        token: token.clone(),
                        value: ProgressParamsValue::WorkDone(report),
                    })
                    .await;
            }
            Some(())
        });
        _ = sender.send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: "Indexing modules".to_owned(),
            percentage: Some(0),
            ..Default::default()
        }));
        Some(Self(sender))
    }

    fn report(&self, done: usize, total: usize) {
        _ = self
            .0
            .send(WorkDoneProgress::Report(WorkDoneProgressReport {
                percentage: Some((100 * done / total) as u32),
                ..Default::default()
            }));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        _ = self
            .0
            .send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    }
}
