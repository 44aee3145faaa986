//! Walking a commit and the disk side by side, to find what differs below a path.

use crate::disk::Disk;
use crate::environment::Environment;
use crate::git::changes::Earlier;
use crate::git::commit::{Commit, SubmoduleNotAtHand};
use crate::source::{EntryKind, FileSource, MAX_WALKED_ENTRIES, Resolved, is_absence};
use iac_graph::{Blind, Difference, DifferenceKind};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A commit, and what is needed to compare it with the disk.
#[derive(Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub(crate) commit: &'a Commit,
    /// The top of the work tree.
    pub(crate) top: &'a Path,
    pub(crate) environment: &'a Environment,
}

/// How far below a folder to look.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    /// Only at what is directly in it.
    Entries,
    Any,
}

/// What a path leads to on one side, if anything.
type Side = Result<Option<Resolved>, Blind>;

impl Comparison<'_> {
    /// Every difference at or below `path`, in the order of their paths.
    pub(crate) fn differences(self, path: &Path, depth: Depth) -> Vec<Difference> {
        let mut walk = Walk {
            comparison: self,
            depth,
            entered: Vec::new(),
            entries_seen: 0,
            found: Vec::new(),
        };

        let earlier = side(self.commit.resolve(path));
        walk.compare(path, earlier, side(Disk.resolve(path)));

        if walk.entries_seen > MAX_WALKED_ENTRIES {
            walk.note(path, DifferenceKind::Unknown(Blind::Unreadable));
        }
        walk.found
    }

    /// Both paths are of files, and have no link in them.
    fn compare_files(self, earlier: &Path, present: &Path) -> Option<DifferenceKind> {
        let blob = match self.commit.earlier(earlier) {
            Some(Earlier::File(blob)) => Some(blob),
            _ => None,
        };
        if blob.is_some_and(|blob| blob.has_other_mode) {
            return Some(DifferenceKind::Content);
        }

        if blob.is_some() || earlier != present {
            let contents = Disk
                .read(present)
                .and_then(|present| Ok((self.commit.read(earlier)?, present)));

            match contents {
                Ok((earlier, present)) if earlier == present => {}
                Ok(_) => return Some(DifferenceKind::Content),
                Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                    return Some(DifferenceKind::Content);
                }
                Err(_) => return Some(DifferenceKind::Unknown(Blind::Unreadable)),
            }
        }

        // They are the same, but that says nothing if the old one was taken from the disk on trust.
        if blob.is_some() || self.commit.changes.tracked.contains(earlier) {
            None
        } else if earlier.starts_with(self.top) {
            Some(DifferenceKind::Unknown(Blind::Ignored))
        } else {
            Some(DifferenceKind::Unknown(Blind::OutsideRepository))
        }
    }

    /// Git cannot say where such a link used to lead.
    fn passes_an_ignored_link(self, path: &Path) -> bool {
        let mut links = Vec::new();
        self.commit.trace(path, &mut links).ok();

        links.iter().any(|link| {
            link.starts_with(self.top)
                && self.commit.earlier(link).is_none()
                && !self.commit.changes.tracked.contains(link)
                && !self.belongs_to_a_tool(link)
        })
    }

    /// Whether git or `init` keeps this path for itself.
    fn belongs_to_a_tool(self, path: &Path) -> bool {
        path.ends_with(".git") || self.environment.is_made_by_init(path, self.top)
    }
}

struct Walk<'a> {
    comparison: Comparison<'a>,
    depth: Depth,
    /// The pairs of folders around the one being compared, by which a loop of links is noticed.
    entered: Vec<[Option<PathBuf>; 2]>,
    entries_seen: usize,
    found: Vec<Difference>,
}

