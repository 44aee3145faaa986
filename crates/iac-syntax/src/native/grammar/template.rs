//! Quoted strings and heredocs.
//!
//! A template is first read as a flat list of pieces, since `~` and `<<-` act on neighbouring text
//! whatever directive it is in. Then `nest` pairs the directives to make a tree.

mod indentation;
mod nest;

use super::ExpressionParser;
use crate::error::SyntaxError;
use crate::escape::{BadEscape, Quoting, unescape};
use crate::lexer::token::Kind;
use crate::limits::MAX_NESTING;
use crate::span::Span;
use crate::tree::{Expr, ExprKind, Loop, TemplatePart};
use indentation::remove_common_indentation;
use std::borrow::Cow;

/// A stretch of a template before its directives are paired. A span is that of a whole `%{ }`.
enum Piece<'a> {
    Text(Cow<'a, str>),
    Interpolation(Expr),
    If(Expr, Span),
    For(Loop, Span),
    Boundary(Boundary<'a>),
}

/// A directive that ends the parts of another.
#[derive(Clone, Copy)]
struct Boundary<'a> {
    /// `else`, `endif` or `endfor`.
    word: &'a str,
    span: Span,
}

impl<'a> ExpressionParser<'a> {
    pub(super) fn template(&mut self, opener: usize) -> ExprKind {
        let quoting = match self.kind(opener) {
            Kind::OpenQuote => Quoting::Quotes,
            _ => Quoting::Heredoc,
        };
        // Most strings are a single token of text.
        let inside = self.inside(opener);
        if quoting == Quoting::Quotes && inside.len() == 1 {
            return ExprKind::String(self.literal(inside.start, quoting).into());
        }

        let errors_before = self.errors.len();
        let Some(mut pieces) = self.pieces(opener, quoting) else {
            return ExprKind::Invalid(Box::default());
        };
        if self.source(opener).starts_with("<<-") {
            remove_common_indentation(&mut pieces);
        }

        let errors_before_nesting = self.errors.len();
        let parts = self.nest(pieces);
        if errors_before_nesting > errors_before {
            // A damaged directive leaves its partners unpaired, which is no second mistake.
            self.errors.truncate(errors_before_nesting);
        }

        match &parts[..] {
            [] => ExprKind::String("".into()),
            [TemplatePart::Text(text)] => ExprKind::String(text.clone()),
            _ => ExprKind::Template(parts),
        }
    }

    /// The pieces of a template, with `~` applied. `None` if its directives nest too deep.
    fn pieces(&mut self, opener: usize, quoting: Quoting) -> Option<Vec<Piece<'a>>> {
        let outer_depth = self.depth;
        let mut pieces = Vec::new();
        let mut strips_next = false;

        for (index, kind) in self.outer(self.inside(opener)) {
            if kind == Kind::Text {
                let mut text = self.literal(index, quoting);
                if strips_next {
                    text = Cow::Owned(text.trim_start().to_owned());
                }
                strips_next = false;
                pieces.push(Piece::Text(text));
                continue;
            }

            if self.source(index).ends_with('~')
                && let Some(Piece::Text(previous)) = pieces.last_mut()
            {
                *previous = Cow::Owned(previous.trim_end().to_owned());
            }
            let closer = self.after(index) - 1;
            strips_next = self.source(closer).starts_with('~');

            if let Some(piece) = self.sequence(index) {
                pieces.push(piece);
            }

            // Directives deepen the tree although their tokens lie side by side.
            match pieces.last() {
                Some(Piece::If(_, span) | Piece::For(_, span)) if self.depth >= MAX_NESTING => {
                    self.errors.push(SyntaxError::too_deep(*span));
                    self.depth = outer_depth;
                    return None;
                }
                Some(Piece::If(..) | Piece::For(..)) => self.depth += 1,
                Some(Piece::Boundary(boundary)) if boundary.word != "else" => {
                    self.depth = (self.depth - 1).max(outer_depth);
                }
                _ => {}
            }
        }

        self.depth = outer_depth;
        Some(pieces)
    }

    /// The value of a token of text or, if it has a bad escape, the text as it is written.
    fn literal(&mut self, index: usize, quoting: Quoting) -> Cow<'a, str> {
        let raw = self.source(index);
        match unescape(raw, quoting) {
            Ok(value) => value,
            Err(BadEscape { offset }) => {
                let start = self.span(index).start as usize;
                let span = Span::new(start + offset, start + raw.ceil_char_boundary(offset + 2));
                let message = "This is not a valid escape; a backslash itself is written `\\\\`";
                self.error(span, message);
                Cow::Borrowed(raw)
            }
        }
    }

    /// A `${ }` or a `%{ }`. `None` for a directive that is too damaged to keep.
    fn sequence(&mut self, opener: usize) -> Option<Piece<'a>> {
        if self.source(opener).starts_with('%') {
            self.directive(opener)
        } else {
            Some(Piece::Interpolation(self.enclosed(opener)))
        }
    }

    fn directive(&mut self, opener: usize) -> Option<Piece<'a>> {
        let span = self.group_span(opener);
        let mut rest = self.inside(opener);
        let word = self
            .take(&mut rest, Kind::Identifier)
            .map_or("", |word| self.source(word));
        let word_span = self.span_before(&rest);

        match word {
            "if" => Some(Piece::If(self.expression(rest, word_span), span)),
            "for" => {
                let names = self.loop_names(&mut rest, word_span)?;
                let previous = self.span_before(&rest);
                let collection = self.expression(rest, previous);
                Some(Piece::For(names.over(collection), span))
            }
            "else" | "endif" | "endfor" if self.first(rest.clone()).is_none() => {
                Some(Piece::Boundary(Boundary { word, span }))
            }
            _ => {
                let message = "A directive is `if`, `else`, `endif`, `for` or `endfor`; \
                               for a plain `%{`, write `%%{`";
                self.error(span, message);
                None
            }
        }
    }
}
