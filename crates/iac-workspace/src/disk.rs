//! Reading and writing single files.

use iac_model::Source;
use iac_value::{Fault, Outcome};
use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub const MAX_FILE_SIZE: u64 = 16 << 20;
const MAX_LISTED_ENTRIES: usize = 100_000;

/// Reads a regular file. Opening a FIFO or a device could block or never end.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_SIZE {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} MB", MAX_FILE_SIZE >> 20),
        ));
    }
    fs::read(path)
}

/// Terraform allows any bytes in a comment, so bytes that are not UTF-8 are no reason to give up here.
pub fn read_source(path: &Path) -> io::Result<Source> {
    let bytes = read_bytes(path)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(Source::new(
        path.to_owned(),
        (*text).into(),
        matches!(text, Cow::Owned(_)),
    ))
}

/// Reads a file of any size and kind that the user named, less any byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    fs::read_to_string(path).map(|text| text.trim_start_matches('\u{feff}').to_owned())
}

/// Replaces a file's text all at once or not at all, keeping its permissions and the links to it.
pub fn replace_file(original: &Source, text: &str) -> io::Result<()> {
    if original.is_lossy {
        return Err(io::Error::other(
            "it is not UTF-8 text, and writing it would damage its other bytes",
        ));
    }
    let path = dunce::canonicalize(&original.path)?;
    let current = read_bytes(&path)?;
    if current != original.text.as_bytes() {
        // Through a link, the same file may be mended for two modules.
        return if current == text.as_bytes() {
            Ok(())
        } else {
            Err(io::Error::other("it changed since it was read"))
        };
    }
    let metadata = fs::metadata(&path)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut replacement = tempfile::Builder::new()
        .prefix(".iac-ls")
        .tempfile_in(path.parent().unwrap_or(&path))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if metadata.nlink() > 1 {
            return Err(io::Error::other(
                "it has other hard links, which replacing it would break",
            ));
        }
        // Only a privileged user can give a file away; anyone else's copy is their own, as in an editor.
        _ = std::os::unix::fs::fchown(
            replacement.as_file(),
            Some(metadata.uid()),
            Some(metadata.gid()),
        );
    }
    replacement
        .as_file()
        .set_permissions(metadata.permissions())?;
    replacement.write_all(text.as_bytes())?;
    replacement.as_file().sync_all()?;
    replacement
        .persist(&path)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// The disk, for functions such as `file`.
pub struct Disk;

impl iac_graph::Files for Disk {
    fn read(&self, path: &Path) -> Outcome<String> {
        let bytes = read_bytes(path).map_err(|error| {
            if error.kind() == ErrorKind::NotFound {
                Fault::Invalid
            } else {
                Fault::Unknown
            }
        })?;
        String::from_utf8(bytes).map_err(|_| Fault::Unknown)
    }

    fn list(&self, folder: &Path, pattern: &str) -> Outcome<Vec<String>> {
        if pattern.starts_with(['.', '/']) && pattern.contains('/') {
            return Err(Fault::Unknown);
        }
        let glob = globset::GlobBuilder::new(pattern)
            .literal_separator(true)
            .build()
            .map_err(|_| Fault::Unknown)?
            .compile_matcher();
        let depth = (!pattern.contains("**")).then(|| pattern.matches('/').count() + 1);
        let entries = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .follow_links(true)
            .max_depth(depth)
            .build();
        let mut names = Vec::new();
        for (seen, entry) in entries.enumerate().filter(|_| folder.exists()) {
            let entry = entry
                .ok()
                .filter(|_| seen < MAX_LISTED_ENTRIES)
                .ok_or(Fault::Unknown)?;
            let name = iac_graph::relative_path(folder, entry.path());
            names.extend(
                (entry.file_type().is_some_and(|kind| kind.is_file()) && glob.is_match(&name))
                    .then_some(name),
            );
        }
        Ok(names)
    }
}
