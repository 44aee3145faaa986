//! The safe fixes as a unified diff.

use super::outcome::{Outcome, Rewrite};
use crate::cli::secrets::Secrets;
use crate::cli::terminal::{WorkingFolder, complain};
use iac_model::Source;
use iac_syntax::{Span, printable};
use similar::{Change, TextDiff};
use std::io::{Result, Write};
use std::sync::Arc;
use std::time::Duration;

/// After this long, a file's diff is finished roughly: it is right, but longer than it need be.
const TIME_PER_FILE: Duration = Duration::from_secs(1);

/// Prints a diff for each rewritten file, and complains of those that had to be masked.
pub(super) fn print(outcome: &Outcome, here: &WorkingFolder, out: &mut impl Write) -> Result<()> {
    let mut masked_files = Vec::new();

    for rewrite in &outcome.rewrites {
        let name = printable(&here.relative(&rewrite.old.path)).into_owned();
        writeln!(out, "--- a/{name}\n+++ b/{name}")?;

        let is_masked = print_hunks(rewrite, &outcome.secrets, out)?;
        if is_masked {
            masked_files.push(name);
        }
    }

    out.flush()?;
    for name in masked_files {
        complain(format!(
            "the diff of {name} hides sensitive values, so it cannot be applied as a patch; use --fix"
        ));
    }
    Ok(())
}

/// Says whether anything was masked.
fn print_hunks(rewrite: &Rewrite, secrets: &Secrets, out: &mut impl Write) -> Result<bool> {
    let diff = TextDiff::configure()
        .timeout(TIME_PER_FILE)
        .diff_lines(&*rewrite.old.text, &*rewrite.new.text);
    let unified = diff.unified_diff();

    let mut is_masked = false;
    for hunk in unified.iter_hunks() {
        writeln!(out, "{}", hunk.header())?;

        for change in hunk.iter_changes() {
            let masked = masked_line(&change, rewrite, secrets);
            is_masked |= masked.is_some();

            let line = masked.as_deref().unwrap_or(change.value());
            write!(out, "{}{line}", change.tag())?;
            if !line.ends_with(['\n', '\r']) {
                writeln!(out, "\n\\ No newline at end of file")?;
            }
        }
    }
    Ok(is_masked)
}

/// The line with its mask, if it holds something sensitive in either version.
fn masked_line(change: &Change<&str>, rewrite: &Rewrite, secrets: &Secrets) -> Option<String> {
    let mask = |source: &Arc<Source>, index: usize| {
        let start = source.lines().start(index as u32)? as usize;
        Some(secrets.mask(source, Span::new(start, start + change.value().len())))
    };

    let old = change
        .old_index()
        .and_then(|index| mask(&rewrite.old, index));
    let new = change
        .new_index()
        .and_then(|index| mask(&rewrite.new, index));
    old.into_iter()
        .chain(new)
        .find(|masked| masked != change.value())
}
