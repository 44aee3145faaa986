//! Lists and objects. They are cut at their separators before any element is parsed, so a damaged
//! element costs only itself.

use super::ExpressionParser;
use crate::lexer::token::Kind;
use crate::span::Span;
use crate::tree::{Expr, ExprKind};
use std::ops::Range;

impl ExpressionParser<'_> {
    /// The elements of a tuple or the arguments of a call. A comma may follow the last.
    pub(super) fn list(&mut self, range: Range<usize>) -> Vec<Expr> {
        let is_comma = |&(_, kind): &(usize, Kind)| kind == Kind::Comma;
        let ends_in_element = self
            .last(range.clone())
            .is_some_and(|last| self.kind(last) != Kind::Comma);

        // An exact capacity spares a second allocation when the list is boxed.
        let commas = self.outer(range.clone()).filter(is_comma).count();
        let mut elements = Vec::with_capacity(commas + usize::from(ends_in_element));

        let mut start = range.start;
        for (comma, _) in self.outer(range.clone()).filter(is_comma) {
            elements.push(self.element(start..comma));
            start = comma + 1;
        }
        if ends_in_element {
            elements.push(self.element(start..range.end));
        }
        elements
    }

    /// An object, whose entries end at commas and at newlines.
    pub(super) fn object(&mut self, opener: usize) -> ExprKind {
        let inside = self.inside(opener);
        let separators = self
            .outer(inside.clone())
            .filter(|(_, kind)| matches!(kind, Kind::Comma | Kind::Newline));
        let closer = (inside.end, Kind::CloseBrace);

        let mut entries = Vec::new();
        let mut start = inside.start;
        for (end, kind) in separators.chain([closer]) {
            if start < end {
                entries.push(self.object_entry(start..end));
            } else if kind == Kind::Comma {
                let message =
                    "This comma follows no item; in an object it goes at the end of a line";
                self.error(self.span(end), message);
            }
            start = end + 1;
        }
        ExprKind::Object(entries.into())
    }

    fn object_entry(&mut self, range: Range<usize>) -> (Expr, Expr) {
        let Some(separator) = self.key_separator(range.clone()) else {
            return self.entry_without_value(range);
        };

        let key = self.object_key(range.start..separator);
        let value = self.element(separator + 1..range.end);
        (key, value)
    }

    /// The first `=`, or the first `:` that belongs to no conditional.
    fn key_separator(&self, entry: Range<usize>) -> Option<usize> {
        let mut open_conditionals = 0;
        for (index, kind) in self.outer(entry) {
            match kind {
                Kind::Question => open_conditionals += 1,
                Kind::Colon if open_conditionals > 0 => open_conditionals -= 1,
                Kind::Colon | Kind::Equal => return Some(index),
                _ => {}
            }
        }
        None
    }

    /// A name on its own is a string here, not a reference.
    fn object_key(&mut self, range: Range<usize>) -> Expr {
        if range.len() == 1 && self.kind(range.start) == Kind::Identifier {
            return Expr {
                kind: ExprKind::String(self.source(range.start).into()),
                span: self.span(range.start),
            };
        }
        self.element(range)
    }

    /// Gives one error for the entry, and keeps what it holds for the sake of its references.
    fn entry_without_value(&mut self, range: Range<usize>) -> (Expr, Expr) {
        let errors_before = self.errors.len();
        let written = self.element(range);
        self.errors.truncate(errors_before);

        let span = written.span;
        let message = "An object's item needs a key, `=` and a value, starting on one line";
        self.error(span, message);

        let kind = ExprKind::Invalid(Box::new([written]));
        (Expr { kind, span }, Expr::invalid(Span::empty(span.end)))
    }

    /// An expression after an opener or a separator, which is blamed if `range` is empty.
    fn element(&mut self, range: Range<usize>) -> Expr {
        let previous = self.span_before(&range);
        self.expression(range, previous)
    }
}
