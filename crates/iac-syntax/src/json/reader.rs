//! JSON with what a language server needs and serde_json drops: spans and repeated keys.

use super::string::next_character;
use crate::error::SyntaxError;
use crate::limits::MAX_NESTING;
use crate::lines::BYTE_ORDER_MARK;
use crate::span::Span;

/// A value and where it is written, quotes and brackets included.
pub(super) struct Node {
    pub(super) value: Json,
    pub(super) span: Span,
}

pub(super) enum Json {
    Null,
    Bool(bool),
    /// Its digits are left in the text, so that none is lost to rounding.
    Number,
    String(String),
    Array(Vec<Node>),
    /// Keys and values. Every key is a string.
    Object(Vec<(Node, Node)>),
}

/// Reads a whole file, or stops at its first error.
pub(super) fn read(text: &str) -> Result<Node, SyntaxError> {
    if text.starts_with(BYTE_ORDER_MARK) {
        let span = Span::new(0, BYTE_ORDER_MARK.len());
        let message = "Terraform refuses a JSON file that starts with a byte order mark; \
                       save it as plain UTF-8";
        return Err(SyntaxError::new(span, message));
    }

    let mut reader = Reader { text, position: 0 };
    let root = reader.node(0)?;
    if reader.peek().is_some() {
        return Err(reader.expected("the end of the file"));
    }
    Ok(root)
}

struct Reader<'a> {
    text: &'a str,
    position: usize,
}

impl Reader<'_> {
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

        let span = Span::new(start, self.position);
        Ok(Node { value, span })
    }

    /// Reads from an opening bracket to its `closer`, with commas between the elements.
    fn list<T>(
        &mut self,
        closer: u8,
        read_element: impl Fn(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        self.position += 1;

        let mut elements = Vec::new();
        while !self.take(closer) {
            if !elements.is_empty() && !self.take(b',') {
                return Err(self.expected(&format!("`,` or `{}`", closer as char)));
            }
            elements.push(read_element(self)?);
        }
        Ok(elements)
    }

    fn property(&mut self, depth: u32) -> Result<(Node, Node), SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a name in double quotes"));
        }
        let key = self.node(depth)?;

        if !self.take(b':') {
            return Err(self.expected("`:`"));
        }
        Ok((key, self.node(depth)?))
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

    /// Reads a keyword or a number.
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
            word if is_number(word) => Json::Number,
            _ => return Err(self.expected("a value")),
        };
        self.position += length;
        Ok(value)
    }

    /// Moves past white space, and gives the byte after it.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.position..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.position = self.text.len() - rest.len();
        rest.bytes().next()
    }

    /// Moves past `byte` if it comes next.
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        if is_next {
            self.position += 1;
        }
        is_next
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let end = self.text.ceil_char_boundary(self.position + 1);
        let span = Span::new(self.position, end);
        SyntaxError::new(span, format!("This is not valid JSON: expected {what}"))
    }
}

/// Rust takes more than JSON does: `01`, `1.`, `-.5` and `-inf`.
fn is_number(word: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());

    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);

    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    is_digits(whole) && !has_leading_zero && is_digits(fraction) && is_digits(exponent)
}
