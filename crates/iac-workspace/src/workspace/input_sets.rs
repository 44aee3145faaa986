//! The sets of values that a module's variables are likely to be planned with.

use super::Workspace;
use super::roots::likely_callers;
use super::terragrunt::RunFiles;
use crate::folder::Folder;
use crate::inputs::Gathering;
use iac_model::{FileKind, Location, Module, SourceFile};
use iac_sema::{Files, Inputs, NoFiles, WorkspaceOrigin};
use iac_value::{Cause, Type, Value};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Of a root's sets of inputs, how many are tried.
pub const MAX_INPUT_SETS: usize = 64;

impl Workspace {
    /// The files that the functions in a folder read. Beside one that is saved nowhere, none is known.
    pub fn files_for(&self, folder: &Folder) -> Arc<dyn Files> {
        if folder.is_detached() {
            return Arc::new(NoFiles);
        }
        Arc::new(RunFiles::new(self, &self.run_module(&folder.path)))
    }

    /// The same, for a module that is taken as a root.
    pub(super) fn files_of(&self, root: &Module) -> Arc<dyn Files> {
        match root.unit_folder {
            Some(_) => Arc::new(RunFiles::new(self, root)),
            None => Arc::new(self.files()),
        }
    }

    /// One set for each variable file that a plan would have to name, or else the one set that a
    /// plan gets unasked. Such files may be combined, so what only the others set is unknown.
    pub fn input_sets(&self, root: &Module) -> Vec<Inputs> {
        let mut base = self.inputs(root, &[]).inputs;

        // Nothing says that the default workspace is ever planned.
        if base.assumed.workspace_origin == WorkspaceOrigin::Default {
            base.assumed.workspace = None;
        }

        let named = self.named_var_files(root, &base.assumed.variable_files);
        if named.is_empty() {
            return vec![base];
        }

        for assignment in named.iter().flat_map(|file| file.tree.body.attributes()) {
            let name = &assignment.name.text;
            let unknown = Value::unknown(Type::Any, Cause::NoValue(name.clone()));
            base.variables.insert(name.clone(), unknown);
        }

        let mut sets = Vec::new();
        for file in named {
            let mut gathering = Gathering::new(root);
            gathering.inputs = base.clone();
            gathering.add_file(file.path(), Ok(file.clone()));
            sets.push(gathering.inputs);
        }
        sets
    }

    /// The values in the files that every plan of a root loads, and no others.
    pub fn automatic_inputs(&self, root: &Module) -> Inputs {
        let mut gathering = Gathering::new(root);
        let unit = self.typed_unit_of(root);

        if let Some(unit) = &unit {
            Self::add_unit_inputs(&mut gathering, unit, false);
        }

        self.add_automatic_files(&mut gathering, unit.as_deref());

        // What its extra arguments are may rest on the environment.
        if let Some(unit) = &unit {
            let mut extra = Gathering::new(root);
            Self::add_extra_environment(&mut extra, unit);
            self.add_extra_arguments(&mut extra, unit);

            for name in extra.inputs.variables.keys() {
                gathering.set(name, None, None);
            }
        }

        gathering.inputs.uses_defaults = false;
        gathering.inputs
    }

    /// Where the files of these inputs last set a variable.
    pub fn assigned_at(&self, inputs: &Inputs, name: &str) -> Option<Location> {
        if let Some(place) = inputs.places.get(name) {
            return Some(place.clone());
        }

        for path in inputs.assumed.variable_files.iter().rev() {
            if let Ok(file) = self.var_file(path)
                && let Some(value) = file.tree.body.value(name)
            {
                return Some(file.at(value.span));
            }
        }
        None
    }

    /// Whether a module is meant to be called rather than planned: something calls it, or it is in
    /// a folder `modules`. One that has a backend or loads a variable file is a root all the same.
    pub fn is_library(&self, module: &Module) -> bool {
        let folder = &module.folder;
        if module.unit_folder.is_some() {
            return false;
        }

        // Only a deployment gives a Stack its inputs, and a query has those of its root.
        if module.file_kind != FileKind::Configuration {
            return true;
        }

        let is_run_by_units = !self.indexed_units_running(folder).is_empty();
        if is_run_by_units
            && (module.backend().is_none() || self.is_tied_to(crate::ties::Tie::Runs, folder))
        {
            return true;
        }

        if module.backend().is_some() || !self.automatic_var_files(folder).is_empty() {
            return false;
        }

        if self.is_installed(folder) || likely_callers(folder).any(holds_modules) {
            return true;
        }

        likely_callers(folder).for_each(|folder| self.index(folder));
        !self.callers(folder).is_empty()
    }

    /// The module's variable files that are not `loaded`, unless settings choose among them.
    fn named_var_files(&self, root: &Module, loaded: &[PathBuf]) -> Vec<Arc<SourceFile>> {
        if root.unit_folder.is_some() || !self.configured_var_files(&root.folder).is_empty() {
            return Vec::new();
        }

        let mut files = self.companions(root);
        files.retain(|file| {
            file.kind == FileKind::Variables && !loaded.iter().any(|path| path == file.path())
        });
        files
    }
}

fn holds_modules(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == "modules")
}
