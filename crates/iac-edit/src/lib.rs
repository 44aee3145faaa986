//! The one way to change a configuration, shared by fixes, refactorings and rename.
//!
//! A [`Change`] is built from operations that say what they mean, such as "add these items to that
//! body". Each gives small edits of the text, so that comments and layout survive, and records its
//! intent. Checking a change parses the edited text, and accepts it only if it has no new syntax
//! error and its tree is the old one with just those intents carried out.
//!
//! This crate does not judge whether a change is a good one, and it writes no file.

mod batch;
mod change;
mod error;
mod footprint;
mod intent;
mod layout;
mod locate;
mod operations;
mod outline;
mod syntax;
mod trial;

pub use batch::{Applied, Rewritten, apply_all, check_all};
pub use change::{Change, FileEdit};
pub use error::EditError;
pub use operations::{BlockPlace, Destination};
