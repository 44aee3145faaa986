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
        let message = format!("iac-ls: {}", without_links(&warning.to_string()));
        tracing::warn!("{warning}");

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

    /// Has the client ask again for all that rests on other files, as far as it can be told to.
    pub(super) fn refresh_views(&self, abilities: &ClientAbilities) {
        if abilities.refreshes_lenses {
            self.refresh::<request::CodeLensRefresh>();
        }
        if abilities.refreshes_hints {
            self.refresh::<request::InlayHintRefreshRequest>();
        }
        if abilities.hears_of_changes {
            let client = self.client.clone();
            self.runtime
                .spawn(async move { client.send_notification::<Changed>(json!({})).await });
        }
    }

    /// Has the client ask again for colours, if it can be told to.
    pub(super) fn refresh_tokens(&self, abilities: &ClientAbilities) {
        if abilities.refreshes_tokens {
            self.refresh::<request::SemanticTokensRefresh>();
        }
    }

    /// Asks the user, and waits for the choice. There is none if the question was dismissed.
    pub(super) async fn ask(&self, question: &str, choices: &[&str]) -> Option<String> {
        let actions = choices.iter().map(|&title| lsp::MessageActionItem {
            title: title.to_owned(),
            properties: Default::default(),
        });

        let asking = self.client.show_message_request(
            lsp::MessageType::WARNING,
            without_links(question),
            Some(actions.collect()),
        );
        Some(asking.await.ok()??.title)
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
        let options = json!({ "watchers": [{ "globPattern": WATCHED_FILES }] });
        self.register("workspace/didChangeWatchedFiles", options);
    }

    /// Asks the client to say when our settings change. One that is asked for them need not otherwise.
    pub(super) fn watch_settings(&self) {
        self.register("workspace/didChangeConfiguration", json!({}));
    }

    fn register(&self, method: &str, options: Value) {
        let client = self.client.clone();
        let registration = lsp::Registration {
            id: method.to_owned(),
            method: method.to_owned(),
            register_options: Some(options),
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

/// Says that any earlier answer may be out of date.
enum Changed {}

impl notification::Notification for Changed {
    type Params = Value;
    const METHOD: &'static str = "iac-ls/changed";
}

/// Some editors make a link of `[label](target)` in a message, which a file's name could hold.
fn without_links(message: &str) -> String {
    message.replace("](", "] (")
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
