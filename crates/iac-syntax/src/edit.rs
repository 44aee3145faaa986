//! Changes to a text.

use crate::lines::{indentation_at, line_ending, line_span};
use crate::span::Span;

/// A replacement of text. Fixes are edits, never printed trees, so that comments and layout
/// survive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Puts `text` in the place of `span`.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }

    /// Adds `text` at `offset`.
    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(offset), text)
    }

    /// Removes `span` and nothing around it.
    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Adds lines at the end of a block's body, indented to suit it. Opens up a block that is on one line.
    pub fn append_to_body(text: &str, body: Span, lines: &str) -> Self {
        let (newline, outer) = (line_ending(text), indentation_at(text, body.start));
        let inner = format!(
            "{outer}{}",
            if outer.contains('\t') || text[body].contains("\n\t") {
                "\t"
            } else {
                "  "
            }
        );
        let indented = |line: &str| {
            if line.is_empty() {
                newline.to_owned()
            } else {
                format!("{inner}{line}{newline}")
            }
        };
        let close = body.end - 1;
        if text[body].contains('\n') {
            return Self::insert(
                line_span(text, close).start,
                lines.lines().map(indented).collect::<String>(),
            );
        }
        let content = Span {
            start: body.start + 1,
            end: close,
        };
        let all: String = format!("{}\n{lines}", text[content].trim())
            .trim_start()
            .lines()
            .map(indented)
            .collect();
        Self::replace(content, format!("{newline}{all}{outer}"))
    }

    /// Adds lines above the one that holds `offset`, indented like it.
    pub fn insert_above(text: &str, offset: u32, lines: &str) -> Self {
        let (newline, indentation) = (line_ending(text), indentation_at(text, offset));
        let lines = lines.lines().map(|line| {
            if line.is_empty() {
                newline.to_owned()
            } else {
                format!("{indentation}{line}{newline}")
            }
        });
        Self::insert(line_span(text, offset).start, lines.collect::<String>())
    }

    /// Adds top-level lines after the one that holds `offset`, with a blank line before them.
    pub fn insert_below(text: &str, offset: u32, lines: &str) -> Self {
        let end = line_span(text, offset).end;
        let gap = match &text[..end as usize] {
            "" | "\u{feff}" => "",
            before if before.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        Self::insert(
            end,
            format!("{gap}{lines}\n").replace('\n', line_ending(text)),
        )
    }

    /// Deletes `span`, and its lines too when nothing else is on them.
    pub fn delete_lines(text: &str, span: Span) -> Self {
        let lines = line_span(text, span.start).to(line_span(text, span.end));
        let before = &text[lines.start as usize..span.start as usize];
        let after = &text[span.end as usize..lines.end as usize];
        Self::delete(if before.trim().is_empty() && after.trim().is_empty() {
            lines
        } else {
            span
        })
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
