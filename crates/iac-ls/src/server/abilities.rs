//! What the client can do.

use serde_json::{Value, json};
use tower_lsp::lsp_types::InitializeParams;

/// What the column of a position counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// The client's capabilities that change what the server sends.
#[derive(Default)]
pub(super) struct ClientAbilities {
    pub(super) encoding: Encoding,
    pub(super) markdown_hovers: bool,
    /// A link in a hover may run one of the client's commands.
    pub(super) command_links: bool,
    pub(super) snippets: bool,
    pub(super) nested_symbols: bool,
    pub(super) versioned_edits: bool,
    pub(super) progress: bool,
    /// It can be asked for its settings.
    pub(super) has_settings: bool,
    pub(super) watches_files: bool,
    /// It pulls the diagnostics of open files, and can be told to pull again.
    pub(super) pulls_diagnostics: bool,
    pub(super) refreshes_lenses: bool,
    pub(super) refreshes_hints: bool,
    pub(super) refreshes_tokens: bool,
    /// It wants `iac-ls/changed`.
    pub(super) hears_of_changes: bool,
    pub(super) watches_settings: bool,
    pub(super) prepares_rename: bool,
    /// It lets the user confirm single edits of a rename.
    pub(super) confirms_edits: bool,
    /// It can put a question to the user.
    pub(super) asks_user: bool,
    /// It takes the kinds that came after the protocol's first version.
    pub(super) knows_all_symbol_kinds: bool,
    pub(super) knows_all_completion_kinds: bool,
    pub(super) max_folds: Option<usize>,
}

impl ClientAbilities {
    /// Reads what the client says of itself in `initialize`.
    pub(super) fn of(params: &InitializeParams) -> Self {
        // As JSON, a capability is one pointer away instead of four nested options.
        let capabilities = json!(params.capabilities);
        let flag = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, wanted: &str| match capabilities.pointer(pointer) {
            Some(Value::Array(items)) => items.iter().any(|item| item == wanted),
            _ => false,
        };

        let encoding = if lists("/general/positionEncodings", "utf-8") {
            Encoding::Utf8
        } else {
            Encoding::Utf16
        };
        let options = params.initialization_options.as_ref();
        let has = |pointer: &str| capabilities.pointer(pointer).is_some();
        let can_pull = has("/textDocument/diagnostic");
        let max_folds = capabilities.pointer("/textDocument/foldingRange/rangeLimit");

        Self {
            encoding,
            markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            command_links: options.is_some_and(|options| options["commandLinks"] == true),
            snippets: flag("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: flag("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: flag("/workspace/workspaceEdit/documentChanges"),
            progress: flag("/window/workDoneProgress"),
            has_settings: flag("/workspace/configuration"),
            watches_files: flag("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            pulls_diagnostics: can_pull && flag("/workspace/diagnostic/refreshSupport"),
            refreshes_lenses: flag("/workspace/codeLens/refreshSupport"),
            refreshes_hints: flag("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: flag("/workspace/semanticTokens/refreshSupport"),
            hears_of_changes: flag("/experimental/iac-ls/changed"),
            watches_settings: flag("/workspace/didChangeConfiguration/dynamicRegistration"),
            prepares_rename: flag("/textDocument/rename/prepareSupport"),
            confirms_edits: flag("/textDocument/rename/honorsChangeAnnotations")
                && flag("/workspace/workspaceEdit/documentChanges")
                && has("/workspace/workspaceEdit/changeAnnotationSupport"),
            asks_user: has("/window/showMessage"),
            knows_all_symbol_kinds: has("/textDocument/documentSymbol/symbolKind/valueSet"),
            knows_all_completion_kinds: has("/textDocument/completion/completionItemKind/valueSet"),
            max_folds: max_folds
                .and_then(Value::as_u64)
                .map(|limit| limit as usize),
        }
    }
}
