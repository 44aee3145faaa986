//! Adding to and removing from lists, in native syntax and JSON.

use crate::change::Change;
use crate::error::EditError;
use crate::intent::{Addition, Intent, Node, Token};
use crate::layout::Layout;
use crate::{locate, outline, syntax};
use iac_model::SourceFile;
use iac_syntax::{Edit, Expr, Span};

impl Change {
    /// Adds to the end of a list, in the list's own style. `elements` is one element, or several
    /// with commas between them, spelt in the file's syntax.
    pub fn append_to_list(
        file: &SourceFile,
        list: &Expr,
        elements: &str,
    ) -> Result<Self, EditError> {
        let written = List::new(file, list)?;
        let bracketed = format!("[{elements}]");
        let new = if file.is_json {
            syntax::json_value(&bracketed)?
        } else {
            syntax::expression(&bracketed)?
        };
        let new = new.as_tuple().ok_or(EditError::InvalidText)?;

        let outline = if file.is_json {
            let element = [Token::Open, Token::Anything, Token::Close];
            new.iter().flat_map(|_| element.clone()).collect()
        } else {
            outline::of_children(new)
        };
        let intent = Intent::Add(Addition {
            parent: Node::Expression(list.span),
            offset: list.span.end,
            names: vec![elements.into()],
            outline,
        });
        let edits = written.append(elements);
        Ok(Self::new(&file.source, edits, vec![intent]))
    }

    /// Removes the elements at these positions with their commas, and their lines where no comment
    /// is on them. Give all the positions for one list in one call.
    pub fn remove_from_list(
        file: &SourceFile,
        list: &Expr,
        positions: &[usize],
    ) -> Result<Self, EditError> {
        let written = List::new(file, list)?;
        let mut positions = positions.to_vec();
        positions.sort_unstable();
        positions.dedup();

        let mut edits = Vec::new();
        let mut intents = Vec::new();
        for &position in &positions {
            let element = written.elements.get(position).ok_or(EditError::WrongNode)?;
            intents.push(Intent::Remove(Node::Expression(element.span)));
            written.remove(position, &mut edits);
        }
        edits.extend(written.remove_dangling_comma(&positions));

        Ok(Self::new(&file.source, edits, intents))
    }
}

/// A list as it is written.
struct List<'a> {
    layout: Layout<'a>,
    span: Span,
    elements: &'a [Expr],
}

impl<'a> List<'a> {
    fn new(file: &'a SourceFile, list: &'a Expr) -> Result<Self, EditError> {
        let elements = list.as_tuple().ok_or(EditError::WrongNode)?;
        if !file.text()[list.span].ends_with(']') {
            return Err(EditError::Unclosed);
        }

        Ok(Self {
            layout: Layout::of(&file.source),
            span: list.span,
            elements,
        })
    }

    fn comma_after(&self, position: usize) -> Option<Span> {
        let next = self.elements.get(position + 1);
        self.layout.comma_in(Span {
            start: self.elements[position].span.end,
            end: next.map_or(self.span.end, |next| next.span.start),
        })
    }

    fn append(&self, new: &str) -> Vec<Edit> {
        let layout = self.layout;
        let Some(last) = self.elements.last() else {
            return vec![Edit::insert(self.span.start + 1, new)];
        };
        let close = self.span.end - 1;
        let has_comma = self.comma_after(self.elements.len() - 1).is_some();

        if locate::ends_in_heredoc(layout.text, last) {
            let separator = if has_comma { "" } else { ", " };
            return vec![Edit::insert(close, format!("{separator}{new}"))];
        }
        if !layout.starts_line(close) {
            return vec![Edit::insert(last.span.end, format!(", {new}"))];
        }

        let (indentation, newline) = (layout.indentation(last.span.start), layout.newline());
        let line_start = layout.skip_blanks_back(close);
        if has_comma {
            let line = format!("{indentation}{new},{newline}");
            return vec![Edit::insert(line_start, line)];
        }
        vec![
            Edit::insert(last.span.end, ","),
            Edit::insert(line_start, format!("{indentation}{new}{newline}")),
        ]
    }

    fn remove(&self, position: usize, edits: &mut Vec<Edit>) {
        let mut span = self.elements[position].span;
        if let Some(comma) = self.comma_after(position) {
            let between = &self.layout.text[span.end as usize..comma.start as usize];
            if between.trim().is_empty() {
                span = span.to(comma);
            } else {
                edits.push(Edit::delete(comma));
            }
        }

        span.end = self.layout.skip_blanks(span.end);
        edits.push(self.layout.delete_lines(span));
    }

    /// A list that had no comma at its end gets none, which JSON would refuse.
    fn remove_dangling_comma(&self, removed: &[usize]) -> Option<Edit> {
        let last = self.elements.len().checked_sub(1)?;
        if removed.last() != Some(&last) || self.comma_after(last).is_some() {
            return None;
        }

        let new_last = (0..last).rfind(|position| removed.binary_search(position).is_err())?;
        let comma = self.comma_after(new_last)?;
        let end = self.layout.skip_blanks(comma.end);
        if self.layout.after(end).starts_with(['#', '/']) {
            return Some(Edit::delete(comma));
        }
        Some(Edit::delete(Span { end, ..comma }))
    }
}
