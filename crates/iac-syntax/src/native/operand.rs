//! The terms of an expression: literals, lists, calls and traversals. Lists recover element by element.

use super::{ExpressionParser, invalid};
use crate::lexer::Kind;
use crate::{Call, Expr, ExprKind, MAX_NESTING, Name, Span, Step, StepKind, SyntaxError};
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
        rest.start = self.after(first);
        let mut span = self.group_span(first);
        if self.depth >= MAX_NESTING {
            self.errors
                .push(SyntaxError::too_deep(self.tokens[first].span));
            rest.start = rest.end;
            return invalid(span);
        }
        self.depth += 1;
        let kind = match self.tokens[first].kind {
            Kind::Identifier => self.word(first, rest),
            Kind::Number => self.number(first),
            Kind::OpenQuote | Kind::OpenHeredoc => self.template(first),
            Kind::OpenParen => ExprKind::Parenthesized(self.enclosed(first).into()),
            _ if self.opens_loop(first) => self.for_expression(first),
            Kind::OpenBracket => ExprKind::Tuple(self.list(self.inside(first)).into()),
            _ => self.object(first),
        };
        span = span.to(self.tokens[rest.start - 1].span);
        let steps = self.steps(rest);
        self.depth -= 1;
        let kind = match kind {
            ExprKind::Path(root, _) => ExprKind::Path(root, steps.into()),
            kind if steps.is_empty() => kind,
            kind => ExprKind::Access(Expr { kind, span }.into(), steps.into()),
        };
        Expr {
            kind,
            span: span.to(self.tokens[rest.start - 1].span),
        }
    }

    pub(super) fn enclosed(&mut self, opener: usize) -> Expr {
        self.expression(self.inside(opener), self.tokens[opener].span)
    }

    /// Takes the next token from `rest` if it is of this kind.
    pub(super) fn take(&self, rest: &mut Range<usize>, kind: Kind) -> Option<usize> {
        let (index, _) = self
            .first(rest.clone())
            .filter(|&(_, found)| found == kind)?;
        rest.start = self.after(index);
        Some(index)
    }

    fn opens_loop(&self, opener: usize) -> bool {
        self.first(self.inside(opener))
            .is_some_and(|(index, _)| self.source(index) == "for")
    }

    fn number(&mut self, index: usize) -> ExprKind {
        let text = self.source(index);
        if text.parse::<f64>().is_err() {
            self.error(
                self.tokens[index].span,
                format!("`{text}` is not a number; text needs double quotes"),
            );
        }
        ExprKind::Number(text.into())
    }

    fn word(&mut self, index: usize, rest: &mut Range<usize>) -> ExprKind {
        let mut name = self.name(index);
        let mut namespaced = String::new();
        while self.take(rest, Kind::DoubleColon).is_some() {
            namespaced += "::";
            namespaced += self
                .take(rest, Kind::Identifier)
                .map_or("", |part| self.source(part));
        }
        if !namespaced.is_empty() {
            let span = name.span.to(self.tokens[rest.start - 1].span);
            name = Name {
                text: format!("{}{namespaced}", name.text).into(),
                span,
            };
        }
        let is_whole = !namespaced.ends_with(':') && !namespaced.contains(":::");
        match (self.take(rest, Kind::OpenParen), name.text.as_str()) {
            (Some(opener), _) if is_whole => self.call(name, opener),
            _ if !namespaced.is_empty() => {
                self.error(
                    name.span,
                    "A name with `::` must be a function, called with `( )`",
                );
                ExprKind::Invalid(Box::default())
            }
            (_, "true") => ExprKind::Bool(true),
            (_, "false") => ExprKind::Bool(false),
            (_, "null") => ExprKind::Null,
            _ => ExprKind::Path(name.into(), Box::default()),
        }
    }

    fn call(&mut self, name: Name, opener: usize) -> ExprKind {
        let inside = self.inside(opener);
        let ellipsis = self
            .last(inside.clone())
            .filter(|&last| self.tokens[last].kind == Kind::Ellipsis);
        let ellipsis = ellipsis.filter(|&at| {
            self.last(inside.start..at)
                .is_some_and(|before| self.tokens[before].kind != Kind::Comma)
        });
        let arguments = self.list(inside.start..ellipsis.unwrap_or(inside.end));
        ExprKind::Call(
            Call {
                name,
                arguments,
                expands_last: ellipsis.is_some(),
            }
            .into(),
        )
    }

    fn list(&mut self, range: Range<usize>) -> Vec<Expr> {
        let has_last = self
            .last(range.clone())
            .is_some_and(|last| self.tokens[last].kind != Kind::Comma);
        let mut elements = Vec::with_capacity(
            self.outer(range.clone())
                .filter(|&(_, kind)| kind == Kind::Comma)
                .count()
                + usize::from(has_last),
        );
        let mut start = range.start;
        for (comma, _) in self
            .outer(range.clone())
            .filter(|&(_, kind)| kind == Kind::Comma)
        {
            elements.push(self.expression(start..comma, self.tokens[start - 1].span));
            start = comma + 1;
        }
        if self.first(start..range.end).is_some() {
            elements.push(self.expression(start..range.end, self.tokens[start - 1].span));
        }
        elements
    }

    fn object(&mut self, opener: usize) -> ExprKind {
        let inside = self.inside(opener);
        let mut entries = Vec::new();
        let mut start = inside.start;
        let ends = self
            .outer(inside.clone())
            .filter(|(_, kind)| matches!(kind, Kind::Comma | Kind::Newline));
        for (end, kind) in ends.chain([(inside.end, Kind::Newline)]) {
            if start < end {
                entries.push(self.object_entry(start..end));
            } else if kind == Kind::Comma {
                self.error(
                    self.tokens[end].span,
                    "This comma follows no item; in an object it goes at the end of a line",
                );
            }
            start = end + 1;
        }
        ExprKind::Object(entries.into())
    }

    fn object_entry(&mut self, range: Range<usize>) -> (Expr, Expr) {
        let mut open_conditionals = 0;
        let separator = self.outer(range.clone()).find(|&(_, kind)| {
            open_conditionals += i32::from(kind == Kind::Question) - i32::from(kind == Kind::Colon);
            kind == Kind::Equal || open_conditionals < 0
        });
        let Some((separator, _)) = separator else {
            let errors = self.errors.len();
            let key = self.expression(range.clone(), self.tokens[range.start - 1].span);
            self.errors.truncate(errors);
            self.error(
                key.span,
                "An object's item needs a key, `=` and a value, starting on one line",
            );
            let value = invalid(Span::empty(key.span.end));
            return (
                Expr {
                    span: key.span,
                    kind: ExprKind::Invalid([key].into()),
                },
                value,
            );
        };
        let key =
            if separator == range.start + 1 && self.tokens[range.start].kind == Kind::Identifier {
                Expr {
                    kind: ExprKind::String(self.source(range.start).into()),
                    span: self.tokens[range.start].span,
                }
            } else {
                self.expression(range.start..separator, self.tokens[range.start - 1].span)
            };
        (
            key,
            self.expression(separator + 1..range.end, self.tokens[separator].span),
        )
    }

    fn steps(&mut self, rest: &mut Range<usize>) -> Vec<Step> {
        // An exact capacity spares a second allocation when the list is boxed.
        let is_step = |kind| matches!(kind, Kind::Dot | Kind::OpenBracket);
        let ahead = self
            .outer(rest.clone())
            .take_while(|&(index, kind)| is_step(kind) || self.tokens[index - 1].kind == Kind::Dot);
        let mut steps = Vec::with_capacity(ahead.filter(|&(_, kind)| is_step(kind)).count());
        let mut in_attribute_splat = false;
        loop {
            if let Some(opener) = self.take(rest, Kind::OpenBracket) {
                let mut inside = self.inside(opener);
                let is_splat =
                    self.take(&mut inside, Kind::Star).is_some() && self.first(inside).is_none();
                let kind = if is_splat {
                    StepKind::FullSplat
                } else {
                    StepKind::Index(self.enclosed(opener).into())
                };
                steps.push(Step {
                    kind,
                    span: self.group_span(opener),
                });
                in_attribute_splat = false;
            } else if let Some(dot) = self.take(rest, Kind::Dot) {
                let step = self.dotted_step(dot, rest);
                if step.kind == StepKind::AttributeSplat
                    && std::mem::replace(&mut in_attribute_splat, true)
                {
                    self.error(
                        step.span,
                        "`.*` cannot follow another `.*`; write `[*]` instead",
                    );
                }
                steps.push(step);
            } else {
                return steps;
            }
        }
    }

    fn dotted_step(&mut self, dot: usize, rest: &mut Range<usize>) -> Step {
        let Some((index, kind @ (Kind::Identifier | Kind::Number | Kind::Star))) =
            self.first(rest.clone())
        else {
            self.error(self.tokens[dot].span, "A name must follow this dot");
            return Step {
                kind: StepKind::Attribute("".into()),
                span: Span::empty(self.tokens[dot].span.end),
            };
        };
        rest.start = index + 1;
        let (text, span) = (self.source(index), self.tokens[index].span);
        let kind = match kind {
            Kind::Identifier => StepKind::Attribute(text.into()),
            Kind::Star => StepKind::AttributeSplat,
            _ => {
                if text.contains('.') {
                    self.error(span, "Two indexes in a row need brackets, as in `[0][1]`");
                }
                StepKind::LegacyIndex(text.parse::<f64>().unwrap_or(0.0) as u64)
            }
        };
        Step { kind, span }
    }
}
