//! Expressions. We read the operands, and hcl-edit parses the operators, conditionals and `for`
//! clauses that join them.
//!
//! hcl-edit is given an outline in which every operand is the name `a`, such as `a ? a : ! a`, and
//! its tree is then filled with our operands in order. All of our workarounds follow from that one
//! masking. Each has its cases in `fixtures/syntax`:
//!
//! | hcl-edit 0.10 | Cases |
//! | --- | --- |
//! | has no recovery, so one bad element would lose a whole list | `flatmap-percent`, `half-typed-*` |
//! | refuses repeated object keys, and is quadratic in their number | `object-duplicate-*` |
//! | is wrong about where newlines matter | `*-after-call*`, `for-*-multiline*` |
//! | ends heredocs in the wrong place, and misreads escapes in directives | `heredoc-*`, `directive-*` |
//! | rounds or refuses large numbers, and finds keywords inside words | `number-*`, `*-glued*` |
//!
//! The parser has no cursor. The lexer has paired all brackets, so each method is given the range
//! of tokens that it is to read, and an error cannot spread beyond that range. A parameter named
//! `rest` is a range from whose front the method takes tokens.

mod collections;
mod explain;
mod loops;
mod operand;
mod outline;
mod steps;
mod template;
mod tokens;

use super::unexpected::unexpected;
use crate::error::SyntaxError;
use crate::lexer::token::Token;
use crate::limits::MAX_NESTING;
use crate::span::Span;
use crate::tree::{Expr, ExprKind};
use hcl_edit::expr::Expression;
use operand::starts_operand;
use outline::Outline;
use std::ops::Range;

/// Parses all of `tokens` as one expression. `previous` is what to blame if there are none.
pub(super) fn parse_tokens(
    text: &str,
    tokens: &[Token],
    previous: Span,
    errors: &mut Vec<SyntaxError>,
) -> Expr {
    let mut parser = ExpressionParser {
        text,
        tokens,
        errors,
        depth: 0,
    };
    parser.expression(0..tokens.len(), previous)
}

/// Reads expressions from ranges of paired tokens.
struct ExpressionParser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    errors: &'a mut Vec<SyntaxError>,
    /// How deep in the tree the expression that is being read will lie.
    depth: u32,
}

impl ExpressionParser<'_> {
    /// Parses `range` as one expression. `previous` is the token before it, to blame if it is
    /// empty.
    fn expression(&mut self, range: Range<usize>, previous: Span) -> Expr {
        let Some((first, first_kind)) = self.first(range.clone()) else {
            self.missing_value(previous);
            return Expr::invalid(Span::empty(previous.end));
        };
        let last = self.last(range).unwrap_or(first);
        let span = self.span(first).to(self.span(last));

        let mut rest = first..last + 1;
        let errors_before = self.errors.len();
        let mut outline = Outline::default();
        if starts_operand(first_kind) {
            let operand = self.operand(&mut rest);
            // Most expressions are a single operand, and never reach hcl-edit.
            if rest.is_empty() {
                return operand;
            }
            outline.push_operand(operand);
        }
        self.extend_outline(&mut outline, rest);

        let kind = match self.parse_outline(&mut outline, "", span, errors_before) {
            Some(parsed) => outline.into_filling(self.tokens).fill(&parsed).kind,
            None => ExprKind::Invalid(outline.operands.into()),
        };
        Expr { kind, span }
    }

    /// Parses all that is between `opener` and its closer as one expression.
    fn enclosed(&mut self, opener: usize) -> Expr {
        self.expression(self.inside(opener), self.span(opener))
    }

    /// Adds all of `rest` to the outline, parsing its operands on the way.
    fn extend_outline(&mut self, outline: &mut Outline, mut rest: Range<usize>) {
        // Operators deepen the tree as brackets do, so they count towards its limit.
        let token_count = self.outer(rest.clone()).count() as u32;
        let weight = token_count.min(MAX_NESTING) / 8;
        self.depth += weight;

        while let Some((index, kind)) = self.first(rest.clone()) {
            rest.start = index;
            let follows_value = outline.ends_with_value();
            // After a value, `if` is the keyword of a `for` expression. Anywhere else it is a name.
            let is_keyword = follows_value && self.source(index) == "if";

            if starts_operand(kind) && !is_keyword {
                if follows_value {
                    outline.note_stray(index);
                }
                outline.push_operand(self.operand(&mut rest));
            } else {
                outline.push_symbol(index, kind, self.source(index));
                rest.start = index + 1;
            }
        }

        self.depth -= weight;
    }

    /// Ends the outline of the expression at `span` with `closer`, and has hcl-edit parse it.
    ///
    /// A failure is reported only if there are still just `errors_before` errors: a later one, from
    /// an operand, is likely to be its cause.
    fn parse_outline(
        &mut self,
        outline: &mut Outline,
        closer: &str,
        span: Span,
        errors_before: usize,
    ) -> Option<Expression> {
        let is_explained = self.errors.len() > errors_before;
        if let Some(stray) = outline.stray {
            if !is_explained {
                let expected = "an operator, a separator or the end of the value";
                let error = unexpected(self.text, self.tokens[stray], expected);
                self.errors.push(error);
            }
            return None;
        }

        match outline.parse(closer) {
            Ok(parsed) => Some(parsed),
            Err(error) => {
                if !is_explained {
                    self.explain(outline, &error, span);
                }
                None
            }
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(SyntaxError::new(span, message));
    }
}
