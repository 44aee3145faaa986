//! The messages that the server sends without being asked.

use super::abilities::ClientAbilities;
use super::errors::Warning;
use super::settings::SECTION;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp::Client;
use tower_lsp::lsp_types::{self as lsp, notification, request};

const WATCHED_FILES: &str = "**/*.{tf,tofu,tfvars,hcl,json,toml}";

/// The client, as any thread can reach it. A method waits for it only if it says so.
pub(super) struct Editor {
    client: Client,
    runtime: Handle,
}

impl Editor {
    /// Must be called on the runtime that serves `client`.
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            runtime: Handle::current(),
        }
    }

    /// Shows a warning to the user.
    pub(super) fn warn(&self, warning: &Warning) {
        let client = self.client.clone();
        let message = format!("iac-ls: {warning}");

        self.runtime.spawn(async move {
            client
                .show_message(lsp::MessageType::WARNING, message)
                .await;
        });
    }

    /// Replaces a file's diagnostics. It blocks until they are on their way, which keeps them in
    /// order, so it is only for background threads.
    pub(super) fn publish_diagnostics(
        &self,
        uri: lsp::Url,
        diagnostics: Vec<lsp::Diagnostic>,
        version: Option<i32>,
    ) {
        let sending = self.client.publish_diagnostics(uri, diagnostics, version);
        self.runtime.block_on(sending);
    }

    /// Has the client pull the diagnostics of its open files again.
    pub(super) fn refresh_diagnostics(&self) {
        self.refresh::<request::WorkspaceDiagnosticRefresh>();
    }

    /// Has the client ask again for lenses, hints and colours, as far as it can be told to.
    pub(super) fn refresh_views(&self, abilities: &ClientAbilities) {
        if abilities.refreshes_lenses {
            self.refresh::<request::CodeLensRefresh>();
        }
        if abilities.refreshes_hints {
            self.refresh::<request::InlayHintRefreshRequest>();
        }
        if abilities.refreshes_tokens {
            self.refresh::<request::SemanticTokensRefresh>();
        }
    }

    /// Asks the client for our section of its settings, and waits for the answer.
    pub(super) async fn settings(&self) -> Option<Value> {
        let item = lsp::ConfigurationItem {
            scope_uri: None,
            section: Some(SECTION.to_owned()),
        };

        let answers = self.client.configuration(vec![item]).await.ok()?;
        answers.into_iter().next()
    }

    /// Asks the client to report changes to the kinds of file that the server reads.
    pub(super) fn watch_files(&self) {
        let client = self.client.clone();
        let registration = lsp::Registration {
            id: "files".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(json!({ "watchers": [{ "globPattern": WATCHED_FILES }] })),
        };

        self.runtime
            .spawn(async move { client.register_capability(vec![registration]).await });
    }

    /// Shows a progress bar until the result is dropped.
    pub(super) fn begin_progress(&self, token: &str, title: &str) -> Progress {
        let (reports, receiver) = unbounded_channel();
        let token = lsp::ProgressToken::String(token.to_owned());
        self.runtime
            .spawn(forward_progress(self.client.clone(), token, receiver));

        let progress = Progress { reports };
        progress.send(lsp::WorkDoneProgress::Begin(lsp::WorkDoneProgressBegin {
            title: title.to_owned(),
            percentage: Some(0),
            ..Default::default()
        }));
        progress
    }

    fn refresh<R: request::Request<Params = (), Result = ()> + 'static>(&self) {
        let client = self.client.clone();
        self.runtime
            .spawn(async move { client.send_request::<R>(()).await });
    }
}

/// A progress bar in the editor.
pub(super) struct Progress {
    reports: UnboundedSender<lsp::WorkDoneProgress>,
}

impl Progress {
    /// Moves the bar. `total` must not be zero.
    pub(super) fn report(&self, done: usize, total: usize) {
        self.send(lsp::WorkDoneProgress::Report(lsp::WorkDoneProgressReport {
            percentage: Some((100 * done / total) as u32),
            ..Default::default()
        }));
    }

    fn send(&self, report: lsp::WorkDoneProgress) {
        // Nobody receives if the client declined the bar.
        let _ = self.reports.send(report);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(lsp::WorkDoneProgress::End(Default::default()));
    }
}

/// Runs as a task of its own, since the client must first agree, and may never do so.
async fn forward_progress(
    client: Client,
    token: lsp::ProgressToken,
    mut reports: UnboundedReceiver<lsp::WorkDoneProgress>,
) {
    let params = lsp::WorkDoneProgressCreateParams {
        token: token.clone(),
    };
    let agreement = client.send_request::<request::WorkDoneProgressCreate>(params);
    if agreement.await.is_err() {
        return;
    }

    while let Some(report) = reports.recv().await {
        let params = lsp::ProgressParams {
            token: token.clone(),
            value: lsp::ProgressParamsValue::WorkDone(report),
        };
        client
            .send_notification::<notification::Progress>(params)
            .await;
    }
}
