//! The text that hcl-edit parses in place of an expression, and the way back from its tree to ours.

use crate::lexer::token::{Kind, Token};
use crate::span::Span;
use crate::tree::{Expr, ExprKind};
use hcl_edit::expr::Expression;
use hcl_edit::parser::{Error, parse_expr};

/// What stands for every operand.
const MASK: &str = "a ";

/// An expression with its operands masked: `-f(x) * [1][0]` has the text `- a * a `.
#[derive(Default)]
pub(super) struct Outline {
    /// A space follows each operand and symbol.
    pub(super) text: String,
    pub(super) operands: Vec<Expr>,
    pub(super) symbols: Vec<Symbol>,
    /// The first token that is certainly out of place. hcl-edit might read it as part of an
    /// operand.
    pub(super) stray: Option<usize>,
}

/// A token that stands for itself in an outline.
pub(super) struct Symbol {
    /// In the outline's text.
    pub(super) offset: usize,
    pub(super) token: usize,
}

impl Outline {
    pub(super) fn starting_with(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn push_operand(&mut self, operand: Expr) {
        self.text += MASK;
        self.operands.push(operand);
    }

    pub(super) fn push_symbol(&mut self, token: usize, kind: Kind, written: &str) {
        if matches!(
            kind,
            Kind::Unknown | Kind::Dot | Kind::Comma | Kind::Equal | Kind::DoubleColon
        ) {
            self.note_stray(token);
        }

        let offset = self.text.len();
        self.symbols.push(Symbol { offset, token });
        self.text += written;
        self.text += " ";
    }

    pub(super) fn note_stray(&mut self, token: usize) {
        self.stray.get_or_insert(token);
    }

    pub(super) fn ends_with_operand(&self) -> bool {
        self.text.ends_with(MASK)
    }

    /// Whether the last thing added is an operand, or the `...` that may follow one.
    pub(super) fn ends_with_value(&self) -> bool {
        self.ends_with_operand() || self.text.ends_with("... ")
    }

    /// Parses the text with `closer` after it, and leaves the text as it was.
    pub(super) fn parse(&mut self, closer: &str) -> Result<Expression, Error> {
        let length = self.text.len();
        self.text += closer;
        let parsed = parse_expr(self.text.trim_end());
        self.text.truncate(length);
        parsed
    }

    pub(super) fn into_filling(self, tokens: &[Token]) -> Filling {
        let mut unary_spans = Vec::new();
        for symbol in &self.symbols {
            let token = tokens[symbol.token];
            if matches!(token.kind, Kind::Bang | Kind::Minus)
                && !self.text[..symbol.offset].ends_with(MASK)
            {
                unary_spans.push(token.span);
            }
        }

        Filling {
            operands: self.operands.into_iter(),
            unary_spans: unary_spans.into_iter(),
        }
    }
}

/// What is left to put into hcl-edit's tree, in source order.
pub(super) struct Filling {
    operands: std::vec::IntoIter<Expr>,
    /// Where each `!` and sign is written. All other spans follow from those of the operands.
    unary_spans: std::vec::IntoIter<Span>,
}

impl Filling {
    /// Our tree for the next part of the parsed outline. Parts must be filled in source order.
    pub(super) fn fill(&mut self, parsed: &Expression) -> Expr {
        match parsed {
            Expression::UnaryOp(unary) => {
                let operator = self.unary_spans.next().unwrap_or_default();
                let operand = self.fill(&unary.expr);
                Expr {
                    span: operator.to(operand.span),
                    kind: ExprKind::Unary(*unary.operator.value(), Box::new(operand)),
                }
            }
            Expression::BinaryOp(binary) => {
                let left = self.fill(&binary.lhs_expr);
                let right = self.fill(&binary.rhs_expr);
                Expr {
                    span: left.span.to(right.span),
                    kind: ExprKind::Binary(*binary.operator.value(), Box::new([left, right])),
                }
            }
            Expression::Conditional(conditional) => {
                let condition = self.fill(&conditional.cond_expr);
                let then = self.fill(&conditional.true_expr);
                let otherwise = self.fill(&conditional.false_expr);
                Expr {
                    span: condition.span.to(otherwise.span),
                    kind: ExprKind::Conditional(Box::new([condition, then, otherwise])),
                }
            }
            _ => self
                .operands
                .next()
                .unwrap_or(Expr::invalid(Span::default())),
        }
    }
}
