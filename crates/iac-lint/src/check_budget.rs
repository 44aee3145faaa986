//! The limit on all the runs that one check starts, each of which has a budget of its own too.

use iac_sema::Values;
use std::cell::Cell;

const MAX_STEPS: usize = 20_000_000;

/// The steps of the runs that have ended.
#[derive(Default)]
pub(crate) struct CheckBudget(Cell<usize>);

impl CheckBudget {
    /// Counts a run that has ended.
    pub(crate) fn charge(&self, run: &Values) {
        self.0.set(self.0.get() + run.steps_spent());
    }

    /// Whether the check may start no more runs.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.0.get() > MAX_STEPS
    }
}
