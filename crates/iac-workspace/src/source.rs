//! Where files come from: the disk, or a git commit.

use iac_model::Source;
use std::ffi::OsString;
use std::fs::FileType;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Larger files are not read.
pub const MAX_FILE_SIZE: u64 = 16 << 20;

/// Bounds a walk through all that is below a folder.
pub(crate) const MAX_WALKED_ENTRIES: usize = 100_000;

/// A tree of files. Paths are absolute, and the links in them are followed.
pub(crate) trait FileSource: Send + Sync {
    /// The content of a regular file of at most [`MAX_FILE_SIZE`] bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What a folder holds, in no particular order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// What a path leads to.
    fn resolve(&self, path: &Path) -> io::Result<Resolved>;

    /// The text of such a file. Bytes that are not UTF-8 are replaced.
    fn read_source(&self, path: &Path) -> io::Result<Source> {
        let bytes = self.read(path)?;
        Ok(Source::from_bytes(path.to_owned(), &bytes))
    }

    /// What an entry of `folder` leads to. There must be no link in `folder` itself.
    fn resolve_entry(&self, folder: &Path, entry: &Entry) -> io::Result<Resolved> {
        let path = folder.join(&entry.name);
        match entry.kind {
            EntryKind::Link => self.resolve(&path),
            kind => Ok(Resolved { path, kind }),
        }
    }
}

/// One name in a folder.
pub(crate) struct Entry {
    pub(crate) name: OsString,
    pub(crate) kind: EntryKind,
}

/// A path with no link left in it, and what is there.
pub(crate) struct Resolved {
    pub(crate) path: PathBuf,
    pub(crate) kind: EntryKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntryKind {
    File,
    Folder,
    Link,
    /// A FIFO, a socket or a device.
    Special,
}

impl From<FileType> for EntryKind {
    fn from(file_type: FileType) -> Self {
        if file_type.is_file() {
            Self::File
        } else if file_type.is_dir() {
            Self::Folder
        } else if file_type.is_symlink() {
            Self::Link
        } else {
            Self::Special
        }
    }
}

/// Equal for the names that are one file on macOS or Windows.
pub(crate) fn folded(name: &std::ffi::OsStr) -> OsString {
    name.to_string_lossy().to_lowercase().into()
}

/// Whether an error only says that nothing is there.
pub(crate) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(crate) fn not_a_regular_file() -> io::Error {
    io::Error::other("it is not a regular file")
}

pub(crate) fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_SIZE {
        return Err(too_large(MAX_FILE_SIZE));
    }
    Ok(())
}

/// All that a stream holds, unless that is more than `limit` bytes. It may have no end.
pub fn read_within(stream: impl io::Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut stream = stream.take(limit);
    io::Read::read_to_end(&mut stream, &mut bytes)?;

    if stream.into_inner().read(&mut [0])? > 0 {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> io::Error {
    let reason = format!("it is larger than the limit of {} MB", limit >> 20);
    io::Error::new(ErrorKind::FileTooLarge, reason)
}
