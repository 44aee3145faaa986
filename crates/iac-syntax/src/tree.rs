//! The tree that native and JSON syntax share.

mod expressions;
mod items;
mod shift;
mod walk;

use crate::error::SyntaxError;
use crate::span::Span;
use smol_str::SmolStr;
use std::sync::Arc;

pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};

/// A parsed file: all that could be read of it, and what could not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub body: Body,
    /// In source order.
    pub errors: Vec<SyntaxError>,
    /// Stretches that could not be read as blocks and arguments, and so may hide some.
    pub gaps: Vec<Span>,
    /// In source order.
    pub(crate) reusable: Vec<Reusable>,
}

/// A top-level item that an edit elsewhere cannot change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reusable {
    /// Its place among the items of the file.
    pub(crate) index: u32,
    /// From its first token to the end of its last line.
    pub(crate) extent: Span,
}

/// The contents of a block or of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub items: Vec<Item>,
    /// From `{` to `}`, both included; for a file, all of it.
    pub span: Span,
}

/// One entry of a body.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Attribute(Attribute),
    /// Shared, so that the tree of an edited text can keep the blocks that did not change.
    Block(Arc<Block>),
}

/// An argument: `name = value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub value: Expr,
}

/// `kind "label" { ... }`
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

/// An expression and where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// The forms that an expression takes.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    /// As written, since HCL numbers have no fixed precision.
    Number(SmolStr),
    /// A template with only literal text, or a bare object key.
    String(SmolStr),
    /// A string or heredoc with interpolations or directives.
    Template(Box<[TemplatePart]>),
    /// A name and its steps: `var.a[0]`, or just `a`.
    Path(Box<Name>, Box<[Step]>),
    /// Steps on any other expression: `f(x).a`.
    Access(Box<Expr>, Box<[Step]>),
    Call(Box<Call>),
    Tuple(Box<[Expr]>),
    /// Keys and values in source order, repeated keys included.
    Object(Box<[(Expr, Expr)]>),
    For(Box<For>),
    /// The condition, the value if it holds, and the value if not.
    Conditional(Box<[Expr; 3]>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Unary(UnaryOperator, Box<Expr>),
    Parenthesized(Box<Expr>),
    /// Text that did not parse, with the operands that could be saved from it.
    Invalid(Box<[Expr]>),
}

/// One move into a value: `.name`, `[key]` or a splat.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// A name without its dot; an index with its brackets.
    pub span: Span,
}

/// The forms that a step takes.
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

/// A function call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// With any namespace, as in `provider::aws::arn_parse`.
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// Whether `...` follows the last argument.
    pub expands_last: bool,
}

/// `for key, value in collection`, of an expression or a template.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub key: Option<Name>,
    pub value: Name,
    pub collection: Expr,
}

/// `[for ... : value if condition]` or `{ for ... : key => value if condition }`
#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub head: Loop,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// Whether `...` follows the value, to collect the values of equal keys.
    pub groups: bool,
    pub condition: Option<Expr>,
}

/// A stretch of a template.
#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    /// With escapes, `~` and the indentation of `<<-` already dealt with.
    Text(SmolStr),
    /// `${ ... }`
    Interpolation(Expr),
    /// `%{ if }`: the condition, the parts if it holds, and those after `%{ else }`.
    If(Box<Expr>, Box<[TemplatePart]>, Box<[TemplatePart]>),
    /// `%{ for }` and the parts that it repeats.
    For(Box<Loop>, Box<[TemplatePart]>),
}
