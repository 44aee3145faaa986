//! Diagnostics, and the requests that change text.

use super::{Request, refusal};
use crate::server::diagnostics::is_shown;
use iac_ide::actions::{self, ActionKind};
use iac_ide::completion::{self, ItemKind};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

pub(in crate::server) fn diagnostics(
    request: &Request,
    params: DocumentDiagnosticParams,
) -> Option<Vec<Diagnostic>> {
    let (state, path) = (
        &request.state,
        crate::server::documents::path_of(&params.text_document.uri),
    );
    let (found, converter) = (
        state.check(&state.workspace, path.parent()?),
        state.converter(),
    );
    let shown = found
        .iter()
        .filter(|each| each.location.path() == path && is_shown(state, each));
    Some(converter.diagnostics(shown.collect()))
}

pub(in crate::server) fn code_action(
    request: &Request,
    params: CodeActionParams,
) -> Option<CodeActionResponse> {
    request.in_file(&params.text_document.uri, |document, converter| {
        let only = params.context.only.as_ref();
        let is_wanted = |kind: &CodeActionKind| {
            only.is_none_or(|only| {
                only.iter().any(|each| {
                    kind.as_str().starts_with(each.as_str())
                        || each.as_str().starts_with(kind.as_str())
                })
            })
        };
        let found = request
            .state
            .check(document.workspace, document.file.path().parent()?);
        let action = |kind, fix: &iac_lint::Fix| CodeAction {
            title: fix.title.clone(),
            kind: Some(kind),
            edit: Some(converter.workspace_edit(&fix.edits)),
            ..CodeAction::default()
        };
        let mut all = Vec::new();
        for each in actions::actions(
            document,
            converter.span(&document.file.source, params.range),
            &found,
            request.state.settings.is_companion,
        ) {
            let kind = match each.kind {
                ActionKind::QuickFix => CodeActionKind::QUICKFIX,
                ActionKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
                ActionKind::Extract => CodeActionKind::REFACTOR_EXTRACT,
            };
            let diagnostics = Some(
                each.diagnostics
                    .iter()
                    .map(|found| converter.diagnostic(found))
                    .collect(),
            );
            all.extend(is_wanted(&kind).then(|| CodeAction {
                diagnostics,
                is_preferred: Some(each.fix.is_safe),
                ..action(kind, &each.fix)
            }));
        }
        // It costs several checks, so it is only worked out when asked for, or beside another safe fix.
        if is_wanted(&CodeActionKind::SOURCE_FIX_ALL)
            && (only.is_some() || all.iter().any(|each| each.is_preferred == Some(true)))
        {
            all.extend(
                actions::fix_all(document).map(|fix| action(CodeActionKind::SOURCE_FIX_ALL, &fix)),
            );
        }
        Some(
            all.into_iter()
                .map(CodeActionOrCommand::CodeAction)
                .collect(),
        )
    })
}

pub(in crate::server) fn completion(
    request: &Request,
    params: CompletionParams,
) -> Option<CompletionResponse> {
    request.at(
        &params.text_document_position,
        |document, offset, converter| {
            let (found, client) = (
                completion::complete(document, offset),
                &request.state.client,
            );
            let (range, typed) = (
                converter.range(&document.file.source, found.span),
                &document.file.text()[found.span.start as usize..offset as usize],
            );
            let item = |(place, item): (usize, completion::Item)| {
                let snippet = item
                    .snippet
                    .filter(|snippet| client.snippets || !snippet.contains('$'));
                CompletionItem {
                    kind: Some(completion_kind(item.kind)),
                    detail: Some(item.detail).filter(|detail| !detail.is_empty()),
                    documentation: Some(item.description)
                        .filter(|text| !text.is_empty())
                        .map(Documentation::String),
                    deprecated: item.is_deprecated.then_some(true),
                    sort_text: Some(format!("{place:03}")),
                    // The client's own filter would drop `tags["Name"]` for the typed `tags.N`.
                    filter_text: typed.contains(['.', '[']).then(|| typed.to_owned()),
                    insert_text_format: Some(if snippet.is_some() && client.snippets {
                        InsertTextFormat::SNIPPET
                    } else {
                        InsertTextFormat::PLAIN_TEXT
                    }),
                    text_edit: Some(
                        TextEdit {
                            range,
                            new_text: snippet.unwrap_or_else(|| item.label.clone()),
                        }
                        .into(),
                    ),
                    label: item.label,
                    ..CompletionItem::default()
                }
            };
            let is_incomplete = found.is_incomplete || typed.contains(['.', '[']);
            Some(
                CompletionList {
                    is_incomplete,
                    items: found.items.into_iter().enumerate().map(item).collect(),
                }
                .into(),
            )
        },
    )
}

