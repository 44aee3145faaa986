//! The second reading of a damaged item, in which indentation decides where things end.
//!
//! | Damage | Where it is taken to end |
//! | --- | --- |
//! | a line that is neither an argument nor a block | [`end_by_indentation`] |
//! | a value with a bracket or quote out of balance | the same, and what it holds is still parsed |
//! | a block with no `}` | [`BodyIndentation::ends_before`] |

use super::FileParser;
use crate::error::SyntaxError;
use crate::lexer::EndOf;
use crate::lexer::token::Kind;
use crate::lines::{indentation_at, line_span};
use crate::span::Span;
use crate::tree::Item;

const MAX_RECOVERIES: usize = 100;
const MAX_RESCANNED_BYTES: usize = 100_000_000;

/// The strict reading failed. It carries no error, since recovery finds a better placed one.
pub(super) struct Damaged;

/// How many errors to recover from. Each may scan to the end of the file, so their number is
/// bounded, and more tightly in a huge file.
pub(super) fn allowance(text: &str) -> usize {
    (MAX_RESCANNED_BYTES / text.len().max(1)).clamp(1, MAX_RECOVERIES)
}

impl FileParser<'_> {
    /// Reads the top-level item at `start` again, after its strict reading failed.
    pub(super) fn recover(&mut self, start: usize) -> Option<Item> {
        self.position = start;
        self.is_recovering = true;
        // Only a strict reading gives `Damaged`.
        let item = self.item_line(0).unwrap_or(None);
        self.is_recovering = false;
        self.tree.gaps.push(Span::new(start, self.position));

        if self.recoveries_left == 0 {
            let here = Span::empty(self.position as u32);
            let message = "Too many syntax errors; the rest of the file was not read";
            self.abandon_rest(SyntaxError::new(here, message));
        }
        item
    }

    /// Ends a strict reading, or records the error of a recovering one. So the code after
    /// `self.fail(error)?` runs only in recovery, and must move on to where reading can resume.
    pub(super) fn fail(&mut self, error: SyntaxError) -> Result<(), Damaged> {
        if !self.is_recovering {
            return Err(Damaged);
        }

        self.recoveries_left = self.recoveries_left.saturating_sub(1);
        self.tree.errors.push(error);
        Ok(())
    }

    /// Moves past the lines that look as if they belong to the item at `start`.
    pub(super) fn skip_by_indentation(&mut self, start: usize) {
        self.position = end_by_indentation(self.text, start);
    }

    /// If the value just scanned is out of balance, scans it again from only the lines that look
    /// like its own. The lexer closes what is still open there, so a half-typed value is parsed.
    pub(super) fn rescan_if_damaged(&mut self, name_start: u32, equals: Span) {
        if self.lexer.fault.is_none() && !self.took_outer_closer(name_start) {
            return;
        }

        self.skip_by_indentation(name_start as usize);
        let start = equals.end as usize;
        let end = self.text[..self.position].trim_end().len().max(start);
        self.lexer.stops_at_fault = false;
        self.lexer.scan(&self.text[..end], start, EndOf::Text);
    }

    /// Whether the value just scanned balances only thanks to a closer that is indented for an
    /// enclosing block:
    ///
    /// ```text
    /// locals {
    ///   tags = {
    /// }
    /// ```
    fn took_outer_closer(&self, name_start: u32) -> bool {
        let own = indentation_at(self.text, name_start).len();
        self.lexer.tokens.windows(2).any(|pair| {
            let (before, token) = (pair[0], pair[1]);
            let starts_line = before.kind == Kind::Newline && token.kind == Kind::CloseBrace;
            starts_line && ((token.span.start - before.span.end) as usize) < own
        })
    }
}

/// The end of the line at `start`, the more indented lines below it, and a closer that lines up
/// with it.
fn end_by_indentation(text: &str, start: usize) -> usize {
    let own = indentation_at(text, start as u32).len();
    let mut end = line_span(text, start as u32).end as usize;
    let mut scanned = end;

    for line in text[end..].split_inclusive('\n') {
        scanned += line.len();
        let content = line.trim_start_matches([' ', '\t']);
        // Blank lines and comments belong only if a more indented line follows them.
        if content.trim_end().is_empty() || content.starts_with('#') {
            continue;
        }

        let indentation = line.len() - content.len();
        if indentation == own && content.starts_with(['}', ']', ')']) {
            return scanned;
        }
        if indentation <= own {
            return end;
        }
        end = scanned;
    }
    end
}

/// Follows the lines of a block's body, to tell where the block ends if its `}` is missing.
pub(super) struct BodyIndentation {
    block_start: usize,
    /// Whether any line so far was indented further than the block's first.
    is_indented: bool,
}

impl BodyIndentation {
    pub(super) fn new(block_start: usize) -> Self {
        Self {
            block_start,
            is_indented: false,
        }
    }

    /// Whether the block ends before the item or `}` at `position`, which is its next.
    ///
    /// A line that is indented less than the block is outside it. One that lines up with the block
    /// is too, unless it is the `}`, or the author does not indent at all. In that last case only a
    /// line that looks like the start of another labelled block ends this one.
    pub(super) fn ends_before(&mut self, text: &str, position: usize) -> bool {
        let own = indentation_at(text, self.block_start as u32).len();
        let found = indentation_at(text, position as u32).len();
        if found < own {
            return true;
        }
        if found > own {
            self.is_indented = true;
            return false;
        }

        let line = &text[position..line_span(text, position as u32).end as usize];
        !line.starts_with('}') && (self.is_indented || looks_like_labelled_block(line))
    }
}

fn looks_like_labelled_block(line: &str) -> bool {
    line.contains('"') && line.contains('{') && !line.contains('=')
}
