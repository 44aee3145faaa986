//! Finding the paths at which a work tree differs from a commit.
//!
//! Only git's plumbing is used. `git diff` obeys many settings, and writes to the index.

use super::blob::{Blob, Form, NAMES_PER_COMMAND, hash_files};
use super::objects::{Batch, link_targets};
use super::{GitError, IndexEntry, Mode, Repository, path_from_bytes, records, run};
use crate::disk::real_path;
use crate::environment::Environment;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// How a work tree and its submodules differ from a commit. Paths are absolute, without links.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) earlier: BTreeMap<PathBuf, Earlier>,
    /// A file that is neither here nor in `earlier` is one that git ignores.
    pub(crate) tracked: FxHashSet<PathBuf>,
}

/// What the commit has at a path.
pub(crate) enum Earlier {
    Absent,
    File(Blob),
    /// With its target, if that can be read.
    Link(Option<PathBuf>),
    /// A folder whose content is not to be looked for on the disk.
    Folder,
    /// A submodule whose checkout or old commit is not at hand.
    Submodule,
}

/// What the commit has at a path that may or may not really differ.
struct Suspect {
    mode: Mode,
    object: String,
    present_mode: Mode,
}

/// By path from the top.
type Suspects = BTreeMap<PathBuf, Suspect>;

impl Changes {
    /// `commit` is the full name of one. What `init` installed is left out.
    pub(crate) fn since(
        repository: Repository,
        commit: &str,
        environment: &Environment,
    ) -> Result<Self, GitError> {
        let top = repository.top.clone();
        let mut changes = Self::default();

        changes.add_repository(&Arc::new(repository), commit, environment)?;
        changes.restore_folders(&top);
        Ok(changes)
    }

    fn add_repository(
        &mut self,
        repository: &Arc<Repository>,
        commit: &str,
        environment: &Environment,
    ) -> Result<(), GitError> {
        let top = &repository.top;
        let index = repository.index()?;

        let mut suspects = listed_by_diff(repository, commit)?;
        add_passed_over(&mut suspects, repository, &index);
        add_untracked(&mut suspects, repository)?;
        suspects.retain(|name, _| !environment.is_made_by_init(&top.join(name), top));

        let paths = index.iter().map(|entry| top.join(&entry.name));
        self.tracked.extend(paths);

        let mut files = Vec::new();
        let mut links = Vec::new();
        for (name, suspect) in &suspects {
            let path = top.join(name);
            match suspect.mode {
                Mode::File | Mode::Executable => files.push((name.as_path(), suspect)),
                Mode::Link => links.push((path, suspect.object.as_str())),
                Mode::Submodule => self.add_submodule(path, &suspect.object, environment),
                Mode::Absent => {
                    self.earlier.insert(path, Earlier::Absent);
                }
            }
        }

        self.add_files(repository, files);
        self.add_links(repository, links);
        Ok(())
    }

    fn add_submodule(&mut self, path: PathBuf, commit: &str, environment: &Environment) {
        if is_real(&path) && path.join(".git").exists() {
            // With a damaged `.git`, git would answer for the repository around it.
            let is_compared = Repository::around(&path, &Environment::default())
                .ok()
                .filter(|found| found.top == path)
                .is_some_and(|found| {
                    self.add_repository(&Arc::new(found), commit, environment)
                        .is_ok()
                });
            if is_compared {
                return;
            }
        }

        self.earlier.insert(path, Earlier::Submodule);
    }

    /// Git suspects any file whose time changed, so the content has the last word.
    fn add_files(&mut self, repository: &Arc<Repository>, files: Vec<(&Path, &Suspect)>) {
        let (present, gone): (Vec<_>, Vec<_>) = files.into_iter().partition(|(name, _)| {
            let path = repository.top.join(name);
            path.is_file() && is_real(&path)
        });

        let gone_form = if may_convert(repository, &gone) {
            Form::Converted
        } else {
            Form::Raw
        };
        let mut changed: Vec<_> = gone
            .into_iter()
            .map(|(name, suspect)| (name, suspect, gone_form))
            .collect();

        let names: Vec<&Path> = present.iter().map(|(name, _)| *name).collect();
        let raw = hash_files(repository, &names, Form::Raw);
        let converted = hash_files(repository, &names, Form::Converted);

        for (position, (name, suspect)) in present.into_iter().enumerate() {
            let (raw, converted) = (&raw[position], &converted[position]);
            let is_same = converted.as_ref() == Some(&suspect.object);

            if is_same && !suspect.has_other_mode() {
                self.tracked.insert(repository.top.join(name));
            } else if raw == converted {
                changed.push((name, suspect, Form::Raw));
            } else {
                changed.push((name, suspect, Form::Converted));
            }
        }

        self.add_blobs(repository, changed);
    }

    fn add_blobs(&mut self, repository: &Arc<Repository>, files: Vec<(&Path, &Suspect, Form)>) {
        // Other files are seldom read, and may be large.
        let is_batched =
            |name: &Path, form| form == Form::Raw && iac_model::FileKind::of(name).is_some();

        let batched = files
            .iter()
            .filter(|(name, _, form)| is_batched(name, *form));
        let objects = batched.map(|(_, old, _)| old.object.clone()).collect();
        let batch = Arc::new(Batch::new(repository.clone(), objects));

        for (name, old, form) in files {
            let blob = Blob {
                repository: repository.clone(),
                name: name.to_owned(),
                object: old.object.clone(),
                form,
                has_other_mode: old.has_other_mode(),
                batch: is_batched(name, form).then(|| batch.clone()),
                content: OnceLock::new(),
            };

            self.earlier
                .insert(repository.top.join(name), Earlier::File(blob));
        }
    }

