//! Text to tokens.
//!
//! **The innermost opener decides how text is read.** Code and templates nest in each other without
//! limit, as in `"a${f("b")}"`. The lexer keeps a stack of the brackets, quotes, heredocs and `${`
//! that are open (`pairing`). Directly inside a quote or heredoc it reads literal text
//! (`template`), and anywhere else it reads code (`code`). It never recurses, so any depth is safe.
//!
//! **Openers and closers always come out paired.** What the text leaves open is closed by an empty
//! token, and a closer with nothing to close becomes [`Kind::Unknown`]. The first such place is
//! recorded as the *fault*. So the parser never has to check for balance, and can step over a whole
//! group through [`Token::next`]:
//!
//! ```text
//! index  0  1  2  3  4  5  6  7
//! token  f  (  [  1  ]  )  +  2
//! next   1  6  5  4  5  6  7  8
//! ```
//!
//! **A file is scanned a piece at a time.** The parser asks for one header or one value
//! ([`EndOf`]), so the braces of blocks are not on the stack, one small buffer of tokens serves the
//! whole file, and a damaged value can be scanned again with another end.

mod code;
mod pairing;
mod template;
pub(crate) mod token;

use crate::error::SyntaxError;
use crate::lines::content_start;
use crate::span::Span;
use token::{Kind, Token};

/// Every comment of a file in native syntax, without its line ending.
pub fn comment_spans(text: &str) -> Vec<Span> {
    Lexer::whole_file(text)
        .iter()
        .filter(|token| token.kind == Kind::Comment)
        .map(|token| token.span)
        .collect()
}

/// Where [`Lexer::scan`] stops, outside any bracket.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EndOf {
    /// Before `=`, `{`, `}` or a newline.
    Header,
    /// Before `}` or a newline.
    Line,
    /// Only when the text runs out.
    Text,
}

/// Holds the settings for the next scan and the results of the last.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    pub(crate) position: usize,
    pub(crate) tokens: Vec<Token>,
    /// The first bracket, quote or comment that is out of balance.
    pub(crate) fault: Option<SyntaxError>,
    /// Saves the work for a caller that will not use what follows a fault.
    pub(crate) stops_at_fault: bool,
    pub(crate) keeps_comments: bool,
    /// In `ignore_changes`, `tags.#` is an entry to explain rather than the start of a comment.
    pub(crate) allows_count_key: bool,
    /// The indexes of the tokens that wait for a closer, innermost last.
    open: Vec<u32>,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            position: 0,
            tokens: Vec::new(),
            fault: None,
            stops_at_fault: false,
            keeps_comments: false,
            allows_count_key: false,
            open: Vec::new(),
        }
    }

    /// All the tokens of a file, comments included.
    pub(crate) fn whole_file(text: &'a str) -> Vec<Token> {
        let mut lexer = Self::new(text);
        lexer.keeps_comments = true;
        lexer.scan(text, content_start(text), EndOf::Text);
        lexer.tokens
    }

    /// Scans a template with no quotes around it, as JSON strings hold. It is framed as a heredoc
    /// with an empty opener, which only the end of the text closes.
    pub(crate) fn bare_template(text: &'a str) -> Self {
        let mut lexer = Self::new(text);
        lexer.open_with(Kind::OpenHeredoc, 0);
        lexer.run(EndOf::Text);
        lexer
    }

    /// Replaces the tokens with those of `text` from `start`. To scan only part of a file, give a
    /// `text` that is cut off at the end of that part.
    pub(crate) fn scan(&mut self, text: &'a str, start: usize, until: EndOf) {
        self.text = text;
        self.position = start;
        self.tokens.clear();
        self.fault = None;
        self.run(until);
    }

    fn run(&mut self, until: EndOf) {
        while self.position < self.text.len() {
            if self.stops_at_fault && self.fault.is_some() {
                break;
            }
            match self.innermost().map(|token| token.kind) {
                Some(Kind::OpenQuote) => self.quoted_text(),
                Some(Kind::OpenHeredoc) => self.heredoc_text(),
                None if self.is_at(until) => return,
                _ => self.code(),
            }
        }

        while !self.open.is_empty() {
            self.close_unclosed();
        }
    }

    fn is_at(&self, until: EndOf) -> bool {
        match self.rest() {
            [b'\n' | b'}', ..] | [b'\r', b'\n', ..] => until != EndOf::Text,
            [b'=' | b'{', ..] => until == EndOf::Header,
            _ => false,
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn span_ahead(&self, length: usize) -> Span {
        Span::new(self.position, self.position + length)
    }

    /// Makes a token of the next `length` bytes.
    fn push(&mut self, kind: Kind, length: usize) {
        let span = self.span_ahead(length);
        let next = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind, span, next });
        self.position += length;
    }

    /// Keeps only the first fault, since later ones tend to follow from it.
    fn record_fault(&mut self, fault: SyntaxError) {
        if self.fault.is_none() {
            self.fault = Some(fault);
        }
    }
}

/// The length of the comment that `rest` starts with, or `None` for a block comment that never
/// ends.
pub(crate) fn comment_length(rest: &[u8]) -> Option<usize> {
    if let Some(inside) = rest.strip_prefix(b"/*") {
        let inner_length = memchr::memmem::find(inside, b"*/")?;
        return Some(inner_length + "/**/".len());
    }

    match memchr::memchr(b'\n', rest) {
        Some(newline) if rest[newline - 1] == b'\r' => Some(newline - 1),
        Some(newline) => Some(newline),
        None => Some(rest.len()),
    }
}
