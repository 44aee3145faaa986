//! Writing a package's files into one folder, which they cannot leave or fill without bound.
//!
//! No link is ever made. One that stays inside the package becomes a copy of its target.

use crate::error::{FetchError, Result};
use iac_model::FileKind;
use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

pub(crate) const MAX_SIZE: u64 = 512 << 20;
pub(crate) const SIZE_LIMIT: &str = "512 MiB";

const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 64;

/// How many links may lead one to the next.
const MAX_LINK_CHAIN: usize = 8;

pub(crate) struct Unpacker {
    top: PathBuf,
    size: u64,
    entries: usize,
    /// Each with its target. Both are relative to the top.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Unpacker {
    pub(crate) fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            size: 0,
            entries: 0,
            links: Vec::new(),
        }
    }

    pub(crate) fn folder(&mut self, name: &Path) -> Result<()> {
        let name = self.admit(name)?;
        Ok(fs::create_dir_all(self.top.join(name))?)
    }

    pub(crate) fn file(&mut self, name: &Path, content: &mut impl Read) -> Result<()> {
        let name = self.admit(name)?;
        let path = self.top.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.top))?;

        let room = MAX_SIZE - self.size;
        self.size += std::io::copy(&mut content.take(room + 1), &mut fs::File::create(path)?)?;
        if self.size > MAX_SIZE {
            return Err(FetchError::TooLarge(SIZE_LIMIT));
        }
        Ok(())
    }

    /// `target` is relative to the link's folder.
    pub(crate) fn link(&mut self, name: &Path, target: &Path) -> Result<()> {
        self.hard_link(name, &name.parent().unwrap_or(name).join(target))
    }

    /// `target` is relative to the top.
    pub(crate) fn hard_link(&mut self, name: &Path, target: &Path) -> Result<()> {
        let name = self.admit(name)?;
        match inside(target) {
            Some(target) => self.links.push((name, target)),
            // Without it the module would seem to lack what that file declares.
            None if FileKind::of(&name).is_some() => return Err(FetchError::Escapes),
            None => {}
        }
        Ok(())
    }

    /// Turns the links into copies.
    pub(crate) fn finish(mut self) -> Result<()> {
        for _ in 0..MAX_LINK_CHAIN {
            let pending = std::mem::take(&mut self.links);

            let mut holders = HashSet::new();
            for (name, _) in &pending {
                holders.extend(name.ancestors());
            }

            for (name, target) in &pending {
                // A folder is copied once the links inside it are.
                let is_ready =
                    self.top.join(target).exists() && !holders.contains(target.as_path());
                if is_ready {
                    self.copy(target, name)?;
                } else if !name.starts_with(target) {
                    self.links.push((name.clone(), target.clone()));
                }
            }
        }
        Ok(())
    }

    fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        let original = self.top.join(from);
        if !original.is_dir() {
            return self.file(to, &mut fs::File::open(original)?);
        }

        self.folder(to)?;
        for entry in fs::read_dir(original)? {
            let name = entry?.file_name();
            self.copy(&from.join(&name), &to.join(&name))?;
        }
        Ok(())
    }

    fn admit(&mut self, name: &Path) -> Result<PathBuf> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(FetchError::TooLarge("100,000 files"));
        }
        if name.components().count() > MAX_DEPTH {
            return Err(FetchError::TooLarge("64 levels of folders"));
        }
        inside(name).ok_or(FetchError::Escapes)
    }
}

/// On Windows, `a/C:b` leads to another drive, and `a:b` into a hidden part of the file `a`.
fn names_drive_or_stream(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().contains(&b':')
}

/// A relative path without `.` and `..`, unless it is absolute or leads upwards.
pub(crate) fn inside(path: &Path) -> Option<PathBuf> {
    let mut cleaned = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) if cfg!(windows) && names_drive_or_stream(name) => return None,
            Component::Normal(name) => cleaned.push(name),
            Component::CurDir => {}
            Component::ParentDir if cleaned.pop() => {}
            _ => return None,
        }
    }
    Some(cleaned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_a_colon_is_refused_where_it_could_leave_the_folder() {
        assert!(names_drive_or_stream("C:main.tf".as_ref()));
        assert_eq!(inside(Path::new("a/C:main.tf")).is_none(), cfg!(windows));
    }

    fn unpacked(fill: impl FnOnce(&mut Unpacker) -> Result<()>) -> (tempfile::TempDir, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        let mut unpacker = Unpacker::new(&folder.path().join("top"));
        let outcome = fill(&mut unpacker).and_then(|()| unpacker.finish());
        (folder, outcome)
    }

    #[test]
    fn no_name_leaves_the_folder() {
        for name in ["../out.tf", "a/../../out.tf", "/out.tf"] {
            let (folder, outcome) =
                unpacked(|unpacker| unpacker.file(Path::new(name), &mut "x".as_bytes()));

            assert!(matches!(outcome, Err(FetchError::Escapes)), "{name}");
            assert!(!folder.path().join("out.tf").exists());
        }
    }

    #[test]
    fn a_file_is_not_written_through_a_link() {
        let (folder, outcome) = unpacked(|unpacker| {
            unpacker.link(Path::new("up"), Path::new(".."))?;
            unpacker.file(Path::new("up/out.tf"), &mut "x".as_bytes())
        });

        assert!(outcome.is_ok() && !folder.path().join("out.tf").exists());
    }

    #[test]
    fn links_that_stay_inside_become_copies_and_loops_end() {
        let (folder, outcome) = unpacked(|unpacker| {
            unpacker.link(Path::new("same"), Path::new("a"))?;
            unpacker.link(Path::new("a/versions.tf"), Path::new("../versions.tf"))?;
            unpacker.link(Path::new("b/loop"), Path::new(".."))?;
            unpacker.file(Path::new("versions.tf"), &mut "x".as_bytes())
        });

        let copy = folder.path().join("top/same/versions.tf");
        assert!(outcome.is_ok() && !copy.is_symlink());
        assert_eq!(fs::read_to_string(copy).unwrap(), "x");
    }

    #[test]
    fn an_endless_file_is_cut_off() {
        let (_folder, outcome) = unpacked(|unpacker| {
            unpacker.size = MAX_SIZE - 10;
            unpacker.file(Path::new("big"), &mut std::io::repeat(0))
        });

        assert!(matches!(outcome, Err(FetchError::TooLarge(_))));
    }
}
