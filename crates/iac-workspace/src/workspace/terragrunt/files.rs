//! The files that the functions of a module find when Terragrunt runs it.

use crate::workspace::Workspace;
use iac_model::Module;
use iac_sema::{Files, normalize_path, relative_path};
use iac_terragrunt::UnitConfig;
use iac_value::FileError;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Terragrunt copies a unit's folder over its module's, and then generates files there.
pub(in crate::workspace) struct RunFiles {
    workspace: Workspace,
    module_folder: PathBuf,
    /// `None` for a module on its own, which any unit may run.
    unit: Option<Arc<UnitConfig>>,
}

impl RunFiles {
    pub(in crate::workspace) fn new(workspace: &Workspace, module: &Module) -> Self {
        Self {
            workspace: workspace.clone(),
            module_folder: module.folder.clone(),
            unit: module
                .unit_folder
                .as_ref()
                .and_then(|folder| workspace.unit_config(folder)),
        }
    }

    fn within_module(&self, path: &Path) -> Option<PathBuf> {
        Some(
            normalize_path(path)
                .strip_prefix(&self.module_folder)
                .ok()?
                .to_owned(),
        )
    }

    /// The file that a unit puts at a path within its module.
    fn supplied(&self, unit: &UnitConfig, within: &Path) -> Result<Vec<u8>, FileError> {
        let files = &self.workspace.files;

        for generated in unit
            .generated
            .iter()
            .filter(|generated| generated.path.as_deref() == Some(within))
        {
            if !generated.gives_way || files.read(&self.module_folder.join(within)).is_err() {
                // Terragrunt may put a line of its own before the contents.
                return Err(FileError::Unknown);
            }
        }

        files.read(&unit.own_folder().join(within))
    }

    fn is_supplied_by_any(&self, within: &Path) -> bool {
        let units = self.workspace.units_running(&self.module_folder);
        let mut units = units
            .iter()
            .filter_map(|folder| self.workspace.unit_config(folder));

        units.any(|unit| {
            may_write_any(&unit) || !matches!(self.supplied(&unit, within), Err(FileError::Missing))
        })
    }
}

impl Files for RunFiles {
    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let within = self.within_module(path);

        let mut found = Err(FileError::Missing);
        if let (Some(unit), Some(within)) = (&self.unit, &within) {
            found = self.supplied(unit, within);
        }

        if matches!(found, Err(FileError::Missing)) {
            found = self.workspace.files.read(path);
        }

        let may_appear = matches!(found, Err(FileError::Missing))
            && match (&self.unit, &within) {
                (Some(unit), _) => may_write_any(unit),
                (None, Some(within)) => self.is_supplied_by_any(within),
                (None, None) => false,
            };

        if may_appear {
            Err(FileError::Unknown)
        } else {
            found
        }
    }

    fn list(&self, folder: &Path, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        let own = self.workspace.files.list(folder, max_depth)?;
        let (Some(unit), Some(within)) = (&self.unit, self.within_module(folder)) else {
            return Ok(own);
        };

        if may_write_any(unit) {
            return Err(FileError::Unknown);
        }

        let mut names: BTreeSet<String> = own.into_iter().collect();
        names.extend(
            self.workspace
                .files
                .list(&unit.own_folder().join(&within), max_depth)?,
        );

        for path in unit
            .generated
            .iter()
            .filter_map(|generated| generated.path.as_deref())
        {
            if let Ok(below) = path.strip_prefix(&within)
                && max_depth.is_none_or(|depth| below.iter().count() <= depth)
            {
                names.insert(relative_path(&within, path));
            }
        }

        Ok(names.into_iter().collect())
    }
}

fn may_write_any(unit: &UnitConfig) -> bool {
    unit.has_hooks
        || unit.has_unknown_part
        || unit
            .generated
            .iter()
            .any(|generated| generated.path.is_none())
}
