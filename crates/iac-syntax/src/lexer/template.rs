//! The literal text of quoted strings and heredocs. Escapes are only stepped over here; the parser
//! decodes them.

use super::Lexer;
use super::token::Kind;
use crate::error::SyntaxError;
use crate::identifier::identifier_length;

impl Lexer<'_> {
    /// Takes the text of a string and what ends it: a quote, a `${` or `%{`, or the end of the
    /// line.
    pub(super) fn quoted_text(&mut self) {
        let length = quoted_text_length(self.rest());
        if length > 0 {
            self.push(Kind::Text, length);
        }

        match self.rest().first() {
            Some(b'"') => self.close_with(1),
            Some(b'$' | b'%') => self.sequence_start(),
            _ => self.close_unclosed(),
        }
    }

    /// Takes `<<NAME` or `<<-NAME`, and the line ending that must follow.
    pub(super) fn heredoc_start(&mut self) {
        let rest = self.rest();
        let prefix = if rest.get(2) == Some(&b'-') { 3 } else { 2 };
        let marker = identifier_length(&self.text[self.position + prefix..]);
        let length = prefix + marker;

        match &rest[length..] {
            [b'\n', ..] if marker > 0 => self.open_with(Kind::OpenHeredoc, length + 1),
            [b'\r', b'\n', ..] if marker > 0 => self.open_with(Kind::OpenHeredoc, length + 2),
            _ => {
                let message = "A heredoc starts with `<<` and a name, \
                               with nothing after it on the line, not even a space";
                self.record_fault(SyntaxError::new(self.span_ahead(length), message));
                self.push(Kind::Unknown, length);
            }
        }
    }

    /// Takes the closing line, a `${` or `%{`, or text up to one of those or to the end of the
    /// line.
    pub(super) fn heredoc_text(&mut self) {
        if let Some(length) = self.closing_line_length() {
            self.close_with(length);
            return;
        }

        match self.rest() {
            [b'$' | b'%', b'{', ..] => self.sequence_start(),
            rest => self.push(Kind::Text, heredoc_text_length(rest)),
        }
    }

    /// The length of the heredoc's closing line, without its line ending, if that starts here.
    fn closing_line_length(&self) -> Option<usize> {
        let opener = &self.text[self.innermost()?.span];
        let marker = opener.trim_start_matches(['<', '-']).trim_end();
        if marker.is_empty() || !self.text[..self.position].ends_with('\n') {
            return None;
        }

        // As in Terraform, a marker with no newline after it closes nothing.
        let newline = memchr::memchr(b'\n', self.rest())?;
        let line = &self.text[self.position..][..newline];
        if line.trim() != marker {
            return None;
        }
        Some(line.strip_suffix('\r').unwrap_or(line).len())
    }

    fn sequence_start(&mut self) {
        let has_tilde = self.rest().get(2) == Some(&b'~');
        let length = if has_tilde { 3 } else { 2 };
        self.open_with(Kind::OpenSequence, length);
    }
}

fn quoted_text_length(rest: &[u8]) -> usize {
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r');
    let mut length = 0;
    loop {
        length += rest[length..].iter().take_while(is_plain).count();
        match &rest[length..] {
            [] | [b'"' | b'\n' | b'\r', ..] | [b'$' | b'%', b'{', ..] => return length,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
            [b'\\', b'"' | b'\\', ..] => length += 2,
            _ => length += 1,
        }
    }
}

fn heredoc_text_length(rest: &[u8]) -> usize {
    let mut length = 0;
    while let Some(plain) = memchr::memchr3(b'\n', b'$', b'%', &rest[length..]) {
        length += plain;
        match &rest[length..] {
            [b'$' | b'%', b'{', ..] => return length,
            [b'\n', ..] => return length + 1,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => length += 3,
            _ => length += 1,
        }
    }
    rest.len()
}
