//! Which roots are previewed, and the answer for each.

use crate::cli::paths::{discover, require_valid_settings};
use crate::cli::root::require_usable_inputs;
use crate::cli::terminal::WorkingFolder;
use anyhow::{Result, bail, ensure};
use iac_graph::GapReason;
use iac_graph::preview::{Extent, Preview, State};
use iac_graph::{DifferenceKind, History};
use iac_ide::preview::{Refusal, errors};
use iac_sema::Unit;
use iac_workspace::{Assignment, EarlierVersion, Workspace};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) struct Job {
    pub(super) workspace: Workspace,
    pub(super) earlier: EarlierVersion,
    pub(super) assignments: Vec<Assignment>,
    pub(super) state: Option<State>,
}

/// The preview of one root.
pub(super) struct Answer {
    pub(super) unit: Unit,
    pub(super) preview: Preview,
    pub(super) refusals: Vec<Refusal>,
    pub(super) lost_outputs: Vec<iac_workspace::LostOutput>,
    /// Whether any of its files has changed.
    is_edited: bool,
}

impl Answer {
    pub(super) fn folder(&self) -> &Path {
        self.unit.root().run_folder()
    }

    /// Whether anything may be deleted or replaced, be it in a part that we could not follow.
    pub(super) fn may_destroy(&self) -> bool {
        // A module that cannot be looked into is among the changes if anything about it changes.
        let may_hide_any = |reason: &GapReason| {
            matches!(
                reason,
                GapReason::EarlierDamage | GapReason::PresentDamage | GapReason::Limit(_)
            ) || (self.is_edited
                && matches!(
                    reason,
                    GapReason::UnknownSource(_)
                        | GapReason::EarlierSource
                        | GapReason::UnknownFile(_)
                ))
        };

        self.preview
            .changes
            .iter()
            .any(|change| change.action.destroys())
            || self
                .preview
                .incomplete
                .iter()
                .any(|gap| may_hide_any(&gap.reason))
    }
}

impl Job {
    /// For the root in `folder` or, if that holds no configuration, for those below it that the
    /// change reaches.
    pub(super) fn answers(&self, folder: &Path, here: &WorkingFolder) -> Result<Vec<Answer>> {
        if is_configured(&self.workspace, folder) || is_configured(&self.earlier.workspace, folder)
        {
            return Ok(self.answer(folder, true)?.into_iter().collect());
        }

        let mut removed = self.earlier.removed_roots(&self.workspace);
        removed.retain(|root| root.starts_with(folder));

        let discovery = if removed.is_empty() {
            discover(&self.workspace, &[folder.to_owned()], here)?
        } else {
            iac_workspace::discover(&self.workspace, &[folder.to_owned()])
        };
        let mut folders: BTreeSet<PathBuf> = discovery.files.into_keys().collect();
        ensure!(
            self.state.is_none(),
            "--state is of one root module; name that with -C"
        );
        self.workspace
            .index_all(&folders.iter().cloned().collect::<Vec<_>>());
        let made: Vec<PathBuf> = folders
            .iter()
            .flat_map(|folder| self.workspace.made_by_stack(folder))
            .collect();
        folders.extend(made);

        folders.retain(|folder| {
            is_configured(&self.workspace, folder)
                && !self.workspace.is_library(&self.workspace.module(folder))
                && !self.is_template(folder)
        });

        folders.extend(removed);
        self.require_some_use_of_assignments(&folders)?;

        let answers: Vec<Option<Answer>> = folders
            .par_iter()
            .map(|folder| self.answer(folder, false))
            .collect::<Result<_>>()?;
        Ok(answers.into_iter().flatten().collect())
    }

    /// `None` for a root that was not named, and that the change does not reach.
    fn answer(&self, folder: &Path, is_named: bool) -> Result<Option<Answer>> {
        let root = self.workspace.root(folder);
        let is_edited = self.earlier.is_root_edited(&self.workspace, &root.tree);
        if !is_named
            && !is_edited
            && !self.earlier.has_other_changes()
            && self.assignments.is_empty()
        {
            return Ok(None);
        }

        require_valid_settings(&self.workspace, folder)?;
        let planned = self.workspace.unit(&root, &self.assignments);
        if is_named {
            require_usable_inputs(&planned)?;
        }

        let unit = planned.unit;
        let mut preview = self.earlier.preview(
            &self.workspace,
            &root,
            &unit,
            &self.assignments,
            self.state.as_ref(),
            Extent::Whole,
        );
        let mut edits = preview
            .changes
            .iter()
            .filter_map(|change| change.because.last());
        let is_reached =
            is_named || is_edited || edits.any(|edit| self.differs(edit.location.path()));
        if !is_reached && !self.differs(folder) {
            return Ok(None);
        }

        let errors = errors(
            &self.workspace,
            &self.earlier,
            &unit,
            &self.assignments,
            &preview,
        );

        // With the wrong inputs, a root may only seem not to read a changed file of its own.
        if !is_reached && errors.gaps.is_empty() {
            return Ok(None);
        }

        preview.incomplete.extend(errors.gaps);
        let old = self.earlier.workspace.module(folder);
        Ok(Some(Answer {
            lost_outputs: iac_workspace::lost_outputs(&self.workspace, &old, unit.root()),
            is_edited,
            unit,
            preview,
            refusals: errors.refusals,
        }))
    }

    /// A root need not have every variable or file that is named, but one that none has is a slip.
    fn require_some_use_of_assignments(&self, roots: &BTreeSet<PathBuf>) -> Result<()> {
        for assignment in &self.assignments {
            let problem_for = |version: &Workspace, folder: &Path| {
                let planned = version.unit(&version.root(folder), std::slice::from_ref(assignment));
                planned.unusable_assignment().cloned()
            };
            let problem_in = |folder: &PathBuf| {
                let problem = problem_for(&self.workspace, folder)?;
                problem_for(&self.earlier.workspace, folder).and(Some(problem))
            };

            let problems: Option<Vec<_>> = roots.iter().map(problem_in).collect();
            if let Some([first, ..]) = problems.as_deref() {
                bail!("no root can use what was given: {first}");
            }
        }
        Ok(())
    }

    fn is_template(&self, folder: &Path) -> bool {
        let unit = self.workspace.unit_config(folder);
        unit.is_some_and(|unit| {
            self.workspace.why_unplanned(&unit) == Some(iac_workspace::Unplanned::Template)
        })
    }

    fn differs(&self, path: &Path) -> bool {
        self.earlier
            .differences(path)
            .iter()
            .any(|difference| !matches!(difference.kind, DifferenceKind::Unknown(_)))
    }
}

fn is_configured(workspace: &Workspace, folder: &Path) -> bool {
    let module = workspace.module(folder);
    !module.files.is_empty() || !module.unreadable.is_empty() || !module.unknown_files.is_empty()
}
