//! The limit on the work that evaluation may take, and so on its memory.

use crate::value::outcome::{Outcome, Stop};
use std::cell::Cell;

/// What making an object costs. The smallest takes as much memory as this many numbers.
pub(crate) const OBJECT_STEPS: usize = 20;

/// The steps left for all the evaluations behind one answer.
pub struct Budget(Cell<usize>);

impl Budget {
    /// A budget of this many steps.
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    /// The steps that are left.
    pub fn left(&self) -> usize {
        self.0.get()
    }

    /// Takes `steps`, and fails once none are left.
    #[inline]
    pub fn spend(&self, steps: usize) -> Outcome<()> {
        crate::interruption::checkpoint();

        self.0.set(self.0.get().saturating_sub(steps));
        if self.0.get() == 0 {
            return Err(Stop::OverBudget);
        }
        Ok(())
    }
}
