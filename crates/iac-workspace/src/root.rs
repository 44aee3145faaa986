//! A root module.

use iac_graph::Graph;
use iac_sema::ModuleTree;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A module taken as a root, with all that it calls.
pub struct Root {
    pub tree: Arc<ModuleTree>,
    graph: OnceLock<Graph>,
}

impl Root {
    pub(crate) fn new(tree: Arc<ModuleTree>) -> Self {
        Self {
            tree,
            graph: OnceLock::new(),
        }
    }

    /// What depends on what. It is built when first needed.
    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::build(self.tree.clone()))
    }

    /// The folder in which one plans it.
    pub fn folder(&self) -> &Path {
        self.tree.root().run_folder()
    }
}
