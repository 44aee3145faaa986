//! What operators join: a literal, name, call or group in brackets, with any steps after it.

use super::ExpressionParser;
use crate::error::SyntaxError;
use crate::lexer::token::Kind;
use crate::limits::MAX_NESTING;
use crate::tree::{Call, Expr, ExprKind, Name};
use std::ops::Range;

pub(super) fn starts_operand(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Identifier | Number | OpenQuote | OpenHeredoc | OpenBrace | OpenBracket | OpenParen
    )
}

impl ExpressionParser<'_> {
    /// Takes one operand from the front of `rest`, which must start with one.
    pub(super) fn operand(&mut self, rest: &mut Range<usize>) -> Expr {
        let first = rest.start;
        if self.depth >= MAX_NESTING {
            self.errors.push(SyntaxError::too_deep(self.span(first)));
            rest.start = rest.end;
            return Expr::invalid(self.group_span(first));
        }

        self.depth += 1;
        rest.start = self.after(first);
        let base = match self.kind(first) {
            Kind::Identifier => self.word(first, rest),
            Kind::Number => self.number(first),
            Kind::OpenQuote | Kind::OpenHeredoc => self.template(first),
            Kind::OpenParen => ExprKind::Parenthesized(Box::new(self.enclosed(first))),
            _ if self.opens_loop(first) => self.for_expression(first),
            Kind::OpenBracket => ExprKind::Tuple(self.list(self.inside(first)).into()),
            _ => self.object(first),
        };
        let base_span = self.span(first).to(self.span_before(rest));
        let steps = self.steps(rest);
        self.depth -= 1;

        let kind = match base {
            ExprKind::Path(root, _) => ExprKind::Path(root, steps.into()),
            kind if steps.is_empty() => kind,
            kind => {
                let base = Expr {
                    kind,
                    span: base_span,
                };
                ExprKind::Access(Box::new(base), steps.into())
            }
        };
        let span = base_span.to(self.span_before(rest));
        Expr { kind, span }
    }

    fn number(&mut self, index: usize) -> ExprKind {
        let text = self.source(index);
        if text.parse::<f64>().is_err() {
            let message = format!("`{text}` is not a number; text needs double quotes");
            self.error(self.span(index), message);
        }
        ExprKind::Number(text.into())
    }

    /// What starts with the name at `index`: a call, a keyword, or a path without its steps.
    fn word(&mut self, index: usize, rest: &mut Range<usize>) -> ExprKind {
        let name = self.name(index);
        if self.take(rest, Kind::DoubleColon).is_some() {
            return self.namespaced_call(name, rest);
        }
        if let Some(opener) = self.take(rest, Kind::OpenParen) {
            return self.call(name, opener);
        }

        match name.text.as_str() {
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            "null" => ExprKind::Null,
            _ => ExprKind::Path(Box::new(name), Box::default()),
        }
    }

    /// Takes the rest of a call such as `provider::aws::arn_parse(x)`, after its first `::`.
    fn namespaced_call(&mut self, first: Name, rest: &mut Range<usize>) -> ExprKind {
        let mut text = first.text.to_string();
        let mut is_whole = true;
        loop {
            text += "::";
            match self.take(rest, Kind::Identifier) {
                Some(part) => text += self.source(part),
                None => is_whole = false,
            }
            if self.take(rest, Kind::DoubleColon).is_none() {
                break;
            }
        }
        let span = first.span.to(self.span_before(rest));

        if let Some(opener) = self.take(rest, Kind::OpenParen)
            && is_whole
        {
            let text = text.into();
            return self.call(Name { text, span }, opener);
        }

        let message = "A name with `::` must be a function, called with `( )`";
        self.error(span, message);
        ExprKind::Invalid(Box::default())
    }

    fn call(&mut self, name: Name, opener: usize) -> ExprKind {
        let inside = self.inside(opener);
        let ellipsis = self.expanding_ellipsis(inside.clone());
        let arguments = self.list(inside.start..ellipsis.unwrap_or(inside.end));
        ExprKind::Call(Box::new(Call {
            name,
            arguments,
            expands_last: ellipsis.is_some(),
        }))
    }

    /// The `...` that ends `arguments`, if an argument stands right before it.
    fn expanding_ellipsis(&self, arguments: Range<usize>) -> Option<usize> {
        let last = self.last(arguments.clone())?;
        if self.kind(last) != Kind::Ellipsis {
            return None;
        }

        let before = self.last(arguments.start..last)?;
        if self.kind(before) == Kind::Comma {
            return None;
        }
        Some(last)
    }
}
