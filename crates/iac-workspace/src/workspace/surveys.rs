//! Learning what the folders of a repository have to do with one another.
//!
//! Only a question that needs it has the repository walked: who generates a name that a module
//! lacks, who includes a file, or who writes a state.

use super::Workspace;
use crate::discovery::{self, Discovery};
use crate::survey::Survey;
use crate::ties::{Record, Tie};
use iac_model::FileKind;
use iac_terragrunt::{Source, UnitConfig};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Walks absolute paths, honouring `exclude` settings, and `.gitignore` for what git does not track.
pub fn discover(workspace: &Workspace, paths: &[PathBuf]) -> Discovery {
    let mut found = discovery::walk(&workspace.environment, paths);

    for path in paths.iter().filter(|path| path.is_dir()) {
        workspace.note_walk(path, &found);
    }

    found.apply_excludes(|folder| workspace.settings(folder));
    found
}

impl Workspace {
    /// The folder within which others may bear on this one: the top of its git repository, or else
    /// the outermost folder that was walked.
    pub fn repository_of(&self, folder: &Path) -> Option<PathBuf> {
        self.git_top(folder).or_else(|| {
            let surveys = self.cache.surveys.lock();
            let walked = folder
                .ancestors()
                .filter(|above| surveys.contains_key(above.as_os_str()));
            walked.last().map(Path::to_owned)
        })
    }

    /// The units and stacks of the repository around `target` that have this tie to it.
    pub fn tied_to(&self, tie: Tie, target: &Path) -> Vec<PathBuf> {
        self.survey_units(target);
        self.indexed_ties(tie, target)
    }

    /// The first of those.
    pub fn first_tied_to(&self, tie: Tie, target: &Path) -> Option<PathBuf> {
        self.survey_units(target);
        self.cache.ties.lock().sources(tie, target).next()
    }

    /// Advances when the answer to a question about a repository may have changed.
    pub fn ties_epoch(&self) -> u64 {
        self.cache.ties.lock().epoch
    }

    /// Brings up to date what the rest of the repository knows of a folder.
    pub fn retie(&self, folder: &Path) {
        self.record_ties(folder);

        let ties = self.cache.ties.lock();
        let are_states_asked_for = ties.are_states_surveyed || ties.writers.contains_key(folder);
        drop(ties);

        if are_states_asked_for {
            self.record_states(folder);
        }
    }

    /// As [`Self::tied_to`], of the units that were indexed or surveyed so far.
    pub(super) fn indexed_ties(&self, tie: Tie, target: &Path) -> Vec<PathBuf> {
        self.cache.ties.lock().sources(tie, target).collect()
    }

    pub(super) fn is_tied_to(&self, tie: Tie, target: &Path) -> bool {
        self.cache.ties.lock().sources(tie, target).next().is_some()
    }

    /// The top folder of the git repository that holds `folder`.
    pub fn git_top(&self, folder: &Path) -> Option<PathBuf> {
        let mut above = folder.ancestors();
        above
            .find(|above| self.is_on_disk(&above.join(".git")))
            .map(Path::to_owned)
    }

    /// Has every unit around a path recorded. What it reads for that is no concern of the asker.
    pub(crate) fn survey_units(&self, path: &Path) {
        self.tracker().ties();

        if let Some(survey) = self.survey_around(path) {
            let untracked = self.untracked();
            survey
                .terragrunt
                .complete(|folder| untracked.ensure_ties(folder));
            self.cache.ties.lock().are_units_surveyed = true;
        }
    }

    /// The same, for the states that they and the modules write.
    pub(super) fn survey_states(&self, path: &Path) {
        self.survey_units(path);

        if let Some(survey) = self.survey_around(path) {
            let untracked = self.untracked();
            survey
                .configured
                .complete(|folder| untracked.ensure_states(folder));
            self.cache.ties.lock().are_states_surveyed = true;
        }
    }

    pub(super) fn ensure_ties(&self, folder: &Path) {
        if !self.cache.ties.lock().has_record(folder) {
            self.record_ties(folder);
        }
    }

    fn survey_around(&self, path: &Path) -> Option<Arc<Survey>> {
        if self.is_installed(path) {
            return None;
        }

        let top = self.repository_of(path)?;
        let known = self.cache.surveys.lock().get(top.as_os_str()).cloned();

        known.or_else(|| {
            let found = discovery::walk(&self.environment, std::slice::from_ref(&top));
            Some(self.note_walk(&top, &found))
        })
    }

