//! The tokens outside literal text: names, numbers, punctuation and comments.

use super::token::Kind;
use super::{Lexer, comment_length};
use crate::error::SyntaxError;
use crate::identifier::identifier_length;

impl Lexer<'_> {
    /// Takes one token, or one run of spaces. A longer symbol comes before any that it starts with.
    pub(super) fn code(&mut self) {
        let rest = self.rest();
        let (kind, length) = match rest {
            [b' ' | b'\t', ..] => return self.skip_spaces(),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => self.word_ahead(),
            [b'\n', ..] => (Kind::Newline, 1),
            [b'\r', b'\n', ..] => (Kind::Newline, 2),
            [b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),

            [b'#', ..] if self.is_at_count_key() => (Kind::Unknown, 1),
            [b'#', ..] | [b'/', b'/' | b'*', ..] => return self.comment(),

            [b'"', ..] => return self.open_with(Kind::OpenQuote, 1),
            [b'{', ..] => return self.open_with(Kind::OpenBrace, 1),
            [b'[', ..] => return self.open_with(Kind::OpenBracket, 1),
            [b'(', ..] => return self.open_with(Kind::OpenParen, 1),
            [b'<', b'<', ..] => return self.heredoc_start(),

            [b'}', ..] => return self.close_one_of(&[Kind::OpenBrace, Kind::OpenSequence], 1),
            [b'~', b'}', ..] => return self.close_one_of(&[Kind::OpenSequence], 2),
            [b']', ..] => return self.close_one_of(&[Kind::OpenBracket], 1),
            [b')', ..] => return self.close_one_of(&[Kind::OpenParen], 1),

            [b'=', b'>', ..] => (Kind::Arrow, 2),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Kind::Operator, 2),
            [b'&', b'&', ..] | [b'|', b'|', ..] => (Kind::Operator, 2),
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

    fn skip_spaces(&mut self) {
        let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t');
        self.position += self.rest().iter().take_while(is_space).count();
    }

    /// The kind and length of a name, or of one whole character that cannot start a name.
    fn word_ahead(&self) -> (Kind, usize) {
        let length = identifier_length(&self.text[self.position..]);
        if length > 0 {
            return (Kind::Identifier, length);
        }

        let character_end = self.text.ceil_char_boundary(self.position + 1);
        (Kind::Unknown, character_end - self.position)
    }

    fn is_at_count_key(&self) -> bool {
        self.allows_count_key && self.text[..self.position].ends_with('.')
    }

    fn comment(&mut self) {
        let length = match comment_length(self.rest()) {
            Some(length) => length,
            None => {
                self.record_fault(SyntaxError::unclosed_comment(self.position));
                self.rest().len()
            }
        };

        if self.keeps_comments {
            self.push(Kind::Comment, length);
        } else {
            self.position += length;
        }
    }
}

/// A number takes in any dots and exponents, but never ends in a dot. So `1.2.3` is one token, for
/// the parser to refuse, and the last dot of `a.0.b` is left for the next step.
fn number_length(bytes: &[u8]) -> usize {
    let mut scanned = 0;
    let mut length = 0;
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
