//! Pairing the lines of two texts, soon enough for an editor.

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use std::time::{Duration, Instant};

/// Past this, what is left counts as replaced whole.
const DIFF_TIME: Duration = Duration::from_millis(200);

pub(crate) fn line_diff(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let deadline = Instant::now() + DIFF_TIME;
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}