    /// A folder that has a record keeps it. Indexing is what brings that up to date.
    fn note_walk(&self, top: &Path, found: &Discovery) -> Arc<Survey> {
        let on_disk = found.files.iter().flat_map(|(folder, names)| {
            names
                .iter()
                .map(move |name| (folder.as_path(), Path::new(name)))
        });
        let removed = self
            .cache
            .removed_files
            .iter()
            .filter_map(|path| Some((path.parent()?, path.as_path())));

        let mut survey = Survey::default();
        for (folder, name) in on_disk.chain(removed) {
            let rounds = match FileKind::of(name) {
                Some(FileKind::Configuration) => [None, Some(&mut survey.configured)],
                Some(FileKind::Terragrunt | FileKind::TerragruntStack) => {
                    [Some(&mut survey.terragrunt), Some(&mut survey.configured)]
                }
                _ => continue,
            };

            for round in rounds.into_iter().flatten() {
                if round.folders.last().is_none_or(|last| last != folder) && folder.starts_with(top)
                {
                    round.folders.push(folder.to_owned());
                }
            }
        }

        let survey = Arc::new(survey);
        self.cache.surveys.lock().insert(top.into(), survey.clone());
        survey
    }

    fn record_ties(&self, folder: &Path) {
        debug_assert!(
            !folder.ends_with("iac-ls-panic"),
            "this lets the tests see that a panic costs one folder"
        );

        let unit = self.unit_config(folder);
        let stack = self.stack_config(folder);
        if unit.is_none() && stack.is_none() && !self.cache.ties.lock().has_record(folder) {
            return;
        }

        let mut record = Record::new();
        if let Some(unit) = &unit {
            self.add_ties_of_unit(unit, &mut record);
        }

        for component in stack.iter().flat_map(|stack| &stack.components) {
            record.extend(
                component
                    .source
                    .folder
                    .clone()
                    .map(|template| (Tie::Copies, template)),
            );

            record.extend(component.folder.clone().map(|made| (Tie::Makes, made)));
        }

        record
            .sort_by(|one, other| (one.0, one.1.as_os_str()).cmp(&(other.0, other.1.as_os_str())));
        record.dedup();

        let mut ties = self.cache.ties.lock();
        let mut made = ties.targets(folder, Tie::Makes);
        ties.set_record(folder, record);
        made.extend(ties.targets(folder, Tie::Makes));
        drop(ties);

        made.sort();
        made.dedup();
        for folder in made {
            self.record_ties(&folder);
        }
    }

    fn add_ties_of_unit(&self, unit: &UnitConfig, record: &mut Record) {
        for file in unit
            .files
            .iter()
            .filter(|file| file.path() != unit.file.path())
        {
            record.push((Tie::Reads, file.path().to_owned()));
        }

        for path in unit
            .reads
            .files
            .iter()
            .filter(|path| FileKind::of(path) == Some(FileKind::Configuration))
        {
            record.push((Tie::Copies, path.to_path_buf()));
        }

        record.extend(
            unit.included
                .iter()
                .map(|path| (Tie::Includes, path.clone())),
        );

        for dependency in unit
            .dependencies
            .iter()
            .filter(|dependency| dependency.is_enabled != Some(false))
        {
            record.extend(dependency.folder.clone().map(|folder| (Tie::Needs, folder)));
        }

        if let Some(source) = &unit.source {
            self.add_ties_of_source(unit, source, record);
        } else if unit.own_folder() != unit.folder {
            record.push((Tie::Runs, unit.own_folder().to_owned()));
        }
    }

    fn add_ties_of_source(&self, unit: &UnitConfig, source: &Source, record: &mut Record) {
        if let Some(folder) = source
            .folder
            .as_ref()
            .filter(|folder| **folder != unit.folder)
        {
            self.cache.note_call(&unit.folder, folder);
            record.push((Tie::Runs, folder.clone()));
        }

        for alternative in &source.alternatives {
            let folder = match alternative {
                Some(iac_terragrunt::ModuleSource::Local(folder)) => Some(folder.clone()),
                // Many units run a released version of a module of their own repository.
                Some(remote) => remote.subfolder().and_then(|subfolder| {
                    let top = self.repository_of(&unit.folder)?;
                    Some(iac_sema::normalize_path(
                        &top.join(subfolder.trim_start_matches('/')),
                    ))
                }),
                None => Some(PathBuf::new()),
            };

            if folder != source.folder {
                record.extend(folder.map(|folder| (Tie::MayRun, folder)));
            }
        }
    }
}
