//! Syntax errors, and the messages that more than one part of the parser gives.

use crate::limits::MAX_NESTING;
use crate::span::Span;

/// A place that could not be read, with what to tell the user about it.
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

    pub(crate) fn limit(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            is_limit: true,
        }
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        let message =
            format!("This is nested more than {MAX_NESTING} levels deep, so it was not analysed");
        Self::limit(span, message)
    }

    pub(crate) fn repeated_argument(span: Span, name: &str) -> Self {
        Self::new(span, format!("`{name}` is already set above"))
    }

    /// For the `/*` at `start`.
    pub(crate) fn unclosed_comment(start: usize) -> Self {
        let span = Span::new(start, start + 2);
        Self::new(span, "This comment is never closed by `*/`")
    }
}
