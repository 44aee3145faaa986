use crate::{Span, line_span};

/// A replacement of text. Fixes are edits, never printed trees, so that comments and layout survive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Deletes `span`, and its lines too when nothing else is on them.
    pub fn delete_lines(text: &str, span: Span) -> Self {
        let lines = line_span(text, span.start).to(line_span(text, span.end));
        let before = &text[lines.start as usize..span.start as usize];
        let after = &text[span.end as usize..lines.end as usize];
        Self::delete(if before.trim().is_empty() && after.trim().is_empty() { lines } else { span })
    }
}

/// Applies edits that do not overlap. Insertions at one place keep their order.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start as usize]);
        result.push_str(&edit.text);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}
