//! Decoding JSON strings a character at a time, so that each can be traced to its place in the
//! file.

use crate::span::Span;

/// The length of `\uXXXX`.
const UNIT_LENGTH: usize = 6;

/// For each byte of a string's value and for its end, the offset in the file that it came from.
pub(super) fn source_offsets(text: &str, literal: Span) -> Vec<u32> {
    let mut offsets = Vec::new();
    let mut position = literal.start as usize + 1;
    while let Some((character, length)) = next_character(&text[position..]) {
        offsets.extend(std::iter::repeat_n(position as u32, character.len_utf8()));
        position += length;
    }
    offsets.push(position as u32);
    offsets
}

/// The next character of a string and its length in the file. `None` at the closing quote, and at
/// what a string may not hold.
pub(super) fn next_character(rest: &str) -> Option<(char, usize)> {
    match rest.as_bytes() {
        [b'"' | ..b' ', ..] => None,
        [b'\\', b'u', ..] => unicode_escape(rest),
        [b'\\', letter, ..] => Some((short_escape(*letter)?, 2)),
        _ => {
            let character = rest.chars().next()?;
            Some((character, character.len_utf8()))
        }
    }
}

fn short_escape(letter: u8) -> Option<char> {
    match letter {
        b'"' | b'\\' | b'/' => Some(letter as char),
        b'b' => Some('\x08'),
        b'f' => Some('\x0c'),
        b'n' => Some('\n'),
        b'r' => Some('\r'),
        b't' => Some('\t'),
        _ => None,
    }
}

/// Reads one `\uXXXX`, or two if they are a surrogate pair.
fn unicode_escape(rest: &str) -> Option<(char, usize)> {
    let first = code_unit(rest, 0)?;
    let second = code_unit(rest, UNIT_LENGTH);
    match char::decode_utf16([first].into_iter().chain(second)).next()? {
        Ok(character) => Some((character, UNIT_LENGTH * character.len_utf16())),
        Err(_) => Some((char::REPLACEMENT_CHARACTER, UNIT_LENGTH)),
    }
}

fn code_unit(text: &str, start: usize) -> Option<u16> {
    let digits = text.get(start..start + UNIT_LENGTH)?.strip_prefix("\\u")?;
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}
