//! Targeting answers and previews in words, and commands that survive being pasted.
//!
//! The hover and the command line say the same things, so both take their sentences from here. Code
//! in a sentence is between backticks. Layout, colour and escaping are left to them.

mod assumptions;
mod command;
mod gaps;
mod headlines;
mod instances;
mod notes;
mod preview;
mod shell;

pub use assumptions::describe_assumptions;
pub use command::{Flag, command, opening_command};
pub use gaps::{GapText, describe_gap};
pub use headlines::{MAY_BE_INCOMPLETE, also_destroyed, drift_warning, headline, short_headline};
pub use instances::{instance_summary, unasked_summary, why_unknown};
pub use notes::{NoteText, describe_note};
pub use preview::{
    Caveats, change_details, change_fate, change_sign, describe_doubt, describe_obstacle,
    in_reading_order, marker_text, preview_assumption, preview_headline, shift_title,
    way_out_block, way_out_title, whole_headline,
};
pub use shell::Shell;
