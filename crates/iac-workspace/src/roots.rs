//! Root modules, and which of them reach a module.

use crate::Workspace;
use iac_graph::{Graph, ModuleTree, ScopeId};
use iac_model::{FileKind, Kind, Module, SourceFile};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Graphs are large, and few are in use at once.
const MAX_CACHED_ROOTS: usize = 32;

/// A module taken as a root, with all that it calls.
pub struct Root {
    pub tree: Arc<ModuleTree>,
    graph: OnceLock<Graph>,
}

impl Root {
    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::build(self.tree.clone()))
    }

    pub fn folder(&self) -> &Path {
        &self.tree.root().folder
    }
}

impl Workspace {
    pub fn tree(&self, folder: &Path) -> Arc<ModuleTree> {
        Arc::new(ModuleTree::build(self.module(folder), self))
    }

    /// Keeps its graph for as long as none of its modules changes.
    pub fn root(&self, folder: &Path) -> Arc<Root> {
        let tree = self.tree(folder);
        let mut roots = self.cache.roots.lock();
        let earlier = roots
            .iter()
            .position(|root| root.folder() == folder)
            .map(|place| roots.remove(place));
        let root = earlier
            .filter(|root| root.tree.is_same(&tree))
            .unwrap_or_else(|| {
                Arc::new(Root {
                    tree,
                    graph: OnceLock::new(),
                })
            });
        if roots.len() == MAX_CACHED_ROOTS {
            roots.remove(0);
        }
        roots.push(root.clone());
        root
    }

    /// Reads a folder and notes which modules it calls.
    pub fn index(&self, folder: &Path) {
        self.module(folder)
            .of_kind(Kind::Module)
            .for_each(|call| _ = self.local_source(call));
    }

    /// The indexed folders that call this one by a local path, or that it was installed for.
    pub fn callers(&self, folder: &Path) -> Vec<PathBuf> {
        let noted = self
            .cache
            .callers
            .lock()
            .get(folder.as_os_str())
            .cloned()
            .unwrap_or_default();
        let still_calls = |caller: &PathBuf| {
            self.module(caller).of_kind(Kind::Module).any(|call| {
                self.local_source(call)
                    .map_or(self.is_installed(folder), |path| path == folder)
            })
        };
        noted
            .into_iter()
            .filter(|caller| caller != folder)
            .filter(still_calls)
            .collect()
    }

    /// Whether `init` put this path there, so that an edit to it would be lost.
    pub fn is_installed(&self, path: &Path) -> bool {
        installing_root(path).is_some()
    }

    /// Every place that a module has in a root. A module that nothing calls is its own root.
    pub fn usages(&self, folder: &Path) -> Vec<(Arc<Root>, ScopeId)> {
        // The likeliest callers, in case the index has not reached them yet.
        folder
            .ancestors()
            .skip(1)
            .take(2)
            .for_each(|above| self.index(above));
        let mut seen = BTreeSet::from([folder.to_owned()]);
        let mut pending = vec![folder.to_owned()];
        let mut tops = BTreeSet::from_iter(installing_root(folder).map(Path::to_owned));
        while let Some(called) = pending.pop() {
            let callers = self.callers(&called);
            tops.extend((callers.is_empty() && !self.is_installed(&called)).then_some(called));
            pending.extend(
                callers
                    .into_iter()
                    .filter(|caller| seen.insert(caller.clone())),
            );
        }
        let mut usages = Vec::new();
        for root in tops.iter().map(|top| self.root(top)) {
            let scopes = root
                .tree
                .modules()
                .filter(|(_, module)| module.folder == folder);
            usages.extend(scopes.map(|(scope, _)| (root.clone(), scope)));
        }
        if usages.is_empty() {
            vec![(self.root(folder), ScopeId::ROOT)]
        } else {
            usages
        }
    }

    /// The module that a file belongs to. Tests and variable files may sit in a folder just below theirs.
    pub fn module_of(&self, file: &SourceFile) -> Option<Arc<Module>> {
        let own = file
            .path()
            .parent()
            .filter(|_| file.kind != FileKind::Generic)?;
        if self.folder(own).has_configuration() {
            return Some(self.module(own));
        }
        let is_named = |module: &Module| {
            let names = file.tree.body.attributes().map(|assignment| {
                module
                    .named(Kind::Variable, &assignment.name.text)
                    .is_some()
            });
            let (declared, undeclared): (Vec<bool>, Vec<bool>) =
                names.partition(|&is_declared| is_declared);
            declared.len() >= undeclared.len()
        };
        let above = own
            .ancestors()
            .skip(1)
            .take(2)
            .find(|above| self.folder(above).has_configuration())?;
        Some(self.module(above)).filter(|module| match file.kind {
            FileKind::Test => own == above.join("tests"),
            _ => is_named(module),
        })
    }

    /// The module that a test's `run` block, or any other of its blocks, is about.
    pub fn module_under_test(
        &self,
        file: &SourceFile,
        block: &iac_syntax::Block,
    ) -> Option<Arc<Module>> {
        let tested = self.module_of(file)?;
        let Some(other) = block.body.block("module") else {
            return Some(tested);
        };
        let source = other
            .body
            .value("source")?
            .as_str()
            .filter(|source| source.starts_with('.'))?;
        let folder = iac_graph::normalize_path(&tested.folder.join(source));
        self.folder(&folder)
            .has_configuration()
            .then(|| self.module(&folder))
    }

    /// The variable and test files that belong to a module.
    pub fn companions(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let below = ignore::WalkBuilder::new(&module.folder)
            .standard_filters(false)
            .hidden(true)
            .max_depth(Some(3))
            .build();
        let holders = below.flatten().filter(|entry| {
            matches!(
                FileKind::of(entry.path()),
                Some(FileKind::Variables | FileKind::Test)
            )
        });
        let folders: BTreeSet<PathBuf> = holders
            .filter_map(|entry| Some(entry.path().parent()?.to_owned()))
            .chain([module.folder.clone()])
            .collect();
        let files = folders
            .iter()
            .flat_map(|folder| self.folder(folder).files.clone());
        files
            .filter(|file| {
                file.kind != FileKind::Configuration
                    && self
                        .module_of(file)
                        .is_some_and(|owner| owner.folder == module.folder)
            })
            .collect()
    }
}

fn installing_root(path: &Path) -> Option<&Path> {
    path.ancestors()
        .skip(1)
        .filter(|root| path.starts_with(crate::loader::data_folder(root).join("modules")))
        .max_by_key(|root| root.as_os_str().len())
}
