//! Applying safe fixes, in memory, until none is left.

use crate::diagnostic::{Diagnostic, Fix};
use crate::memory::Memory;
use crate::rule::Severity;
use crate::vetting::DistinctChanges;
use iac_edit::{EditError, Rewritten, apply_all};
use iac_model::Location;
use iac_workspace::Workspace;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Rounds beyond one for each fix: far more than any chain of our fixes needs.
const SPARE_ROUNDS: usize = 32;

/// What came of [`settle`].
pub struct Settled {
    /// Each changed file as it was at first, with its new text, in order of path.
    pub files: Vec<Rewritten>,
    /// The findings in the new texts.
    pub left: Vec<Diagnostic>,
    /// The safe fixes of those findings, each with why it was not applied.
    pub unapplied: Vec<Unapplied>,
    fixed: Tally,
}

/// A safe fix that was not applied.
#[derive(Clone, Debug)]
pub struct Unapplied {
    /// The place of its finding, in the new text.
    pub location: Location,
    /// The severity of its finding.
    pub severity: Severity,
    pub title: String,
    pub reason: Obstacle,
}

/// Why a safe fix was not applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error(transparent)]
    Refused(EditError),
    #[error("it would also change a file that was not named")]
    OtherFile,
    #[error("fixes kept leading to further fixes")]
    Endless,
}

impl Settled {
    /// How many findings of at least this severity were fixed. Those that only came up on the way
    /// do not raise it above the number that had a safe fix at first.
    pub fn fixed_count(&self, lowest: Severity) -> usize {
        self.fixed.at_least(lowest)
    }
}

/// Exactly what [`Settled::fixed_count`] would be after [`settle`]. It costs as much as that does,
/// but only in a folder where there is something to count.
pub fn fixable_count(
    workspace: &Workspace,
    folder: &Path,
    found: &[Diagnostic],
    is_wanted: &dyn Fn(&Path) -> bool,
    lowest: Severity,
) -> usize {
    if Tally::of_fixable(found, is_wanted).at_least(lowest) == 0 {
        return 0;
    }
    settle(workspace, folder, found.to_vec(), is_wanted).fixed_count(lowest)
}

/// Applies the safe fixes that stay within the files that `is_wanted` picks. It writes nothing.
///
/// `found` is what a check of the folder gave in this workspace.
pub fn settle(
    workspace: &Workspace,
    folder: &Path,
    mut found: Vec<Diagnostic>,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> Settled {
    let fixable = Tally::of_fixable(&found, is_wanted);
    let (mut workspace, mut memory) = (workspace.clone(), Memory::default());
    let mut files: BTreeMap<PathBuf, Rewritten> = BTreeMap::new();
    let mut fixed = Tally::default();

    // A fix that meets another waits, and is made again from the new text in the next round.
    for _ in 0..fixable.at_least(Severity::Hint) + SPARE_ROUNDS {
        let rewritten = apply_once(&found, is_wanted, &mut fixed);
        if rewritten.is_empty() {
            break;
        }

        for file in rewritten {
            workspace.open(&file.source.path, file.text.clone());
            match files.get_mut(&file.source.path) {
                Some(earlier) => earlier.text = file.text,
                None => {
                    files.insert(file.source.path.clone(), file);
                }
            }
        }
        found = memory.check(&workspace, folder);
    }

    Settled {
        files: files.into_values().collect(),
        unapplied: unapplied(&found, is_wanted),
        left: found,
        fixed: fixed.at_most(fixable),
    }
}

fn apply_once(
    found: &[Diagnostic],
    is_wanted: &dyn Fn(&Path) -> bool,
    fixed: &mut Tally,
) -> Vec<Rewritten> {
    let mut distinct = DistinctChanges::default();
    let mut attempts = Vec::new();
    for finding in found {
        if let Some(fix) = wanted_fix(finding, is_wanted) {
            attempts.push((finding.severity, distinct.add(&fix.change)));
        }
    }

    let applied = apply_all(&distinct.changes());
    for (severity, position) in attempts {
        if applied.outcomes[position].is_ok() {
            fixed.add(severity);
        }
    }
    applied.files
}

fn wanted_fix<'a>(finding: &'a Diagnostic, is_wanted: &dyn Fn(&Path) -> bool) -> Option<&'a Fix> {
    let fix = finding.safe_fix()?;
    let mut sources = fix.change.sources();
    if is_wanted(finding.location.path()) && sources.all(|source| is_wanted(&source.path)) {
        return Some(fix);
    }
    None
}

