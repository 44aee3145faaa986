//! Reading the code in a string, as Terraform 0.11 wrote references and keywords.

use super::parse_expression;
use crate::tree::Expr;
use std::borrow::Cow;

impl Expr {
    /// What a string says if read as code. `None` unless this is a literal string that parses.
    pub fn unquoted(&self) -> Option<Expr> {
        let text = self.as_str()?;
        let (mut inner, errors) = parse_expression(text);
        if !errors.is_empty() {
            return None;
        }

        // With escapes, offsets in the value say nothing of the file, so all go to the opening
        // quote.
        let has_escapes = text.len() + 2 != self.span.len() as usize;
        let quote = self.span.start;
        inner.shift(&|offset| {
            if has_escapes {
                quote
            } else {
                quote + 1 + offset
            }
        });
        Some(inner)
    }

    /// The code in a string, or else this expression itself.
    pub fn or_unquoted(&self) -> Cow<'_, Expr> {
        self.unquoted().map_or(Cow::Borrowed(self), Cow::Owned)
    }
}
