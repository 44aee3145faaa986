//! The protocol's methods, and where each one goes.

use super::convert::{from_lsp, to_lsp};
use super::dispatch::{Needs, answer, answer_or_refuse};
use super::editor::Editor;
use super::events::Inboxes;
use super::handlers::{
    context, editing, findings, impact, navigation, preview, roots, targeting, views,
};
use super::session::Session;
use super::{frames, lifecycle, log, renaming};
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::Arc;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types as lsp;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

/// What tower-lsp calls.
pub(super) struct Backend {
    session: Arc<Session>,
    /// Until the background threads start.
    inboxes: Mutex<Option<Inboxes>>,
}

impl Backend {
    /// The service, with the methods that we add to the protocol.
    pub(super) fn service() -> (LspService<Self>, ClientSocket) {
        let builder = LspService::build(Self::new)
            .custom_method("iac-ls/impact", Self::impact)
            .custom_method("iac-ls/context", Self::context)
            .custom_method("iac-ls/preview", Self::preview)
            .custom_method("iac-ls/roots", Self::roots)
            .custom_method(frames::NOT_JSON, Self::not_json)
            .custom_method(frames::NOT_A_MESSAGE, Self::not_a_message);

        #[cfg(debug_assertions)]
        let builder = builder.custom_method("iac-ls/panic", Self::panic);

        builder.finish()
    }

    fn new(client: Client) -> Self {
        log::start(client.clone());
        let (session, inboxes) = Session::new(Editor::new(client));

        Self {
            session: Arc::new(session),
            inboxes: Mutex::new(Some(inboxes)),
        }
    }

    async fn impact(&self, params: impact::ImpactParams) -> Result<Value> {
        answer_or_refuse(&self.session, Needs::Index, params, impact::impact).await
    }

    async fn context(&self, params: context::ContextParams) -> Result<Option<Value>> {
        answer(&self.session, Needs::Nothing, params, context::context).await
    }

    async fn preview(&self, params: preview::PreviewParams) -> Result<Option<Value>> {
        answer(&self.session, Needs::Index, params, preview::preview).await
    }

    async fn roots(&self, params: roots::RootsParams) -> Result<Option<Value>> {
        answer(&self.session, Needs::Index, params, roots::roots).await
    }

    async fn not_json(&self) -> Result<()> {
        tracing::warn!("The editor sent a message that is not JSON");
        Err(Error::parse_error())
    }

    async fn not_a_message(&self) -> Result<()> {
        tracing::warn!("The editor sent JSON that is no message of the protocol");
        Err(Error::invalid_request())
    }

    /// Lets the tests see that a panic costs one request.
    #[cfg(debug_assertions)]
    async fn panic(&self) -> Result<Option<()>> {
        answer(&self.session, Needs::Nothing, (), |_, ()| {
            panic!("as requested")
        })
        .await
    }

