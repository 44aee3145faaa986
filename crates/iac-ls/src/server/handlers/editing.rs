//! Help with writing: completion, signatures, rename and formatting.

use super::Request;
use crate::server::convert::to_lsp;
use crate::server::errors::Refusal;
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/completion`.
pub(crate) fn completion(
    request: &Request,
    params: lsp::CompletionParams,
) -> Option<lsp::CompletionResponse> {
    let (file, offset) = request.cursor(&params.text_document_position)?;
    let completions = iac_ide::completion::complete(request.document(&file), offset);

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

/// Answers `textDocument/rename`.
pub(crate) fn rename(
    request: &Request,
    params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, Refusal> {
    let Some((file, offset)) = request.cursor(&params.text_document_position) else {
        return Ok(None);
    };

    let change = iac_ide::rename::rename(request.document(&file), offset, &params.new_name)?;

    Ok(Some(request.converter().workspace_edit(&change.edits())))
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
    let edits = iac_ide::formatting::format(&file, converter.span(&file.source, range));

    let text_edits = edits
        .iter()
        .map(|edit| converter.text_edit(&file.source, edit));
    Some(text_edits.collect())
}