fn unapplied(left: &[Diagnostic], is_wanted: &dyn Fn(&Path) -> bool) -> Vec<Unapplied> {
    let mut unapplied = Vec::new();
    for finding in left {
        let (title, reason) = match (finding.safe_fix(), &finding.withdrawn) {
            (None, None) => continue,
            _ if !is_wanted(finding.location.path()) => continue,
            (None, Some(fix)) => (&fix.title, Obstacle::Refused(fix.reason.clone())),
            (Some(fix), _) if wanted_fix(finding, is_wanted).is_none() => {
                (&fix.title, Obstacle::OtherFile)
            }
            (Some(fix), _) => {
                let refusal = fix.change.check().err();
                (
                    &fix.title,
                    refusal.map_or(Obstacle::Endless, Obstacle::Refused),
                )
            }
        };

        unapplied.push(Unapplied {
            location: finding.location.clone(),
            severity: finding.severity,
            title: title.clone(),
            reason,
        });
    }
    unapplied
}

/// A number of findings for each severity.
#[derive(Clone, Copy, Default)]
struct Tally([usize; 3]);

impl Tally {
    fn of_fixable(found: &[Diagnostic], is_wanted: &dyn Fn(&Path) -> bool) -> Self {
        let mut tally = Self::default();
        for finding in found {
            if wanted_fix(finding, is_wanted).is_some() {
                tally.add(finding.severity);
            }
        }
        tally
    }

    fn add(&mut self, severity: Severity) {
        self.0[severity as usize] += 1;
    }

    fn at_least(self, lowest: Severity) -> usize {
        self.0[lowest as usize..].iter().sum()
    }

    fn at_most(self, limit: Self) -> Self {
        Self(std::array::from_fn(|index| {
            self.0[index].min(limit.0[index])
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::{Obstacle, Settled, fixable_count, settle};
    use crate::rule::Severity;
    use crate::testing::Fixture;
    use std::path::Path;

    /// Also asserts that the promised counts are the applied ones.
    fn settled(fixture: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Settled {
        let fixture = Fixture::new(fixture);
        let (workspace, folder) = (&fixture.workspace, fixture.folder());
        let found = fixture.check();

        let settled = settle(workspace, folder, found.clone(), is_wanted);
        for lowest in [Severity::Hint, Severity::Warning, Severity::Error] {
            let promised = fixable_count(workspace, folder, &found, is_wanted, lowest);
            assert_eq!(promised, settled.fixed_count(lowest));
        }
        settled
    }

    #[test]
    fn fixes_that_meet_at_one_place_are_all_applied() {
        let provider = |number| format!("provider \"p{number}\" {{\n  version = \"1.0.0\"\n}}\n");
        let providers: String = (0..50).map(provider).collect();

        let settled = settled(&providers, &|_| true);
        assert_eq!(settled.fixed_count(Severity::Warning), 50);
        assert!(settled.unapplied.is_empty());
        assert_eq!(
            settled.files[0].text.matches("required_providers").count(),
            1
        );
        assert_eq!(*settled.files[0].source.text, providers);
    }

    #[test]
    fn a_fix_that_fails_its_check_is_named_and_costs_only_itself() {
        let settled = settled("locals {\n  a = [\"${for}\"]\n  b = \"${1}\"\n}\n", &|_| {
            true
        });

        assert_eq!(
            &*settled.files[0].text,
            "locals {\n  a = [\"${for}\"]\n  b = 1\n}\n"
        );
        assert_eq!(settled.fixed_count(Severity::Hint), 1);
        assert_eq!(settled.fixed_count(Severity::Warning), 0);
        assert!(matches!(settled.unapplied[0].reason, Obstacle::Refused(_)));
    }

    #[test]
    fn a_fix_that_needs_another_file_is_left() {
        let files =
            "provider \"aws\" {\n  version = \"~> 5.0\"\n}\n#- versions.tf\nterraform {\n}\n";

        let settled = settled(files, &|path| path.ends_with("main.tf"));
        assert!(settled.files.is_empty());
        assert_eq!(settled.unapplied[0].reason, Obstacle::OtherFile);
    }
}
