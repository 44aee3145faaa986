//! Operators, conditionals and `for` expressions, parsed by hcl-edit.
//!
//! hcl-edit is given an outline in which every operand is the name `a`, such as `a ? a : ! a`, and its tree is then
//! filled with our operands in order. All of our workarounds follow from that one masking. Each has its cases in
//! `fixtures/syntax`:
//!
//! | hcl-edit 0.10 | Cases |
//! | --- | --- |
//! | has no recovery, so one bad element would lose a whole list | `flatmap-percent`, `half-typed-*` |
//! | refuses repeated object keys, and is quadratic in their number | `object-duplicate-*` |
//! | is wrong about where newlines matter | `*-after-call*`, `for-*-multiline*` |
//! | ends heredocs in the wrong place, and misreads escapes in directives | `heredoc-*`, `directive-*` |
//! | rounds or refuses large numbers, and finds keywords inside words | `number-*`, `*-glued*` |

use super::operand::starts_operand;
use super::{ExpressionParser, invalid};
use crate::lexer::Kind;
use crate::{Expr, ExprKind, For, Loop, Name, Span, SyntaxError};
use hcl_edit::expr::Expression;
use std::ops::Range;

#[derive(Default)]
struct Outline {
    text: String,
    operands: Vec<Expr>,
    /// Each token that stands for itself, with its offset in `text`.
    symbols: Vec<(usize, usize)>,
}

/// What is left to put into hcl-edit's tree.
struct Filling {
    operands: std::vec::IntoIter<Expr>,
    unary_spans: std::vec::IntoIter<Span>,
}

