//! Pairing the directives of a template, to make a tree of its pieces.

use super::{Boundary, Piece};
use crate::limits::MAX_NESTING;
use crate::native::grammar::ExpressionParser;
use crate::span::Span;
use crate::tree::{Expr, Loop, TemplatePart};

type Pieces<'a> = std::vec::IntoIter<Piece<'a>>;

/// The parts of a template or of one branch of a directive.
#[derive(Default)]
struct Section<'a> {
    parts: Box<[TemplatePart]>,
    /// What ended it, unless the pieces ran out.
    end: Option<Boundary<'a>>,
}

impl Section<'_> {
    fn ends_with(&self, word: &str) -> bool {
        self.end.is_some_and(|end| end.word == word)
    }
}

impl<'a> ExpressionParser<'a> {
    pub(super) fn nest(&mut self, pieces: Vec<Piece<'a>>) -> Box<[TemplatePart]> {
        let whole = self.section(&mut pieces.into_iter(), 0);
        if let Some(Boundary { word, span }) = whole.end {
            self.error(span, format!("This `{word}` has no directive to belong to"));
        }
        whole.parts
    }

    /// Takes pieces up to the next boundary that none of them opened. Neighbouring text is joined.
    fn section(&mut self, pieces: &mut Pieces<'a>, depth: u32) -> Section<'a> {
        if depth > MAX_NESTING {
            // The next piece lies too deep to keep.
            pieces.next();
            return Section::default();
        }

        let mut parts = Vec::new();
        let mut text: Option<String> = None;
        let end = loop {
            let part = match pieces.next() {
                Some(Piece::Text(more)) => {
                    text.get_or_insert_default().push_str(&more);
                    continue;
                }
                Some(Piece::Interpolation(inner)) => TemplatePart::Interpolation(inner),
                Some(Piece::If(condition, span)) => self.if_part(condition, span, pieces, depth),
                Some(Piece::For(head, span)) => self.for_part(head, span, pieces, depth),
                Some(Piece::Boundary(boundary)) => break Some(boundary),
                None => break None,
            };
            flush_text(&mut text, &mut parts);
            parts.push(part);
        };
        flush_text(&mut text, &mut parts);

        let parts = parts.into();
        Section { parts, end }
    }

    fn if_part(
        &mut self,
        condition: Expr,
        directive: Span,
        pieces: &mut Pieces<'a>,
        depth: u32,
    ) -> TemplatePart {
        let then = self.section(pieces, depth + 1);
        let otherwise = if then.ends_with("else") {
            self.section(pieces, depth + 1)
        } else {
            Section {
                parts: Box::default(),
                end: then.end,
            }
        };

        self.expect_end(&otherwise, "endif", directive);
        TemplatePart::If(Box::new(condition), then.parts, otherwise.parts)
    }

    fn for_part(
        &mut self,
        head: Loop,
        directive: Span,
        pieces: &mut Pieces<'a>,
        depth: u32,
    ) -> TemplatePart {
        let body = self.section(pieces, depth + 1);
        self.expect_end(&body, "endfor", directive);
        TemplatePart::For(Box::new(head), body.parts)
    }

    fn expect_end(&mut self, section: &Section, word: &str, directive: Span) {
        if !section.ends_with(word) {
            let message = format!("This directive needs its `%{{ {word} }}`");
            self.error(directive, message);
        }
    }
}

/// Text that `~` has emptied stays a part, since it still makes a string of a lone interpolation.
fn flush_text(text: &mut Option<String>, parts: &mut Vec<TemplatePart>) {
    if let Some(text) = text.take() {
        parts.push(TemplatePart::Text(text.into()));
    }
}
