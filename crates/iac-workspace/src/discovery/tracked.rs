//! The files of our kinds that git tracks. Without git, or outside a repository, there are none.

use crate::disk::real_path;
use crate::git::{Mode, Repository};
use iac_model::FileKind;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Each repository is asked once.
#[derive(Default)]
pub(super) struct TrackedFiles {
    by_top: FxHashMap<PathBuf, Listing>,
}

/// Paths are absolute.
#[derive(Default)]
struct Listing {
    files: Vec<PathBuf>,
    submodules: Vec<PathBuf>,
}

impl TrackedFiles {
    /// Asks the repositories that these folders are in.
    pub(super) fn around(folders: &[&Path]) -> Self {
        let mut tracked = Self::default();
        for folder in folders.iter().flat_map(real_path) {
            if let Some(top) = top_of(&folder) {
                tracked.listing(top);
            }
        }
        tracked
    }

    /// The files below a folder, those of submodules included, relative to it.
    pub(super) fn below(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let Ok(folder) = real_path(folder) else {
            return found;
        };

        let mut pending = Vec::from_iter(top_of(&folder).map(Path::to_owned));
        while let Some(top) = pending.pop() {
            let listing = self.listing(&top);
            for file in &listing.files {
                if let Ok(relative) = file.strip_prefix(&folder) {
                    found.push(relative.to_owned());
                }
            }

            for submodule in &listing.submodules {
                if submodule.starts_with(&folder) && is_top(submodule) && !submodule.is_symlink() {
                    pending.push(submodule.clone());
                }
            }
        }
        found
    }

    fn listing(&mut self, top: &Path) -> &Listing {
        self.by_top.entry(top.to_owned()).or_insert_with(|| {
            let mut listing = Listing::default();
            for entry in Repository::at(top.to_owned()).index().unwrap_or_default() {
                if entry.mode == Mode::Submodule {
                    listing.submodules.push(top.join(entry.name));
                } else if FileKind::of(&entry.name).is_some() {
                    listing.files.push(top.join(entry.name));
                }
            }
            listing
        })
    }
}

/// Whether a work tree starts at `folder`.
pub(super) fn is_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn top_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_top(above))
}
