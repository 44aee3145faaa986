//! What differs between two sources of files.

use std::path::{Path, PathBuf};

/// An earlier source of files beside the present one.
pub trait History {
    /// Every difference at or below `path`, following links on both sides. Each is spelt as a path
    /// at or below `path`.
    fn differences(&self, path: &Path) -> Vec<Difference>;

    /// Whether any file changed that is neither configuration nor variables.
    fn has_other_changes(&self) -> bool;

    /// Whether `path` is in the repository that is compared.
    fn covers(&self, path: &Path) -> bool;
}

/// The history of files that are compared with themselves.
pub struct Unchanged;

impl History for Unchanged {
    fn differences(&self, _: &Path) -> Vec<Difference> {
        Vec::new()
    }

    fn has_other_changes(&self) -> bool {
        false
    }

    fn covers(&self, _: &Path) -> bool {
        true
    }
}

/// A file that is not the same in both sources, or may not be.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: PathBuf,
    pub kind: DifferenceKind,
}

/// How a file differs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DifferenceKind {
    Content,
    /// It was added or removed, or is of another kind.
    Presence,
    Unknown(Blind),
}

/// Why a file's earlier version is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blind {
    Ignored,
    OutsideRepository,
    /// It is in a submodule whose earlier commit is not at hand.
    Submodule,
    Unreadable,
}
