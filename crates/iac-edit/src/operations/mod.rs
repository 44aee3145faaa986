//! The operations that make a `Change`.
//!
//! New text is given as it would stand at the top of a file: not indented, and with `\n` for line
//! ends. An operation fits it to the place. It fails early where it can tell that it must, but only
//! the check proves a change right.

mod blocks;
mod bodies;
mod comments;
mod expressions;
mod lists;
mod rewrites;

pub use blocks::BlockPlace;
pub use bodies::Destination;
