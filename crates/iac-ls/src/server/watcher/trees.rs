//! Having one watch of a whole tree stand for those of the folders in it.

use notify::RecursiveMode;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Trees {
    /// Those that the system watches whole.
    tops: Vec<PathBuf>,
    /// The folders within those whose changes are wanted.
    wanted: FxHashSet<PathBuf>,
}

impl Trees {
    /// What the system must watch for the sake of `folder`, if anything. A folder within one of
    /// `tops` is watched as a part of that.
    pub(super) fn add(
        &mut self,
        folder: &Path,
        tops: &[PathBuf],
    ) -> Option<(PathBuf, RecursiveMode)> {
        if self.tops.iter().any(|top| folder.starts_with(top)) {
            self.wanted.insert(folder.to_owned());
            return None;
        }
        let Some(top) = tops.iter().filter(|top| folder.starts_with(top)).min() else {
            return Some((folder.to_owned(), RecursiveMode::NonRecursive));
        };

        self.wanted.insert(folder.to_owned());
        self.tops.push(top.clone());
        Some((top.clone(), RecursiveMode::Recursive))
    }

    /// These folders are watched no more.
    pub(super) fn forget(&mut self, folders: &[PathBuf]) {
        self.tops.retain(|top| !folders.contains(top));

        for folder in folders {
            self.wanted.remove(folder);
        }
    }

    /// Whether a change at this path would be reported if each folder had a watch of its own.
    pub(super) fn is_wanted(&self, changed: &Path) -> bool {
        let is_in_tree = self.tops.iter().any(|top| changed.starts_with(top));
        !is_in_tree
            || changed
                .ancestors()
                .take(2)
                .any(|folder| self.wanted.contains(folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_is_watched_once_and_only_wanted_folders_are_reported() {
        let tops = [PathBuf::from("/work"), PathBuf::from("/work/app")];
        let mut trees = Trees::default();

        let whole = Some((tops[0].clone(), RecursiveMode::Recursive));
        assert_eq!(trees.add("/work/app".as_ref(), &tops), whole);
        assert_eq!(trees.add("/work".as_ref(), &tops), None);

        let alone = Some(("/cache".into(), RecursiveMode::NonRecursive));
        assert_eq!(trees.add("/cache".as_ref(), &tops), alone);

        assert!(trees.is_wanted("/work/app/main.tf".as_ref()));
        assert!(trees.is_wanted("/cache/record".as_ref()));
        assert!(!trees.is_wanted("/work/app/.terraform/providers".as_ref()));

        trees.forget(&tops);
        assert_eq!(trees.add("/work/app".as_ref(), &tops), whole);
    }
}
