//! Blocks and arguments, and recovery from damage to them.
//!
//! Brackets alone cannot contain damage: one missing `}` makes the rest of a file part of a block.
//! Indentation shows what the author meant, but valid code may be indented in any way. So each
//! top-level item is read up to twice, by the same functions:
//!
//! 1. **Strictly**, by its brackets alone. At the first sign that they do not work out,
//!    [`FileParser::fail`] gives [`Damaged`], which abandons the whole item and its errors.
//! 2. **Recovering**, from the same start. Now `fail` records the error and reading goes on, with
//!    indentation deciding where a damaged value or block ends. `recovery` has those rules.
//!
//! ```text
//! resource "a" "b" {
//!   x = f(1,           the `(` is reported, and the value ends here,
//!   y = 2              because this line is indented no further than `x`
//!
//! resource "a" "c" {   the `{` above is reported, and its block ends before this line
//! }
//! ```
//!
//! So valid code never depends on its layout, and is read only once. An error in a value whose
//! brackets do balance, such as `x = 1 +`, needs no recovery either: the value's end is known.
//!
//! A recovered item is a guess, so it is recorded in [`Tree::gaps`]. It may also depend on the text
//! after it, so only items without errors are offered for reuse after an edit.

mod header;
mod recovery;
mod repeats;

use super::grammar;
use super::reuse::EarlierParse;
use super::unexpected::unexpected;
use crate::error::SyntaxError;
use crate::lexer::{EndOf, Lexer, comment_length};
use crate::limits::MAX_NESTING;
use crate::lines::{BYTE_ORDER_MARK, line_span};
use crate::span::Span;
use crate::tree::{Attribute, Block, Body, Expr, Item, Name, Reusable, Tree};
use header::Header;
use recovery::{BodyIndentation, Damaged};
use repeats::report_repeats;
use std::sync::Arc;

/// Parses `text`, taking what items it can from `earlier`.
pub(super) fn parse_file(text: &str, earlier: &EarlierParse) -> Tree {
    let has_mark = text.starts_with(BYTE_ORDER_MARK);
    let parser = FileParser {
        text,
        position: if has_mark { BYTE_ORDER_MARK.len() } else { 0 },
        lexer: Lexer::new(text),
        tree: Tree::default(),
        is_recovering: false,
        recoveries_left: recovery::allowance(text),
    };
    parser.file(earlier)
}

/// Walks the text itself between items, and has the lexer scan each header and each value.
///
/// In its methods, `depth` is the number of blocks around the item that is being read.
struct FileParser<'a> {
    text: &'a str,
    position: usize,
    lexer: Lexer<'a>,
    tree: Tree,
    /// Whether this is the second reading of a top-level item.
    is_recovering: bool,
    recoveries_left: usize,
}

