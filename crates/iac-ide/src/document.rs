//! The file that a request is about, and the unit in which its module is evaluated.

use iac_model::{Module, SourceFile};
use iac_sema::{InstanceId, ScopeId, Unit, Values};
use iac_workspace::Workspace;
use std::sync::Arc;

/// One file in one snapshot of the workspace.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a Arc<SourceFile>,
}

impl Document<'_> {
    /// The module whose names the file uses.
    pub(crate) fn module(self) -> Option<Arc<Module>> {
        self.workspace.module_of(self.file)
    }

    /// The folders of the modules that the file is a part of, as a plan names them. Only a file that
    /// Terragrunt units share has several.
    pub fn run_folders(self) -> Vec<std::path::PathBuf> {
        if self.file.kind.is_foreign() {
            let mut folders = self.unit_folders();
            folders.retain(|folder| self.workspace.is_configured(folder));
            return folders;
        }

        let module = self
            .module()
            .filter(|module| module.file_kind == iac_model::FileKind::Configuration);
        Vec::from_iter(module.map(|module| module.run_folder().to_owned()))
    }

    /// The unit in which to evaluate a module, and its scope there. That is the module's one place
    /// in a root. If it has several, it stands alone and its variables are unknown.
    pub(crate) fn unit(self, module: &Module) -> (Unit, ScopeId) {
        if module.file_kind != iac_model::FileKind::Configuration {
            return (self.workspace.unit_of_module(module), ScopeId::ROOT);
        }

        if let [(root, scope)] = &self.workspace.usages(module.run_folder())[..] {
            return (self.workspace.unit(root, &[]).unit, *scope);
        }

        let unit = self.workspace.module_unit_with_files(module.run_folder());
        (unit, ScopeId::ROOT)
    }

    /// Runs `work` with the values of a module's [unit](Self::unit), and its instance there.
    pub(crate) fn with_values<T>(
        self,
        module: &Module,
        work: impl FnOnce(&Values, InstanceId) -> T,
    ) -> T {
        let (unit, scope) = self.unit(module);
        let values = Values::new(&unit);
        work(&values, values.any_instance(scope))
    }
}
