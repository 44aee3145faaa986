//! The tree that native and JSON syntax share.

use crate::Span;
pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub body: Body,
    pub errors: Vec<SyntaxError>,
    /// Stretches that could not be read as blocks and arguments, and so may hide some.
    pub gaps: Vec<Span>,
    /// For each top-level item that an edit elsewhere cannot change: its index and its whole lines.
    pub(crate) reusable: Vec<(u32, Span)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The code may well be valid: it only exceeds a limit of this parser.
    pub is_limit: bool,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            is_limit: false,
        }
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        let message = format!(
            "This is nested more than {} levels deep, so it was not analysed",
            crate::MAX_NESTING
        );
        Self {
            span,
            message,
            is_limit: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub items: Vec<Item>,
    /// From `{` to `}`, both included.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Attribute(Attribute),
    Block(Arc<Block>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub body: Body,
}

/// An identifier or a label. The span leaves out any quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    /// As written, since HCL numbers have no fixed precision.
    Number(SmolStr),
    /// A template with only literal text, or a bare object key.
    String(SmolStr),
    Template(Box<[TemplatePart]>),
    /// A name and its steps: `var.a[0]`, or just `a`.
    Path(Box<Name>, Box<[Step]>),
    /// Steps on any other expression: `f(x).a`.
    Access(Box<Expr>, Box<[Step]>),
    Call(Box<Call>),
    Tuple(Box<[Expr]>),
    Object(Box<[(Expr, Expr)]>),
    For(Box<For>),
    Conditional(Box<[Expr; 3]>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Unary(UnaryOperator, Box<Expr>),
    Parenthesized(Box<Expr>),
    /// Text that did not parse, with the operands that could be saved from it.
    Invalid(Box<[Expr]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// A name without its dot; an index with its brackets.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    /// The name is empty after a dangling dot.
    Attribute(SmolStr),
    Index(Box<Expr>),
    /// `.0`
    LegacyIndex(u64),
    /// `.*`, which reaches only over the dotted steps after it.
    AttributeSplat,
    /// `[*]`
    FullSplat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub expands_last: bool,
}

/// `for key, value in collection`, of an expression or a template.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub key: Option<Name>,
    pub value: Name,
    pub collection: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub head: Loop,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    Text(SmolStr),
    Interpolation(Expr),
    If(Box<Expr>, Box<[TemplatePart]>, Box<[TemplatePart]>),
    For(Box<Loop>, Box<[TemplatePart]>),
}

mod access;
mod shift;
