//! What an evaluation needs from outside.

use iac_model::SourceFile;
use iac_sema::Files;
use iac_value::{FileError, Type, Value};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files and the environment around a unit. Paths are absolute.
pub trait Host {
    /// A file of any name, parsed as HCL or as variables.
    fn parsed(&self, path: &Path) -> Result<Arc<SourceFile>, FileError>;

    /// Whether a file or a folder is there.
    fn exists(&self, path: &Path) -> bool;

    /// Where a path leads, if there are links between the unit and it.
    fn without_links(&self, path: PathBuf) -> PathBuf;

    /// The one copy of a path that all units share.
    fn shared_path(&self, path: &Path) -> Arc<Path>;

    /// The files that functions read.
    fn files(&self) -> &dyn Files;

    /// An environment variable. One that may be a secret is marked.
    fn variable(&self, name: &str) -> Option<Value>;

    /// The top of the git repository around a folder.
    fn repository(&self, folder: &Path) -> Option<PathBuf>;

    /// The folder into which a remote source was fetched.
    fn fetched(&self, source: &str, version: &str) -> Option<PathBuf>;

    /// An object with the type of each output of the unit in a folder.
    fn output_types(&self, unit: &Path) -> Option<Type>;

    /// Whether an output of that unit, or else any, is to count as another value than usual.
    fn may_change(&self, unit: &Path, output: Option<&str>) -> bool;
}
