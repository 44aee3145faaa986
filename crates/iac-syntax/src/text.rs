//! Names and string literals as text.

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) fn starts_identifier(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

pub(crate) fn continues_identifier(character: char) -> bool {
    character == '-' || unicode_ident::is_xid_continue(character)
}

pub fn is_identifier(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(starts_identifier) && characters.all(continues_identifier)
}

/// `text` as an HCL string literal, spelt as Terraform prints an instance key.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '$' | '%' if text[at + 1..].starts_with('{') => quoted.extend([character; 2]),
            _ => push_printable(&mut quoted, character),
        }
    }
    quoted + "\""
}

/// `text` on one line, with control and invisible characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_invisible) {
        return Cow::Borrowed(text);
    }
    let mut result = String::new();
    text.chars()
        .for_each(|character| push_printable(&mut result, character));
    Cow::Owned(result)
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

fn push_printable(text: &mut String, character: char) {
    match character {
        '\n' | '\r' | '\t' => text.extend(character.escape_default()),
        _ if is_invisible(character) => _ = write!(text, "\\u{:04x}", character as u32),
        _ => text.push(character),
    }
}

/// The value of literal template text. A bad escape gives its position.
pub(crate) fn unescape(raw: &str, backslashes: bool) -> Result<Cow<'_, str>, usize> {
    if memchr::memchr2(b'\\', b'{', raw.as_bytes()).is_none() {
        return Ok(Cow::Borrowed(raw));
    }
    let mut value = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(character) = rest.chars().next() {
        let (character, length) = match character {
            '\\' if backslashes => escape(rest).ok_or(raw.len() - rest.len())?,
            '$' | '%' if rest.starts_with("$${") || rest.starts_with("%%{") => (character, 2),
            _ => (character, character.len_utf8()),
        };
        value.push(character);
        rest = &rest[length..];
    }
    Ok(Cow::Owned(value))
}

fn escape(text: &str) -> Option<(char, usize)> {
    let code_point = |digits: usize| {
        let hex = text
            .get(2..2 + digits)
            .filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some((
            char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
            2 + digits,
        ))
    };
    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'"' => Some(('"', 2)),
        b'\\' => Some(('\\', 2)),
        b'u' => code_point(4),
        b'U' => code_point(8),
        _ => None,
    }
}
