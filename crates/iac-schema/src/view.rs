//! Reading the encoding. All numbers are 32-bit little-endian words, and all links are byte offsets.
//!
//! | Record | Words |
//! | --- | --- |
//! | file | the root block |
//! | string | length, then UTF-8 |
//! | block | field count, is open, labels (a string), description, then its fields by name |
//! | field | name, flags with `max_items` in the high half, type, description |
//! | type | a tag in three bits; above them, a link to the element type or the block |

use std::fmt;

pub(crate) mod flag {
    pub(crate) const REQUIRED: u32 = 1;
    pub(crate) const OPTIONAL: u32 = 2;
    pub(crate) const COMPUTED: u32 = 4;
    pub(crate) const SENSITIVE: u32 = 8;
    pub(crate) const DEPRECATED: u32 = 16;
    pub(crate) const BLOCK: u32 = 32;
}

pub(crate) mod tag {
    pub(crate) const ANY: u32 = 0;
    pub(crate) const STRING: u32 = 1;
    pub(crate) const NUMBER: u32 = 2;
    pub(crate) const BOOL: u32 = 3;
    pub(crate) const LIST: u32 = 4;
    pub(crate) const SET: u32 = 5;
    pub(crate) const MAP: u32 = 6;
    pub(crate) const OBJECT: u32 = 7;
}

#[derive(Clone, Copy)]
struct Record<'a> {
    bytes: &'a [u8],
    offset: usize,
}

/// The fields of a block or of an object type.
#[derive(Clone, Copy)]
pub struct Block<'a>(Record<'a>);

/// An argument, a read-only attribute or a nested block.
#[derive(Clone, Copy)]
pub struct Field<'a>(Record<'a>);

#[derive(Clone, Copy)]
pub struct Element<'a>(Record<'a>);

/// A nested block has the type that references to it see, such as a list of objects.
#[derive(Clone, Copy)]
pub enum Type<'a> {
    Any,
    String,
    Number,
    Bool,
    List(Element<'a>),
    Set(Element<'a>),
    Map(Element<'a>),
    Object(Block<'a>),
}

impl<'a> Record<'a> {
    fn word(self, index: usize) -> u32 {
        self.bytes[self.offset + 4 * index..]
            .first_chunk()
            .map_or(0, |word| u32::from_le_bytes(*word))
    }

    fn at(self, offset: u32) -> Self {
        Self {
            offset: offset as usize,
            ..self
        }
    }

    fn bytes_of(self, index: usize) -> &'a [u8] {
        let string = self.at(self.word(index));
        &self.bytes[string.offset + 4..][..string.word(0) as usize]
    }

    fn text(self, index: usize) -> &'a str {
        str::from_utf8(self.bytes_of(index)).unwrap_or_default()
    }

    fn ty(self, index: usize) -> Type<'a> {
        let word = self.word(index);
        let linked = self.at(word >> 3);
        match word & 7 {
            tag::STRING => Type::String,
            tag::NUMBER => Type::Number,
            tag::BOOL => Type::Bool,
            tag::LIST => Type::List(Element(linked)),
            tag::SET => Type::Set(Element(linked)),
            tag::MAP => Type::Map(Element(linked)),
            tag::OBJECT => Type::Object(Block(linked)),
            _ => Type::Any,
        }
    }
}

impl<'a> Block<'a> {
    pub(crate) fn root(bytes: &'a [u8]) -> Self {
        let file = Record { bytes, offset: 0 };
        Self(file.at(file.word(0)))
    }

    fn nth(self, index: usize) -> Field<'a> {
        Field(Record {
            offset: self.0.offset + 16 * (index + 1),
            ..self.0
        })
    }

    pub fn fields(self) -> impl Iterator<Item = Field<'a>> + Clone {
        (0..self.0.word(0) as usize).map(move |index| self.nth(index))
    }

    pub fn field(self, name: &str) -> Option<Field<'a>> {
        let (mut low, mut high) = (0, self.0.word(0) as usize);
        while low < high {
            let middle = low.midpoint(high);
            match self.nth(middle).0.bytes_of(0).cmp(name.as_bytes()) {
                std::cmp::Ordering::Equal => return Some(self.nth(middle)),
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Whether a block of the language also takes names that it does not list.
    pub fn is_open(self) -> bool {
        self.0.word(1) != 0
    }

    pub fn labels(self) -> impl Iterator<Item = &'a str> {
        self.0.text(2).split_ascii_whitespace()
    }

    pub fn description(self) -> &'a str {
        self.0.text(3)
    }
}

impl<'a> Field<'a> {
    pub fn name(self) -> &'a str {
        self.0.text(0)
    }

    pub fn ty(self) -> Type<'a> {
        self.0.ty(2)
    }

    pub fn description(self) -> &'a str {
        self.0.text(3)
    }

    /// The fields of this object, or of each element of this collection of objects.
    pub fn block(self) -> Option<Block<'a>> {
        let ty = self.ty();
        if let Type::Object(block) = ty.element().unwrap_or(ty) {
            Some(block)
        } else {
            None
        }
    }

    fn has(self, flags: u32) -> bool {
        self.0.word(1) & flags != 0
    }

    pub fn is_block(self) -> bool {
        self.has(flag::BLOCK)
    }

    /// Older providers let an argument that is a list or set of objects be written as blocks.
    pub fn accepts_blocks(self) -> bool {
        self.is_block()
            || (matches!(self.ty(), Type::List(_) | Type::Set(_)) && self.block().is_some())
    }

    pub fn is_required(self) -> bool {
        self.has(flag::REQUIRED)
    }

    /// Only the provider sets it.
    pub fn is_read_only(self) -> bool {
        self.has(flag::COMPUTED) && !self.has(flag::OPTIONAL | flag::REQUIRED)
    }

    pub fn is_sensitive(self) -> bool {
        self.has(flag::SENSITIVE)
    }

    pub fn is_deprecated(self) -> bool {
        self.has(flag::DEPRECATED)
    }

    pub fn max_items(self) -> Option<u32> {
        Some(self.0.word(1) >> 16).filter(|&limit| limit > 0)
    }
}

impl<'a> Type<'a> {
    pub fn element(self) -> Option<Type<'a>> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element.0.ty(0)),
            _ => None,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Type::Any => "any",
            Type::String => "string",
            Type::Number => "number",
            Type::Bool => "bool",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Object(_) => "object",
        })?;
        self.element()
            .map_or(Ok(()), |element| write!(out, "({element})"))
    }
}
