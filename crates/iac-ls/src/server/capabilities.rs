//! What the client can do, and what we tell it that we can.

use super::convert::Encoding;
use super::handlers::TOKEN_TYPES;
use super::settings::Settings;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{InitializeParams, ServerCapabilities};

#[derive(Default)]
pub(super) struct ClientAbilities {
    pub(super) encoding: Encoding,
    pub(super) markdown_hovers: bool,
    pub(super) command_links: bool,
    pub(super) snippets: bool,
    pub(super) nested_symbols: bool,
    pub(super) versioned_edits: bool,
    pub(super) progress: bool,
    pub(super) has_settings: bool,
    pub(super) watches_files: bool,
    /// It pulls the diagnostics of open files, and can be told to pull again.
    pub(super) pulls_diagnostics: bool,
    pub(super) refreshes_lenses: bool,
    pub(super) refreshes_hints: bool,
    pub(super) refreshes_tokens: bool,
}

impl ClientAbilities {
    pub(super) fn of(params: &InitializeParams) -> Self {
        let all = json!(params.capabilities);
        let flag = |pointer: &str| all.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, wanted: &str| {
            all.pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|list| list.iter().any(|each| each == wanted))
        };
        Self {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            command_links: params
                .initialization_options
                .as_ref()
                .is_some_and(|options| options["commandLinks"] == true),
            snippets: flag("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: flag("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: flag("/workspace/workspaceEdit/documentChanges"),
            progress: flag("/window/workDoneProgress"),
            has_settings: flag("/workspace/configuration"),
            watches_files: flag("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            pulls_diagnostics: all.pointer("/textDocument/diagnostic").is_some()
                && flag("/workspace/diagnostic/refreshSupport"),
            refreshes_lenses: flag("/workspace/codeLens/refreshSupport"),
            refreshes_hints: flag("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: flag("/workspace/semanticTokens/refreshSupport"),
        }
    }
}

pub(super) fn server_capabilities(
    client: &ClientAbilities,
    settings: &Settings,
) -> serde_json::Result<ServerCapabilities> {
    let every_file = json!({ "filters": [{ "scheme": "file", "pattern": { "glob": "**" } }] });
    let mut own = json!({
        "positionEncoding": if client.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.rewrite", "refactor.extract", "source.fixAll"] },
        "diagnosticProvider": client.pulls_diagnostics.then(|| json!({ "interFileDependencies": true, "workspaceDiagnostics": false })),
        "workspace": {
            "workspaceFolders": { "supported": true, "changeNotifications": true },
            "fileOperations": { "didCreate": every_file, "didRename": every_file, "didDelete": every_file },
        },
    });
    let others = json!({
        "completionProvider": { "triggerCharacters": [".", "\"", "[", "/"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentLinkProvider": {},
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "callHierarchyProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeLensProvider": { "resolveProvider": true },
        "inlayHintProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] }, "full": true },
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
    });
    if let (Some(own), Value::Object(others), false) =
        (own.as_object_mut(), others, settings.is_companion)
    {
        own.extend(others);
    }
    serde_json::from_value(own)
}
