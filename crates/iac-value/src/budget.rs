//! Limits on the work and the memory that evaluation may take.

use crate::value::outcome::{Outcome, Stop};
use std::cell::Cell;

/// The largest value, counted in elements and 16-byte pieces of text.
pub const MAX_VALUE_SIZE: usize = 1_000_000;

/// The steps left for all the evaluations behind one answer.
pub struct Budget(Cell<usize>);

impl Budget {
    /// A budget of this many steps.
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    /// Takes `steps`, and fails once none are left.
    pub fn spend(&self, steps: usize) -> Outcome<()> {
        crate::interruption::checkpoint();

        self.0.set(self.0.get().saturating_sub(steps));
        if self.0.get() == 0 {
            return Err(Stop::OverBudget);
        }
        Ok(())
    }
}

/// To be called before building something that its inputs do not bound.
pub(crate) fn afford(size: usize) -> Outcome<()> {
    if size > MAX_VALUE_SIZE {
        return Err(Stop::OverBudget);
    }
    Ok(())
}
