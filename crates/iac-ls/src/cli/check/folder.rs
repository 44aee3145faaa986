//! Checking and fixing one folder.

use super::is_about_settings;
use super::outcome::{Outcome, Rewrite};
use crate::cli::arguments::{CheckOptions, ReportFormat};
use crate::cli::secrets::Secrets;
use iac_lint::{Diagnostic, Severity, check_choices, fixable_count, settle};
use iac_model::Source;
use iac_workspace::{SensitiveFinder, Workspace, replace_file};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

/// The files of one folder that the user asked about.
struct Job<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    names: &'a BTreeSet<OsString>,
    options: &'a CheckOptions,
}

/// Checks the files with these names within their module, and fixes them if `options` say so.
pub(super) fn check_folder(
    workspace: &Workspace,
    folder: &Path,
    names: &BTreeSet<OsString>,
    options: &CheckOptions,
    secrets: &Secrets,
) -> Outcome {
    let job = Job {
        workspace,
        folder,
        names,
        options,
    };
    let found = if options.hints || options.fix || options.diff || job.lists_hints() {
        iac_lint::check(workspace, folder)
    } else {
        iac_lint::check_without_showing_hints(workspace, folder)
    };
    let mut outcome = Outcome {
        found,
        secrets: secrets.clone(),
        ..Outcome::default()
    };

    // Settings that cannot be read may have been meant to turn a rule off.
    if !outcome.found.iter().any(is_about_settings) {
        if options.fix || options.diff {
            job.fix(&mut outcome);
        } else if options.format == ReportFormat::Text {
            outcome.fix_count = job.fixable_count(&outcome.found, options.lowest_reported());
        }
    }

    outcome.found.retain(|finding| job.is_shown(finding));
    if matches!(options.format, ReportFormat::Text | ReportFormat::Json) {
        check_choices(&mut outcome.found);
    }
    job.hide_secrets(&mut outcome);
    outcome.has_failed |= job.has_unread_text();
    outcome.skipped = iac_lint::skipped(workspace, folder, &|path| job.is_wanted(path));

    workspace.release(folder);
    outcome
}

impl Job<'_> {
    /// Works out the fixed texts, and with `--fix` writes them.
    fn fix(&self, outcome: &mut Outcome) {
        let is_wanted = |path: &Path| self.is_wanted(path);
        let settled = settle(
            self.workspace,
            self.folder,
            outcome.found.clone(),
            &is_wanted,
        );

        let lowest = self.options.lowest_reported();
        let mut reported = settled.fixed_count(lowest);
        let mut all = settled.fixed_count(Severity::Hint);

        for file in settled.files {
            if self.options.fix
                && let Err(error) = replace_file(&file.source, &file.text)
            {
                outcome.unwritten.push((file.source.path.clone(), error));
                continue;
            }

            let new = Arc::new(Source::new(file.source.path.clone(), file.text));
            outcome.rewrites.push(Rewrite {
                old: file.source,
                new,
            });
        }

        if !outcome.unwritten.is_empty() {
            // What is left in memory is not what is left on the disk.
            self.workspace.invalidate(self.folder);
            outcome.found = iac_lint::check(self.workspace, self.folder);
            outcome.has_failed = true;

            reported = reported.saturating_sub(self.fixable_count(&outcome.found, lowest));
            all = all.saturating_sub(self.fixable_count(&outcome.found, Severity::Hint));
        } else if self.options.fix {
            outcome.found = settled.left;
        }

        outcome.unapplied = settled.unapplied;
        outcome.fix_count = reported;
        outcome.unreported_fix_count = all.saturating_sub(reported);
    }

    fn fixable_count(&self, found: &[Diagnostic], lowest: Severity) -> usize {
        let is_wanted = |path: &Path| self.is_wanted(path);
        fixable_count(self.workspace, self.folder, found, &is_wanted, lowest)
    }

    /// Looks into the texts that will be shown, while their modules are at hand.
    fn hide_secrets(&self, outcome: &mut Outcome) {
        let mut finder = SensitiveFinder::new(self.workspace);
        let secrets = &outcome.secrets;

        for finding in &mut outcome.found {
            secrets.add_finding(finding, &mut finder);
            secrets.conceal_finding(finding);
        }
        for fix in &outcome.unapplied {
            secrets.add(&fix.location.source, &mut finder);
        }
        if self.options.diff {
            for rewrite in &outcome.rewrites {
                secrets.add(&rewrite.old, &mut finder);
                secrets.add(&rewrite.new, &mut finder);
            }
        }
    }

    /// Whether the format has them even without `--hints`.
    fn lists_hints(&self) -> bool {
        self.options.format == ReportFormat::Json
    }

    fn is_shown(&self, finding: &Diagnostic) -> bool {
        if finding.severity < self.options.lowest_reported() && !self.lists_hints() {
            return false;
        }
        let cause = finding.origin.as_ref().unwrap_or(&finding.location);
        if self.is_wanted(cause.path()) || is_about_settings(finding) {
            return true;
        }

        // An error that involves a named file counts even if it is placed in another.
        let mut related = finding.related.iter();
        finding.severity == Severity::Error
            && related.any(|(other, _)| self.is_wanted(other.path()))
    }

    /// Whether a limit of ours left a part of the named files unchecked.
    fn has_unread_text(&self) -> bool {
        let folder = self.workspace.folder(self.folder);
        let mut unreadable = folder.unreadable.iter();
        let mut files = folder.files.iter();

        unreadable.any(|file| file.is_too_large && self.is_wanted(&file.path))
            || files.any(|file| file.is_cut_short() && self.is_wanted(file.path()))
    }

    fn is_wanted(&self, path: &Path) -> bool {
        let has_wanted_name = path
            .file_name()
            .is_some_and(|name| self.names.contains(name));
        (has_wanted_name && path.parent() == Some(self.folder)) || path == self.folder
    }
}
