//! The limit on the size of one value.

use super::outcome::{Outcome, Stop};

/// The largest value, counted in elements and 16-byte pieces of text.
pub const MAX_VALUE_SIZE: usize = 1_000_000;

/// To be called before building something that its inputs do not bound.
pub(crate) fn afford(size: usize) -> Outcome<()> {
    if size > MAX_VALUE_SIZE {
        return Err(Stop::OverBudget);
    }
    Ok(())
}
