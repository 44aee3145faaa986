//! Stopping work whose result nobody wants any more.
//!
//! Work is stopped by unwinding from a [`checkpoint`], so no half-made result can reach a cache, and
//! no function in between needs to know.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CURRENT: RefCell<Option<Interruption>> = const { RefCell::new(None) };
}

/// A switch by which one thread stops the work of others. Clones are the same switch.
#[derive(Clone, Default)]
pub struct Interruption(Arc<AtomicBool>);

/// The work was stopped before it had a result.
#[derive(Debug, PartialEq)]
pub struct Interrupted;

impl Interruption {
    /// Stops all work under this switch, at its next checkpoint.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Runs `work` on this thread until it ends or is stopped. A panic passes through.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, Interrupted> {
        let outer = CURRENT.replace(Some(self.clone()));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            checkpoint();
            work()
        }));
        CURRENT.set(outer);

        match outcome {
            Ok(result) => Ok(result),
            Err(payload) if payload.is::<Interrupted>() => Err(Interrupted),
            Err(panic) => resume_unwind(panic),
        }
    }
}

/// Runs work that others must outlive, and gives nothing if it panics. An interruption passes through.
pub fn contain_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Interrupted>() => resume_unwind(payload),
        Err(_) => None,
    }
}

/// Leaves the work that this thread runs under an [`Interruption`], if that was triggered.
#[inline]
pub fn checkpoint() {
    let is_triggered = CURRENT.with_borrow(|current| {
        let flag = current.as_ref();
        flag.is_some_and(|flag| flag.0.load(Ordering::Relaxed))
    });

    if is_triggered {
        resume_unwind(Box::new(Interrupted));
    }
}

#[cfg(test)]
mod tests {
    use super::{Interrupted, Interruption};

    #[test]
    fn evaluation_stops_once_it_is_interrupted_and_later_work_does_not() {
        let (sum, _) = iac_syntax::parse_expression("1 + 1");
        let interruption = Interruption::default();

        let outcome = interruption.run(|| {
            interruption.trigger();
            crate::constant(&sum)
        });

        assert_eq!(outcome, Err(Interrupted));
        assert_eq!(crate::constant(&sum).to_integer(), Ok(2));
    }
}
