//! Adding comments.

use crate::change::Change;
use crate::error::EditError;
use crate::layout::{Layout, reindent};
use crate::{locate, syntax};
use iac_model::SourceFile;
use iac_syntax::{Edit, ExprKind, Span};

impl Change {
    /// Adds whole lines of comments, with their `#` or `//`, above the line that holds `offset`.
    ///
    /// Inside a string or heredoc they would be text, so there they go above the whole argument.
    pub fn insert_comment(
        file: &SourceFile,
        offset: u32,
        comment: &str,
    ) -> Result<Self, EditError> {
        syntax::require_native(file)?;
        let layout = Layout::of(&file.source);
        let body = &file.tree.body;

        let mut line = layout.line_start(offset);
        let is_in_text = locate::expressions_around(body, Span::empty(line))
            .iter()
            .filter(|expr| matches!(expr.kind, ExprKind::Template(_) | ExprKind::String(_)))
            .any(|text| text.span.start < line);
        if is_in_text && let Some(argument) = locate::argument_at(body, line) {
            line = layout.line_start(argument.name.span.start);
        }

        let lines = layout.with_newlines(&format!("{comment}\n"));
        let edit = Edit::insert(line, reindent(&lines, &[], "", layout.indentation(line)));
        Ok(Self::new(&file.source, vec![edit], Vec::new()))
    }
}
