//! The files that functions may read.

use iac_value::FileError;
use std::path::Path;

/// A source of files, as `file`, `fileset` and their relatives see it.
pub trait Files: Send + Sync {
    /// The content of a file.
    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError>;

    /// The files under a folder, relative to it and with forward slashes.
    fn list(&self, folder: &Path, max_depth: Option<usize>) -> Result<Vec<String>, FileError>;
}

/// A source in which the content of every file is unknown.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> Result<Vec<u8>, FileError> {
        Err(FileError::Unknown)
    }

    fn list(&self, _: &Path, _: Option<usize>) -> Result<Vec<String>, FileError> {
        Err(FileError::Unknown)
    }
}
