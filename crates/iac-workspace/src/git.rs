//! A workspace as it was at a commit.

use crate::Workspace;
use iac_graph::{Files, normalize_path};
use iac_model::FileKind;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The present disk with every file that differs put back. What git ignores, such as installed modules, stays.
pub struct EarlierVersion {
    pub workspace: Workspace,
    /// The changed files that are neither configuration nor variables.
    pub other_files: Vec<PathBuf>,
    top: PathBuf,
    commit: String,
    /// By path, the name that git has for it.
    changed: BTreeMap<PathBuf, String>,
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| format!("git could not be started: {error}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(format!("git: {}", text(&output.stderr).trim()))
    }
}

impl EarlierVersion {
    pub fn at(reference: &str, present: &Workspace, folder: &Path) -> Result<Self, String> {
        let top =
            normalize_path(&folder.join(git(folder, &["rev-parse", "--show-cdup"])?.trim_end()));
        let commit = git(
            &top,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{reference}^{{commit}}"),
            ],
        );
        let commit = commit
            .map_err(|_| format!("`{reference}` names no commit of this repository"))?
            .trim()
            .to_owned();
        let differing = git(
            &top,
            &[
                "diff",
                "--name-only",
                "--no-renames",
                "--no-ext-diff",
                "-z",
                &commit,
                "--",
            ],
        )?;
        let untracked = git(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let names = differing
            .split_terminator('\0')
            .chain(untracked.split_terminator('\0'));
        let changed = names
            .map(|name| (normalize_path(&top.join(name)), name.to_owned()))
            .filter(|(path, _)| !present.is_installed(path))
            .collect();
        let workspace = Workspace {
            options: present.options.clone(),
            ..Workspace::default()
        };
        let mut earlier = Self {
            workspace,
            other_files: Vec::new(),
            top,
            commit,
            changed,
        };
        for path in earlier.changed.keys().cloned().collect::<Vec<_>>() {
            if matches!(
                FileKind::of(&path),
                Some(FileKind::Configuration | FileKind::Variables)
            ) {
                let text = earlier.committed(&path).map(Into::into);
                earlier
                    .workspace
                    .change_buffers(&path, |buffers, name| _ = buffers.insert(name, text));
            } else {
                earlier.other_files.push(path);
            }
        }
        Ok(earlier)
    }

    fn committed(&self, path: &Path) -> Option<String> {
        git(
            &self.top,
            &[
                "cat-file",
                "blob",
                &format!("{}:{}", self.commit, self.changed.get(path)?),
            ],
        )
        .ok()
    }
}

impl Files for EarlierVersion {
    fn read(&self, path: &Path) -> iac_value::Outcome<String> {
        let path = normalize_path(path);
        if self.changed.contains_key(&path) {
            self.committed(&path).ok_or(iac_value::Fault::Invalid)
        } else {
            crate::Disk.read(&path)
        }
    }

    fn list(&self, folder: &Path, pattern: &str) -> iac_value::Outcome<Vec<String>> {
        let folder = normalize_path(folder);
        if self
            .other_files
            .iter()
            .any(|file| file.starts_with(&folder))
        {
            Err(iac_value::Fault::Unknown)
        } else {
            crate::Disk.list(&folder, pattern)
        }
    }
}
