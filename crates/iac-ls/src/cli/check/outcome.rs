//! What came of checking some folders.

use crate::cli::secrets::Secrets;
use iac_lint::{Diagnostic, Fix, Unapplied};
use iac_model::Source;
use iac_workspace::WriteError;
use std::path::PathBuf;
use std::sync::Arc;

/// All that is needed to report on some folders, after their trees are freed.
#[derive(Default)]
pub(super) struct Outcome {
    /// The findings that the format shows. After `--fix`, those that are left.
    pub(super) found: Vec<Diagnostic>,
    pub(super) skipped: Vec<iac_lint::Skipped>,
    /// How many findings `--new-since` left out.
    pub(super) known_count: usize,
    /// The files that `--fix` changed, or that `--diff` shows.
    pub(super) rewrites: Vec<Rewrite>,
    /// How many findings `--fix` fixes, of those that people are told of.
    pub(super) fix_count: usize,
    /// How many hints it fixes besides.
    pub(super) unreported_fix_count: usize,
    pub(super) unapplied: Vec<Unapplied>,
    /// The files that `--fix` could not write.
    pub(super) unwritten: Vec<(PathBuf, WriteError)>,
    /// Of every text that any of this shows.
    pub(super) secrets: Secrets,
    /// Whether a part of the job could not be done.
    pub(super) has_failed: bool,
}

/// A file before and after its fixes.
pub(super) struct Rewrite {
    pub(super) old: Arc<Source>,
    pub(super) new: Arc<Source>,
}

impl Outcome {
    pub(super) fn merge(&mut self, other: Outcome) {
        self.found.extend(other.found);
        self.skipped.extend(other.skipped);
        self.rewrites.extend(other.rewrites);
        self.fix_count += other.fix_count;
        self.unreported_fix_count += other.unreported_fix_count;
        self.unapplied.extend(other.unapplied);
        self.unwritten.extend(other.unwritten);
        self.has_failed |= other.has_failed;
    }

    /// The findings for a reader that may cut the list short.
    pub(super) fn gravest_first(&self) -> Vec<&Diagnostic> {
        let mut found: Vec<&Diagnostic> = self.found.iter().collect();
        found.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        found
    }

    /// The fixes of a finding whose edits may be printed.
    pub(super) fn printable_fixes<'a>(
        &'a self,
        finding: &'a Diagnostic,
    ) -> impl Iterator<Item = &'a Fix> {
        let fixes = finding.fixes.iter();
        fixes.filter(|fix| !self.secrets.is_revealed_by(fix, &finding.location))
    }
}
