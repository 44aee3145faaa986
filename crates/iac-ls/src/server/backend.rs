//! The protocol's methods: the lifecycle, notifications, and the way from each request to its handler.

use super::capabilities::{ClientAbilities, server_capabilities};
use super::diagnostics::{Checker, Event};
use super::documents::{OpenDocument, path_of};
use super::handlers::{self, Request};
use super::settings::SECTION;
use super::state::{Shared, State};
use super::watcher::Watcher;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspServiceBuilder};

pub(super) struct Backend {
    shared: Arc<Shared>,
    /// Until the background threads start.
    receivers: Mutex<Option<(Receiver<Event>, Receiver<()>)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// Offered even beside another server.
    Nothing,
    FullMode,
    /// Its answer would be wrong without every caller.
    Index,
    /// The same, but offered beside another server too.
    IndexInAnyMode,
}

impl Backend {
    pub(super) fn new(client: Client) -> Self {
        let ((events, event_receiver), (rescans, rescan_receiver)) = (channel(), channel());
        let (runtime, indexed) = (
            tokio::runtime::Handle::current(),
            tokio::sync::watch::Sender::new(None),
        );
        let shared = Shared {
            client,
            runtime,
            state: Mutex::new(State::new()),
            events,
            rescans,
            indexed,
            initial_settings: Mutex::default(),
        };
        Self {
            shared: Arc::new(shared),
            receivers: Mutex::new(Some((event_receiver, rescan_receiver))),
        }
    }

    pub(super) fn with_methods(builder: LspServiceBuilder<Self>) -> LspServiceBuilder<Self> {
        // Lets the tests see that a panic costs one request.
        #[cfg(debug_assertions)]
        let builder = builder.custom_method("iac-ls/panic", Self::panic);
        builder
            .custom_method("iac-ls/impact", Self::impact)
            .custom_method(super::frames::MALFORMED, Self::malformed)
    }

    /// Takes the snapshot before any wait, so that it is of the text that the request was made on.
    async fn answer<P: Send + 'static, T: Default + Send + 'static>(
        &self,
        needs: Needs,
        params: P,
        handler: fn(&Request, P) -> T,
    ) -> Result<T> {
        let (state, mut indexed) = (self.shared.snapshot(), self.shared.indexed.subscribe());
        if matches!(needs, Needs::FullMode | Needs::Index) && state.settings.is_companion {
            return Ok(T::default());
        }
        if matches!(needs, Needs::Index | Needs::IndexInAnyMode) {
            _ = indexed.wait_for(Option::is_some).await;
        }
        let request = Request {
            state,
            folders: indexed.borrow().clone(),
        };
        tokio::task::spawn_blocking(move || handler(&request, params))
            .await
            .map_err(|_| Error::internal_error())
    }

    async fn impact(&self, params: handlers::ImpactParams) -> Result<Value> {
        self.answer(Needs::IndexInAnyMode, params, handlers::impact)
            .await?
            .transpose()
            .map(Option::unwrap_or_default)
    }

