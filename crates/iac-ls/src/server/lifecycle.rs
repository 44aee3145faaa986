//! Sets a session up: the handshake, the background threads, and the editor's settings.

use super::abilities::ClientAbilities;
use super::capabilities::server_capabilities;
use super::convert::from_lsp;
use super::errors::Warning;
use super::events::Inboxes;
use super::session::Session;
use super::settings::SECTION;
use super::watcher::Watcher;
use super::{checker, indexer, parent};
use crate::spawn;
use serde_json::Value;
use std::sync::Arc;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types as lsp;

/// Answers `initialize`.
pub(super) fn initialize(
    session: &Session,
    params: lsp::InitializeParams,
) -> Result<lsp::InitializeResult> {
    let client = ClientAbilities::of(&params);
    let workspace_folders = from_lsp::workspace_folders(&params);
    let editor = params.client_info.as_ref().map(|editor| {
        let version = editor.version.as_deref().unwrap_or_default();
        format!("{} {version}", editor.name)
    });
    let process = params.process_id;

    let options = params.initialization_options.unwrap_or_default();
    let settings = options.get(SECTION).unwrap_or(&options);
    session.initialize(client, workspace_folders, settings.clone());

    let state = session.snapshot();
    tracing::info!(
        "iac-ls {} on {} serves {} in {:?}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        editor.as_deref().unwrap_or("an editor"),
        state.workspace_folders
    );
    if let Some(id) = process {
        parent::exit_with(id);
    }

    let Ok(capabilities) = server_capabilities(&state.client, &state.settings) else {
        return Err(Error::internal_error());
    };

    Ok(lsp::InitializeResult {
        capabilities,
        server_info: Some(lsp::ServerInfo {
            name: "iac-ls".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    })
}

/// Starts the work that must wait until the client is ready for the server's messages.
pub(super) fn start(session: &Arc<Session>, inboxes: Inboxes) {
    if let Err(error) = start_threads(session, inboxes) {
        session.editor.warn(&Warning::ThreadNotStarted(error));
    }

    let client = session.snapshot().client;
    if client.has_settings {
        pull_settings(session);
    }
    if client.has_settings && client.watches_settings {
        session.editor.watch_settings();
    }
    if client.watches_files {
        session.editor.watch_files();
    }
}

/// Some clients send their new settings, under our section or bare. Others only say that
/// something changed, and must be asked.
pub(super) fn settings_changed(session: &Arc<Session>, sent: &Value) {
    if let Some(section) = sent.get(SECTION) {
        session.change_settings(section);
    } else if session.snapshot().client.has_settings {
        pull_settings(session);
    } else {
        session.change_settings(sent);
    }
}

fn start_threads(session: &Arc<Session>, inboxes: Inboxes) -> std::io::Result<()> {
    let Inboxes { events, rescans } = inboxes;
    let watcher = Arc::new(Watcher::new(session.clone()));

    spawn({
        let session = session.clone();
        let watcher = watcher.clone();
        move || checker::run(session, watcher, &events)
    })?;

    let session = session.clone();
    spawn(move || indexer::run(&session, &watcher, &rescans))?;
    Ok(())
}

fn pull_settings(session: &Arc<Session>) {
    let session = session.clone();

    tokio::spawn(async move {
        if let Some(settings) = session.editor.settings().await {
            session.change_settings(&settings);
        }
    });
}
