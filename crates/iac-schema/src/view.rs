//! Reading the encoding in place.

use crate::format::{MAX_ITEMS_SHIFT, TAG_BITS, flag, tag};
use iac_value::{Member, Members, Type};
use std::cmp::Ordering;
use std::sync::Arc;

/// The size of a field, and of the head of a block.
const RECORD_SIZE: usize = 16;

/// Encoded schemas. A type that is not yet expanded keeps a copy, so copies are cheap.
#[derive(Clone)]
pub(crate) enum Encoded {
    Static(&'static [u8]),
    Shared(Arc<[u8]>),
}

/// The fields of a block or of an object type.
#[derive(Clone, Copy)]
pub struct Block<'a>(Record<'a>);

/// An argument, a read-only attribute or a nested block.
#[derive(Clone, Copy)]
pub struct Field<'a>(Record<'a>);

/// The outer level of a field's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nesting {
    /// A string, number or bool, or a value of any type.
    Plain,
    /// One object or block.
    Single,
    List,
    Set,
    Map,
}

#[derive(Clone, Copy)]
struct Record<'a> {
    encoded: &'a Encoded,
    offset: usize,
}

/// A type word, taken apart.
#[derive(Clone, Copy)]
struct EncodedType<'a> {
    tag: u32,
    linked: Record<'a>,
}

impl Encoded {
    pub(crate) fn root(&self) -> Block<'_> {
        let file = Record {
            encoded: self,
            offset: 0,
        };
        Block(file.at(file.word(0)))
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Static(bytes) => bytes,
            Self::Shared(bytes) => bytes,
        }
    }
}

impl<'a> Block<'a> {
    /// Its fields, in order of name.
    pub fn fields(self) -> impl Iterator<Item = Field<'a>> + Clone {
        (0..self.field_count()).map(move |index| self.nth(index))
    }

    /// The field with this name.
    pub fn field(self, name: &str) -> Option<Field<'a>> {
        let mut low = 0;
        let mut high = self.field_count();

        while low < high {
            let middle = low.midpoint(high);
            let field = self.nth(middle);
            match field.0.string_bytes(0).cmp(name.as_bytes()) {
                Ordering::Equal => return Some(field),
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Whether a block of the language also takes names that it does not list.
    pub fn is_open(self) -> bool {
        self.0.word(1) != 0
    }

    /// The names of the labels that such a block takes.
    pub fn labels(self) -> impl Iterator<Item = &'a str> {
        self.0.text(2).split_ascii_whitespace()
    }

    /// Empty in an embedded provider schema.
    pub fn description(self) -> &'a str {
        self.0.text(3)
    }

    /// The type that a reference to such a block has. Its members are read when first asked for.
    pub fn ty(self) -> Type {
        let encoded = self.0.encoded.clone();
        let offset = self.0.offset;

        // Equal blocks are stored once, so the address of one identifies its type.
        let identity = encoded.bytes().as_ptr().addr() + offset;
        Type::lazy_object(identity, move || {
            Block(Record {
                encoded: &encoded,
                offset,
            })
            .members()
        })
    }

    fn members(self) -> Members {
        let mut members = Members::new();
        for field in self.fields() {
            let member = Member {
                description: field.description().into(),
                is_sensitive: field.is_sensitive(),
                is_read_only: field.is_read_only(),
                ..Member::required(field.ty())
            };
            members.insert(field.name().into(), member);
        }
        members
    }

    fn field_count(self) -> usize {
        self.0.word(0) as usize
    }

    fn nth(self, index: usize) -> Field<'a> {
        Field(Record {
            offset: self.0.offset + RECORD_SIZE * (index + 1),
            ..self.0
        })
    }
}

