//! The encoding. All numbers are 32-bit little-endian words, and all links are byte offsets.
//!
//! | Record | Words |
//! | --- | --- |
//! | file | the root block |
//! | string | length, then UTF-8 |
//! | block | field count, is open, labels (a string), description, then its fields by name |
//! | field | name, flags with `max_items` in the high half, type, description |
//! | type | a tag in three bits; above them, a link to the element type or the block |

/// How far a type's link is shifted, to make room for its tag.
pub(crate) const TAG_BITS: u32 = 3;

/// How far `max_items` is shifted in a field's flags.
pub(crate) const MAX_ITEMS_SHIFT: u32 = 16;

pub(crate) mod flag {
    pub(crate) const REQUIRED: u32 = 1;
    pub(crate) const OPTIONAL: u32 = 2;
    pub(crate) const COMPUTED: u32 = 4;
    pub(crate) const SENSITIVE: u32 = 8;
    pub(crate) const DEPRECATED: u32 = 16;
    pub(crate) const BLOCK: u32 = 32;
    pub(crate) const WRITE_ONLY: u32 = 64;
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
