//! What the server tells the client that it can do.

use super::abilities::{ClientAbilities, Encoding};
use super::convert::to_lsp::TOKEN_TYPES;
use super::settings::Settings;
use serde_json::{Value, json};
use tower_lsp::lsp_types::ServerCapabilities;

/// The capabilities for this client. Companion mode leaves out what any Terraform server offers.
pub(super) fn server_capabilities(
    client: &ClientAbilities,
    settings: &Settings,
) -> serde_json::Result<ServerCapabilities> {
    let mut capabilities = in_any_mode(client);

    if client.pulls_diagnostics {
        capabilities["diagnosticProvider"] =
            json!({ "interFileDependencies": true, "workspaceDiagnostics": false });
    }
    if !settings.is_companion
        && let Value::Object(all) = &mut capabilities
        && let Value::Object(more) = in_full_mode(client)
    {
        all.extend(more);
    }

    serde_json::from_value(capabilities)
}

fn in_any_mode(client: &ClientAbilities) -> Value {
    let encoding = match client.encoding {
        Encoding::Utf8 => "utf-8",
        Encoding::Utf16 => "utf-16",
    };
    let action_kinds = [
        "quickfix",
        "refactor.rewrite",
        "refactor.extract",
        "source.fixAll",
    ];
    let every_file = json!({ "filters": [{ "scheme": "file", "pattern": { "glob": "**" } }] });

    json!({
        "positionEncoding": encoding,
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "codeActionProvider": { "codeActionKinds": action_kinds },
        "workspace": {
            "workspaceFolders": { "supported": true, "changeNotifications": true },
            "fileOperations": {
                "didCreate": every_file,
                "didRename": every_file,
                "didDelete": every_file,
            },
        },
    })
}

fn in_full_mode(client: &ClientAbilities) -> Value {
    let rename = if client.prepares_rename {
        json!({ "prepareProvider": true })
    } else {
        json!(true)
    };

    json!({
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
        "renameProvider": rename,
        "codeLensProvider": { "resolveProvider": true },
        "inlayHintProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] },
            "full": true,
        },
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
    })
}
