//! The root, workspace and variable files in which a file is evaluated, and what could not be looked
//! into.

use iac_model::{Engine, Slot};
use iac_sema::{Assumptions, Unit, relative_path};
use iac_workspace::Workspace;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What the answers about one module rest on.
pub struct Context {
    /// The roots that reach the module, and the module itself.
    pub roots: Vec<PathBuf>,
    /// How many of those the answers are for. The rest of this is about the first of them.
    pub roots_in_use: usize,
    pub root: PathBuf,
    pub engine: Engine,
    pub assumed: Assumptions,
    /// The variable files that settings name, beside those that load unasked.
    pub chosen_var_files: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

/// Something that the checks and answers could not look into.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub kind: SkippedKind,
    pub name: String,
    pub reason: String,
}

/// What sort of thing was skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkippedKind {
    Module,
    Provider,
    File,
}

/// The context of the module in `folder`. It needs the workspace's index to know every root.
pub fn context(workspace: &Workspace, folder: &Path) -> Context {
    let usages = workspace.usages(folder);
    let in_use: BTreeSet<&Path> = usages.iter().map(|(root, _)| root.folder()).collect();
    let root = &usages[0].0;
    let unit = workspace.unit(root, &[]).unit;

    let mut roots = workspace.outermost_callers(folder);
    roots.insert(root.folder().to_owned());
    if !workspace.is_installed(folder) {
        roots.insert(folder.to_owned());
    }

    Context {
        roots: roots.into_iter().collect(),
        roots_in_use: in_use.len(),
        root: root.folder().to_owned(),
        engine: root.tree.root().engine,
        assumed: unit.inputs().assumed.clone(),
        chosen_var_files: workspace.configured_var_files(root.folder()),
        skipped: skipped(&unit),
    }
}

fn skipped(unit: &Unit) -> Vec<Skipped> {
    let tree = unit.tree();
    let mut skipped = BTreeSet::new();
    let mut add = |kind, name: &str, reason: &str| {
        skipped.insert(Skipped {
            kind,
            name: name.to_owned(),
            reason: reason.to_owned(),
        });
    };

    for id in tree.ids() {
        let scope = tree.scope(id);
        let module = match &scope.module {
            Ok(module) => module,
            Err(reason) => {
                let source = tree.call(id).and_then(|call| call.block.text(Slot::Source));
                add(
                    SkippedKind::Module,
                    scope.address(),
                    &iac_lint::module_gap(reason, source),
                );
                continue;
            }
        };

        for file in module.unreadable.iter().chain(&module.unknown_files) {
            let name = relative_path(tree.root().run_folder(), &file.path);
            add(SkippedKind::File, &name, &file.reason);
        }

        for block in module.declarations() {
            if let Some((name, reason)) = iac_lint::provider_gap(unit.schemas(id), block) {
                add(
                    SkippedKind::Provider,
                    &name,
                    &format!("{reason}; `schemaFile` or `fetchSchemas` gives it"),
                );
            }
        }
    }
    skipped.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn modules_and_providers_that_cannot_be_looked_into_are_named() {
        let fixture = Fixture::new(
            r#"
module "remote" { source = "acme/net/aws" }
resource "aws_vpc" "a" {}
resource "terraform_data" "a" {}
resource "acme_box" "a" {}
"#,
        );
        let folder = fixture.document().file.path().parent().unwrap();

        let skipped = context(&fixture.workspace, folder).skipped;

        let names: Vec<&str> = skipped.iter().map(|found| found.name.as_str()).collect();
        assert_eq!(names, ["module.remote", "hashicorp/acme"]);
    }
}
