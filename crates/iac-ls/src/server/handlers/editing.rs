//! Help with writing: completion, signatures, rename and formatting.

use super::Request;
use crate::server::convert::to_lsp;
use crate::server::errors::Refusal;
use iac_ide::completion::Trigger;
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/completion`.
pub(crate) fn completion(
    request: &Request,
    params: lsp::CompletionParams,
) -> Option<lsp::CompletionResponse> {
    let (file, offset) = request.cursor(&params.text_document_position)?;
    let trigger = match params.context.map(|context| context.trigger_kind) {
        Some(lsp::CompletionTriggerKind::TRIGGER_CHARACTER) => Trigger::Character,
        Some(lsp::CompletionTriggerKind::TRIGGER_FOR_INCOMPLETE_COMPLETIONS) => Trigger::Narrowing,
        _ => Trigger::Invoked,
    };
    let completions = iac_ide::completion::complete(request.document(&file), offset, trigger);

    let converter = request.converter();
    let list = converter.completions(&file.source, offset, completions);
    Some(list.into())
}

/// Answers `textDocument/signatureHelp`.
pub(crate) fn signature_help(
    request: &Request,
    params: lsp::SignatureHelpParams,
) -> Option<lsp::SignatureHelp> {
    let (file, offset) = request.cursor(&params.text_document_position_params)?;
    let signature = iac_ide::signature::signature_help(&file, offset)?;

    Some(to_lsp::signature_help(signature))
}

/// Answers `textDocument/prepareRename`.
pub(crate) fn prepare_rename(
    request: &Request,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::PrepareRenameResponse>, Refusal> {
    let Some((file, offset)) = request.cursor(&params) else {
        return Ok(None);
    };

    let document = request.document(&file);
    let span = iac_ide::rename::prepare(document, offset)?;

    let range = request.converter().range(&file.source, span);
    Ok(Some(lsp::PrepareRenameResponse::Range(range)))
}

/// A rename, as far as it can be worked out without the user.
pub(crate) enum RenameAnswer {
    Ready(lsp::WorkspaceEdit),
    InDoubt {
        question: String,
        certain: lsp::WorkspaceEdit,
        /// With the places in doubt, if the name is written in any.
        everywhere: Option<lsp::WorkspaceEdit>,
    },
}

/// Works out `textDocument/rename`.
pub(crate) fn rename(
    request: &Request,
    params: lsp::RenameParams,
) -> Result<Option<RenameAnswer>, Refusal> {
    let Some((file, offset)) = request.cursor(&params.text_document_position) else {
        return Ok(None);
    };

    let (name, project) = (&params.new_name, &request.state.workspace_folders);
    let rename = iac_ide::rename::rename(request.document(&file), offset, name, project)?;

    let converter = request.converter();
    let edits = rename.change.edits();
    if rename.doubts.is_empty() {
        return Ok(Some(RenameAnswer::Ready(converter.workspace_edit(&edits))));
    }

    let mut doubtful = Vec::new();
    for doubt in &rename.doubts {
        doubtful.extend(doubt.edit(name).map(|edit| (edit, doubt.to_string())));
    }
    if request.state.client.confirms_edits && doubtful.len() == rename.doubts.len() {
        let edit = converter.edit_to_confirm(&edits, &doubtful);
        return Ok(Some(RenameAnswer::Ready(edit)));
    }

    let mut everywhere = None;
    if !doubtful.is_empty() {
        let mut all = edits.clone();
        all.extend(doubtful.into_iter().map(|(edit, _)| edit));
        everywhere = Some(converter.workspace_edit(&all));
    }
    Ok(Some(RenameAnswer::InDoubt {
        question: iac_ide::rename::describe_doubts(&rename.doubts),
        certain: converter.workspace_edit(&edits),
        everywhere,
    }))
}

/// Answers `textDocument/formatting`.
pub(crate) fn format_document(
    request: &Request,
    params: lsp::DocumentFormattingParams,
) -> Option<Vec<lsp::TextEdit>> {
    let everything = lsp::Range::new(lsp::Position::new(0, 0), lsp::Position::new(u32::MAX, 0));
    format(request, &params.text_document.uri, everything)
}

/// Answers `textDocument/rangeFormatting`.
pub(crate) fn format_range(
    request: &Request,
    params: lsp::DocumentRangeFormattingParams,
) -> Option<Vec<lsp::TextEdit>> {
    format(request, &params.text_document.uri, params.range)
}

fn format(request: &Request, uri: &lsp::Url, range: lsp::Range) -> Option<Vec<lsp::TextEdit>> {
    let file = request.file(uri)?;
    let converter = request.converter();
    let edits = iac_ide::formatting::format(
        &file,
        request.state.workspace.formatter(file.path()),
        converter.span(&file.source, range),
    );

    let text_edits = edits
        .iter()
        .map(|edit| converter.text_edit(&file.source, edit));
    Some(text_edits.collect())
}
