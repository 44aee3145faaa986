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

    /// The unit in which to evaluate a module, and its scope there. That is the module's one place
    /// in a root. If it has several, it stands alone and its variables are unknown.
    pub(crate) fn unit(self, module: &Module) -> (Unit, ScopeId) {
        if let [(root, scope)] = &self.workspace.usages(&module.folder)[..] {
            return (self.workspace.unit(root, &[]).unit, *scope);
        }

        let unit = self.workspace.module_unit_with_files(&module.folder);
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
