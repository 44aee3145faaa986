//! The disk as a source of files, and writing to it.

use crate::source::{Entry, FileSource, Resolved, check_size, not_a_regular_file};
use iac_model::Source;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

pub(crate) struct Disk;

impl FileSource for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a FIFO or a device could block or never end.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(not_a_regular_file());
        }

        check_size(metadata.len())?;
        fs::read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            // It may have been removed since it was listed.
            if let Ok(file_type) = entry.file_type() {
                entries.push(Entry {
                    name: entry.file_name(),
                    kind: file_type.into(),
                });
            }
        }
        Ok(entries)
    }

    fn resolve(&self, path: &Path) -> io::Result<Resolved> {
        let path = real_path(path)?;
        let kind = fs::metadata(&path)?.file_type().into();
        Ok(Resolved { path, kind })
    }
}

/// Where a path leads, in the spelling of [`iac_sema::normalize_path`]. Windows gives another.
pub(crate) fn real_path(path: impl AsRef<Path>) -> io::Result<std::path::PathBuf> {
    Ok(iac_sema::normalize_path(&fs::canonicalize(path)?))
}

/// Reads a regular file from the disk. Bytes that are not UTF-8 are replaced.
pub fn read_source(path: &Path) -> io::Result<Source> {
    Disk.read_source(path)
}

/// The names of the folders in a folder that are not hidden.
pub fn subfolders(folder: &Path) -> Vec<String> {
    let entries = Disk.list(folder).unwrap_or_default();
    entries
        .into_iter()
        .filter_map(|entry| entry.name.into_string().ok())
        .filter(|name| !name.starts_with('.') && folder.join(name).is_dir())
        .collect()
}

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("it is not UTF-8 text, and writing it would damage its other bytes")]
    NotUtf8,
    #[error("it changed since it was read")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has other hard links, which replacing it would break")]
    HardLinked,
    #[error("it cannot be replaced, perhaps because another program has it open: {0}")]
    NotReplaced(io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Replaces a file's text all at once or not at all, keeping its permissions and the links to it.
pub fn replace_file(original: &Source, text: &str) -> Result<(), WriteError> {
    if original.is_lossy {
        return Err(WriteError::NotUtf8);
    }

    let path = real_path(&original.path)?;
    let current = Disk.read(&path)?;
    if current == text.as_bytes() {
        // Through a link, the same file may be fixed for two modules.
        return Ok(());
    }
    if current != original.text.as_bytes() {
        return Err(WriteError::Changed);
    }

    let metadata = fs::metadata(&path)?;
    if metadata.permissions().readonly() {
        return Err(WriteError::ReadOnly);
    }

    let mut replacement = tempfile::Builder::new()
        .prefix(".iac-ls")
        .tempfile_in(path.parent().unwrap_or(&path))?;
    take_place_of(replacement.as_file(), &metadata)?;
    replacement.write_all(text.as_bytes())?;
    replacement.as_file().sync_all()?;

    // Windows refuses this while most programs have the file open.
    replacement
        .persist(&path)
        .map_err(|failure| WriteError::NotReplaced(failure.error))?;
    Ok(())
}

/// Gives `replacement` the owner and the permissions of the original.
fn take_place_of(replacement: &File, original: &Metadata) -> Result<(), WriteError> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        if original.nlink() > 1 {
            return Err(WriteError::HardLinked);
        }

        // Only a privileged user can give a file away. Anyone else's copy is their own, as it
        // would be in an editor.
        fchown(replacement, Some(original.uid()), Some(original.gid())).ok();
    }

    Ok(replacement.set_permissions(original.permissions())?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn a_file_is_replaced_only_if_it_is_still_as_it_was_read() {
        let project = Project::with(&[("main.tf", "# one\n")]);
        let path = project.path("main.tf");
        let original = read_source(&path).unwrap();

        replace_file(&original, "# two\n").unwrap();
        replace_file(&original, "# two\n").unwrap();
        let refusal = replace_file(&original, "# three\n");

        assert!(matches!(refusal, Err(WriteError::Changed)));
        assert_eq!(fs::read_to_string(&path).unwrap(), "# two\n");
    }
}
