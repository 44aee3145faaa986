//! A workspace as it was at a commit.

mod preview;

use crate::comparison::{Comparison, Depth};
use crate::disk::real_path;
use crate::git::changes::{Changes, Earlier};
use crate::git::commit::Commit;
use crate::git::{GitError, Repository};
use crate::workspace::Workspace;
use iac_graph::{Difference, DifferenceKind, History};
use iac_model::FileKind;
use iac_sema::normalize_path;
use iac_terragrunt::UnitConfig;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files of a commit, and how they differ from those on the disk.
pub struct EarlierVersion {
    /// Has the options and the environment of the present one, and no buffers.
    pub workspace: Workspace,
    commit: Arc<Commit>,
    top: PathBuf,
    has_other_changes: bool,
    /// Every instance of a block may ask about the same path.
    answers: Mutex<FxHashMap<(OsString, Depth), Vec<Difference>>>,
}

impl EarlierVersion {
    /// Goes back to `reference` in the innermost repository around `folder`.
    pub fn at(reference: &str, present: &Workspace, folder: &Path) -> Result<Self, GitError> {
        let repository = repository_around(folder, present)?;
        let top = repository.top.clone();

        let name = repository.commit(reference)?;
        let changes = Changes::since(repository, &name, present.environment())?;
        let has_other_changes = changes
            .earlier
            .iter()
            .any(|(path, earlier)| !is_loaded(path) && !matches!(earlier, Earlier::Folder));

        let removed_files = removed_files(&changes);
        let commit = Arc::new(Commit::new(changes, folder));
        Ok(Self {
            workspace: present.with_source(commit.clone(), removed_files),
            commit,
            top,
            has_other_changes,
            answers: Mutex::default(),
        })
    }

    /// Whether a file directly in the folder, of a kind that a plan loads, has changed.
    pub fn is_edited(&self, folder: &Path) -> bool {
        self.differences_to(Depth::Entries, folder)
            .iter()
            .any(|difference| {
                is_loaded(&difference.path)
                    && difference.path.parent() == Some(folder)
                    && !matches!(difference.kind, DifferenceKind::Unknown(_))
            })
    }

    /// The files that the commit has and the disk lacks.
    pub fn removed_files(&self) -> Vec<PathBuf> {
        removed_files(&self.commit.changes)
    }

    /// The roots that only this version has.
    pub fn removed_roots(&self, present: &Workspace) -> Vec<PathBuf> {
        let old = &self.workspace;
        let mut folders = std::collections::BTreeSet::new();

        for path in self.changed_paths() {
            match (FileKind::of(path), path.parent()) {
                (Some(_), Some(folder)) if old.settings(folder).excludes(path) => {}
                (Some(FileKind::Configuration | FileKind::Terragrunt), Some(folder)) => {
                    folders.insert(folder.to_owned());
                }
                (Some(FileKind::TerragruntStack), Some(folder)) => {
                    folders.extend(old.made_by_stack(folder))
                }
                _ => {}
            }
        }

        let changed = Vec::from_iter(folders.iter().cloned());
        let was_root = |folder: &PathBuf| {
            old.survey_units(folder);
            old.is_configured(folder) && !old.is_library(&old.module(folder))
        };
        folders.retain(|folder| {
            !present.is_configured(folder)
                && present.unit_config(folder).is_none()
                && was_root(folder)
        });

        // What is left may be a module whose caller is far away.
        if !folders.is_empty() {
            let there_still =
                crate::discovery::walk(present.environment(), std::slice::from_ref(&self.top));
            old.index_all(&changed);
            old.index_all(&Vec::from_iter(there_still.files.into_keys()));
            folders.retain(was_root);
        }
        folders.into_iter().collect()
    }

    /// Whether a module of a root has changed, or a file that its Terragrunt unit reads.
    pub fn is_root_edited(&self, present: &Workspace, tree: &iac_sema::ModuleTree) -> bool {
        let unit = present.unit_config(tree.root().run_folder());

        tree.modules()
            .any(|(_, module)| self.is_edited(&module.folder))
            || unit
                .is_some_and(|unit| self.is_edited(unit.own_folder()) || self.is_unit_edited(&unit))
    }

