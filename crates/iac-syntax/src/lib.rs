//! HCL text to a tree, in native and JSON syntax. Parsing never fails: it yields a tree and errors together.
//!
//! This crate knows nothing of what a block means, beyond the shapes that JSON needs to tell blocks from values.

mod edit;
mod format;
mod json;
mod lexer;
mod lines;
mod native;
mod span;
mod text;
mod tree;

pub use edit::{Edit, apply_edits};
pub use format::format;
pub use json::{JsonDialect, parse_json};
pub use lexer::comment_spans;
pub use lines::{LineIndex, indentation_at, line_ending, line_span};
pub use native::{parse, parse_expression, parse_template, reparse};
pub use span::Span;
pub use text::{is_identifier, printable, quote};
pub use tree::*;

/// How deep blocks, and expressions within them, may nest before the rest is reported as not analysed.
pub const MAX_NESTING: u32 = 256;

/// The stack that a thread needs to parse and walk a tree of [`MAX_NESTING`] levels.
pub const STACK_SIZE: usize = 16 << 20;
