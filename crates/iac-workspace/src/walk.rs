//! Finding the files under some paths.

use crate::{Unreadable, Workspace};
use iac_model::FileKind;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Discovery {
    /// The names of the files to work on, by folder.
    pub files: BTreeMap<PathBuf, BTreeSet<OsString>>,
    /// Every folder that was entered.
    pub folders: Vec<PathBuf>,
    pub unreadable: Vec<Unreadable>,
    /// Links that lead back into a folder that holds them. Passing them over loses nothing.
    pub loops: Vec<PathBuf>,
    /// How many files `exclude` settings left out.
    pub excluded: usize,
}

const TOOL_FOLDERS: [&str; 3] = [".git", ".terraform", ".terragrunt-cache"];

/// Walks absolute paths, honouring `.gitignore` and `exclude` settings.
pub fn discover(workspace: &Workspace, paths: &[PathBuf]) -> Discovery {
    let mut found = Discovery::default();
    let mut links = Vec::new();
    let data_folder =
        std::env::var_os("TF_DATA_DIR").filter(|name| Path::new(name).file_name().is_some());
    for path in paths {
        if !path.is_dir() {
            found.add(path);
            continue;
        }
        let data_folder = data_folder.clone();
        let mut walk = ignore::WalkBuilder::new(path);
        walk.hidden(false)
            .ignore(false)
            .git_global(false)
            .require_git(false)
            .follow_links(true)
            .filter_entry(move |entry| {
                let is_installed = || {
                    data_folder
                        .as_ref()
                        .is_some_and(|name| entry.path().ends_with(Path::new(name).join("modules")))
                };
                !TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name) && !is_installed()
            });
        for entry in walk.build() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    links.extend(
                        (entry.path_is_symlink() && entry.depth() > 0)
                            .then(|| entry.path().to_owned()),
                    );
                    found.folders.push(entry.into_path());
                }
                Ok(entry) => found.add(entry.path()),
                Err(error) => found.add_failure(&error, path),
            }
        }
    }
    // A link to a folder that is walked anyway would have its files checked twice.
    let real_paths: Vec<PathBuf> = paths
        .iter()
        .filter(|_| !links.is_empty())
        .filter_map(|path| dunce::canonicalize(path).ok())
        .collect();
    links.retain(|link| {
        dunce::canonicalize(link)
            .is_ok_and(|target| real_paths.iter().any(|path| target.starts_with(path)))
    });
    found.files.retain(|folder, names| {
        let (settings, before) = (workspace.settings(folder), names.len());
        names.retain(|name| !settings.excludes(&folder.join(name)));
        found.excluded += before - names.len();
        !names.is_empty() && !links.iter().any(|link| folder.starts_with(link))
    });
    found.unreadable.retain(|each| {
        !workspace
            .settings(each.path.parent().unwrap_or(&each.path))
            .excludes(&each.path.join("*"))
    });
    found
}

/// The names of the folders in a folder that are not hidden.
pub fn subfolders(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect()
}

impl Discovery {
    fn add(&mut self, path: &Path) {
        if let (Some(_), Some(folder), Some(name)) =
            (FileKind::of(path), path.parent(), path.file_name())
        {
            self.files
                .entry(folder.to_owned())
                .or_default()
                .insert(name.to_owned());
        }
    }

    fn add_failure(&mut self, error: &ignore::Error, path: &Path) {
        match error {
            ignore::Error::WithDepth { err, .. } => self.add_failure(err, path),
            ignore::Error::WithPath { path, err } => self.add_failure(err, path),
            ignore::Error::Loop { child, .. } => self.loops.push(child.clone()),
            ignore::Error::Io(_) if path.is_dir() => {
                self.unreadable.extend(
                    std::fs::read_dir(path)
                        .err()
                        .map(|cause| Unreadable::new(path.to_owned(), &cause)),
                );
            }
            // A broken link is reported when its folder is read, if its name is one of ours.
            ignore::Error::Io(_) => self.add(path),
            // A pattern that does not parse ignores nothing, as in git.
            _ => {}
        }
    }
}
