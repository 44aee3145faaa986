//! Writing and reading the escapes of string literals.

use std::borrow::Cow;
use std::fmt::Write;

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
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain || !text.chars().any(is_invisible) {
        return Cow::Borrowed(text);
    }

    let mut result = String::new();
    for character in text.chars() {
        push_printable(&mut result, character);
    }
    Cow::Owned(result)
}

fn push_printable(text: &mut String, character: char) {
    if matches!(character, '\n' | '\r' | '\t') {
        text.extend(character.escape_default());
    } else if is_invisible(character) {
        write!(text, "\\u{:04x}", character as u32).expect("a string takes any text");
    } else {
        text.push(character);
    }
}

fn is_invisible(character: char) -> bool {
    // The soft hyphen, characters of no width, and those that change the direction of writing.
    let is_formatting = matches!(
        character,
        '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{feff}'
    );
    character.is_control() || (character.is_whitespace() && character != ' ') || is_formatting
}

/// Where literal text is written, which decides its escapes. `$${` and `%%{` work in both.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quoting {
    /// A backslash starts an escape.
    Quotes,
    /// A backslash is itself.
    Heredoc,
}

/// A backslash that starts no valid escape.
pub(crate) struct BadEscape {
    /// From the start of the literal text.
    pub(crate) offset: usize,
}

/// The value of literal template text.
pub(crate) fn unescape(raw: &str, quoting: Quoting) -> Result<Cow<'_, str>, BadEscape> {
    if memchr::memchr2(b'\\', b'{', raw.as_bytes()).is_none() {
        return Ok(Cow::Borrowed(raw));
    }

    let mut value = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(character) = rest.chars().next() {
        let (character, length) = match character {
            '\\' if quoting == Quoting::Quotes => {
                let offset = raw.len() - rest.len();
                backslash_escape(rest).ok_or(BadEscape { offset })?
            }
            '$' | '%' if rest.starts_with("$${") || rest.starts_with("%%{") => (character, 2),
            _ => (character, character.len_utf8()),
        };
        value.push(character);
        rest = &rest[length..];
    }
    Ok(Cow::Owned(value))
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn backslash_escape(text: &str) -> Option<(char, usize)> {
    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'"' => Some(('"', 2)),
        b'\\' => Some(('\\', 2)),
        b'u' => code_point_escape(text, 4),
        b'U' => code_point_escape(text, 8),
        _ => None,
    }
}

fn code_point_escape(text: &str, digits: usize) -> Option<(char, usize)> {
    let length = 2 + digits;
    let hex = text.get(2..length)?;
    // `from_str_radix` would also take a sign.
    if !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }

    let code_point = u32::from_str_radix(hex, 16).ok()?;
    Some((char::from_u32(code_point)?, length))
}