impl<'a> Field<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        self.0.text(0)
    }

    /// Its type. A nested block has the one that references see, such as a list of objects.
    pub fn ty(self) -> Type {
        self.encoded_type().decode()
    }

    /// The outer level of [`Self::ty`], which costs nothing to ask for.
    pub fn nesting(self) -> Nesting {
        match self.encoded_type().tag {
            tag::OBJECT => Nesting::Single,
            tag::LIST => Nesting::List,
            tag::SET => Nesting::Set,
            tag::MAP => Nesting::Map,
            _ => Nesting::Plain,
        }
    }

    /// Empty in an embedded provider schema.
    pub fn description(self) -> &'a str {
        self.0.text(3)
    }

    /// The fields of this object, or of each element of this collection of objects.
    pub fn block(self) -> Option<Block<'a>> {
        let mut ty = self.encoded_type();
        if matches!(ty.tag, tag::LIST | tag::SET | tag::MAP) {
            ty = ty.element();
        }

        if ty.tag == tag::OBJECT {
            Some(Block(ty.linked))
        } else {
            None
        }
    }

    /// Whether it is a nested block rather than an argument.
    pub fn is_block(self) -> bool {
        self.has(flag::BLOCK)
    }

    /// Whether it may be written as blocks. Older providers allow that for an argument that is a
    /// list or set of objects.
    pub fn accepts_blocks(self) -> bool {
        let is_sequence = matches!(self.nesting(), Nesting::List | Nesting::Set);
        self.is_block() || (is_sequence && self.block().is_some())
    }

    /// Whether the configuration must set it.
    pub fn is_required(self) -> bool {
        self.has(flag::REQUIRED)
    }

    /// Whether only the provider sets it.
    pub fn is_read_only(self) -> bool {
        self.has(flag::COMPUTED) && !self.has(flag::OPTIONAL | flag::REQUIRED)
    }

    /// Whether its value must not be shown.
    pub fn is_sensitive(self) -> bool {
        self.has(flag::SENSITIVE)
    }

    /// Whether its value is sent to the provider and never stored.
    pub fn is_write_only(self) -> bool {
        self.has(flag::WRITE_ONLY)
    }

    /// Whether the provider has deprecated it.
    pub fn is_deprecated(self) -> bool {
        self.has(flag::DEPRECATED)
    }

    /// How many of these blocks there may be, if that is limited.
    pub fn max_items(self) -> Option<u32> {
        match self.0.word(1) >> MAX_ITEMS_SHIFT {
            0 => None,
            limit => Some(limit),
        }
    }

    fn has(self, flags: u32) -> bool {
        self.0.word(1) & flags != 0
    }

    fn encoded_type(self) -> EncodedType<'a> {
        self.0.type_at(2)
    }
}

impl EncodedType<'_> {
    fn element(self) -> Self {
        self.linked.type_at(0)
    }

    fn decode(self) -> Type {
        match self.tag {
            tag::STRING => Type::String,
            tag::NUMBER => Type::Number,
            tag::BOOL => Type::Bool,
            tag::LIST => Type::list(self.element().decode()),
            tag::SET => Type::set(self.element().decode()),
            tag::MAP => Type::map(self.element().decode()),
            tag::OBJECT => Block(self.linked).ty(),
            _ => Type::Any,
        }
    }
}

impl<'a> Record<'a> {
    fn word(self, index: usize) -> u32 {
        let bytes = &self.encoded.bytes()[self.offset + 4 * index..];
        bytes
            .first_chunk()
            .map_or(0, |word| u32::from_le_bytes(*word))
    }

    fn at(self, offset: u32) -> Self {
        Self {
            offset: offset as usize,
            ..self
        }
    }

    fn string_bytes(self, index: usize) -> &'a [u8] {
        let string = self.at(self.word(index));
        let length = string.word(0) as usize;
        &self.encoded.bytes()[string.offset + 4..][..length]
    }

    fn text(self, index: usize) -> &'a str {
        str::from_utf8(self.string_bytes(index)).unwrap_or_default()
    }

    fn type_at(self, index: usize) -> EncodedType<'a> {
        let word = self.word(index);
        EncodedType {
            tag: word & ((1 << TAG_BITS) - 1),
            linked: self.at(word >> TAG_BITS),
        }
    }
}
