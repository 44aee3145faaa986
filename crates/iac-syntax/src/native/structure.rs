//! Blocks and arguments, and recovery from damage to them.
//!
//! Each top-level item is first read strictly, by its brackets. Only if those do not work out is it read again
//! with indentation deciding where things end, so valid code never depends on its layout.

use super::{ExpressionParser, invalid, unexpected};
use crate::lexer::{EndOf, Kind, Lexer, comment_length, unclosed_comment};
use crate::text::unescape;
use crate::{
    Attribute, Block, Body, Item, MAX_NESTING, Name, Span, SyntaxError, Tree, indentation_at,
    line_span,
};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Each recovery may scan to the end of the file, so their number is bounded, and more tightly in a huge file.
const MAX_RECOVERIES: usize = 100;
const MAX_RESCANNED_BYTES: usize = 100_000_000;

pub(super) struct FileParser<'a> {
    text: &'a str,
    position: usize,
    lexer: Lexer<'a>,
    tree: Tree,
    recovering: bool,
    recoveries_left: usize,
}

/// The strict reading failed.
struct Unbalanced;

impl<'a> FileParser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let position = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let recoveries_left = (MAX_RESCANNED_BYTES / text.len().max(1)).clamp(1, MAX_RECOVERIES);
        Self {
            text,
            position,
            lexer: Lexer::new(text),
            tree: Tree::default(),
            recovering: false,
            recoveries_left,
        }
    }

    /// `unchanged` may supply the item that starts at an offset, with its extent.
    pub(super) fn file(mut self, unchanged: impl Fn(usize) -> Option<(Item, Span)>) -> Tree {
        let mut items = Vec::new();
        while self.skip_trivia().is_some() {
            let start = self.position;
            if let Some((item, extent)) = unchanged(start) {
                self.tree.reusable.push((items.len() as u32, extent));
                self.position = extent.end as usize;
                items.push(item);
                continue;
            }
            let (errors, gaps) = (self.tree.errors.len(), self.tree.gaps.len());
            let item = self.item_line(0).unwrap_or_else(|Unbalanced| {
                self.tree.errors.truncate(errors);
                self.tree.gaps.truncate(gaps);
                self.recover(start)
            });
            if item.is_some() && self.tree.errors.len() == errors && self.position < self.text.len()
            {
                let line_end = line_span(self.text, self.position as u32).end;
                self.tree.reusable.push((
                    items.len() as u32,
                    Span {
                        start: start as u32,
                        end: line_end,
                    },
                ));
                self.position = line_end as usize;
            }
            items.extend(item);
        }
        self.report_repeats(&items);
        items.shrink_to_fit();
        self.tree.body = Body {
            items,
            span: Span::new(0, self.text.len()),
        };
        self.tree.errors.sort_by_key(|error| error.span.start);
        self.tree
    }

    fn recover(&mut self, start: usize) -> Option<Item> {
        self.position = start;
        self.recovering = true;
        let item = self.item_line(0).unwrap_or(None);
        self.recovering = false;
        self.tree.gaps.push(Span::new(start, self.position));
        if self.recoveries_left == 0 {
            let end = Span::empty(self.position as u32);
            self.tree.errors.push(SyntaxError::new(
                end,
                "Too many syntax errors; the rest of the file was not read",
            ));
            self.tree
                .gaps
                .push(Span::new(self.position, self.text.len()));
            self.position = self.text.len();
        }
        item
    }

    /// Moves to the next byte that is not white space or a comment.
    fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            let rest = &self.text.as_bytes()[self.position..];
            self.position += match rest {
                [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => 1,
                [b'#', ..] | [b'/', b'/' | b'*', ..] => comment_length(rest).unwrap_or_else(|| {
                    self.tree.errors.push(unclosed_comment(self.position));
                    self.tree
                        .gaps
                        .push(Span::new(self.position, self.text.len()));
                    rest.len()
                }),
                _ => return rest.first().copied(),
            };
        }
    }

    fn next_byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    fn here(&self) -> Span {
        Span::new(
            self.position,
            self.text.ceil_char_boundary(self.position + 1),
        )
    }

    fn scan(&mut self, until: EndOf) {
        self.lexer.stops_at_fault = true;
        self.lexer.scan(self.text, self.position, until);
        self.position = self.lexer.position;
    }

    /// Ends a strict reading, or records the error of a recovering one.
    fn fail(&mut self, error: SyntaxError) -> Result<(), Unbalanced> {
        if !self.recovering {
            return Err(Unbalanced);
        }
        self.recoveries_left = self.recoveries_left.saturating_sub(1);
        self.tree.errors.push(error);
        Ok(())
    }

    /// An item and the rest of its last line, up to the line ending.
    fn item_line(&mut self, depth: u32) -> Result<Option<Item>, Unbalanced> {
        let errors = self.tree.errors.len();
        let item = self.item(depth)?;
        if self.recovering && self.text[..self.position].ends_with('\n') {
            return Ok(item);
        }
        let end = self.position;
        self.scan(EndOf::Line);
        let extra = self
            .lexer
            .tokens
            .first()
            .map(|&token| unexpected(self.text, token, "the end of the line"));
        if let Some(error) = extra.or(self.lexer.fault.take()) {
            self.fail(error)?;
            self.position = line_span(self.text, end as u32).end as usize;
        } else if self.next_byte() == Some(b'}') && self.tree.errors.len() == errors {
            self.fail(SyntaxError::new(
                self.here(),
                "This `}` must be on a line of its own",
            ))?;
            self.position += usize::from(depth == 0);
        }
        Ok(item)
    }

    fn item(&mut self, depth: u32) -> Result<Option<Item>, Unbalanced> {
        let start = self.position;
        self.scan(EndOf::Header);
        let error = match (self.header(), self.next_byte()) {
            (Ok((name, labels)), Some(b'=')) if labels.is_empty() => {
                return self.attribute(name).map(Some);
            }
            (Ok((kind, labels)), Some(b'{')) => {
                let body = self.body(start, depth)?;
                return Ok(Some(Item::Block(Arc::new(Block { kind, labels, body }))));
            }
            (Ok((_, _)), Some(b'=')) => {
                SyntaxError::new(self.here(), "A block's labels are followed by `{`, not `=`")
            }
            (Ok((name, labels)), _) if labels.is_empty() => {
                let message = format!(
                    "`{}` needs `=` and a value, or `{{` to open a block, on this line",
                    name.text
                );
                SyntaxError::new(name.span, message)
            }
            (Ok((name, _)), _) => {
                let message = format!(
                    "Expected `=` after `{}`, or `{{` at the end of this line",
                    name.text
                );
                SyntaxError::new(name.span, message)
            }
            (Err(error), _) => error,
        };
        self.fail(error)?;
        self.position = end_by_indentation(self.text, start);
        Ok(None)
    }

    /// The name and labels in the tokens just scanned.
    fn header(&mut self) -> Result<(Name, Vec<Name>), SyntaxError> {
        let name = |span: Span| Name {
            text: self.text[span].into(),
            span,
        };
        let (first, mut rest) = match self.lexer.tokens.split_first() {
            Some((first, rest)) if first.kind == Kind::Identifier => (name(first.span), rest),
            Some((&first, _)) => {
                return Err(unexpected(
                    self.text,
                    first,
                    "the name of an argument or block",
                ));
            }
            None if self.next_byte() == Some(b'}') => {
                return Err(SyntaxError::new(self.here(), "This `}` closes nothing"));
            }
            None => {
                return Err(SyntaxError::new(
                    self.here(),
                    "The name of an argument or block is missing here",
                ));
            }
        };
        if let Some(fault) = self.lexer.fault.take() {
            return Err(fault);
        }
        let quotes = rest
            .iter()
            .filter(|token| token.kind == Kind::OpenQuote)
            .count();
        let mut labels = Vec::with_capacity(quotes);
        while let Some((&token, after)) = rest.split_first() {
            rest = after;
            if token.kind == Kind::Identifier {
                labels.push(name(token.span));
                continue;
            }
            if token.kind != Kind::OpenQuote {
                return Err(unexpected(self.text, token, "`=`, `{` or a label"));
            }
            let close = rest
                .iter()
                .position(|token| token.kind != Kind::Text)
                .unwrap_or(0);
            let span = Span {
                start: token.span.end,
                end: rest[close].span.start,
            };
            let text = unescape(&self.text[span], true)
                .ok()
                .filter(|_| rest[close].kind == Kind::CloseQuote);
            let text = text.ok_or_else(|| {
                SyntaxError::new(
                    token.span.to(rest[close].span),
                    "A label must be plain text",
                )
            })?;
            labels.push(Name {
                text: text.into(),
                span,
            });
            rest = &rest[close + 1..];
        }
        Ok((first, labels))
    }

    fn attribute(&mut self, name: Name) -> Result<Item, Unbalanced> {
        let equals = self.here();
        self.position += 1;
        self.lexer.allows_count_key = name.text == "ignore_changes";
        self.scan(EndOf::Line);
        if self.recovering
            && (self.lexer.fault.is_some() || self.took_outer_closer(name.span.start))
        {
            self.position = end_by_indentation(self.text, name.span.start as usize);
            let kept = self.text[..self.position]
                .trim_end()
                .len()
                .max(equals.end as usize);
            self.lexer.stops_at_fault = false;
            self.lexer
                .scan(&self.text[..kept], equals.end as usize, EndOf::Text);
        }
        self.lexer.allows_count_key = false;
        let errors = self.tree.errors.len();
        let tokens = &self.lexer.tokens;
        let value = match self.lexer.fault {
            Some(_) if !self.recovering => invalid(equals),
            _ => ExpressionParser {
                text: self.text,
                tokens,
                errors: &mut self.tree.errors,
                depth: 0,
            }
            .expression(0..tokens.len(), equals),
        };
        if let Some(fault) = self.lexer.fault.take() {
            // Whatever else was found follows from the fault.
            self.tree.errors.truncate(errors);
            self.fail(fault)?;
        }
        Ok(Item::Attribute(Attribute { name, value }))
    }

    /// Whether the value just scanned balances only thanks to a closer that is indented for an enclosing block.
    fn took_outer_closer(&self, start: u32) -> bool {
        let own = indentation_at(self.text, start).len();
        self.lexer.tokens.windows(2).any(|pair| {
            (pair[0].kind, pair[1].kind) == (Kind::Newline, Kind::CloseBrace)
                && ((pair[1].span.start - pair[0].span.end) as usize) < own
        })
    }

    fn body(&mut self, header: usize, depth: u32) -> Result<Body, Unbalanced> {
        let open = self.here();
        let mut items = Vec::new();
        if depth >= MAX_NESTING {
            self.scan(EndOf::Line);
            match self.lexer.fault.take() {
                Some(fault) => self.fail(fault).map(|()| self.recoveries_left = 0)?,
                None => self.tree.errors.push(SyntaxError::too_deep(open)),
            }
            self.tree.gaps.push(Span::new(header, self.position));
        } else {
            self.position += 1;
            if !self.one_line_body(&mut items, depth)? {
                self.body_lines(&mut items, header, open, depth)?;
            }
        }
        self.report_repeats(&items);
        items.shrink_to_fit();
        Ok(Body {
            items,
            span: Span::new(open.start as usize, self.position),
        })
    }

    /// Reads what follows `{` on its line, and says whether the block ended there.
    fn one_line_body(&mut self, items: &mut Vec<Item>, depth: u32) -> Result<bool, Unbalanced> {
        let start = self.position;
        self.scan(EndOf::Header);
        let first = self.lexer.tokens.first().map(|token| token.span);
        if let Some(first) = first {
            self.position = start;
            items.extend(self.item(depth + 1)?);
            if self.next_byte() != Some(b'}') || matches!(items[..], [Item::Block(_)]) {
                let message = "Only a block with a single argument fits on one line; start a new line after `{`";
                self.fail(SyntaxError::new(first, message))?;
            }
        } else if self.lexer.fault.is_some() {
            self.position = start;
        }
        let closed = self.next_byte() == Some(b'}');
        self.position += usize::from(closed);
        Ok(closed)
    }

    fn body_lines(
        &mut self,
        items: &mut Vec<Item>,
        header: usize,
        open: Span,
        depth: u32,
    ) -> Result<(), Unbalanced> {
        let mut is_indented = false;
        loop {
            let last_end = self.position;
            let Some(next) = self.skip_trivia() else {
                break;
            };
            if self.recovering {
                if self.recoveries_left == 0 {
                    return Ok(());
                }
                let [own, found] =
                    [header, self.position].map(|at| indentation_at(self.text, at as u32).len());
                let line = &self.text
                    [self.position..line_span(self.text, self.position as u32).end as usize];
                let is_sibling = is_indented
                    || (line.contains('"') && line.contains('{') && !line.contains('='));
                if found < own || (found == own && next != b'}' && is_sibling) {
                    self.position =
                        last_end.max(line_span(self.text, self.position as u32).start as usize);
                    break;
                }
                is_indented |= found > own;
            }
            if next == b'}' {
                self.position += 1;
                return Ok(());
            }
            items.extend(self.item_line(depth + 1)?);
        }
        self.fail(SyntaxError::new(open, "This `{` is never closed"))
    }

    fn report_repeats(&mut self, items: &[Item]) {
        let mut seen = FxHashSet::default();
        for (place, item) in items.iter().enumerate() {
            let Item::Attribute(Attribute { name, .. }) = item else {
                continue;
            };
            // Most bodies are so small that comparing beats hashing.
            let is_same = |earlier: &Attribute| {
                earlier.name.text.len() == name.text.len() && earlier.name.text == name.text
            };
            let is_repeat = if items.len() <= 32 {
                items[..place]
                    .iter()
                    .filter_map(Item::as_attribute)
                    .any(is_same)
            } else {
                !seen.insert(name.text.as_str())
            };
            if is_repeat {
                self.tree.errors.push(SyntaxError::new(
                    name.span,
                    format!("`{}` is already set above", name.text),
                ));
            }
        }
    }
}

/// The end of the line at `start`, the more indented lines below it, and a closer that lines up with it.
fn end_by_indentation(text: &str, start: usize) -> usize {
    let own = indentation_at(text, start as u32).len();
    let mut end = line_span(text, start as u32).end as usize;
    let mut scanned = end;
    for line in text[end..].split_inclusive('\n') {
        scanned += line.len();
        let content = line.trim_start_matches([' ', '\t']);
        let indentation = line.len() - content.len();
        if content.trim_end().is_empty() || content.starts_with('#') {
            continue;
        }
        if indentation <= own {
            let closes = indentation == own && content.starts_with(['}', ']', ')']);
            return if closes { scanned } else { end };
        }
        end = scanned;
    }
    end
}