    async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }

    #[cfg(debug_assertions)]
    async fn panic(&self) -> Result<()> {
        self.answer(Needs::Nothing, (), |_, ()| panic!("as requested"))
            .await
    }

    fn pull_settings(&self) {
        let shared = self.shared.clone();
        tokio::spawn(async move {
            let answers = shared
                .client
                .configuration(vec![ConfigurationItem {
                    scope_uri: None,
                    section: Some(SECTION.to_owned()),
                }])
                .await
                .ok()?;
            shared
                .apply_settings(answers.first()?)
                .then(|| shared.refresh_views())
        });
    }

    fn files_changed(&self, uris: impl Iterator<Item = String>) {
        uris.filter_map(|uri| Url::parse(&uri).ok())
            .for_each(|uri| self.shared.disk_changed(path_of(&uri)));
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let folders = params
            .workspace_folders
            .as_ref()
            .map(|folders| folders.iter().map(|folder| &folder.uri).collect::<Vec<_>>());
        let roots = folders
            .unwrap_or(params.root_uri.iter().collect())
            .into_iter()
            .filter(|uri| uri.scheme() == "file")
            .map(path_of);
        {
            let mut state = self.shared.state.lock();
            (state.roots, state.client) = (
                Arc::new(roots.collect()),
                Arc::new(ClientAbilities::of(&params)),
            );
        }
        let options = params.initialization_options.unwrap_or_default();
        *self.shared.initial_settings.lock() = options.get(SECTION).unwrap_or(&options).clone();
        self.shared.apply_settings(&Value::Null);
        let state = self.shared.snapshot();
        Ok(InitializeResult {
            capabilities: server_capabilities(&state.client, &state.settings)
                .map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo {
                name: "iac-ls".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let Some((events, rescans)) = self.receivers.lock().take() else {
            return;
        };
        let (shared, watcher) = (
            self.shared.clone(),
            Arc::new(Watcher::new(self.shared.clone())),
        );
        let checker = (shared.clone(), watcher.clone());
        let started = crate::spawn(move || Checker::run(checker.0, checker.1, &events))
            .and_then(|_| crate::spawn(move || super::index::run(&shared, &watcher, &rescans)));
        _ = started.map_err(|error| {
            self.shared
                .warn(format!("A background thread could not be started: {error}"))
        });
        let (client, abilities) = (self.shared.client.clone(), self.shared.snapshot().client);
        if abilities.has_settings {
            self.pull_settings();
        }
        if abilities.watches_files {
            let register_options = Some(
                json!({ "watchers": [{ "globPattern": "**/*.{tf,tofu,tfvars,hcl,json,toml}" }] }),
            );
            let registration = Registration {
                id: "files".to_owned(),
                method: "workspace/didChangeWatchedFiles".to_owned(),
                register_options,
            };
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem {
            uri, version, text, ..
        } = params.text_document;
        self.shared.change_document(&uri, |document, _| {
            *document = Some(OpenDocument {
                uri: uri.clone(),
                version,
                text: text.into(),
            })
        });
    }

    // Nothing may be awaited before the edit is applied, or edits could overtake each other.
    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.shared
            .change_document(&params.text_document.uri, |document, client| {
                if let Some(document) = document {
                    params
                        .content_changes
                        .iter()
                        .for_each(|change| document.apply(change, client.encoding));
                    document.version = params.text_document.version;
                }
            });
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.shared.disk_changed(path_of(&params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.shared
            .change_document(&params.text_document.uri, |document, _| *document = None);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        let given = params
            .settings
            .get(SECTION)
            .or(Some(&params.settings).filter(|_| !self.shared.snapshot().client.has_settings));
        match given {
            Some(given) => {
                _ = self
                    .shared
                    .apply_settings(given)
                    .then(|| self.shared.refresh_views())
            }
            None => self.pull_settings(),
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let mut state = self.shared.state.lock();
        let roots = Arc::make_mut(&mut state.roots);
        roots.retain(|root| {
            params
                .event
                .removed
                .iter()
                .all(|folder| path_of(&folder.uri) != *root)
        });
        roots.extend(params.event.added.iter().map(|folder| path_of(&folder.uri)));
        self.shared.indexed.send_replace(None);
        _ = self.shared.rescans.send(());
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.files_changed(params.changes.into_iter().map(|change| change.uri.into()));
    }

    async fn did_create_files(&self, params: CreateFilesParams) {
        self.files_changed(params.files.into_iter().map(|file| file.uri));
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        self.files_changed(
            params
                .files
                .into_iter()
                .flat_map(|file| [file.old_uri, file.new_uri]),
        );
    }

    async fn did_delete_files(&self, params: DeleteFilesParams) {
        self.files_changed(params.files.into_iter().map(|file| file.uri));
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        let items = self
            .answer(Needs::Nothing, params, handlers::diagnostics)
            .await?
            .unwrap_or_default();
        let full_document_diagnostic_report = FullDocumentDiagnosticReport {
            result_id: None,
            items,
        };
        Ok(
            DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
                related_documents: None,
                full_document_diagnostic_report,
            })
            .into(),
        )
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        let resolved = self
            .answer(Needs::FullMode, lens.clone(), handlers::lens_command)
            .await?;
        Ok(CodeLens {
            command: resolved.or_else(|| Some(Command::default())),
            ..lens
        })
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.answer(Needs::FullMode, params, handlers::prepare_rename)
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.answer(Needs::Index, params, handlers::rename)
            .await?
            .transpose()
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.answer(Needs::Nothing, params, handlers::hover).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.answer(Needs::Nothing, params, handlers::code_action)
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.answer(Needs::FullMode, params, handlers::completion)
            .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.answer(Needs::FullMode, params, handlers::signature_help)
            .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.answer(Needs::FullMode, params, handlers::formatting)
            .await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.answer(Needs::FullMode, params, handlers::range_formatting)
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.answer(Needs::FullMode, params, handlers::goto_definition)
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.answer(Needs::Index, params, handlers::references)
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.answer(Needs::FullMode, params, handlers::document_highlight)
            .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(Needs::FullMode, params, handlers::document_symbol)
            .await?
            .transpose()
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.answer(Needs::Index, params, handlers::symbol).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.answer(Needs::FullMode, params, handlers::prepare_call_hierarchy)
            .await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.answer(Needs::Index, params, handlers::incoming_calls)
            .await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.answer(Needs::Index, params, handlers::outgoing_calls)
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(Needs::FullMode, params, handlers::code_lens)
            .await?
            .transpose()
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.answer(Needs::FullMode, params, handlers::semantic_tokens_full)
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(Needs::FullMode, params, handlers::inlay_hint)
            .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(Needs::FullMode, params, handlers::document_link)
            .await?
            .transpose()
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(Needs::FullMode, params, handlers::folding_range)
            .await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.answer(Needs::FullMode, params, handlers::selection_range)
            .await
    }
}
