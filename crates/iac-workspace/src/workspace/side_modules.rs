//! The modules that stand beside a folder's configuration: a Stack's components, its deployments,
//! and the configuration with its query files.

use super::Workspace;
use iac_model::{Declaration, FileKind, Module, Section};
use iac_sema::{Inputs, ModuleTree, Unavailable, Unit};
use std::path::Path;
use std::sync::Arc;

impl Workspace {
    /// Those that a folder has files for.
    pub fn side_modules(&self, folder: &Path) -> Vec<Arc<Module>> {
        let found = self.folder(folder);
        let kinds = FileKind::SIDE_KINDS
            .into_iter()
            .filter(|&kind| found.files.iter().any(|file| file.kind == kind));
        kinds.map(|kind| self.side_module(folder, kind)).collect()
    }

    /// As [`Self::module_unit`], for a module of any kind.
    pub fn unit_of_module(&self, module: &Module) -> Unit {
        if module.file_kind == FileKind::Configuration {
            return self.module_unit(module.run_folder());
        }

        let tree = ModuleTree::build(self.side_module(&module.folder, module.file_kind), self);
        let providers = self.provider_setup(&module.folder, std::iter::empty());

        Unit::new(
            Arc::new(tree),
            Inputs::default(),
            providers,
            Arc::new(iac_sema::NoFiles),
        )
    }

    pub(super) fn side_module(&self, folder: &Path, kind: FileKind) -> Arc<Module> {
        self.folder(folder).side_module(kind)
    }

    /// The components that a deployment or an embedded stack stands for. `None` for any other call.
    pub(super) fn load_components(
        &self,
        call: Declaration,
    ) -> Option<Result<Arc<Module>, Unavailable>> {
        if call.section() != Section::Component || call.address().ty == Section::Component.keyword()
        {
            return None;
        }

        let folder = match call.module.file_kind {
            FileKind::Deployments => Some(call.module.folder.clone()),
            _ => self.local_source(call),
        };

        let module = folder.map(|folder| self.side_module(&folder, FileKind::Components));
        Some(match module {
            Some(module) if !module.files.is_empty() => Ok(module),
            Some(module) if !self.folder(&module.folder).exists => Err(Unavailable::Missing),
            _ => Err(Unavailable::NoComponents),
        })
    }
}
