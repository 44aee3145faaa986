//! What an editor draws over a whole file.

use super::{Request, require_listable};
use crate::server::convert::to_lsp;
use crate::server::errors::Refusal;
use std::cmp::Reverse;
use tower_lsp::lsp_types as lsp;

/// Answers `textDocument/semanticTokens/full`.
pub(crate) fn semantic_tokens(
    request: &Request,
    params: lsp::SemanticTokensParams,
) -> Option<lsp::SemanticTokensResult> {
    let file = request.file(&params.text_document.uri)?;
    if !request.state.settings.semantic_tokens {
        return Some(lsp::SemanticTokens::default().into());
    }

    let tokens = iac_ide::semantic_tokens::tokens(&file);

    let converter = request.converter();
    Some(converter.semantic_tokens(&file.source, tokens).into())
}

/// Answers `textDocument/inlayHint`.
pub(crate) fn inlay_hints(
    request: &Request,
    params: lsp::InlayHintParams,
) -> Option<Vec<lsp::InlayHint>> {
    let file = request.file(&params.text_document.uri)?;
    if !request.state.settings.inlay_hints {
        return Some(Vec::new());
    }

    let converter = request.converter();
    let visible = converter.span(&file.source, params.range);
    let counts = iac_ide::inlay_hints::instance_counts(request.document(&file), visible);

    let hints = counts
        .into_iter()
        .map(|hint| converter.inlay_hint(&file.source, hint));
    Some(hints.collect())
}

/// Answers `textDocument/documentLink`.
pub(crate) fn links(
    request: &Request,
    params: lsp::DocumentLinkParams,
) -> Result<Option<Vec<lsp::DocumentLink>>, Refusal> {
    let Some(file) = request.file(&params.text_document.uri) else {
        return Ok(None);
    };
    require_listable(&file)?;

    let converter = request.converter();
    let links = iac_ide::links::links(request.document(&file))
        .into_iter()
        .map(|link| converter.link(&file.source, link));
    Ok(Some(links.collect()))
}

/// Answers `textDocument/foldingRange`.
pub(crate) fn folds(
    request: &Request,
    params: lsp::FoldingRangeParams,
) -> Option<Vec<lsp::FoldingRange>> {
    let file = request.file(&params.text_document.uri)?;
    let mut folds = iac_ide::folding::folds(&file);
    if let Some(limit) = request.state.client.max_folds {
        folds.sort_by_key(|fold| Reverse(fold.last_line - fold.first_line));
        folds.truncate(limit);
        folds.sort_by_key(|fold| fold.first_line);
    }

    Some(folds.into_iter().map(to_lsp::folding_range).collect())
}

/// Answers `textDocument/selectionRange`.
pub(crate) fn selections(
    request: &Request,
    params: lsp::SelectionRangeParams,
) -> Option<Vec<lsp::SelectionRange>> {
    let file = request.file(&params.text_document.uri)?;
    let converter = request.converter();

    let mut selections = Vec::new();
    for position in params.positions {
        let offset = converter.offset(&file.source, position);
        let spans = iac_ide::selection::selections(&file, offset);
        let only_itself = lsp::SelectionRange {
            range: lsp::Range::new(position, position),
            parent: None,
        };
        selections.push(
            converter
                .selection_range(&file.source, spans)
                .unwrap_or(only_itself),
        );
    }
    Some(selections)
}