    fn is_unit_edited(&self, unit: &UnitConfig) -> bool {
        let is_known =
            |difference: &Difference| !matches!(difference.kind, DifferenceKind::Unknown(_));
        let is_edited = |path: &Arc<Path>| {
            self.differences(path)
                .iter()
                .any(|found| *found.path == **path && is_known(found))
        };
        let has_edits = |folder: &PathBuf| self.differences(folder).iter().any(is_known);

        unit.reads.files.iter().any(is_edited) || unit.reads.listings.iter().any(has_edits)
    }

    /// The differences at a path, and as far below it as `depth` says.
    pub(crate) fn differences_to(&self, depth: Depth, path: &Path) -> Vec<Difference> {
        let question = (path.into(), depth);
        if let Some(known) = self.answers.lock().get(&question) {
            return known.clone();
        }

        let comparison = Comparison {
            commit: &self.commit,
            top: &self.top,
            environment: self.workspace.environment(),
        };
        let found = comparison.differences(path, depth);

        self.answers.lock().insert(question, found.clone());
        found
    }

    /// Every path at which the disk differs from the commit, other than a folder.
    pub(crate) fn changed_paths(&self) -> impl Iterator<Item = &Path> {
        let all = self.commit.changes.earlier.iter();
        let files = all.filter(|(_, earlier)| !matches!(earlier, Earlier::Folder));
        files.map(|(path, _)| path.as_path())
    }
}

fn removed_files(changes: &Changes) -> Vec<PathBuf> {
    let mut removed = Vec::new();
    for (path, earlier) in &changes.earlier {
        if matches!(earlier, Earlier::File(_) | Earlier::Link(_)) && !path.exists() {
            removed.push(path.clone());
        }
    }

    removed
}

/// The files that change when `reference` moves, as by a commit or a checkout.
#[derive(Default)]
pub struct ReferenceRecords(Vec<PathBuf>);

impl ReferenceRecords {
    /// There are none outside a repository.
    pub fn of(reference: &str, present: &Workspace, folder: &Path) -> Self {
        match repository_around(folder, present) {
            Ok(repository) => Self(repository.records_of(reference).unwrap_or_default()),
            Err(_) => Self::default(),
        }
    }

    /// Has the work that `present` tracks rest on them.
    pub fn note(&self, present: &Workspace) {
        for path in &self.0 {
            present.files().tracker.file(path);
        }
    }
}

fn repository_around(folder: &Path, present: &Workspace) -> Result<Repository, GitError> {
    // A unit that a stack makes has no folder yet.
    let is_made = |folder: &&Path| {
        !folder.exists()
            && folder
                .iter()
                .any(|name| name == iac_terragrunt::STACK_FOLDER)
    };
    let folder = folder
        .ancestors()
        .find(|above| !is_made(above))
        .unwrap_or(folder);

    let real_folder = real_path(folder).map_err(|reason| GitError::Unreadable {
        path: folder.to_owned(),
        reason,
    })?;
    Repository::around(&real_folder, present.environment())
}

fn is_loaded(path: &Path) -> bool {
    matches!(
        FileKind::of(path),
        Some(FileKind::Configuration | FileKind::Variables | FileKind::Terragrunt)
    )
}

impl History for EarlierVersion {
    /// A difference of unknown kind may be at a folder, and then stands for all that is in it.
    fn differences(&self, path: &Path) -> Vec<Difference> {
        self.differences_to(Depth::Any, path)
    }

    fn has_other_changes(&self) -> bool {
        self.has_other_changes
    }

    fn covers(&self, path: &Path) -> bool {
        // The last parts of the path need not exist.
        for above in path.ancestors() {
            if let Ok(real) = real_path(above)
                && let Ok(rest) = path.strip_prefix(above)
            {
                return normalize_path(&real.join(rest)).starts_with(&self.top);
            }
        }
        false
    }
}

#[cfg(test)]
mod tests;