impl Walk<'_> {
    /// `path` is the caller's spelling, which led to `earlier` and leads to `present`.
    fn compare(&mut self, path: &Path, earlier: Side, present: Side) {
        let (earlier, present) = match (earlier, present) {
            (Ok(earlier), Ok(present)) => (earlier, present),
            (Err(blind), _) | (_, Err(blind)) => {
                return self.note(path, DifferenceKind::Unknown(blind));
            }
        };

        let mut sides = earlier.iter().chain(&present);
        if sides.all(|side| self.comparison.belongs_to_a_tool(&side.path)) {
            return;
        }

        let (earlier_folder, earlier_file) = folder_or_file(earlier);
        let (present_folder, present_file) = folder_or_file(present);

        match (earlier_file, present_file) {
            (None, None) => {}
            (Some(earlier), Some(present)) => {
                if let Some(kind) = self.comparison.compare_files(&earlier, &present) {
                    self.note(path, kind);
                } else if path != earlier && self.comparison.passes_an_ignored_link(path) {
                    self.note(path, DifferenceKind::Unknown(Blind::Ignored));
                }
            }
            (Some(_), None) | (None, Some(_)) => self.note(path, DifferenceKind::Presence),
        }

        let may_enter = self.depth == Depth::Any || self.entered.is_empty();
        if may_enter
            && (earlier_folder.is_some() || present_folder.is_some())
            && let Err(blind) = self.compare_folders(path, [earlier_folder, present_folder])
        {
            self.note(path, DifferenceKind::Unknown(blind));
        }
    }

    fn compare_folders(&mut self, path: &Path, folders: [Option<PathBuf>; 2]) -> Result<(), Blind> {
        let top = self.comparison.top;
        if folders.iter().flatten().any(|real| !real.starts_with(top)) {
            return Err(Blind::OutsideRepository);
        }
        if self.entered.contains(&folders) || self.entries_seen > MAX_WALKED_ENTRIES {
            return Ok(());
        }

        let mut earlier = content(self.comparison.commit, folders[0].as_deref())?;
        let mut present = content(&Disk, folders[1].as_deref())?;
        let names: BTreeSet<OsString> = earlier.keys().chain(present.keys()).cloned().collect();
        self.entries_seen += names.len();

        self.entered.push(folders);
        for name in names {
            self.compare(
                &path.join(&name),
                earlier.remove(&name).unwrap_or(Ok(None)),
                present.remove(&name).unwrap_or(Ok(None)),
            );
        }
        self.entered.pop();

        Ok(())
    }

    fn note(&mut self, path: &Path, kind: DifferenceKind) {
        let path = path.to_owned();
        self.found.push(Difference { path, kind });
    }
}

/// What each name in a folder leads to.
fn content(
    source: &dyn FileSource,
    folder: Option<&Path>,
) -> Result<BTreeMap<OsString, Side>, Blind> {
    let mut content = BTreeMap::new();
    if let Some(folder) = folder {
        for entry in source.list(folder).map_err(|error| blindness(&error))? {
            let found = side(source.resolve_entry(folder, &entry));
            content.insert(entry.name, found);
        }
    }
    Ok(content)
}

fn folder_or_file(found: Option<Resolved>) -> (Option<PathBuf>, Option<PathBuf>) {
    match found {
        Some(found) if found.kind == EntryKind::Folder => (Some(found.path), None),
        Some(found) => (None, Some(found.path)),
        None => (None, None),
    }
}

fn side(resolved: io::Result<Resolved>) -> Side {
    match resolved {
        Ok(found) => Ok(Some(found)),
        // No file can have a name that is too long, or that holds a forbidden character.
        Err(error)
            if is_absence(&error)
                || matches!(
                    error.kind(),
                    ErrorKind::InvalidFilename | ErrorKind::InvalidInput
                ) =>
        {
            Ok(None)
        }
        Err(error) => Err(blindness(&error)),
    }
}

fn blindness(error: &io::Error) -> Blind {
    match error.get_ref() {
        Some(reason) if reason.is::<SubmoduleNotAtHand>() => Blind::Submodule,
        _ => Blind::Unreadable,
    }
}
