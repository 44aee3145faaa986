//! Lines, indentation and separators. Nothing here reads a whole line, since one can be huge.

use iac_model::Source;
use iac_syntax::{Edit, Span, comment_spans};

const BLANKS: [char; 2] = [' ', '\t'];
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The layout of one file's text.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    source: &'a Source,
    pub(crate) text: &'a str,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(source: &'a Source) -> Self {
        let text = &source.text;
        Self { source, text }
    }

    pub(crate) fn before(self, offset: u32) -> &'a str {
        &self.text[..offset as usize]
    }

    pub(crate) fn after(self, offset: u32) -> &'a str {
        &self.text[offset as usize..]
    }

    /// The line ending for new text: that of the first line.
    pub(crate) fn newline(self) -> &'static str {
        match self.source.lines().start(1) {
            Some(second) if self.before(second).ends_with("\r\n") => "\r\n",
            _ => "\n",
        }
    }

    /// Text with `\n` for line ends, with this file's instead.
    pub(crate) fn with_newlines(self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\n', self.newline())
    }

    pub(crate) fn is_one_line(self, span: Span) -> bool {
        let lines = self.source.lines();
        lines.line(span.start) == lines.line(span.end)
    }

    /// The start of the line that holds `offset`, after any byte order mark.
    pub(crate) fn line_start(self, offset: u32) -> u32 {
        let lines = self.source.lines();
        let start = lines.start(lines.line(offset)).unwrap_or(0);
        if start == 0 && self.before(offset).starts_with(BYTE_ORDER_MARK) {
            return BYTE_ORDER_MARK.len() as u32;
        }
        start
    }

    /// The start of the line after the one that holds `offset`, or else the end of the text.
    pub(crate) fn next_line(self, offset: u32) -> u32 {
        let lines = self.source.lines();
        let next = lines.start(lines.line(offset) + 1);
        next.unwrap_or(self.text.len() as u32)
    }

    /// Like [`Layout::next_line`], but past comments that start at `offset` and span lines.
    pub(crate) fn next_line_after_comments(self, offset: u32) -> u32 {
        let mut offset = self.skip_blanks(offset);
        while let Some(comment) = self.after(offset).strip_prefix("/*")
            && let Some(length) = comment.find("*/")
        {
            offset = self.skip_blanks(offset + (length + "/**/".len()) as u32);
        }
        self.next_line(offset)
    }

    /// The leading white space of the line that holds `offset`.
    pub(crate) fn indentation(self, offset: u32) -> &'a str {
        let start = self.line_start(offset);
        &self.text[start as usize..self.skip_blanks(start) as usize]
    }

    /// One level of indentation, to suit what is between these braces.
    pub(crate) fn level_in(self, braces: Span) -> &'static str {
        let mut offset = braces.start;
        if !self.is_one_line(braces) {
            let rest = self.after(self.next_line(braces.start)).trim_start();
            offset = (self.text.len() - rest.len()) as u32;
        }

        let has_tabs = |offset| self.indentation(offset).contains('\t');
        if has_tabs(braces.start) || has_tabs(offset) {
            "\t"
        } else {
            "  "
        }
    }

    pub(crate) fn skip_blanks(self, offset: u32) -> u32 {
        (self.text.len() - self.after(offset).trim_start_matches(BLANKS).len()) as u32
    }

    pub(crate) fn skip_blanks_back(self, offset: u32) -> u32 {
        self.before(offset).trim_end_matches(BLANKS).len() as u32
    }

    /// Whether only white space is before `offset` on its line.
    pub(crate) fn starts_line(self, offset: u32) -> bool {
        let before = self.before(self.skip_blanks_back(offset));
        before.is_empty() || before == BYTE_ORDER_MARK || before.ends_with('\n')
    }

    /// Whether only white space is after `offset` on its line.
    pub(crate) fn ends_line(self, offset: u32) -> bool {
        let after = self.after(self.skip_blanks(offset));
        after.is_empty() || after.starts_with('\n') || after.starts_with("\r\n")
    }

    /// Deletes `span`, and its lines too when nothing else is on them.
    pub(crate) fn delete_lines(self, span: Span) -> Edit {
        if !self.starts_line(span.start) || !self.ends_line(span.end) {
            return Edit::delete(span);
        }
        Edit::delete(Span {
            start: self.skip_blanks_back(span.start),
            end: self.next_line(span.end),
        })
    }

    /// The first comma in a stretch between two expressions that is not in a comment.
    pub(crate) fn comma_in(self, stretch: Span) -> Option<Span> {
        let between = &self.text[stretch];
        let mut offset = 0;
        let end = Span::empty(stretch.len());
        let comments = if between.starts_with(',') {
            Vec::new()
        } else {
            comment_spans(between)
        };

        for comment in comments.into_iter().chain([end]) {
            if let Some(found) = between[offset..comment.start as usize].find(',') {
                let start = stretch.start as usize + offset + found;
                return Some(Span::new(start, start + 1));
            }
            offset = comment.end as usize;
        }
        None
    }
}

/// Whole lines for a file. `old` indentation gives way to `new`, but not inside a heredoc, where
/// it would change the value. The spans of `heredocs` count from the start of `lines`.
pub(crate) fn reindent(lines: &str, heredocs: &[Span], old: &str, new: &str) -> String {
    let mut result = String::new();
    let mut offset = 0;
    for line in lines.split_inclusive('\n') {
        if line.trim().is_empty() || is_inside(heredocs, offset) {
            result += line;
        } else {
            result += new;
            result += line.strip_prefix(old).unwrap_or(line);
        }
        offset += line.len() as u32;
    }
    result
}

/// Whether a line that starts at `offset` belongs to one of the heredocs.
pub(crate) fn is_inside(heredocs: &[Span], offset: u32) -> bool {
    let holds_line = |heredoc: &Span| heredoc.start < offset && offset < heredoc.end;
    heredocs.iter().any(holds_line)
}
