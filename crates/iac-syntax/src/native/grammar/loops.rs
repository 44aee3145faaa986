//! `for` expressions, and the names that they and `%{ for }` bind.

use super::ExpressionParser;
use super::outline::Outline;
use crate::lexer::token::Kind;
use crate::span::Span;
use crate::tree::{Expr, ExprKind, For, Loop, Name};
use hcl_edit::expr::Expression;
use std::ops::Range;

/// The `key, value` of a loop.
pub(super) struct LoopNames {
    key: Option<Name>,
    value: Name,
}

impl LoopNames {
    pub(super) fn over(self, collection: Expr) -> Loop {
        Loop {
            key: self.key,
            value: self.value,
            collection,
        }
    }
}

impl ExpressionParser<'_> {
    /// Whether `for` is the first word after this `[` or `{`.
    pub(super) fn opens_loop(&self, opener: usize) -> bool {
        self.first(self.inside(opener))
            .is_some_and(|(index, _)| self.source(index) == "for")
    }

    pub(super) fn for_expression(&mut self, opener: usize) -> ExprKind {
        let mut rest = self.inside(opener);
        // The word `for`.
        self.take(&mut rest, Kind::Identifier);
        let Some(names) = self.loop_names(&mut rest, self.span(opener)) else {
            return ExprKind::Invalid(Box::default());
        };

        let (start, closer) = match self.kind(opener) {
            Kind::OpenBrace => ("{for a in ", "}"),
            _ => ("[for a in ", "]"),
        };
        let errors_before = self.errors.len();
        let mut outline = Outline::starting_with(start);
        self.extend_outline(&mut outline, rest);

        let span = self.group_span(opener);
        let parsed = self.parse_outline(&mut outline, closer, span, errors_before);
        let Some(Expression::ForExpr(parsed)) = parsed else {
            return damaged_for(names, outline.operands, span);
        };

        let mut filling = outline.into_filling(self.tokens);
        ExprKind::For(Box::new(For {
            head: names.over(filling.fill(&parsed.intro.collection_expr)),
            key: parsed.key_expr.as_ref().map(|key| filling.fill(key)),
            value: filling.fill(&parsed.value_expr),
            groups: parsed.grouping,
            condition: parsed.cond.as_ref().map(|cond| filling.fill(&cond.expr)),
        }))
    }

    /// Takes `key, value in` from `rest`, or reports an error that reaches back to `start`.
    pub(super) fn loop_names(&mut self, rest: &mut Range<usize>, start: Span) -> Option<LoopNames> {
        let names = self.take_loop_names(rest);
        if names.is_none() {
            let message = "A loop starts `for value in` or `for key, value in`; \
                           as a key, `for` needs quotes";
            self.error(start.to(self.span_before(rest)), message);
        }
        names
    }

    fn take_loop_names(&self, rest: &mut Range<usize>) -> Option<LoopNames> {
        let mut key = None;
        let mut value = self.name(self.take(rest, Kind::Identifier)?);
        if self.take(rest, Kind::Comma).is_some() {
            key = Some(value);
            value = self.name(self.take(rest, Kind::Identifier)?);
        }

        let keyword = self.take(rest, Kind::Identifier)?;
        if self.source(keyword) != "in" {
            return None;
        }
        Some(LoopNames { key, value })
    }
}

/// A `for` that did not parse. It stays a loop over its first operand, so that half-typed code can
/// use the loop's names.
fn damaged_for(names: LoopNames, operands: Vec<Expr>, span: Span) -> ExprKind {
    let mut operands = operands.into_iter();
    let collection = operands
        .next()
        .unwrap_or(Expr::invalid(Span::empty(span.end)));
    let value = Expr {
        kind: ExprKind::Invalid(operands.collect()),
        span: Span {
            start: collection.span.end,
            end: span.end,
        },
    };

    ExprKind::For(Box::new(For {
        head: names.over(collection),
        key: None,
        value,
        groups: false,
        condition: None,
    }))
}
