//! A commit as a source of files: the disk, with every path that differs put back.
//!
//! What git does not know of, such as installed modules and ignored files, stays as it is now.

use super::changes::{Changes, Earlier};
use crate::disk::{Disk, real_path};
use crate::source::{Entry, EntryKind, FileSource, Resolved, not_a_regular_file};
use std::fs;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

pub(crate) struct Commit {
    pub(crate) changes: Changes,
    /// The links on the way to the root, the innermost first. They only say which root is meant,
    /// so they lead where they do now.
    aliases: Vec<Alias>,
}

struct Alias {
    spelling: PathBuf,
    real: PathBuf,
}

/// The reason why nothing in a submodule can be read.
#[derive(Debug, thiserror::Error)]
#[error("it is in a git submodule whose earlier commit is not at hand")]
pub(crate) struct SubmoduleNotAtHand;

impl FileSource for Commit {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.resolve(path)?;
        match self.earlier(&found.path) {
            Some(Earlier::File(blob)) => blob.read(),
            Some(_) => Err(not_a_regular_file()),
            None => Disk.read(&found.path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let folder = self.resolve(folder)?.path;
        let mut entries = match self.earlier(&folder) {
            None => Disk.list(&folder)?,
            Some(Earlier::Folder) => Vec::new(),
            Some(Earlier::Submodule) => return Err(io::Error::other(SubmoduleNotAtHand)),
            Some(_) => return Err(ErrorKind::NotADirectory.into()),
        };
        entries.retain(|entry| self.earlier(&folder.join(&entry.name)).is_none());

        let after = (Bound::Excluded(folder.as_path()), Bound::Unbounded);
        let following = self.changes.earlier.range::<Path, _>(after);
        for (path, earlier) in following.take_while(|(path, _)| path.starts_with(&folder)) {
            if path.parent() == Some(&folder)
                && let Some(name) = path.file_name()
                && let Some(kind) = kind_of(earlier)
            {
                let name = name.to_owned();
                entries.push(Entry { name, kind });
            }
        }
        Ok(entries)
    }

    fn resolve(&self, path: &Path) -> io::Result<Resolved> {
        self.trace(path, &mut Vec::new())
    }
}

impl Commit {
    /// `root` is the folder of the root module, as the user spelt it.
    pub(crate) fn new(changes: Changes, root: &Path) -> Self {
        let mut aliases = Vec::new();
        for spelling in root.ancestors() {
            if let Ok(real) = real_path(spelling)
                && real != spelling
            {
                let spelling = spelling.to_owned();
                aliases.push(Alias { spelling, real });
            }
        }

        Self { changes, aliases }
    }

    /// What was at a path without links, if that is not what the disk has.
    pub(crate) fn earlier(&self, path: &Path) -> Option<&Earlier> {
        self.changes.earlier.get(path)
    }

    /// Like `resolve`, but adds each link that it follows to `links`.
    pub(crate) fn trace(&self, path: &Path, links: &mut Vec<PathBuf>) -> io::Result<Resolved> {
        let mut place = Resolved {
            path: PathBuf::new(),
            kind: EntryKind::Folder,
        };

        self.follow(&mut place, &self.without_alias(path), links)?;
        Ok(place)
    }

    fn without_alias(&self, path: &Path) -> PathBuf {
        for alias in &self.aliases {
            if let Ok(rest) = path.strip_prefix(&alias.spelling) {
                return alias.real.join(rest);
            }
        }
        path.to_owned()
    }

    /// Moves `place` along `path`, one name at a time, since any of them may have been a link.
    fn follow(
        &self,
        place: &mut Resolved,
        path: &Path,
        links: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        for component in path.components() {
            if place.kind != EntryKind::Folder {
                return Err(ErrorKind::NotADirectory.into());
            }

            match component {
                Component::Prefix(_) | Component::RootDir => place.path.push(component),
                Component::CurDir => {}
                Component::ParentDir => {
                    place.path.pop();
                }
                Component::Normal(name) => {
                    let next = place.path.join(name);
                    let kind = self.kind_in(&place.path, &next)?;
                    if kind != EntryKind::Link {
                        *place = Resolved { path: next, kind };
                        continue;
                    }

                    links.push(next.clone());
                    if links.len() > MAX_LINKS {
                        return Err(io::Error::other("its links form a loop"));
                    }
                    self.follow(place, &self.link_target(&next)?, links)?;
                }
            }
        }
        Ok(())
    }

    /// What was at `path`, which is directly in `folder`.
    fn kind_in(&self, folder: &Path, path: &Path) -> io::Result<EntryKind> {
        match (self.earlier(folder), self.earlier(path)) {
            (Some(Earlier::Submodule), _) => Err(io::Error::other(SubmoduleNotAtHand)),
            (_, Some(earlier)) => kind_of(earlier).ok_or(ErrorKind::NotFound.into()),
            (Some(_), None) => Err(ErrorKind::NotFound.into()),
            (None, None) => Ok(fs::symlink_metadata(path)?.file_type().into()),
        }
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        match self.earlier(link) {
            Some(Earlier::Link(Some(target))) => Ok(target.clone()),
            Some(_) => Err(io::Error::other("git cannot say where this link led")),
            None => fs::read_link(link),
        }
    }
}

fn kind_of(earlier: &Earlier) -> Option<EntryKind> {
    match earlier {
        Earlier::Absent => None,
        Earlier::File(_) => Some(EntryKind::File),
        Earlier::Link(_) => Some(EntryKind::Link),
        Earlier::Folder | Earlier::Submodule => Some(EntryKind::Folder),
    }
}
