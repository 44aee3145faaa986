//! Reading the encoding in place.

use crate::draft::Change;
use crate::format::{
    MAX_ITEMS_SHIFT, MIN_ITEMS_MASK, MIN_ITEMS_SHIFT, TAG_BITS, flag, releases_in, tag,
};
use crate::rules::Rules;
use iac_value::{Member, Members, Type};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, LazyLock};

const BLOCK_HEAD_SIZE: usize = 16;
const FIELD_SIZE: usize = 20;

/// By a hash of a block and a name, where the last such search ended. A guess is always checked.
static GUESSES: [AtomicU16; 1 << 15] = [const { AtomicU16::new(0) }; 1 << 15];

/// By identity, so that the members of each are read once.
static EMBEDDED_TYPES: LazyLock<Mutex<FxHashMap<u64, Type>>> = LazyLock::new(Mutex::default);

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

/// A field's type, short of the fields of its objects.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Outline {
    /// The tags of the lists, sets and maps, outermost first.
    pub(crate) collections: Vec<u32>,
    pub(crate) innermost: u32,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Record<'a> {
    encoded: &'a Encoded,
    offset: u32,
    /// The number of the release whose fields are seen.
    release: u16,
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
            release: 0,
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
        let records = (0..self.field_count()).map(move |index| self.nth(index));
        records.filter(|field| field.is_in_release())
    }

    /// Those for which [`Rules::alternatives`] lists anything.
    pub fn fields_with_alternatives(self) -> impl Iterator<Item = Field<'a>> {
        let records = self.records().iter().enumerate();
        let flagged = records.filter(|(_, record)| word_at(*record, 4) & flag::ALTERNATIVES != 0);

        flagged
            .map(move |(index, _)| self.nth(index))
            .filter(|field| field.is_in_release())
    }

    /// The field with this name.
    pub fn field(self, name: &str) -> Option<Field<'a>> {
        // Checks spend more time here than anywhere else in a schema.
        let bytes = self.0.encoded.bytes();
        let records = self.records();

        let name = name.as_bytes();
        let name_of = |record: &[u8; FIELD_SIZE]| string_at(bytes, word_at(record, 0));
        let is_before = |record: &[u8; FIELD_SIZE]| precedes(name_of(record), name);

        let hash = FxBuildHasher.hash_one((self.0.offset, name));
        let guess = &GUESSES[hash as usize % GUESSES.len()];

        let mut first = usize::from(guess.load(Ordering::Relaxed)).min(records.len());
        let (before, after) = records.split_at(first);
        if !before.last().is_none_or(is_before) || after.first().is_some_and(is_before) {
            first = records.partition_point(is_before);
            guess.store(first as u16, Ordering::Relaxed);
        }

        for (index, record) in records.iter().enumerate().skip(first) {
            if name_of(record) != name {
                break;
            }
            if self.nth(index).is_in_release() {
                return Some(self.nth(index));
            }
        }
        None
    }

    /// Whether it may also have names that it does not list.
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
        if self.is_open() {
            return Type::Any;
        }

        // Equal blocks are stored once, so the address of one identifies its type in a release.
        let Record {
            encoded,
            offset,
            release,
        } = self.0;
        let address = encoded.bytes().as_ptr().addr() + self.offset();
        let identity = u64::from(release) << 48 | address as u64;

        let new_type = || {
            let encoded = encoded.clone();
            Type::lazy_object(identity, move || {
                Block(Record {
                    encoded: &encoded,
                    offset,
                    release,
                })
                .members()
            })
        };

        match encoded {
            Encoded::Static(_) => EMBEDDED_TYPES
                .lock()
                .entry(identity)
                .or_insert_with(new_type)
                .clone(),
            Encoded::Shared(_) => new_type(),
        }
    }

    pub(crate) fn offset(self) -> usize {
        self.0.offset as usize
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

    fn records(self) -> &'a [[u8; FIELD_SIZE]] {
        let rest = &self.0.encoded.bytes()[self.offset() + BLOCK_HEAD_SIZE..];
        &rest.as_chunks().0[..self.field_count()]
    }

    fn field_count(self) -> usize {
        self.0.word(0) as usize
    }

    fn nth(self, index: usize) -> Field<'a> {
        let offset = self.offset() + BLOCK_HEAD_SIZE + FIELD_SIZE * index;
        Field(self.0.at(offset as u32))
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
        if self.has(flag::RULES) {
            ""
        } else {
            self.0.text(3)
        }
    }

    /// What the provider refuses here beyond the schema. Only an embedded schema knows.
    pub fn rules(self) -> Option<Arc<Rules>> {
        if !self.has(flag::RULES) {
            return None;
        }
        Rules::from_text(self.rules_text())
    }

    /// Whether [`Rules::alternatives`] lists anything, which costs nothing to ask.
    pub fn has_alternatives(self) -> bool {
        self.has(flag::ALTERNATIVES)
    }

    /// What changing it does to the resource. Only an embedded schema knows, and not for all.
    pub fn change(self) -> Option<Change> {
        match (self.has(flag::REPLACES), self.has(flag::UPDATES)) {
            (true, true) => Some(Change::MayReplace),
            (true, false) => Some(Change::Replaces),
            (false, true) => Some(Change::Updates),
            (false, false) => None,
        }
    }

    /// The fields of this object, or of each element of this collection of objects.
    pub fn block(self) -> Option<Block<'a>> {
        let mut ty = self.encoded_type();
        if ty.is_collection() {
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

    /// Whether the provider sets it where the configuration does not.
    pub fn is_computed(self) -> bool {
        self.has(flag::COMPUTED)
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

    /// How many of these blocks there must be.
    pub fn min_items(self) -> u32 {
        self.flags() >> MIN_ITEMS_SHIFT & MIN_ITEMS_MASK
    }

    /// The same field, with the contents that it has in the release with this number.
    pub(crate) fn in_release(self, release: u16) -> Self {
        Self(Record { release, ..self.0 })
    }

    pub(crate) fn flags(self) -> u32 {
        self.0.word(1)
    }

    pub(crate) fn rules_text(self) -> &'a str {
        if self.has(flag::RULES) {
            self.0.text(3)
        } else {
            ""
        }
    }

    pub(crate) fn outline(self) -> Outline {
        let mut collections = Vec::new();
        let mut ty = self.encoded_type();
        while ty.is_collection() {
            collections.push(ty.tag);
            ty = ty.element();
        }

        Outline {
            collections,
            innermost: ty.tag,
            is_open: self.innermost_block().is_some_and(Block::is_open),
        }
    }

    /// As [`Self::block`], but through any number of collections.
    pub(crate) fn innermost_block(self) -> Option<Block<'a>> {
        let mut ty = self.encoded_type();
        while ty.is_collection() {
            ty = ty.element();
        }
        (ty.tag == tag::OBJECT).then_some(Block(ty.linked))
    }

    fn is_in_release(self) -> bool {
        releases_in(self.0.word(4)).contains(&self.0.release)
    }

    fn has(self, flags: u32) -> bool {
        self.flags() & flags != 0
    }

    fn encoded_type(self) -> EncodedType<'a> {
        self.0.type_at(2)
    }
}

impl EncodedType<'_> {
    fn is_collection(self) -> bool {
        matches!(self.tag, tag::LIST | tag::SET | tag::MAP)
    }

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

fn word_at(bytes: &[u8], offset: usize) -> u32 {
    bytes[offset..]
        .first_chunk()
        .map_or(0, |word| u32::from_le_bytes(*word))
}

fn string_at(bytes: &[u8], offset: u32) -> &[u8] {
    let offset = offset as usize;
    &bytes[offset + 4..][..word_at(bytes, offset) as usize]
}

/// The order of bytes. Most names differ in their first, which spares a call.
fn precedes(left: &[u8], right: &[u8]) -> bool {
    match (left.first(), right.first()) {
        (Some(one), Some(other)) if one != other => one < other,
        _ => left < right,
    }
}

impl<'a> Record<'a> {
    fn word(self, index: usize) -> u32 {
        word_at(self.encoded.bytes(), self.offset as usize + 4 * index)
    }

    fn at(self, offset: u32) -> Self {
        Self { offset, ..self }
    }

    fn string_bytes(self, index: usize) -> &'a [u8] {
        string_at(self.encoded.bytes(), self.word(index))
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
