//! The formatter, byte for byte like `terraform fmt`: a few rewrites on the tree, then spacing on
//! the tokens.

mod layout;
mod normalize;
mod spacing;

use crate::edit::apply_edits;
use crate::error::SyntaxError;
use crate::native::parse;
use crate::span::Span;

/// Formats a file in native syntax, or gives the first reason why it does not parse.
pub fn format(text: &str) -> Result<String, SyntaxError> {
    format_as(text, Formatter::Terraform)
}

/// Whose formatting to give.
#[derive(Clone, Copy, PartialEq)]
pub enum Formatter {
    Terraform,
    /// `terragrunt hcl fmt`, which changes nothing but spacing.
    Terragrunt,
}

/// Like [`format`], for either tool.
pub fn format_as(text: &str, formatter: Formatter) -> Result<String, SyntaxError> {
    let tree = parse(text);
    if let Some(error) = tree.errors.into_iter().find(|error| !error.is_limit) {
        return Err(error);
    }

    let rewrites = match formatter {
        Formatter::Terraform => normalize::edits(text, &tree.body),
        Formatter::Terragrunt => Vec::new(),
    };
    let normalized = apply_edits(text, &rewrites);
    layout::lay_out(&normalized).ok_or_else(|| {
        let message = "Indenting and aligning this would pass the limit of 64 MB";
        SyntaxError::new(Span::empty(0), message)
    })
}
