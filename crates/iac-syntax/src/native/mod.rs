//! Native syntax. `structure` reads blocks and arguments, `operand` and `template` the terms of an expression,
//! and `grammar` has hcl-edit join those terms.

mod grammar;
mod operand;
mod structure;
mod template;

use crate::lexer::{EndOf, Kind, Lexer, Token};
use crate::{Expr, ExprKind, Name, Span, SyntaxError, Tree, printable};
use std::ops::Range;
use structure::FileParser;

pub fn parse(text: &str) -> Tree {
    reparse(text, "", &Tree::default())
}

/// Gives what [`parse`] would, taking from the tree of an earlier text every top-level item that has not changed.
pub fn reparse(text: &str, old_text: &str, old: &Tree) -> Tree {
    let same = |(new, old): &(u8, u8)| new == old;
    let prefix = text.bytes().zip(old_text.bytes()).take_while(same).count();
    let suffix = text
        .bytes()
        .rev()
        .zip(old_text.bytes().rev())
        .take_while(same)
        .count();
    let growth = text.len() as i32 - old_text.len() as i32;
    FileParser::new(text).file(|start| {
        let shift = if start >= prefix && start >= text.len() - suffix {
            growth
        } else {
            0
        };
        let old_start = (start as u32).checked_add_signed(-shift)?;
        let found = old
            .reusable
            .binary_search_by_key(&old_start, |(_, lines)| lines.start)
            .ok()?;
        let (index, mut lines) = old.reusable[found];
        if lines.end as usize > prefix && (start < prefix || start < text.len() - suffix) {
            return None;
        }
        let mut item = old.body.items[index as usize].clone();
        if shift != 0 {
            let to = |offset: u32| offset.wrapping_add_signed(shift);
            item.shift(&to);
            lines.shift(&to);
        }
        Some((item, lines))
    })
}

/// Parses text that should hold one expression and nothing else.
pub fn parse_expression(text: &str) -> (Expr, Vec<SyntaxError>) {
    let mut lexer = Lexer::new(text);
    lexer.scan(text, 0, EndOf::Text);
    parse_scanned(text, lexer)
}

/// Parses a template that has no quotes around it.
pub fn parse_template(text: &str) -> (Expr, Vec<SyntaxError>) {
    parse_scanned(text, Lexer::bare_template(text))
}

fn parse_scanned(text: &str, lexer: Lexer) -> (Expr, Vec<SyntaxError>) {
    let mut errors = Vec::new();
    let mut parser = ExpressionParser {
        text,
        tokens: &lexer.tokens,
        errors: &mut errors,
        depth: 0,
    };
    let expr = parser.expression(0..lexer.tokens.len(), Span::empty(0));
    (expr, lexer.fault.map_or(errors, |fault| vec![fault]))
}

/// Reads expressions from ranges of paired tokens.
struct ExpressionParser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    errors: &'a mut Vec<SyntaxError>,
    depth: u32,
}

impl<'a> ExpressionParser<'a> {
    fn source(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].span]
    }

    fn name(&self, index: usize) -> Name {
        Name {
            text: self.source(index).into(),
            span: self.tokens[index].span,
        }
    }

    /// The token at `index` and, if it opens something, all up to its closer.
    fn group_span(&self, index: usize) -> Span {
        self.tokens[index]
            .span
            .to(self.tokens[self.after(index) - 1].span)
    }

    fn after(&self, index: usize) -> usize {
        self.tokens[index].next as usize
    }

    fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.after(opener) - 1
    }

    /// The first token of `range` that is not a newline.
    fn first(&self, mut range: Range<usize>) -> Option<(usize, Kind)> {
        range
            .find(|&index| self.tokens[index].kind != Kind::Newline)
            .map(|index| (index, self.tokens[index].kind))
    }

    fn last(&self, mut range: Range<usize>) -> Option<usize> {
        range.rfind(|&index| self.tokens[index].kind != Kind::Newline)
    }

    /// The tokens of `range` that are outside its brackets.
    fn outer(&self, range: Range<usize>) -> impl Iterator<Item = (usize, Kind)> + use<'a> {
        let tokens = self.tokens;
        std::iter::successors(Some(range.start), move |&index| {
            tokens.get(index).map(|token| token.next as usize)
        })
        .take_while(move |&index| index < range.end)
        .map(move |index| (index, tokens[index].kind))
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(SyntaxError::new(span, message));
    }

    fn unexpected(&mut self, index: usize, expected: &str) {
        self.errors
            .push(unexpected(self.text, self.tokens[index], expected));
    }
}

fn invalid(span: Span) -> Expr {
    Expr {
        kind: ExprKind::Invalid(Box::default()),
        span,
    }
}

fn unexpected(text: &str, token: Token, expected: &str) -> SyntaxError {
    let found = &text[token.span];
    let message = match found {
        "'" | "“" | "”" | "‘" | "’" | "`" => {
            "Strings are written in straight double quotes".to_owned()
        }
        ";" => "A semicolon separates nothing here; start a new line instead".to_owned(),
        "$" => "`${ }` belongs only inside a string; write the expression on its own".to_owned(),
        "\u{a0}" => "This is a no-break space; replace it with an ordinary one".to_owned(),
        "\r" => {
            "This line ends in a lone carriage return; save the file with LF or CRLF line endings"
                .to_owned()
        }
        "\0" => "This is a null character; if the file is UTF-16, save it as UTF-8".to_owned(),
        _ if token.kind == Kind::OpenQuote => format!("Expected {expected}, but found a string"),
        _ => format!("Expected {expected}, but found `{}`", printable(found)),
    };
    SyntaxError::new(token.span, message)
}
