//! HCL text to a tree, in native and JSON syntax. Parsing never fails: it yields a tree and errors
//! together.
//!
//! This crate knows nothing of what a block means, beyond the shapes that JSON needs to tell blocks
//! from values.

mod edit;
mod error;
mod escape;
mod format;
mod identifier;
mod json;
mod lexer;
mod limits;
mod lines;
mod native;
mod next;
mod span;
mod tree;

pub use edit::{Edit, apply_edits};
pub use error::SyntaxError;
pub use escape::{printable, quote};
pub use format::{Formatter, format, format_as};
pub use identifier::is_identifier;
pub use json::{JsonDialect, parse_json};
pub use lexer::comment_spans;
pub use limits::{MAX_NESTING, STACK_SIZE};
pub use lines::{LineIndex, line_ending, line_span};
pub use native::{parse, parse_expression, parse_template, reparse};
pub use next::{Next, what_is_next};
pub use span::Span;
pub use tree::{
    Attribute, BinaryOperator, Block, Body, Call, Expr, ExprKind, For, Item, Loop, Name, Step,
    StepKind, TemplatePart, Tree, UnaryOperator,
};
