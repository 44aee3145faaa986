//! What an editor draws over a whole file.

use super::Request;
use iac_ide::links::Destination;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

/// In the order of `TokenKind`.
pub(in crate::server) const TOKEN_TYPES: [&str; 7] = [
    "keyword",
    "type",
    "variable",
    "property",
    "function",
    "parameter",
    "namespace",
];

pub(in crate::server) fn semantic_tokens_full(
    request: &Request,
    params: SemanticTokensParams,
) -> Option<SemanticTokensResult> {
    request.in_file(&params.text_document.uri, |document, converter| {
        let mut previous = Position::default();
        let token = |(span, kind)| {
            let Range { start, end } = converter.range(&document.file.source, span);
            let before = std::mem::replace(&mut previous, start);
            let delta_start = start.character
                - if start.line == before.line {
                    before.character
                } else {
                    0
                };
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start,
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            }
        };
        let tokens = request
            .state
            .settings
            .semantic_tokens
            .then(|| iac_ide::semantic_tokens::tokens(document.file));
        let data = tokens.into_iter().flatten().map(token).collect();
        Some(
            SemanticTokens {
                result_id: None,
                data,
            }
            .into(),
        )
    })
}

pub(in crate::server) fn inlay_hint(
    request: &Request,
    params: InlayHintParams,
) -> Option<Vec<InlayHint>> {
    request.in_file(&params.text_document.uri, |document, converter| {
        let source = &document.file.source;
        let hint = |(offset, label): (u32, String)| InlayHint {
            position: converter.position(source, offset),
            label: label.into(),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        let counts = request.state.settings.inlay_hints.then(|| {
            iac_ide::inlay_hints::instance_counts(document, converter.span(source, params.range))
        });
        Some(counts.into_iter().flatten().map(hint).collect())
    })
}

pub(in crate::server) fn document_link(
    request: &Request,
    params: DocumentLinkParams,
) -> Option<Result<Vec<DocumentLink>>> {
    request.per_block(&params.text_document.uri, |document, converter| {
        let link = |(span, destination)| {
            let target = match destination {
                Destination::Web(address) => Url::parse(&address).ok(),
                Destination::File(path) => Some(converter.uri(&path)),
            };
            DocumentLink {
                range: converter.range(&document.file.source, span),
                target,
                tooltip: None,
                data: None,
            }
        };
        Some(
            iac_ide::links::links(document)
                .into_iter()
                .map(link)
                .collect(),
        )
    })
}

pub(in crate::server) fn folding_range(
    request: &Request,
    params: FoldingRangeParams,
) -> Option<Vec<FoldingRange>> {
    let fold = |fold: iac_ide::folding::Fold| FoldingRange {
        start_line: fold.lines.0,
        end_line: fold.lines.1,
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    request.in_file(&params.text_document.uri, |document, _| {
        Some(
            iac_ide::folding::folds(document.file)
                .into_iter()
                .map(fold)
                .collect(),
        )
    })
}

pub(in crate::server) fn selection_range(
    request: &Request,
    params: SelectionRangeParams,
) -> Option<Vec<SelectionRange>> {
    request.in_file(&params.text_document.uri, |document, converter| {
        let source = &document.file.source;
        let chain = |&position: &Position| {
            let spans =
                iac_ide::selection::selections(document.file, converter.offset(source, position));
            spans
                .into_iter()
                .fold(None, |parent: Option<SelectionRange>, span| {
                    Some(SelectionRange {
                        range: converter.range(source, span),
                        parent: parent.map(Box::new),
                    })
                })
        };
        params.positions.iter().map(chain).collect()
    })
}
