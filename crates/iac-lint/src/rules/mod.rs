//! The rules. Each file registers its own, so a new rule needs only its `mod` line here.

mod carriage_return;
pub(crate) mod invalid_settings;
mod invalid_suppression;
mod not_analysed;
mod syntax_error;
pub(crate) mod unreadable_file;
mod unused_declaration;
