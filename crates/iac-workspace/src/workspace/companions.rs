//! Which module a file of variables or tests belongs to.

use super::Workspace;
use crate::source::EntryKind;
use iac_model::{FileKind, Kind, Module, Section, Slot, Source, SourceFile};
use iac_syntax::Block;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many folders below its module such a file may be.
const MAX_DISTANCE: usize = 2;

impl Workspace {
    /// The module that a file belongs to. Tests and variables may be in a folder just below theirs.
    pub fn module_of(&self, file: &SourceFile) -> Option<Arc<Module>> {
        if file.kind.is_foreign() {
            return None;
        }

        let own = file.path().parent()?;
        if FileKind::SIDE_KINDS.contains(&file.kind) {
            return Some(self.side_module(own, file.kind));
        }

        if self.is_configured(own) {
            return Some(self.module(own));
        }

        let mut above = own.ancestors().skip(1).take(MAX_DISTANCE);
        let nearest = above.find(|folder| self.is_configured(folder))?;
        let module = self.module(nearest);

        let belongs = if file.kind == FileKind::Test {
            own == nearest.join("tests")
        } else if file.kind == FileKind::Mocks {
            true
        } else {
            declares_most_of(&module, file)
        };
        if belongs { Some(module) } else { None }
    }

    /// The module that a test's `run` block, or any other of its blocks, is about.
    pub fn module_under_test(&self, file: &SourceFile, block: &Block) -> Option<Arc<Module>> {
        let tested = self.module_of(file)?;
        let Some(other) = block.body.block(Section::TestModule.keyword()) else {
            return Some(tested);
        };

        let source = other.body.value(Slot::Source.keyword())?.as_str()?;
        let folder = self.local_folder(&tested.folder, source)?;
        if !self.folder(&folder).has_configuration() {
            return None;
        }
        Some(self.module(&folder))
    }

    /// The variable and test files that belong to a module.
    pub fn companions(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let mut folders = BTreeSet::from([module.run_folder().to_owned()]);
        self.find_holders(module.run_folder(), MAX_DISTANCE, &mut folders);

        let mut companions = Vec::new();
        for folder in folders {
            for file in &self.folder(&folder).files {
                if !file.kind.declares()
                    && let Some(owner) = self.module_of(file)
                    && owner.run_folder() == module.run_folder()
                {
                    companions.push(file.clone());
                }
            }
        }
        companions
    }

    /// The files of a folder, other than ours, whose names are `wanted` and that can be read.
    pub fn other_files(&self, folder: &Path, wanted: fn(&Path) -> bool) -> Vec<Arc<Source>> {
        let mut files = Vec::new();
        for entry in self.source().list(folder).unwrap_or_default() {
            if wanted(Path::new(&entry.name))
                && let Ok(source) = self.source().read_source(&folder.join(&entry.name))
            {
                files.push(Arc::new(source));
            }
        }

        files.sort_by(|first, second| first.path.cmp(&second.path));
        files
    }

    /// Adds the folders with variables or tests, down to `levels` below `folder`.
    fn find_holders(&self, folder: &Path, levels: usize, holders: &mut BTreeSet<PathBuf>) {
        for entry in self.source().list(folder).unwrap_or_default() {
            let name = Path::new(&entry.name);
            let is_hidden = entry.name.as_encoded_bytes().starts_with(b".");

            if entry.kind == EntryKind::Folder {
                if levels > 0 && !is_hidden {
                    self.find_holders(&folder.join(name), levels - 1, holders);
                }
            } else if let Some(FileKind::Variables | FileKind::Test | FileKind::Mocks) =
                FileKind::of(name)
            {
                holders.insert(folder.to_owned());
            }
        }
    }
}

/// Whether at least half of the names that a file sets are variables of `module`.
fn declares_most_of(module: &Module, file: &SourceFile) -> bool {
    let assignments = || file.tree.body.attributes();
    let declared = assignments()
        .filter_map(|assignment| module.named(Kind::Variable, &assignment.name.text))
        .count();

    declared * 2 >= assignments().count()
}

#[cfg(test)]
mod tests {
    use crate::testing::{Project, workspace};

    #[test]
    fn companions_are_tests_in_either_syntax_and_variables_that_fit() {
        let project = Project::with(&[
            ("main.tf", "variable \"n\" {}"),
            ("env/eu/fits.tfvars", "n = 1"),
            ("env/eu/other.tfvars", "x = 1"),
            ("tests/a.tftest.hcl", ""),
            ("tests/b.tftest.json", "{}"),
            ("elsewhere/c.tftest.hcl", ""),
        ]);
        let workspace = workspace();

        let companions = workspace.companions(&workspace.module(&project.path("")));

        let names: Vec<_> = companions.iter().map(|file| file.source.name()).collect();
        assert_eq!(names, ["fits.tfvars", "a.tftest.hcl", "b.tftest.json"]);
    }
}
