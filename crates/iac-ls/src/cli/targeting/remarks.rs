//! The gaps, the notes and the assumptions that follow every form of a text answer.

use crate::answer::describe_gaps;
use crate::cli::terminal::{ALERT, DIM, PLAIN, Terminal};
use iac_graph::Impact;
use iac_wording::{GapText, MAY_BE_INCOMPLETE, describe_assumptions, describe_note};
use std::io::Result;

pub(super) fn print(impact: &Impact, terminal: &mut Terminal) -> Result<()> {
    if !impact.incomplete.is_empty() {
        terminal.paragraph(&[(ALERT.bold(), MAY_BE_INCOMPLETE)])?;
    }
    for GapText { address, reason } in describe_gaps(&impact.incomplete, &impact.root) {
        terminal.line(&[(PLAIN, &format!("  {address}: {reason}"))])?;
    }

    let has_matched_any = impact.unmatched.len() < impact.targets.len();
    if has_matched_any {
        for note in &impact.notes {
            let message = describe_note(note, impact).message;
            terminal.paragraph(&[(ALERT, "Note: "), (PLAIN, &message)])?;
        }
    }

    let assumptions = describe_assumptions(&impact.assumed, &impact.root);
    terminal.paragraph(&[(DIM, &without_backticks(&assumptions))])
}

pub(super) fn without_backticks(sentence: &str) -> String {
    sentence.replace('`', "")
}
