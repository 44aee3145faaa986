//! Text to tokens. Brackets and quotes always come out paired: what the text leaves open is closed by an
//! empty token, and recorded as a fault.

use crate::text::{continues_identifier, starts_identifier};
use crate::{Span, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Identifier,
    Number,
    Newline,
    Comment,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    OpenQuote,
    CloseQuote,
    OpenHeredoc,
    CloseHeredoc,
    /// `${` or `%{`, with any `~`.
    OpenSequence,
    CloseSequence,
    /// Literal template text; in a heredoc, at most one line.
    Text,
    Equal,
    Comma,
    Dot,
    Colon,
    DoubleColon,
    Question,
    Ellipsis,
    Arrow,
    Bang,
    Minus,
    Star,
    /// Any other binary operator.
    Operator,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    /// The index after this token or, for an opener, after its closer.
    pub(crate) next: u32,
}

/// Where [`Lexer::scan`] stops, outside any bracket.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EndOf {
    /// Before `=`, `{`, `}` or a newline.
    Header,
    /// Before `}` or a newline.
    Line,
    Text,
}

pub(crate) struct Lexer<'a> {
    text: &'a str,
    pub(crate) position: usize,
    pub(crate) tokens: Vec<Token>,
    /// The first bracket, quote or comment that is out of balance.
    pub(crate) fault: Option<SyntaxError>,
    pub(crate) stops_at_fault: bool,
    pub(crate) keeps_comments: bool,
    /// In `ignore_changes`, `tags.#` is an entry to explain rather than the start of a comment.
    pub(crate) allows_count_key: bool,
    open: Vec<u32>,
}

/// How many open brackets a closer of another kind may close.
const MAX_SKIPPED_CLOSERS: usize = 8;

