//! The formatter, byte for byte like `terraform fmt`: a few rewrites on the tree, then spacing on the tokens.

mod layout;
mod normalize;
mod spacing;

use crate::{Span, SyntaxError, apply_edits, parse};

/// Formats a file in native syntax, or gives the first reason why it does not parse.
pub fn format(text: &str) -> Result<String, SyntaxError> {
    let tree = parse(text);
    if let Some(error) = tree.errors.into_iter().find(|error| !error.is_limit) {
        return Err(error);
    }
    layout::lay_out(&apply_edits(text, &normalize::edits(text, &tree.body))).ok_or_else(|| {
        SyntaxError::new(
            Span::empty(0),
            "Indenting and aligning this would pass the limit of 64 MB",
        )
    })
}
