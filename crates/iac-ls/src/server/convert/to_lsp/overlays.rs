//! What an editor draws over a file.

use crate::server::convert::Converter;
use iac_ide::folding::Fold;
use iac_ide::inlay_hints::Hint;
use iac_ide::links::{Destination, Link};
use iac_ide::semantic_tokens::TokenKind;
use iac_model::Source;
use iac_syntax::Span;
use tower_lsp::lsp_types as lsp;

/// The legend of semantic tokens, in the order of [`TokenKind`].
pub(crate) const TOKEN_TYPES: [&str; 7] = [
    "keyword",
    "type",
    "variable",
    "property",
    "function",
    "parameter",
    "namespace",
];

impl Converter<'_> {
    /// The protocol places each token relative to the one before.
    pub(crate) fn semantic_tokens(
        &self,
        source: &Source,
        tokens: Vec<(Span, TokenKind)>,
    ) -> lsp::SemanticTokens {
        let mut data = Vec::with_capacity(tokens.len());
        let mut previous = lsp::Position::default();

        for (span, kind) in tokens {
            let lsp::Range { start, end } = self.range(source, span);
            let delta_start = if start.line == previous.line {
                start.character - previous.character
            } else {
                start.character
            };

            data.push(lsp::SemanticToken {
                delta_line: start.line - previous.line,
                delta_start,
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            });
            previous = start;
        }

        lsp::SemanticTokens {
            result_id: None,
            data,
        }
    }

    /// A label that is shown after a space.
    pub(crate) fn inlay_hint(&self, source: &Source, hint: Hint) -> lsp::InlayHint {
        lsp::InlayHint {
            position: self.position(source, hint.offset),
            label: hint.label.into(),
            kind: None,
            text_edits: None,
            tooltip: Some(hint.tooltip.into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        }
    }

    /// A link from `source` to a file or a web page.
    pub(crate) fn link(&self, source: &Source, link: Link) -> lsp::DocumentLink {
        let target = match link.destination {
            Destination::Web(address) => lsp::Url::parse(&address).ok(),
            Destination::File(path) => Some(self.uri(&path)),
        };

        lsp::DocumentLink {
            range: self.range(source, link.span),
            target,
            tooltip: None,
            data: None,
        }
    }

    /// Chains `spans`, given from the widest in, so that each is the parent of the next.
    pub(crate) fn selection_range(
        &self,
        source: &Source,
        spans: Vec<Span>,
    ) -> Option<lsp::SelectionRange> {
        let mut narrowest = None;
        for span in spans {
            narrowest = Some(lsp::SelectionRange {
                range: self.range(source, span),
                parent: narrowest.map(Box::new),
            });
        }
        narrowest
    }
}

/// Lines that can be folded away.
pub(crate) fn folding_range(fold: Fold) -> lsp::FoldingRange {
    let kind = if fold.is_comment {
        Some(lsp::FoldingRangeKind::Comment)
    } else {
        None
    };

    lsp::FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind,
        ..Default::default()
    }
}