/// Every comment of a file in native syntax, without its line ending.
pub fn comment_spans(text: &str) -> Vec<Span> {
    Lexer::whole_file(text)
        .iter()
        .filter(|token| token.kind == Kind::Comment)
        .map(|token| token.span)
        .collect()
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

    pub(crate) fn whole_file(text: &'a str) -> Vec<Token> {
        let mut lexer = Self {
            keeps_comments: true,
            ..Self::new(text)
        };
        lexer.scan(
            text,
            text.len() - text.trim_start_matches('\u{feff}').len(),
            EndOf::Text,
        );
        lexer.tokens
    }

    /// The tokens of a template with no quotes around it, as JSON strings hold, framed like a heredoc.
    pub(crate) fn bare_template(text: &'a str) -> Self {
        let mut lexer = Self::new(text);
        lexer.open_with(Kind::OpenHeredoc, 0);
        lexer.run(EndOf::Text);
        lexer
    }

    /// Replaces the tokens with those of `text` from `start`.
    pub(crate) fn scan(&mut self, text: &'a str, start: usize, until: EndOf) {
        self.text = text;
        self.position = start;
        self.tokens.clear();
        self.fault = None;
        self.run(until);
    }

    fn run(&mut self, until: EndOf) {
        while self.position < self.text.len() && !(self.stops_at_fault && self.fault.is_some()) {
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

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn innermost(&self) -> Option<Token> {
        self.open.last().map(|&index| self.tokens[index as usize])
    }

    fn is_at(&self, until: EndOf) -> bool {
        match self.rest() {
            [b'\n' | b'}', ..] | [b'\r', b'\n', ..] => until != EndOf::Text,
            [b'=' | b'{', ..] => until == EndOf::Header,
            _ => false,
        }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let span = Span::new(self.position, self.position + length);
        self.tokens.push(Token {
            kind,
            span,
            next: self.tokens.len() as u32 + 1,
        });
        self.position += length;
    }

    fn open_with(&mut self, kind: Kind, length: usize) {
        self.open.push(self.tokens.len() as u32);
        self.push(kind, length);
    }

    fn close_with(&mut self, length: usize) {
        let Some(index) = self.open.pop() else { return };
        self.push(closer_of(self.tokens[index as usize].kind), length);
        self.tokens[index as usize].next = self.tokens.len() as u32;
    }

    fn close_unclosed(&mut self) {
        let Some(opener) = self.innermost() else {
            return;
        };
        let text = self.text[opener.span].trim_end();
        if self.fault.is_none() && !text.is_empty() {
            let message = match opener.kind {
                Kind::OpenQuote => {
                    "This string is not closed on its line; for several lines, use a heredoc".into()
                }
                Kind::OpenHeredoc => {
                    let marker = text.trim_start_matches(['<', '-']);
                    format!(
                        "This heredoc never ends: it needs a line with only `{marker}`, and a newline after that"
                    )
                }
                _ => format!("This `{text}` is never closed"),
            };
            let span = Span {
                end: opener.span.start + text.len() as u32,
                ..opener.span
            };
            self.fault = Some(SyntaxError::new(span, message));
        }
        self.close_with(0);
    }

    fn code(&mut self) {
        let rest = self.rest();
        let (kind, length) = match rest {
            [b' ' | b'\t', ..] => {
                self.position += rest
                    .iter()
                    .take_while(|byte| matches!(byte, b' ' | b'\t'))
                    .count();
                return;
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                match identifier_length(&self.text[self.position..]) {
                    0 => (
                        Kind::Unknown,
                        self.text.ceil_char_boundary(self.position + 1) - self.position,
                    ),
                    length => (Kind::Identifier, length),
                }
            }
            [b'\n', ..] => (Kind::Newline, 1),
            [b'\r', b'\n', ..] => (Kind::Newline, 2),
            [b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'#', ..] if self.allows_count_key && self.text[..self.position].ends_with('.') => {
                (Kind::Unknown, 1)
            }
            [b'#', ..] | [b'/', b'/' | b'*', ..] => return self.comment(),
            [b'"', ..] => return self.open_with(Kind::OpenQuote, 1),
            [b'{', ..] => return self.open_with(Kind::OpenBrace, 1),
            [b'[', ..] => return self.open_with(Kind::OpenBracket, 1),
            [b'(', ..] => return self.open_with(Kind::OpenParen, 1),
            [b'}', ..] => return self.closer(&[Kind::OpenBrace, Kind::OpenSequence], 1),
            [b'~', b'}', ..] => return self.closer(&[Kind::OpenSequence], 2),
            [b']', ..] => return self.closer(&[Kind::OpenBracket], 1),
            [b')', ..] => return self.closer(&[Kind::OpenParen], 1),
            [b'<', b'<', ..] => return self.heredoc_start(),
            [b'=', b'>', ..] => (Kind::Arrow, 2),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                (Kind::Operator, 2)
            }
            [b'<' | b'>' | b'+' | b'/' | b'%', ..] => (Kind::Operator, 1),
            [b'=', ..] => (Kind::Equal, 1),
            [b',', ..] => (Kind::Comma, 1),
            [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
            [b'.', ..] => (Kind::Dot, 1),
            [b':', b':', ..] => (Kind::DoubleColon, 2),
            [b':', ..] => (Kind::Colon, 1),
            [b'?', ..] => (Kind::Question, 1),
            [b'!', ..] => (Kind::Bang, 1),
            [b'-', ..] => (Kind::Minus, 1),
            [b'*', ..] => (Kind::Star, 1),
            _ => (Kind::Unknown, 1),
        };
        self.push(kind, length);
    }

    fn comment(&mut self) {
        let length = comment_length(self.rest()).unwrap_or_else(|| {
            self.fault.get_or_insert(unclosed_comment(self.position));
            self.rest().len()
        });
        if self.keeps_comments {
            self.push(Kind::Comment, length)
        } else {
            self.position += length
        }
    }

    fn closer(&mut self, openers: &[Kind], length: usize) {
        let mut innermost_first = self.open.iter().rev().take(MAX_SKIPPED_CLOSERS);
        let Some(skipped) =
            innermost_first.position(|&index| openers.contains(&self.tokens[index as usize].kind))
        else {
            let span = Span::new(self.position, self.position + length);
            let found = &self.text[span];
            let message = match self.innermost() {
                Some(opener) => format!(
                    "This `{found}` does not match the `{}` before it",
                    &self.text[opener.span]
                ),
                None => format!("This `{found}` closes nothing"),
            };
            self.fault.get_or_insert(SyntaxError::new(span, message));
            return self.push(Kind::Unknown, length);
        };
        (0..skipped).for_each(|_| self.close_unclosed());
        self.close_with(length);
    }

    fn heredoc_start(&mut self) {
        let rest = self.rest();
        let prefix = if rest.get(2) == Some(&b'-') { 3 } else { 2 };
        let end = prefix + identifier_length(&self.text[self.position + prefix..]);
        match &rest[end..] {
            [b'\n', ..] if end > prefix => self.open_with(Kind::OpenHeredoc, end + 1),
            [b'\r', b'\n', ..] if end > prefix => self.open_with(Kind::OpenHeredoc, end + 2),
            _ => {
                let message = "A heredoc starts with `<<` and a name, with nothing after it on the line, not even a space";
                self.fault.get_or_insert(SyntaxError::new(
                    Span::new(self.position, self.position + end),
                    message,
                ));
                self.push(Kind::Unknown, end);
            }
        }
    }

    fn quoted_text(&mut self) {
        let rest = self.rest();
        let mut length = 0;
        loop {
            length += rest[length..]
                .iter()
                .take_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r'))
                .count();
            match &rest[length..] {
                [] | [b'"' | b'\n' | b'\r', ..] | [b'$' | b'%', b'{', ..] => break,
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
                [b'\\', b'"' | b'\\', ..] => length += 2,
                _ => length += 1,
            }
        }
        if length > 0 {
            self.push(Kind::Text, length);
        }
        match self.rest().first() {
            Some(b'"') => self.close_with(1),
            Some(b'$' | b'%') => self.sequence_start(),
            _ => self.close_unclosed(),
        }
    }

    fn heredoc_text(&mut self) {
        let rest = self.rest();
        if let Some(length) = self.heredoc_end() {
            return self.close_with(length);
        }
        let mut length = 0;
        loop {
            length +=
                memchr::memchr3(b'\n', b'$', b'%', &rest[length..]).unwrap_or(rest.len() - length);
            match &rest[length..] {
                [] => break,
                [b'$' | b'%', b'{', ..] if length == 0 => return self.sequence_start(),
                [b'$' | b'%', b'{', ..] => break,
                [b'\n', ..] => return self.push(Kind::Text, length + 1),
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
                _ => length += 1,
            }
        }
        self.push(Kind::Text, length);
    }

    /// The length of the closing line that starts here, without its line ending.
    fn heredoc_end(&self) -> Option<usize> {
        let marker = self.text[self.innermost()?.span]
            .trim_start_matches(['<', '-'])
            .trim_end();
        if marker.is_empty() || !self.text[..self.position].ends_with('\n') {
            return None;
        }
        let line = &self.text[self.position..][..memchr::memchr(b'\n', self.rest())?];
        (line.trim() == marker).then(|| line.strip_suffix('\r').unwrap_or(line).len())
    }

    fn sequence_start(&mut self) {
        self.open_with(
            Kind::OpenSequence,
            if self.rest().get(2) == Some(&b'~') {
                3
            } else {
                2
            },
        );
    }
}

fn closer_of(opener: Kind) -> Kind {
    match opener {
        Kind::OpenBrace => Kind::CloseBrace,
        Kind::OpenBracket => Kind::CloseBracket,
        Kind::OpenParen => Kind::CloseParen,
        Kind::OpenQuote => Kind::CloseQuote,
        Kind::OpenHeredoc => Kind::CloseHeredoc,
        _ => Kind::CloseSequence,
    }
}

/// The length of the comment that `rest` starts with, or `None` for a block comment that never ends.
pub(crate) fn comment_length(rest: &[u8]) -> Option<usize> {
    if rest.starts_with(b"/*") {
        return memchr::memmem::find(&rest[2..], b"*/").map(|at| at + 4);
    }
    Some(
        memchr::memchr(b'\n', rest)
            .map_or(rest.len(), |end| end - usize::from(rest[end - 1] == b'\r')),
    )
}

pub(crate) fn unclosed_comment(start: usize) -> SyntaxError {
    SyntaxError::new(
        Span::new(start, start + 2),
        "This comment is never closed by `*/`",
    )
}

fn identifier_length(text: &str) -> usize {
    if !text.starts_with(starts_identifier) {
        return 0;
    }
    let ascii = text
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        .count();
    text[ascii..]
        .find(|character| !continues_identifier(character))
        .map_or(text.len(), |more| ascii + more)
}

/// A number takes in any dots and exponents, but never ends in a dot.
fn number_length(bytes: &[u8]) -> usize {
    let (mut scanned, mut length) = (0, 0);
    loop {
        match &bytes[scanned..] {
            [b'.', ..] => {
                scanned += 1;
                continue;
            }
            [b'0'..=b'9', ..] => scanned += 1,
            [b'e' | b'E', b'0'..=b'9', ..] => scanned += 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => scanned += 3,
            _ => return length,
        }
        length = scanned;
    }
}
