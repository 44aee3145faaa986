//! `ignore_changes`. The observed behaviour and the fix policy are in `fixtures/ignore-changes/README.md`.

mod entry;
mod keys;
mod list;
mod path;
mod placement;
pub(super) mod rules;

pub(super) use list::check_lists;
pub(super) use placement::check_placement;
