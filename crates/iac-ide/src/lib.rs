//! Editor features, one to a file. They speak in byte offsets and plain structs; only the binary knows LSP.

pub mod actions;
pub mod call_hierarchy;
pub mod completion;
mod cursor;
pub mod folding;
pub mod formatting;
pub mod hover;
pub mod inlay_hints;
pub mod links;
pub mod markup;
mod meaning;
pub mod navigation;
mod occurrences;
pub mod rename;
pub mod selection;
pub mod semantic_tokens;
pub mod signature;
pub mod symbols;
pub mod targeting;
#[cfg(test)]
mod testing;

use iac_graph::{Inputs, InstanceId, Values};
use iac_model::{Module, SourceFile};
use iac_workspace::{Disk, Workspace};
use std::sync::Arc;

/// One file in one snapshot of the workspace.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a Arc<SourceFile>,
}

impl Document<'_> {
    fn module(self) -> Option<Arc<Module>> {
        self.workspace.module_of(self.file)
    }

    /// Evaluates in the module's one place in a root. If it has several, its variables are unknown.
    fn with_values<T>(self, module: &Module, work: impl FnOnce(&Values, InstanceId) -> T) -> T {
        if let [(root, scope)] = &self.workspace.usages(&module.folder)[..] {
            let (inputs, _) = self.workspace.inputs(root.tree.root(), &[]);
            let values = Values::new(&root.tree, &inputs, &Disk);
            return work(&values, values.any_instance(*scope));
        }
        work(
            &Values::new(
                &self.workspace.tree(&module.folder),
                &Inputs::default(),
                &Disk,
            ),
            InstanceId::ROOT,
        )
    }
}