impl FileParser<'_> {
    fn file(mut self, earlier: &EarlierParse) -> Tree {
        let mut items = Vec::new();
        while self.skip_trivia().is_some() {
            let index = items.len() as u32;
            if let Some((item, extent)) = earlier.item_at(self.position) {
                self.finish_reusable(index, extent);
                items.push(item);
            } else if let Some(item) = self.top_level_item(index) {
                items.push(item);
            }
        }

        self.tree.body = self.finish_body(items, Span::new(0, self.text.len()));
        self.tree.errors.sort_by_key(|error| error.span.start);
        self.tree
    }

    /// Reads the item that will have this `index` in the file: strictly, or else by recovery.
    fn top_level_item(&mut self, index: u32) -> Option<Item> {
        let start = self.position;
        let errors_before = self.tree.errors.len();
        let gaps_before = self.tree.gaps.len();

        let item = match self.item_line(0) {
            Ok(item) => item,
            Err(Damaged) => {
                self.tree.errors.truncate(errors_before);
                self.tree.gaps.truncate(gaps_before);
                self.recover(start)
            }
        }?;

        // An item with no line ending after it could be continued by text added at the end.
        if self.tree.errors.len() == errors_before && self.position < self.text.len() {
            let extent = Span::new(start, self.line_end(self.position));
            self.finish_reusable(index, extent);
        }
        Some(item)
    }

    /// Offers an item to the next parse, and moves past its last line.
    fn finish_reusable(&mut self, index: u32, extent: Span) {
        self.tree.reusable.push(Reusable { index, extent });
        self.position = extent.end as usize;
    }

    /// An item and the rest of its last line, up to the line ending.
    fn item_line(&mut self, depth: u32) -> Result<Option<Item>, Damaged> {
        let errors_before = self.tree.errors.len();
        let item = self.item(depth)?;
        // Recovery skips whole lines, which leaves nothing of this one to check.
        if self.is_recovering && self.text[..self.position].ends_with('\n') {
            return Ok(item);
        }

        let item_end = self.position;
        if let Some(error) = self.scan_rest_of_line() {
            self.fail(error)?;
            self.position = self.line_end(item_end);
        } else if self.next_byte() == Some(b'}') && self.tree.errors.len() == errors_before {
            let message = "This `}` must be on a line of its own";
            self.fail(SyntaxError::new(self.next_character(), message))?;
            // Inside a block, the brace is left to close that block.
            if depth == 0 {
                self.position += 1;
            }
        }
        Ok(item)
    }

    /// Moves to the line ending or a `}`, and objects to anything but comments on the way.
    fn scan_rest_of_line(&mut self) -> Option<SyntaxError> {
        self.scan(EndOf::Line);
        let fault = self.lexer.fault.take();
        match self.lexer.tokens.first() {
            Some(&extra) => Some(unexpected(self.text, extra, "the end of the line")),
            None => fault,
        }
    }

    /// An argument or a block. `None` for what recovery skips because it is neither.
    fn item(&mut self, depth: u32) -> Result<Option<Item>, Damaged> {
        let start = self.position;
        match self.header() {
            Ok(Header::Attribute(name)) => {
                let attribute = self.attribute(name)?;
                Ok(Some(Item::Attribute(attribute)))
            }
            Ok(Header::Block { kind, labels }) => {
                let body = self.body(start, depth)?;
                Ok(Some(Item::Block(Arc::new(Block { kind, labels, body }))))
            }
            Err(error) => {
                self.fail(error)?;
                self.skip_by_indentation(start);
                Ok(None)
            }
        }
    }

    /// Reads from an argument's `=` to the end of its value.
    fn attribute(&mut self, name: Name) -> Result<Attribute, Damaged> {
        let equals = self.next_character();
        self.position += 1;

        self.lexer.allows_count_key = name.text == "ignore_changes";
        self.scan(EndOf::Line);
        if self.is_recovering {
            self.rescan_if_damaged(name.span.start, equals);
        }
        self.lexer.allows_count_key = false;

        let errors_before = self.tree.errors.len();
        let value = if self.lexer.fault.is_some() && !self.is_recovering {
            // The strict reading is about to be abandoned, so parsing would be wasted.
            Expr::invalid(equals)
        } else {
            grammar::parse_tokens(self.text, &self.lexer.tokens, equals, &mut self.tree.errors)
        };

        if let Some(fault) = self.lexer.fault.take() {
            // Whatever else was found follows from the fault.
            self.tree.errors.truncate(errors_before);
            self.fail(fault)?;
        }
        Ok(Attribute { name, value })
    }

    /// Reads from a block's `{` to its end.
    fn body(&mut self, block_start: usize, depth: u32) -> Result<Body, Damaged> {
        let open = self.next_character();
        let mut items = Vec::new();
        if depth >= MAX_NESTING {
            self.skip_too_deep_body(block_start, open)?;
        } else {
            self.position += 1;
            self.opening_line(&mut items, depth)?;
            if self.next_byte() == Some(b'}') {
                self.position += 1;
            } else {
                self.body_lines(&mut items, block_start, open, depth)?;
            }
        }

        let span = Span::new(open.start as usize, self.position);
        Ok(self.finish_body(items, span))
    }

    /// Has the lexer, which does not recurse, find the end of the body.
    fn skip_too_deep_body(&mut self, block_start: usize, open: Span) -> Result<(), Damaged> {
        self.scan(EndOf::Line);
        if let Some(fault) = self.lexer.fault.take() {
            self.fail(fault)?;
            // Every enclosing block would otherwise add an error of its own.
            self.recoveries_left = 0;
        } else {
            self.tree.errors.push(SyntaxError::too_deep(open));
        }

        self.tree.gaps.push(Span::new(block_start, self.position));
        Ok(())
    }

    /// Reads what follows `{` on its line: nothing, or one argument that a `}` must follow.
    fn opening_line(&mut self, items: &mut Vec<Item>, depth: u32) -> Result<(), Damaged> {
        let start = self.position;
        self.scan(EndOf::Header);
        let Some(&first) = self.lexer.tokens.first() else {
            // A fault with no token is an unclosed comment, which `skip_trivia` is left to report.
            if self.lexer.fault.is_some() {
                self.position = start;
            }
            return Ok(());
        };

        self.position = start;
        if let Some(item) = self.item(depth + 1)? {
            items.push(item);
        }

        if self.next_byte() != Some(b'}') || matches!(items[..], [Item::Block(_)]) {
            let message = "Only a block with a single argument fits on one line; \
                           start a new line after `{`";
            self.fail(SyntaxError::new(first.span, message))?;
        }
        Ok(())
    }

    /// Reads the items below a block's opening line, and its `}`.
    fn body_lines(
        &mut self,
        items: &mut Vec<Item>,
        block_start: usize,
        open: Span,
        depth: u32,
    ) -> Result<(), Damaged> {
        let mut indentation = BodyIndentation::new(block_start);
        loop {
            let previous_end = self.position;
            let Some(next) = self.skip_trivia() else {
                break;
            };

            if self.is_recovering {
                if self.recoveries_left == 0 {
                    return Ok(());
                }
                if indentation.ends_before(self.text, self.position) {
                    // Leave the whole line to whatever encloses this block.
                    let line = line_span(self.text, self.position as u32);
                    self.position = previous_end.max(line.start as usize);
                    break;
                }
            }

            if next == b'}' {
                self.position += 1;
                return Ok(());
            }
            if let Some(item) = self.item_line(depth + 1)? {
                items.push(item);
            }
        }

        self.fail(SyntaxError::new(open, "This `{` is never closed"))
    }

    fn finish_body(&mut self, mut items: Vec<Item>, span: Span) -> Body {
        report_repeats(&items, &mut self.tree.errors);
        items.shrink_to_fit();
        Body { items, span }
    }

    /// Moves to the next byte that is not white space or a comment, and gives it.
    fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            let rest = &self.text.as_bytes()[self.position..];
            match rest {
                [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => self.position += 1,
                [b'#', ..] | [b'/', b'/' | b'*', ..] => match comment_length(rest) {
                    Some(length) => self.position += length,
                    None => self.abandon_rest(SyntaxError::unclosed_comment(self.position)),
                },
                _ => return rest.first().copied(),
            }
        }
    }

    /// Reports `error`, and leaves the rest of the file unread.
    fn abandon_rest(&mut self, error: SyntaxError) {
        let rest = Span::new(self.position, self.text.len());
        self.tree.errors.push(error);
        self.tree.gaps.push(rest);
        self.position = self.text.len();
    }

    /// Has the lexer scan from here, and moves to where it stops.
    fn scan(&mut self, until: EndOf) {
        self.lexer.stops_at_fault = true;
        self.lexer.scan(self.text, self.position, until);
        self.position = self.lexer.position;
    }

    fn next_byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    fn next_character(&self) -> Span {
        let end = self.text.ceil_char_boundary(self.position + 1);
        Span::new(self.position, end)
    }

    /// The offset after the line that holds `offset`, line ending included.
    fn line_end(&self, offset: usize) -> usize {
        line_span(self.text, offset as u32).end as usize
    }
}
