//! A workspace on a file system that ignores case, as those of macOS and Windows do.

use crate::Workspace;
use crate::disk::Disk;
use crate::source::{Entry, FileSource, Resolved};
use crate::testing::{Project, workspace};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

struct IgnoringCase;

impl IgnoringCase {
    fn listed(path: &Path) -> PathBuf {
        let mut found = PathBuf::new();
        for part in path.components() {
            let entries = Disk.list(&found).unwrap_or_default();
            let entry = entries
                .iter()
                .find(|entry| entry.name.eq_ignore_ascii_case(part));

            found.push(entry.map_or(part.as_os_str(), |entry| &entry.name));
        }
        found
    }
}

impl FileSource for IgnoringCase {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(&Self::listed(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        Disk.list(&Self::listed(folder))
    }

    fn resolve(&self, path: &Path) -> io::Result<Resolved> {
        Disk.resolve(&Self::listed(path))
    }
}

fn ignoring_case() -> Workspace {
    workspace().with_source(Arc::new(IgnoringCase), Vec::new())
}

#[test]
fn a_buffer_in_another_case_stands_in_for_its_file() {
    let project = Project::with(&[("main.tf", "variable \"a\" {}")]);
    let count_with_buffer = |mut workspace: Workspace| {
        workspace.open(&project.path("Main.tf"), "variable \"a\" {}".into());
        workspace.folder(&project.path("")).files.len()
    };

    assert_eq!(count_with_buffer(ignoring_case()), 1);

    let disk_ignores_case = project.path("Main.tf").exists();
    assert_eq!(count_with_buffer(workspace()) == 1, disk_ignores_case);
}

#[test]
fn a_module_source_in_another_case_leads_to_the_one_folder() {
    let project = Project::with(&[
        ("main.tf", "module \"a\" { source = \"./Network\" }"),
        ("network/main.tf", ""),
    ]);

    assert_eq!(
        ignoring_case().called_folders(&project.path("")),
        [project.path("network")]
    );
}

#[test]
fn terragrunt_finds_includes_and_dependencies_in_another_case() {
    let unit = r#"
include "root" { path = find_in_parent_folders("Root.hcl") }
dependency "network" { config_path = "../Network" }
"#;
    let project = Project::with(&[
        ("root.hcl", "inputs = { a = 1 }"),
        ("app/terragrunt.hcl", unit),
        ("network/terragrunt.hcl", ""),
    ]);

    let unit = ignoring_case().unit_config(&project.path("app")).unwrap();

    assert!(unit.problems.is_empty(), "{:?}", unit.problems);
    assert!(unit.inputs.known.contains_key("a"));
    assert_eq!(unit.dependencies[0].folder, Some(project.path("network")));
}
