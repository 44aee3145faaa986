//! Values, types and the evaluation of one expression. What a name means is left to a [`Scope`].
//!
//! Whatever cannot be worked out exactly is [`Value::Unknown`]: a function that is not implemented, a number
//! beyond 53 bits, a file that cannot be read. Unknown values propagate, so a known result is never a guess.

mod convert;
mod evaluate;
mod functions;
mod operators;
mod render;
mod types;
mod value;

pub use evaluate::{Budget, NoNames, Scope, constant, evaluate};
pub use types::{Member, Type};
pub use value::{Entries, MappingKind, SequenceKind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Terraform would give an error, which `try` and `can` catch.
    Invalid,
    /// Too many steps, or too large a value.
    OverBudget,
    /// Only known at run time, or beyond what we can compute exactly.
    Unknown,
}

pub type Outcome<T = Value> = Result<T, Fault>;

/// The largest value, counted in elements and 16-byte pieces of text.
pub const MAX_VALUE_SIZE: usize = 1_000_000;

fn require(condition: bool) -> Outcome<()> {
    if condition {
        Ok(())
    } else {
        Err(Fault::Invalid)
    }
}

/// To be called before building something that its inputs do not bound.
fn afford(size: usize) -> Outcome<()> {
    if size <= MAX_VALUE_SIZE {
        Ok(())
    } else {
        Err(Fault::OverBudget)
    }
}
