//! The findings that the check of one folder makes in another, such as in a module that it calls.
//! They are kept here, and shown with those of the folder that they are in.

use iac_lint::{Diagnostic, merge_foreign};
use iac_workspace::Workspace;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// By the folder whose check made them.
#[derive(Default)]
pub(super) struct ForeignFindings(Mutex<BTreeMap<PathBuf, Vec<Diagnostic>>>);

impl ForeignFindings {
    /// Replaces what one folder's check has found elsewhere, and gives the folders whose findings
    /// change by that.
    pub(super) fn replace(&self, reporter: &Path, found: Vec<Diagnostic>) -> BTreeSet<PathBuf> {
        let mut all = self.0.lock();
        let earlier = all.remove(reporter).unwrap_or_default();

        let is_same = earlier.len() == found.len()
            && earlier
                .iter()
                .zip(&found)
                .all(|(old, new)| are_same(old, new));
        let mut changed = BTreeSet::new();
        if !is_same {
            changed.extend(
                earlier
                    .iter()
                    .chain(&found)
                    .map(|finding| finding.folder().to_owned()),
            );
        }

        if !found.is_empty() {
            all.insert(reporter.to_owned(), found);
        }
        changed
    }

    /// Adds those in `folder` to its own. One that was made in an older text waits for its check.
    pub(super) fn add_to(&self, own: &mut Vec<Diagnostic>, workspace: &Workspace, folder: &Path) {
        let all = self.0.lock();
        let in_folder = all
            .values()
            .flatten()
            .filter(|finding| finding.folder() == folder);
        let in_folder: Vec<Diagnostic> = in_folder.cloned().collect();
        drop(all);

        for finding in in_folder {
            let source = &finding.location.source;
            if workspace
                .file(&source.path)
                .is_none_or(|file| file.source.text == source.text)
            {
                own.push(finding);
            }
        }
        merge_foreign(own);
    }
}

/// Takes out of a folder's findings those that are in other folders.
pub(super) fn take_foreign(found: &mut Vec<Diagnostic>, folder: &Path) -> Vec<Diagnostic> {
    let is_foreign =
        |finding: &mut Diagnostic| finding.origin.is_some() && finding.folder() != folder;

    found.extract_if(.., is_foreign).collect()
}

fn are_same(old: &Diagnostic, new: &Diagnostic) -> bool {
    let has_same_text = |old: &iac_model::Location, new: &iac_model::Location| {
        old.span == new.span && old.path() == new.path() && old.source.text == new.source.text
    };
    let mut related = old.related.iter().zip(&new.related);

    (old.severity, &old.message, old.related.len())
        == (new.severity, &new.message, new.related.len())
        && has_same_text(&old.location, &new.location)
        && related.all(|((old, _), (new, _))| has_same_text(old, new))
}