    fn add_links(&mut self, repository: &Repository, links: Vec<(PathBuf, &str)>) {
        let objects: Vec<&str> = links.iter().map(|(_, object)| *object).collect();
        let targets = link_targets(repository, &objects);

        for ((path, _), target) in links.into_iter().zip(targets) {
            let is_same = target.is_some()
                && target == fs::read_link(&path).ok()
                && path.parent().is_some_and(is_real);
            if is_same {
                self.tracked.insert(path);
            } else {
                self.earlier.insert(path, Earlier::Link(target));
            }
        }
    }

    /// Git records no folders, so those that are gone follow from what was in them.
    fn restore_folders(&mut self, top: &Path) {
        let mut folders = FxHashSet::default();
        for (path, earlier) in &self.earlier {
            if !matches!(earlier, Earlier::Absent) {
                let above = path.ancestors().skip(1);
                folders.extend(above.take_while(|folder| *folder != top));
            }
        }

        // Outer folders come first, since all that is in a restored folder is restored too.
        let mut folders: Vec<PathBuf> = folders.into_iter().map(Path::to_owned).collect();
        folders.sort();

        for folder in folders {
            let is_replaced = folder
                .ancestors()
                .take(2)
                .any(|path| self.earlier.contains_key(path));
            let is_still_there = fs::symlink_metadata(&folder).is_ok_and(|found| found.is_dir());

            if is_replaced || !is_still_there {
                self.earlier.insert(folder, Earlier::Folder);
            }
        }
    }
}

impl Suspect {
    /// Reads `:OLD_MODE NEW_MODE OLD_OBJECT NEW_OBJECT STATUS`.
    fn parse(record: &[u8]) -> Option<Self> {
        let mut fields = str::from_utf8(record).ok()?.strip_prefix(':')?.split(' ');

        Some(Self {
            mode: Mode::parse(fields.next()?)?,
            present_mode: Mode::parse(fields.next()?)?,
            object: fields.next()?.to_owned(),
        })
    }

    fn has_other_mode(&self) -> bool {
        self.present_mode != self.mode && self.present_mode != Mode::Absent
    }
}

/// Whether a checkout could change any of these files, by their attributes or by `core.autocrlf`.
fn may_convert(repository: &Repository, files: &[(&Path, &Suspect)]) -> bool {
    if files.is_empty() {
        return false;
    }

    let mut setting =
        repository.command(&["config", "--default", "false", "--get", "core.autocrlf"]);
    if !run(&mut setting).is_ok_and(|answer| matches!(answer.trim_ascii(), b"false" | b"input")) {
        return true;
    }

    files.chunks(NAMES_PER_COMMAND).any(|files| {
        let mut attributes = repository.command(&["check-attr", "--all", "--"]);
        attributes.args(files.iter().map(|(name, _)| name));
        !run(&mut attributes).is_ok_and(|answer| answer.is_empty())
    })
}

fn listed_by_diff(repository: &Repository, commit: &str) -> Result<Suspects, GitError> {
    let listing = run(&mut repository.command(&[
        "diff-index",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        // This wins over the settings that hide a submodule. Its files are compared apart.
        "--ignore-submodules=dirty",
        commit,
        "--",
    ]))?;

    let mut suspects = Suspects::new();
    let mut records = records(&listing);
    while let Some(record) = records.next() {
        let suspect = Suspect::parse(record).ok_or(GitError::Malformed)?;
        let name = records.next().ok_or(GitError::Malformed)?;
        suspects.insert(path_from_bytes(name), suspect);
    }
    Ok(suspects)
}

/// Adds the paths whose content the diff did not look at. The index has them as the commit does.
fn add_passed_over(suspects: &mut Suspects, repository: &Repository, index: &[IndexEntry]) {
    let is_sparse = index.iter().any(|entry| entry.skips_work_tree) && {
        let mut command = repository.command(&["config", "--bool", "core.sparseCheckout"]);
        run(&mut command).is_ok_and(|answer| answer.starts_with(b"true"))
    };

    for entry in index {
        if !entry.is_assumed_unchanged && !entry.skips_work_tree && entry.mode != Mode::Submodule {
            continue;
        }

        // What a sparse checkout leaves out was not removed.
        if is_sparse
            && entry.skips_work_tree
            && fs::symlink_metadata(repository.top.join(&entry.name)).is_err()
        {
            continue;
        }

        suspects.entry(entry.name.clone()).or_insert(Suspect {
            mode: entry.mode,
            object: entry.object.clone(),
            present_mode: entry.mode,
        });
    }
}

fn add_untracked(suspects: &mut Suspects, repository: &Repository) -> Result<(), GitError> {
    let mut command = repository.command(&["ls-files", "--others", "--exclude-standard", "-z"]);

    for record in records(&run(&mut command)?) {
        // A repository inside this one is listed as a folder.
        let name = path_from_bytes(record.strip_suffix(b"/").unwrap_or(record));
        suspects.entry(name).or_insert(Suspect {
            mode: Mode::Absent,
            object: String::new(),
            present_mode: Mode::File,
        });
    }
    Ok(())
}

/// Whether `path` exists, with no link on the way to it.
fn is_real(path: &Path) -> bool {
    real_path(path).is_ok_and(|real| real == path)
}