impl ExpressionParser<'_> {
    /// Parses `range` as one expression. `previous` is the token before it, to blame if it is empty.
    pub(super) fn expression(&mut self, mut range: Range<usize>, previous: Span) -> Expr {
        let Some((first, kind)) = self.first(range.clone()) else {
            self.missing_value(previous);
            return invalid(Span::empty(previous.end));
        };
        range = first..self.last(range).unwrap_or(first) + 1;
        let span = self.tokens[first].span.to(self.tokens[range.end - 1].span);
        let errors = self.errors.len();
        let mut outline = Outline::default();
        if starts_operand(kind) {
            let operand = self.operand(&mut range);
            if range.is_empty() {
                return operand;
            }
            outline.push_operand(operand);
        }
        let kind = match self.parse_outline(&mut outline, range, span, errors, "") {
            Some(parsed) => self.filling(outline).fill(&parsed).kind,
            None => ExprKind::Invalid(outline.operands.into()),
        };
        Expr { kind, span }
    }

    pub(super) fn for_expression(&mut self, opener: usize) -> ExprKind {
        let mut rest = self.inside(opener);
        self.take(&mut rest, Kind::Identifier);
        let Some((key, value)) = self.loop_names(&mut rest, self.tokens[opener].span) else {
            return ExprKind::Invalid(Box::default());
        };
        let is_object = self.tokens[opener].kind == Kind::OpenBrace;
        let (start, end) = if is_object {
            ("{for a in ", "}")
        } else {
            ("[for a in ", "]")
        };
        let mut outline = Outline {
            text: start.to_owned(),
            ..Outline::default()
        };
        let errors = self.errors.len();
        let Some(Expression::ForExpr(parsed)) =
            self.parse_outline(&mut outline, rest, self.group_span(opener), errors, end)
        else {
            // Keeping the loop's names lets half-typed code use them.
            let mut operands = outline.operands.into_iter();
            let span = self.group_span(opener);
            let collection = operands.next().unwrap_or(invalid(Span::empty(span.end)));
            let span = Span {
                start: collection.span.end,
                end: span.end,
            };
            let saved = Expr {
                kind: ExprKind::Invalid(operands.collect()),
                span,
            };
            let head = Loop {
                key,
                value,
                collection,
            };
            return ExprKind::For(
                For {
                    head,
                    key: None,
                    value: saved,
                    groups: false,
                    condition: None,
                }
                .into(),
            );
        };
        let mut filling = self.filling(outline);
        ExprKind::For(Box::new(For {
            head: Loop {
                key,
                value,
                collection: filling.fill(&parsed.intro.collection_expr),
            },
            key: parsed.key_expr.as_ref().map(|key| filling.fill(key)),
            value: filling.fill(&parsed.value_expr),
            groups: parsed.grouping,
            condition: parsed
                .cond
                .as_ref()
                .map(|condition| filling.fill(&condition.expr)),
        }))
    }

    /// Takes `key, value in` from the front of `rest`.
    pub(super) fn loop_names(
        &mut self,
        rest: &mut Range<usize>,
        opener: Span,
    ) -> Option<(Option<Name>, Name)> {
        let mut names = || {
            let first = self.name(self.take(rest, Kind::Identifier)?);
            let names = match self.take(rest, Kind::Comma) {
                Some(_) => (Some(first), self.name(self.take(rest, Kind::Identifier)?)),
                None => (None, first),
            };
            (self.source(self.take(rest, Kind::Identifier)?) == "in").then_some(names)
        };
        let names = names();
        if names.is_none() {
            let span = opener.to(self.tokens[rest.start - 1].span);
            self.error(
                span,
                "A loop starts `for value in` or `for key, value in`; as a key, `for` needs quotes",
            );
        }
        names
    }

    /// Adds `rest` and `end` to the outline and parses it. Stays silent if an error since `errors` explains a failure.
    fn parse_outline(
        &mut self,
        outline: &mut Outline,
        mut rest: Range<usize>,
        span: Span,
        errors: usize,
        end: &str,
    ) -> Option<Expression> {
        // Operators deepen the tree as brackets do, so they count towards its limit.
        let weight = self.outer(rest.clone()).count() as u32 / 8;
        let weight = weight.min(crate::MAX_NESTING / 8);
        self.depth += weight;
        let mut stray = None;
        while let Some((index, kind)) = self.first(rest.clone()) {
            let after_operand = outline.text.ends_with("a ") || outline.text.ends_with("... ");
            rest.start = index;
            if starts_operand(kind) && !(after_operand && self.source(index) == "if") {
                stray = stray.or(after_operand.then_some(index));
                outline.push_operand(self.operand(&mut rest));
                continue;
            }
            if matches!(
                kind,
                Kind::Unknown | Kind::Dot | Kind::Comma | Kind::Equal | Kind::DoubleColon
            ) {
                stray = stray.or(Some(index));
            }
            outline.symbols.push((outline.text.len(), index));
            outline.text += self.source(index);
            outline.text += " ";
            rest.start = index + 1;
        }
        self.depth -= weight;
        let length = outline.text.len();
        outline.text += end;
        let failure = match stray {
            Some(index) => Err(index),
            None => match hcl_edit::parser::parse_expr(outline.text.trim_end()) {
                Ok(parsed) => return Some(parsed),
                Err(error) => Ok(error),
            },
        };
        if self.errors.len() > errors {
            return None;
        }
        match failure {
            Err(index) => {
                self.unexpected(index, "an operator, a separator or the end of the value")
            }
            Ok(error) if error.message().contains("at most") => {
                let message = "This chains more than 128 operators or 64 conditionals, so only its references were read";
                self.errors.push(SyntaxError {
                    span,
                    message: message.to_owned(),
                    is_limit: true,
                });
            }
            Ok(error) => self.explain(outline, error.location().offset(), length, span),
        }
        None
    }

    fn explain(&mut self, outline: &Outline, offset: usize, length: usize, span: Span) {
        let text = &outline.text[..length];
        let last = outline.symbols.last().filter(|_| !text.ends_with("a "));
        if let Some(&(_, index)) = last {
            self.missing_value(self.tokens[index].span);
        } else if text.starts_with('{') && !text.contains("=>") {
            self.error(
                span,
                "A `for` in braces needs the form `{ for k, v in map : key => value }`",
            );
        } else if text.starts_with('[') && text.matches(':').count() <= text.matches('?').count() {
            self.error(
                span,
                "A `for` in brackets needs the form `[for v in list : value]`",
            );
        } else if text.matches('?').count() > text.matches(':').count() {
            self.error(span, "This conditional needs `:` and a second value; across lines, put it in parentheses");
        } else if let Some(&(_, index)) = outline
            .symbols
            .iter()
            .find(|&&(at, _)| at >= offset)
            .or(outline.symbols.last())
        {
            self.error(
                self.tokens[index].span,
                format!("`{}` does not belong here", self.source(index)),
            );
        } else {
            self.error(span, "This is not a complete expression");
        }
    }

    fn missing_value(&mut self, previous: Span) {
        let message = match self.text[previous].trim() {
            "" => "A value is missing here".to_owned(),
            symbol @ ("=" | "," | "(" | "[" | "${" | "=>") => {
                format!("A value is missing after `{symbol}`")
            }
            symbol => format!(
                "A value is missing after `{symbol}`; to go on in the next line, use parentheses"
            ),
        };
        self.error(previous, message);
    }

    fn filling(&self, outline: Outline) -> Filling {
        let is_unary = |&&(offset, index): &&(usize, usize)| {
            matches!(self.tokens[index].kind, Kind::Bang | Kind::Minus)
                && !outline.text[..offset].ends_with("a ")
        };
        let spans: Vec<Span> = outline
            .symbols
            .iter()
            .filter(is_unary)
            .map(|&(_, at)| self.tokens[at].span)
            .collect();
        Filling {
            operands: outline.operands.into_iter(),
            unary_spans: spans.into_iter(),
        }
    }
}

impl Outline {
    fn push_operand(&mut self, operand: Expr) {
        self.text += "a ";
        self.operands.push(operand);
    }
}

impl Filling {
    fn fill(&mut self, outline: &Expression) -> Expr {
        match outline {
            Expression::UnaryOp(unary) => {
                let operator = self.unary_spans.next().unwrap_or_default();
                let operand = self.fill(&unary.expr);
                Expr {
                    span: operator.to(operand.span),
                    kind: ExprKind::Unary(*unary.operator.value(), operand.into()),
                }
            }
            Expression::BinaryOp(binary) => {
                let sides = [&binary.lhs_expr, &binary.rhs_expr].map(|side| self.fill(side));
                let span = sides[0].span.to(sides[1].span);
                Expr {
                    span,
                    kind: ExprKind::Binary(*binary.operator.value(), sides.into()),
                }
            }
            Expression::Conditional(choice) => {
                let parts = [&choice.cond_expr, &choice.true_expr, &choice.false_expr]
                    .map(|part| self.fill(part));
                Expr {
                    span: parts[0].span.to(parts[2].span),
                    kind: ExprKind::Conditional(parts.into()),
                }
            }
            _ => self.operands.next().unwrap_or(invalid(Span::default())),
        }
    }
}
