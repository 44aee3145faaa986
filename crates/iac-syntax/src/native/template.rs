//! Quoted strings and heredocs.

use super::ExpressionParser;
use crate::lexer::Kind;
use crate::text::unescape;
use crate::{Expr, ExprKind, Loop, MAX_NESTING, Span, SyntaxError, TemplatePart};
use std::borrow::Cow;

/// A template before its directives are paired.
enum Piece<'a> {
    Text(Cow<'a, str>),
    Interpolation(Expr),
    If(Expr, Span),
    For(Loop, Span),
    /// `else`, `endif` or `endfor`.
    Boundary(&'a str, Span),
}

type Pieces<'a> = std::vec::IntoIter<Piece<'a>>;

impl<'a> ExpressionParser<'a> {
    pub(super) fn template(&mut self, opener: usize) -> ExprKind {
        let is_quoted = self.tokens[opener].kind == Kind::OpenQuote;
        let inside = self.inside(opener);
        if is_quoted && inside.len() == 1 {
            return ExprKind::String(self.literal(inside.start, true).into());
        }
        let (errors, depth) = (self.errors.len(), self.depth);
        let mut pieces = Vec::new();
        let mut strips_next = false;
        for (index, kind) in self.outer(inside) {
            if kind == Kind::Text {
                let text = self.literal(index, is_quoted);
                let strips = std::mem::take(&mut strips_next);
                pieces.push(Piece::Text(if strips {
                    text.trim_start().to_owned().into()
                } else {
                    text
                }));
                continue;
            }
            if let Some(Piece::Text(previous)) = pieces
                .last_mut()
                .filter(|_| self.source(index).ends_with('~'))
            {
                *previous = previous.trim_end().to_owned().into();
            }
            strips_next = self.source(self.after(index) - 1).starts_with('~');
            let is_directive = self.source(index).starts_with('%');
            pieces.extend(if is_directive {
                self.directive(index)
            } else {
                Some(Piece::Interpolation(self.enclosed(index)))
            });
            match pieces.last() {
                Some(Piece::If(_, span) | Piece::For(_, span)) if self.depth >= MAX_NESTING => {
                    self.errors.push(SyntaxError::too_deep(*span));
                    self.depth = depth;
                    return ExprKind::Invalid(Box::default());
                }
                Some(Piece::If(..) | Piece::For(..)) => self.depth += 1,
                Some(Piece::Boundary("endif" | "endfor", _)) => {
                    self.depth = (self.depth - 1).max(depth)
                }
                _ => {}
            }
        }
        self.depth = depth;
        if self.source(opener).starts_with("<<-") {
            remove_common_indentation(&mut pieces);
        }
        let reported = self.errors.len();
        let (parts, stray) = self.nest(&mut pieces.into_iter(), 0);
        if let Some((word, span)) = stray {
            self.error(span, format!("This `{word}` has no directive to belong to"));
        }
        if reported > errors {
            // A damaged directive leaves its partners unpaired.
            self.errors.truncate(reported);
        }
        match &parts[..] {
            [] => ExprKind::String("".into()),
            [TemplatePart::Text(text)] => ExprKind::String(text.clone()),
            _ => ExprKind::Template(parts),
        }
    }

    fn literal(&mut self, index: usize, is_quoted: bool) -> Cow<'a, str> {
        let raw = self.source(index);
        unescape(raw, is_quoted).unwrap_or_else(|at| {
            let start = self.tokens[index].span.start as usize;
            let span = Span::new(start + at, start + raw.ceil_char_boundary(at + 2));
            self.error(
                span,
                "This is not a valid escape; a backslash itself is written `\\\\`",
            );
            raw.into()
        })
    }

    fn directive(&mut self, opener: usize) -> Option<Piece<'a>> {
        let mut rest = self.inside(opener);
        let span = self.group_span(opener);
        match self
            .take(&mut rest, Kind::Identifier)
            .map(|word| (self.source(word), self.tokens[word].span))
        {
            Some(("if", word)) => Some(Piece::If(self.expression(rest, word), span)),
            Some(("for", word)) => {
                let (key, value) = self.loop_names(&mut rest, word)?;
                let collection = self.expression(rest.clone(), self.tokens[rest.start - 1].span);
                Some(Piece::For(
                    Loop {
                        key,
                        value,
                        collection,
                    },
                    span,
                ))
            }
            Some((word @ ("else" | "endif" | "endfor"), _))
                if self.first(rest.clone()).is_none() =>
            {
                Some(Piece::Boundary(word, span))
            }
            _ => {
                self.error(
                    span,
                    "A directive is `if`, `else`, `endif`, `for` or `endfor`; for a plain `%{`, write `%%{`",
                );
                None
            }
        }
    }

    /// Takes parts up to the next boundary that none of them opened, and returns that too.
    fn nest(
        &mut self,
        pieces: &mut Pieces<'a>,
        depth: u32,
    ) -> (Box<[TemplatePart]>, Option<(&'a str, Span)>) {
        let mut parts = Vec::new();
        let mut text = String::new();
        loop {
            let piece = pieces.next().filter(|_| depth <= MAX_NESTING);
            if let Some(Piece::Text(more)) = &piece {
                text += more;
                continue;
            }
            if !text.is_empty() {
                parts.push(TemplatePart::Text(std::mem::take(&mut text).into()));
            }
            match piece {
                Some(Piece::Interpolation(inner)) => parts.push(TemplatePart::Interpolation(inner)),
                Some(Piece::If(condition, span)) => {
                    let (then, end) = self.nest(pieces, depth + 1);
                    let has_else = matches!(end, Some(("else", _)));
                    let (otherwise, end) = if has_else {
                        self.nest(pieces, depth + 1)
                    } else {
                        (Box::default(), end)
                    };
                    self.expect_end(end, "endif", span);
                    parts.push(TemplatePart::If(condition.into(), then, otherwise));
                }
                Some(Piece::For(head, span)) => {
                    let (body, end) = self.nest(pieces, depth + 1);
                    self.expect_end(end, "endfor", span);
                    parts.push(TemplatePart::For(head.into(), body));
                }
                Some(Piece::Boundary(word, span)) => return (parts.into(), Some((word, span))),
                _ => return (parts.into(), None),
            }
        }
    }

    fn expect_end(&mut self, found: Option<(&str, Span)>, expected: &str, directive: Span) {
        if found.map(|(word, _)| word) != Some(expected) {
            self.error(
                directive,
                format!("This directive needs its `%{{ {expected} }}`"),
            );
        }
    }
}

fn remove_common_indentation(pieces: &mut [Piece]) {
    let mut common = usize::MAX;
    let mut lines = Vec::new();
    let mut at_line_start = true;
    for piece in pieces {
        let Piece::Text(text) = piece else {
            if std::mem::take(&mut at_line_start) {
                return;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        if at_line_start && !(ends_line && text.trim().is_empty()) {
            common = common.min(
                text.chars()
                    .take_while(|character| character.is_whitespace())
                    .count(),
            );
            lines.push(text);
        }
        at_line_start = ends_line;
    }
    for line in lines {
        let cut = line.chars().take(common).map(char::len_utf8).sum();
        match line {
            Cow::Borrowed(text) => *text = &text[cut..],
            Cow::Owned(text) => _ = text.drain(..cut),
        }
    }
}