fn completion_kind(kind: ItemKind) -> CompletionItemKind {
    match kind {
        ItemKind::Block => CompletionItemKind::STRUCT,
        ItemKind::Type => CompletionItemKind::CLASS,
        ItemKind::Argument => CompletionItemKind::PROPERTY,
        ItemKind::Value => CompletionItemKind::VARIABLE,
        ItemKind::Module => CompletionItemKind::MODULE,
        ItemKind::Function => CompletionItemKind::FUNCTION,
        ItemKind::Keyword => CompletionItemKind::KEYWORD,
        ItemKind::Folder => CompletionItemKind::FOLDER,
    }
}

pub(in crate::server) fn signature_help(
    request: &Request,
    params: SignatureHelpParams,
) -> Option<SignatureHelp> {
    let found = request.at(
        &params.text_document_position_params,
        |document, offset, _| iac_ide::signature::signature_help(document.file, offset),
    )?;
    let parameters = found
        .parameters
        .into_iter()
        .map(|label| ParameterInformation {
            label: ParameterLabel::Simple(label),
            documentation: None,
        });
    let documentation = Some(Documentation::String(found.summary.to_owned()));
    let signature = SignatureInformation {
        label: found.label,
        documentation,
        parameters: Some(parameters.collect()),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(found.active as u32),
    })
}

pub(in crate::server) fn prepare_rename(
    request: &Request,
    params: TextDocumentPositionParams,
) -> Option<Result<PrepareRenameResponse>> {
    request.at(&params, |document, offset, converter| {
        Some(
            iac_ide::rename::prepare(document, offset)
                .map(|span| {
                    PrepareRenameResponse::Range(converter.range(&document.file.source, span))
                })
                .map_err(refusal),
        )
    })
}

pub(in crate::server) fn rename(
    request: &Request,
    params: RenameParams,
) -> Option<Result<WorkspaceEdit>> {
    request.at(
        &params.text_document_position,
        |document, offset, converter| {
            Some(
                iac_ide::rename::rename(document, offset, &params.new_name)
                    .map(|edits| converter.workspace_edit(&edits))
                    .map_err(refusal),
            )
        },
    )
}

pub(in crate::server) fn formatting(
    request: &Request,
    params: DocumentFormattingParams,
) -> Option<Vec<TextEdit>> {
    format(
        request,
        &params.text_document.uri,
        Range::new(Position::default(), Position::new(u32::MAX, 0)),
    )
}

pub(in crate::server) fn range_formatting(
    request: &Request,
    params: DocumentRangeFormattingParams,
) -> Option<Vec<TextEdit>> {
    format(request, &params.text_document.uri, params.range)
}

fn format(request: &Request, uri: &Url, range: Range) -> Option<Vec<TextEdit>> {
    request.in_file(uri, |document, converter| {
        let source = &document.file.source;
        Some(
            iac_ide::formatting::format(document.file, converter.span(source, range))
                .iter()
                .map(|edit| converter.text_edit(source, edit))
                .collect(),
        )
    })
}
