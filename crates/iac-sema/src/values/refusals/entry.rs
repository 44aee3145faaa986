//! Whether the items of a body set their fields.

use iac_model::{BodyItem, Located};
use iac_syntax::Span;
use iac_value::Value;

/// What one body says of a name, once it is evaluated.
pub(super) struct Entry<'a> {
    pub(super) item: BodyItem<'a>,
    pub(super) name: &'a str,
    pub(super) presence: Presence,
}

/// Whether an item sets its field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    /// Null, or a `dynamic` block that makes none.
    Unset,
    Argument,
    /// This many blocks, and at least one.
    Blocks(usize),
    InDoubt,
}

impl Presence {
    pub(super) fn of(value: &Value) -> Self {
        // Providers differ on whether an empty collection counts.
        let value = value.disclosed();

        match value {
            _ if value.is_null() => Self::Unset,
            _ if value.has_unknown() || value.is_empty_collection() => Self::InDoubt,
            _ => Self::Argument,
        }
    }
}

pub(super) fn name_of(item: BodyItem<'_>) -> Located<'_, Span> {
    Located {
        file: item.file,
        node: &item.name().span,
    }
}
