//! Terragrunt units and stacks: reading them, and making a root of each unit.

mod assembly;
mod cycles;
mod files;
mod host;
mod inputs;

use iac_model::FileKind;
use iac_terragrunt::{Evaluation, STACK_FOLDER, StackConfig, UnitConfig};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use files::RunFiles;
use host::{Outputs, WorkspaceHost};
pub use inputs::received_value;

use super::Workspace;
use crate::ties::Tie;

/// Why nobody plans a folder that has a `terragrunt.hcl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unplanned {
    /// Other units include its file.
    Included,
    /// Stacks make units from it.
    Template,
    /// Its `exclude` block, or `skip`, says so.
    Excluded,
}

impl Workspace {
    /// What the `terragrunt.hcl` of a folder says, or that which a stack would put there. The
    /// outputs of its dependencies have no types, so no module is read for it.
    pub fn unit_config(&self, folder: &Path) -> Option<Arc<UnitConfig>> {
        if !self.may_hold(folder, FileKind::Terragrunt) {
            return None;
        }

        self.memoized(&self.cache.unit_configs, folder, |tracked| {
            tracked.read_unit(folder, Outputs::Untyped).map(Arc::new)
        })
    }

    /// The same, with the types of those outputs.
    pub fn typed_unit_config(&self, folder: &Path) -> Option<Arc<UnitConfig>> {
        let untyped = self.unit_config(folder)?;
        if untyped.output_reads.is_empty() && untyped.indirect_dependencies.is_empty() {
            return Some(untyped);
        }

        self.memoized(&self.cache.typed_unit_configs, folder, |tracked| {
            tracked.read_unit(folder, Outputs::Typed).map(Arc::new)
        })
    }

    /// The same, where every value that rests on certain outputs differs from what it was.
    pub(crate) fn unit_config_after(
        &self,
        folder: &Path,
        may_change: &dyn Fn(&Path, Option<&str>) -> bool,
    ) -> Option<UnitConfig> {
        self.read_unit(folder, Outputs::Changing(may_change))
    }

    /// What the `terragrunt.stack.hcl` of a folder says.
    pub fn stack_config(&self, folder: &Path) -> Option<StackConfig> {
        if !self.may_hold(folder, FileKind::TerragruntStack) {
            return None;
        }

        // Reading a folder that is made takes its whole stack, which the unit there has done already.
        if let Some(unit) = self.unit_config(folder)
            && unit.made_by.is_some()
            && !self.has_file(&unit.own_folder().join(iac_terragrunt::STACK_FILE))
            && !self.has_file(&folder.join(iac_terragrunt::STACK_FILE))
        {
            return None;
        }

        let stack = StackConfig::read(&WorkspaceHost::new(self, folder, Outputs::Untyped), folder);
        stack.file.is_some().then_some(stack)
    }

    /// Lends the evaluator of a run of Terragrunt in a folder.
    pub fn evaluate_terragrunt<T>(&self, folder: &Path, work: impl FnOnce(&Evaluation) -> T) -> T {
        let host = WorkspaceHost::new(self, folder, Outputs::Typed);
        work(&Evaluation::new(&host, folder))
    }

    /// The folders that the stack in a folder makes, at any depth. They need not exist.
    pub fn made_by_stack(&self, folder: &Path) -> Vec<PathBuf> {
        self.ensure_ties(folder);

        let ties = self.cache.ties.lock();
        let mut made = ties.targets(folder, Tie::Makes);
        let mut next = 0;
        while let Some(inner) = made.get(next) {
            made.extend(ties.targets(inner, Tie::Makes));
            next += 1;
        }

        made
    }

    /// The outermost stack that makes a folder, in which one runs `terragrunt stack generate`.
    pub fn stack_that_makes(&self, folder: &Path) -> Option<PathBuf> {
        let maker = |made: &PathBuf| self.indexed_ties(Tie::Makes, made).pop();
        std::iter::successors(maker(&folder.to_owned()), maker).last()
    }

    /// `None` for a unit that is planned.
    pub fn why_unplanned(&self, unit: &UnitConfig) -> Option<Unplanned> {
        self.survey_units(&unit.folder);

        if self.is_included(unit) {
            Some(Unplanned::Included)
        } else if unit.lacks_values || self.is_tied_to(Tie::Copies, &unit.folder) {
            Some(Unplanned::Template)
        } else {
            unit.is_excluded.then_some(Unplanned::Excluded)
        }
    }

    /// Whether a run in a folder would find a configuration: its own, or that of a unit.
    pub fn is_configured(&self, folder: &Path) -> bool {
        self.folder(folder).has_configuration() || self.standalone_unit(folder).is_some()
    }

    /// Whether a file is that of a unit or a stack, or one that a unit includes or reads.
    pub fn is_of_terragrunt(&self, path: &Path) -> bool {
        match FileKind::of(path) {
            Some(FileKind::Terragrunt | FileKind::TerragruntStack) => true,
            Some(FileKind::Generic) => self.first_tied_to(Tie::Reads, path).is_some(),
            _ => false,
        }
    }

