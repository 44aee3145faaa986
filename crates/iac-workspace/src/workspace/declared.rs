//! The names that a folder declares, which a search of the whole workspace needs without its trees.

use super::Workspace;
use iac_model::{Address, Kind, Location};
use std::path::Path;
use std::sync::Arc;

impl Workspace {
    /// Each named declaration in the files of a folder. Its trees are not kept for the sake of this.
    pub fn declared_in(&self, folder: &Path) -> Arc<[(Address, Location)]> {
        if self.is_parsed(folder) {
            return self.read_declared(folder);
        }

        self.memoized(&self.cache.declared, folder, |tracked| {
            let declared = tracked.read_declared(folder);
            tracked.release(folder);
            declared
        })
    }

    fn read_declared(&self, folder: &Path) -> Arc<[(Address, Location)]> {
        let mut modules = self.side_modules(folder);
        modules.push(self.plain_module(folder));

        let mut declared = Vec::new();
        for block in modules.iter().flat_map(|module| module.declarations()) {
            if block.kind() != Kind::Unnamed && block.base().file.kind == block.module.file_kind {
                declared.push((block.address().clone(), block.location()));
            }
        }
        declared.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_outlive_the_trees_and_follow_a_change() {
        let guard = tempfile::tempdir().unwrap();
        let (folder, workspace) = (guard.path(), Workspace::default());

        for name in ["old", "new"] {
            std::fs::write(folder.join("main.tf"), format!("variable \"{name}\" {{}}")).unwrap();
            workspace.invalidate(folder);

            assert_eq!(workspace.declared_in(folder)[0].0.name, name);
            assert!(!workspace.is_parsed(folder));
        }
    }
}