    fn file_changed(&self, uri: &str) {
        if let Ok(uri) = lsp::Url::parse(uri) {
            self.session.disk_changed(from_lsp::path(&uri));
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: lsp::InitializeParams) -> Result<lsp::InitializeResult> {
        lifecycle::initialize(&self.session, params)
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        let Some(inboxes) = self.inboxes.lock().take() else {
            return;
        };
        lifecycle::start(&self.session, inboxes);
    }

    async fn shutdown(&self) -> Result<()> {
        self.session.shut_down();
        Ok(())
    }

    // No notification may await anything before it is applied, or they could overtake each other.

    async fn did_open(&self, params: lsp::DidOpenTextDocumentParams) {
        let path = from_lsp::path(&params.text_document.uri);
        let document = from_lsp::document(params.text_document);
        self.session.open_document(&path, document);
    }

    async fn did_change(&self, params: lsp::DidChangeTextDocumentParams) {
        let path = from_lsp::path(&params.text_document.uri);

        self.session.edit_document(&path, |document, encoding| {
            for change in &params.content_changes {
                from_lsp::apply_change(&mut document.text, change, encoding);
            }
            document.version = params.text_document.version;
        });
    }

    async fn did_save(&self, params: lsp::DidSaveTextDocumentParams) {
        let path = from_lsp::path(&params.text_document.uri);
        self.session.disk_changed(path);
    }

    async fn did_close(&self, params: lsp::DidCloseTextDocumentParams) {
        let path = from_lsp::path(&params.text_document.uri);
        self.session.close_document(&path);
    }

    async fn did_change_configuration(&self, params: lsp::DidChangeConfigurationParams) {
        lifecycle::settings_changed(&self.session, &params.settings);
    }

    async fn did_change_workspace_folders(&self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let removed = from_lsp::folder_paths(&params.event.removed);
        let added = from_lsp::folder_paths(&params.event.added);
        self.session.change_workspace_folders(&removed, added);
    }

    async fn did_change_watched_files(&self, params: lsp::DidChangeWatchedFilesParams) {
        for change in &params.changes {
            let path = from_lsp::path(&change.uri);
            if change.typ == lsp::FileChangeType::DELETED {
                self.session.file_deleted(path);
            } else {
                self.session.disk_changed(path);
            }
        }
    }

    async fn did_create_files(&self, params: lsp::CreateFilesParams) {
        for file in &params.files {
            self.file_changed(&file.uri);
        }
    }

    async fn did_rename_files(&self, params: lsp::RenameFilesParams) {
        for file in &params.files {
            self.file_changed(&file.old_uri);
            self.file_changed(&file.new_uri);
        }
    }

    async fn did_delete_files(&self, params: lsp::DeleteFilesParams) {
        for file in &params.files {
            self.file_changed(&file.uri);
        }
    }

    async fn diagnostic(
        &self,
        params: lsp::DocumentDiagnosticParams,
    ) -> Result<lsp::DocumentDiagnosticReportResult> {
        let handler = findings::diagnostics;
        let diagnostics = answer(&self.session, Needs::Nothing, params, handler).await?;

        Ok(to_lsp::diagnostic_report(diagnostics.unwrap_or_default()))
    }

    async fn code_lens_resolve(&self, mut lens: lsp::CodeLens) -> Result<lsp::CodeLens> {
        let handler = targeting::lens_command;
        let command = answer(&self.session, Needs::FullMode, lens.clone(), handler).await?;

        // A lens without a command would count as unresolved.
        lens.command = Some(command.unwrap_or_default());
        Ok(lens)
    }

    async fn code_lens(&self, params: lsp::CodeLensParams) -> Result<Option<Vec<lsp::CodeLens>>> {
        let handler = targeting::code_lenses;
        answer_or_refuse(&self.session, Needs::FullMode, params, handler).await
    }

    async fn hover(&self, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
        let handler = targeting::hover;
        answer(&self.session, Needs::Nothing, params, handler).await
    }

    async fn code_action(
        &self,
        params: lsp::CodeActionParams,
    ) -> Result<Option<lsp::CodeActionResponse>> {
        let handler = findings::code_actions;
        answer(&self.session, Needs::Nothing, params, handler).await
    }

    async fn completion(
        &self,
        params: lsp::CompletionParams,
    ) -> Result<Option<lsp::CompletionResponse>> {
        let handler = editing::completion;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn signature_help(
        &self,
        params: lsp::SignatureHelpParams,
    ) -> Result<Option<lsp::SignatureHelp>> {
        let handler = editing::signature_help;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn prepare_rename(
        &self,
        params: lsp::TextDocumentPositionParams,
    ) -> Result<Option<lsp::PrepareRenameResponse>> {
        let handler = editing::prepare_rename;
        answer_or_refuse(&self.session, Needs::FullMode, params, handler).await
    }

    async fn rename(&self, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
        renaming::rename(&self.session, params).await
    }

    async fn formatting(
        &self,
        params: lsp::DocumentFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        let handler = editing::format_document;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn range_formatting(
        &self,
        params: lsp::DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        let handler = editing::format_range;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn goto_definition(
        &self,
        params: lsp::GotoDefinitionParams,
    ) -> Result<Option<lsp::GotoDefinitionResponse>> {
        let handler = navigation::definition;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let handler = navigation::references;
        answer(&self.session, Needs::FullModeAndIndex, params, handler).await
    }

    async fn document_highlight(
        &self,
        params: lsp::DocumentHighlightParams,
    ) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
        let handler = navigation::highlights;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn document_symbol(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Result<Option<lsp::DocumentSymbolResponse>> {
        let handler = navigation::document_symbols;
        answer_or_refuse(&self.session, Needs::FullMode, params, handler).await
    }

    async fn symbol(
        &self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Result<Option<Vec<lsp::SymbolInformation>>> {
        let handler = navigation::workspace_symbols;
        answer(&self.session, Needs::FullModeAndIndex, params, handler).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: lsp::CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
        let handler = navigation::prepare_call_hierarchy;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn incoming_calls(
        &self,
        params: lsp::CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
        let handler = navigation::incoming_calls;
        answer(&self.session, Needs::FullModeAndIndex, params, handler).await
    }

    async fn outgoing_calls(
        &self,
        params: lsp::CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
        let handler = navigation::outgoing_calls;
        answer(&self.session, Needs::FullModeAndIndex, params, handler).await
    }

    async fn semantic_tokens_full(
        &self,
        params: lsp::SemanticTokensParams,
    ) -> Result<Option<lsp::SemanticTokensResult>> {
        let handler = views::semantic_tokens;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn inlay_hint(
        &self,
        params: lsp::InlayHintParams,
    ) -> Result<Option<Vec<lsp::InlayHint>>> {
        let handler = views::inlay_hints;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn document_link(
        &self,
        params: lsp::DocumentLinkParams,
    ) -> Result<Option<Vec<lsp::DocumentLink>>> {
        let handler = views::links;
        answer_or_refuse(&self.session, Needs::FullMode, params, handler).await
    }

    async fn folding_range(
        &self,
        params: lsp::FoldingRangeParams,
    ) -> Result<Option<Vec<lsp::FoldingRange>>> {
        let handler = views::folds;
        answer(&self.session, Needs::FullMode, params, handler).await
    }

    async fn selection_range(
        &self,
        params: lsp::SelectionRangeParams,
    ) -> Result<Option<Vec<lsp::SelectionRange>>> {
        let handler = views::selections;
        answer(&self.session, Needs::FullMode, params, handler).await
    }
}
