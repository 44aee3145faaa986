//! Root modules, and which of them reach a module.

use super::Workspace;
use crate::root::Root;
use iac_model::Kind;
use iac_sema::{ModuleTree, ScopeId};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Graphs are large, and few are in use at once.
const MAX_CACHED_ROOTS: usize = 32;

impl Workspace {
    /// A folder taken as a root. It keeps its graph for as long as none of its modules changes.
    pub fn root(&self, folder: &Path) -> Arc<Root> {
        let tree = self.tree(folder);

        let mut roots = self.cache.roots.lock();
        let position = roots.iter().position(|root| root.folder() == folder);
        let root = match position.map(|position| roots.remove(position)) {
            Some(earlier) if earlier.tree.is_same(&tree) => earlier,
            _ => Arc::new(Root::new(tree)),
        };

        if roots.len() == MAX_CACHED_ROOTS {
            roots.remove(0);
        }
        roots.push(root.clone());
        root
    }

    /// The modules that a run in `folder` would load.
    pub fn tree(&self, folder: &Path) -> Arc<ModuleTree> {
        Arc::new(ModuleTree::build(self.module(folder), self))
    }

    /// Reads a folder and notes which modules it calls. If it is an initialised root, those
    /// modules can then find what it installed for them, wherever they are.
    pub fn index(&self, folder: &Path) {
        self.retie(folder);

        let module = self.plain_module(folder);
        let mut has_calls = false;
        for call in module.of_kind(Kind::Module) {
            self.local_source(call);
            has_calls = true;
        }

        for side in self.side_modules(folder) {
            for call in side.of_kind(Kind::Module) {
                self.local_source(call);
            }
        }

        let is_new = has_calls && self.cache.indexed.lock().insert(folder.into());
        if is_new && self.manifest(folder).is_some() {
            // Loading the tree notes the calls at every depth.
            self.tree(folder);
        }
    }

    /// Indexes folders in parallel, and returns when all are done.
    pub fn index_all(&self, folders: &[PathBuf]) {
        match folders {
            // No threads need to be started for these.
            [] => {}
            [folder] => self.index(folder),
            _ => folders.par_iter().for_each(|folder| self.index(folder)),
        }
    }

    /// The indexed folders that call this one by a local path, or that it was installed for.
    pub fn callers(&self, folder: &Path) -> Vec<PathBuf> {
        let still_calls = |caller: &Path| {
            let module = self.run_module(caller);
            if module.folder == folder {
                return true;
            }

            let sides = self.side_modules(caller);
            let mut calls = std::iter::once(&module)
                .chain(&sides)
                .flat_map(|module| module.of_kind(Kind::Module));
            calls.any(|call| match self.local_source(call) {
                Some(called) => called == folder,
                None => self.is_installed(folder),
            })
        };

        let noted = self.cache.noted_callers(folder).into_iter();
        noted
            .filter(|caller| caller != folder && still_calls(caller))
            .collect()
    }

    /// Every place that a module has in a root, or in the chosen root if that reaches it. A module
    /// that nothing calls is its own root.
    pub fn usages(&self, folder: &Path) -> Vec<(Arc<Root>, ScopeId)> {
        let mut usages = Vec::new();
        if let Some(chosen) = &self.options.root {
            self.add_usages_in(chosen, folder, &mut usages);
        }
        if usages.is_empty() {
            for top in self.outermost_callers(folder) {
                self.add_usages_in(&top, folder, &mut usages);
            }
        }

        if usages.is_empty() {
            usages.push((self.root(folder), ScopeId::ROOT));
        }
        usages
    }

    fn add_usages_in(&self, top: &Path, folder: &Path, usages: &mut Vec<(Arc<Root>, ScopeId)>) {
        let root = self.root(top);
        for (scope, module) in root.tree.modules() {
            if module.folder == folder || module.run_folder() == folder {
                usages.push((root.clone(), scope));
            }
        }
    }

    /// The folders that reach this one, and that nothing calls.
    pub fn outermost_callers(&self, folder: &Path) -> BTreeSet<PathBuf> {
        for above in likely_callers(folder) {
            self.index(above);
        }

        let mut tops = BTreeSet::new();
        if let Some(root) = self.environment.installing_root(folder) {
            tops.insert(root.to_owned());
        }

        let mut seen = BTreeSet::from([folder.to_owned()]);
        let mut pending = vec![folder.to_owned()];
        while let Some(called) = pending.pop() {
            let callers = self.callers(&called);
            if callers.is_empty() && !self.is_installed(&called) {
                tops.insert(called);
            }

            for caller in callers {
                if seen.insert(caller.clone()) {
                    pending.push(caller);
                }
            }
        }
        tops
    }
}

/// The folders to look at for a call, in case the index has not reached them.
pub(super) fn likely_callers(folder: &Path) -> impl Iterator<Item = &Path> {
    const DISTANCE: usize = 2;

    folder.ancestors().skip(1).take(DISTANCE)
}

#[cfg(test)]
mod tests {
    use crate::testing::{Project, workspace};

    #[test]
    fn a_module_is_used_once_for_each_path_of_calls() {
        let twice = "module \"a\" { source = \"../m\" }\nmodule \"b\" { source = \"../m\" }";
        let project = Project::with(&[("prod/main.tf", twice), ("m/main.tf", "")]);
        let workspace = workspace();
        let roots = || {
            let usages = workspace.usages(&project.path("m")).into_iter();
            Vec::from_iter(usages.map(|(root, _)| root.folder().to_owned()))
        };

        assert_eq!(roots(), [project.path("m")]);
        workspace.index(&project.path("prod"));
        assert_eq!(roots(), [project.path("prod"), project.path("prod")]);
    }
}
