//! Why a plan of the new version would be refused.

use iac_graph::preview::Preview;
use iac_graph::{Gap, GapReason, GapSubject};
use iac_lint::{Diagnostic, Severity};
use iac_model::Location;
use iac_sema::Unit;
use iac_workspace::{Assignment, EarlierVersion, Workspace};
use std::collections::BTreeSet;
use std::path::Path;

/// One reason.
pub struct Refusal {
    pub message: String,
    pub location: Location,
}

/// What the errors of a unit mean for its preview.
#[derive(Default)]
pub struct Errors {
    pub refusals: Vec<Refusal>,
    /// For those that the old version has too. That version was applied, so they rest on something
    /// that we lack, such as the right workspace or a file that a build makes.
    pub gaps: Vec<Gap>,
}

/// `assignments` are the variables that both versions get.
pub fn errors(
    present: &Workspace,
    earlier: &EarlierVersion,
    unit: &Unit,
    assignments: &[Assignment],
    preview: &Preview,
) -> Errors {
    let mut errors = Errors::default();
    for obstacle in &preview.obstacles {
        errors.refusals.push(Refusal {
            message: iac_wording::describe_obstacle(obstacle),
            location: obstacle.location.clone(),
        });
    }

    let root = unit.root().run_folder();
    let mut folders = BTreeSet::from([root]);
    for (_, module) in unit.tree().modules() {
        if earlier.is_edited(&module.folder) {
            folders.insert(&module.folder);
        }
    }

    let found = errors_in(present, unit, &folders);
    if found.is_empty() {
        return errors;
    }

    let old_workspace = &earlier.workspace;
    let old_unit = old_workspace.unit(&old_workspace.root(root), assignments);
    let known = errors_in(old_workspace, &old_unit.unit, &folders);

    let mut causes = BTreeSet::new();
    for error in found {
        let cause = cause_of(&error);
        if !causes.insert(cause.clone()) {
            continue;
        }

        if !known.iter().any(|old| cause_of(old) == cause) {
            errors.refuse(error);
        } else {
            errors.gaps.push(Gap {
                subject: GapSubject::File(error.location.path().to_owned()),
                reason: GapReason::StandingError {
                    line: error.location.line(),
                    message: error.message.clone(),
                },
            });
        }
    }
    errors
}

impl Errors {
    fn refuse(&mut self, error: Diagnostic) {
        let is_listed = |known: &Refusal| known.location == error.location;
        if !self.refusals.iter().any(is_listed) {
            self.refusals.push(Refusal {
                message: error.message,
                location: error.location,
            });
        }
    }
}

/// One more lookup that fails as others did is no news, whichever file it is in.
fn cause_of(error: &Diagnostic) -> (&'static str, String) {
    (error.rule.code, error.message.clone())
}

fn errors_in(workspace: &Workspace, unit: &Unit, folders: &BTreeSet<&Path>) -> Vec<Diagnostic> {
    let mut found = iac_lint::plan_errors(workspace, unit);
    for folder in folders {
        found.extend(iac_lint::structure_errors(workspace, folder));
    }

    found.retain(|finding| finding.severity == Severity::Error);
    found
}
