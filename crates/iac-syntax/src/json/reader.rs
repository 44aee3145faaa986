//! JSON with what a language server needs and serde_json drops: spans and repeated keys.

use crate::{MAX_NESTING, Span, SyntaxError};

pub(super) struct Node {
    pub(super) value: Json,
    pub(super) span: Span,
}

pub(super) enum Json {
    Null,
    Bool(bool),
    Number,
    String(String),
    Array(Vec<Node>),
    Object(Vec<(Node, Node)>),
}

pub(super) fn read(text: &str) -> Result<Node, SyntaxError> {
    if text.starts_with('\u{feff}') {
        let message = "Terraform refuses a JSON file that starts with a byte order mark; save it as plain UTF-8";
        return Err(SyntaxError::new(Span::new(0, 3), message));
    }
    let mut reader = Reader { text, position: 0 };
    let root = reader.node(0)?;
    if reader.peek().is_some() {
        Err(reader.expected("the end of the file"))
    } else {
        Ok(root)
    }
}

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

/// The next character of a string and its length in the file; `None` at the closing quote or at a fault.
fn next_character(rest: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    match rest.as_bytes() {
        [b'"' | ..b' ', ..] => None,
        [b'\\', b'u', ..] => Some(
            match char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()? {
                Ok(character) => (character, 6 * character.len_utf16()),
                Err(_) => (char::REPLACEMENT_CHARACTER, 6),
            },
        ),
        [b'\\', escape, ..] => Some((
            b"\"\\/\x08\x0c\n\r\t"[memchr::memchr(*escape, b"\"\\/bfnrt")?] as char,
            2,
        )),
        _ => rest
            .chars()
            .next()
            .map(|character| (character, character.len_utf8())),
    }
}

struct Reader<'a> {
    text: &'a str,
    position: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.position..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.position = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let span = Span::new(
            self.position,
            self.text.ceil_char_boundary(self.position + 1),
        );
        SyntaxError::new(span, format!("This is not valid JSON: expected {what}"))
    }

    fn node(&mut self, depth: u32) -> Result<Node, SyntaxError> {
        let first = self.peek();
        let start = self.position;
        let value = match first {
            Some(b'[' | b'{') if depth >= MAX_NESTING => {
                return Err(SyntaxError::too_deep(Span::new(start, start + 1)));
            }
            Some(b'[') => Json::Array(self.list(b']', |reader| reader.node(depth + 1))?),
            Some(b'{') => Json::Object(self.list(b'}', |reader| reader.property(depth + 1))?),
            Some(b'"') => self.string()?,
            _ => self.word()?,
        };
        Ok(Node {
            value,
            span: Span::new(start, self.position),
        })
    }

    fn list<T>(
        &mut self,
        end: u8,
        element: impl Fn(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        self.position += 1;
        let mut elements = Vec::new();
        while !self.take(end) {
            if !elements.is_empty() && !self.take(b',') {
                return Err(self.expected(&format!("`,` or `{}`", end as char)));
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn property(&mut self, depth: u32) -> Result<(Node, Node), SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a name in double quotes"));
        }
        let key = self.node(depth)?;
        if self.take(b':') {
            Ok((key, self.node(depth)?))
        } else {
            Err(self.expected("`:`"))
        }
    }

    fn string(&mut self) -> Result<Json, SyntaxError> {
        self.position += 1;
        let mut value = String::new();
        while let Some((character, length)) = next_character(&self.text[self.position..]) {
            value.push(character);
            self.position += length;
        }
        if !self.text[self.position..].starts_with('"') {
            return Err(self.expected("a valid escape or a closing quote"));
        }
        self.position += 1;
        Ok(Json::String(value))
    }

    fn word(&mut self) -> Result<Json, SyntaxError> {
        let rest = &self.text[self.position..];
        let length = rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        let value = match &rest[..length] {
            "null" => Json::Null,
            "true" => Json::Bool(true),
            "false" => Json::Bool(false),
            number
                if number.starts_with(|first: char| first == '-' || first.is_ascii_digit())
                    && number.parse::<f64>().is_ok() =>
            {
                Json::Number
            }
            _ => return Err(self.expected("a value")),
        };
        self.position += length;
        Ok(value)
    }
}
