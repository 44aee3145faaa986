//! A repository as a whole: its roots and units, the order in which they run, and which of them a
//! change reaches.

mod affected;
mod changed;
mod listing;
mod lost_outputs;

pub use affected::{Affected, Effects, Reach};
pub use listing::{Doubt, ListedRoot, list_roots};
pub use lost_outputs::{LostOutput, OutputReader, lost_outputs, output_readers};