    /// Whether the unit in the folder of a file reads it through a function.
    pub fn is_read_by_its_unit(&self, path: &Path) -> bool {
        let unit = path.parent().and_then(|folder| self.unit_config(folder));
        unit.is_some_and(|unit| unit.reads.data_files.iter().any(|read| read == path))
    }

    /// The sensitive variables of the modules of the units that a file is a part of.
    pub(crate) fn secret_inputs(&self, file: &Path) -> Arc<std::collections::BTreeSet<String>> {
        self.memoized(&self.cache.secret_inputs, file, |tracked| {
            let mut folders = tracked.tied_to(Tie::Reads, file);
            folders.extend(file.parent().map(Path::to_owned));

            // A stack hands its values on to the units that it makes.
            folders.extend(
                file.parent()
                    .map(|stack| tracked.made_by_stack(stack))
                    .unwrap_or_default(),
            );

            let mut names = std::collections::BTreeSet::new();
            for unit in folders
                .iter()
                .filter_map(|folder| tracked.unit_config(folder))
            {
                let module = tracked.module_of_unit(&unit);
                let variables = module.of_kind(iac_model::Kind::Variable);
                names.extend(
                    variables
                        .filter(|variable| variable.is_sensitive())
                        .map(|variable| variable.name().to_owned()),
                );
            }

            Arc::new(names)
        })
    }

    /// Whether a folder has a unit or a stack, or a stack makes one there.
    pub fn is_unit_or_stack(&self, folder: &Path) -> bool {
        let mut names = iac_terragrunt::UNIT_FILES
            .into_iter()
            .chain([iac_terragrunt::STACK_FILE]);

        names.any(|name| self.has_file(&folder.join(name)))
            || self.first_tied_to(Tie::Makes, folder).is_some()
            || (folder.iter().any(|name| name == STACK_FOLDER)
                && (self.unit_config(folder).is_some() || self.stack_config(folder).is_some()))
    }

    /// The tool whose layout a file is to have.
    pub fn formatter(&self, path: &Path) -> iac_syntax::Formatter {
        if self.is_of_terragrunt(path) {
            iac_syntax::Formatter::Terragrunt
        } else {
            iac_syntax::Formatter::Terraform
        }
    }

    /// The units that run the module in a folder, and then those that may.
    pub fn units_running(&self, folder: &Path) -> Vec<PathBuf> {
        let mut units = self.tied_to(Tie::Runs, folder);
        units.extend(self.indexed_ties(Tie::MayRun, folder));
        units
    }

    /// The folders in which a plan has a module as its root: those units, and else its own.
    pub fn roots_running(&self, module: &iac_model::Module) -> Vec<PathBuf> {
        let mut roots = self.units_running(&module.folder);
        roots.push(module.folder.clone());
        roots
    }

    /// The units that stacks make from the template in a folder.
    pub fn units_made_from(&self, template: &Path) -> Vec<PathBuf> {
        let stacks = self
            .tied_to(Tie::Copies, template)
            .into_iter()
            .filter_map(|folder| self.stack_config(&folder));
        let components = stacks
            .filter(|stack| !stack.lacks_values)
            .flat_map(|stack| stack.components);

        components
            .filter(|component| component.source.folder.as_deref() == Some(template))
            .filter_map(|component| component.folder)
            .collect()
    }

    /// As [`Self::units_running`], of the units that were indexed so far.
    pub fn indexed_units_running(&self, folder: &Path) -> Vec<PathBuf> {
        let mut units = self.indexed_ties(Tie::Runs, folder);
        units.extend(self.indexed_ties(Tie::MayRun, folder));

        if !units.is_empty() {
            self.tracker().ties();
        }

        units
    }

    /// The unit of a folder, unless its file is only a part of other units.
    pub(super) fn standalone_unit(&self, folder: &Path) -> Option<Arc<UnitConfig>> {
        let unit = self.unit_config(folder)?;
        (!unit.lacks_values && !self.is_included(&unit)).then_some(unit)
    }

    fn is_included(&self, unit: &UnitConfig) -> bool {
        // Terragrunt allows one level of includes, which spares most units the survey.
        if unit.has_includes() || unit.made_by.is_some() {
            return false;
        }

        self.survey_units(&unit.folder);
        self.is_tied_to(Tie::Includes, unit.file.path())
    }

    fn read_unit(&self, folder: &Path, outputs: Outputs) -> Option<UnitConfig> {
        let host = WorkspaceHost::new(self, folder, outputs);
        UnitConfig::read(&Evaluation::new(&host, folder))
    }

    /// Whether a folder has a file of this kind, or a stack may put one there.
    fn may_hold(&self, folder: &Path, kind: FileKind) -> bool {
        let found = self.folder(folder);

        found.files.iter().any(|file| file.kind == kind)
            || folder.iter().any(|name| name == STACK_FOLDER)
            || (!found.exists && self.is_tied_to(Tie::Makes, folder))
    }
}
