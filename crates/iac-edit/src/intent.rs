//! What an operation means to do to the tree.

use iac_syntax::{BinaryOperator, Span, UnaryOperator};
use smol_str::SmolStr;

/// A node of the tree as it is before the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Body(Span),
    Item(Span),
    Expression(Span),
}

#[derive(Clone, Debug)]
pub(crate) enum Intent {
    /// The node gives way to exactly one other, with this outline.
    Replace(Node, Vec<Token>),
    /// An item or an element of a list goes.
    Remove(Node),
    /// A `"${x}"` becomes its `x`.
    Unwrap(Span),
    /// The names written here change, and nothing else does.
    Rename(Span),
    Add(Addition),
}

/// New children of a body, an object or a list.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    pub(crate) parent: Node,
    /// They come before the first child that starts here or later.
    pub(crate) offset: u32,
    /// What they are called. Two changes that add the same name cannot be applied together.
    pub(crate) names: Vec<SmolStr>,
    pub(crate) outline: Vec<Token>,
}

/// A piece of an outline: a tree written out flat, without places, comments or parentheses.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    Open,
    Close,
    /// The kind of a node.
    Kind(&'static str),
    Binary(BinaryOperator),
    Unary(UnaryOperator),
    Index(u64),
    Text(SmolStr),
    /// Stands for one `Text`.
    AnyText,
    /// Stands for all up to the `Close` of the node that it is in.
    Anything,
}

impl Node {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Body(span) | Self::Item(span) | Self::Expression(span) => span,
        }
    }
}
