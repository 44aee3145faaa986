//! The files of one folder, parsed.

use crate::{Buffers, DETACHED, MAX_FILE_SIZE, Workspace, read_source};
use iac_model::{Engine, FileKind, Module, Source, SourceFile};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) const LOCK_FILE: &str = ".terraform.lock.hcl";

pub struct Folder {
    pub path: PathBuf,
    /// By name.
    pub files: Vec<Arc<SourceFile>>,
    /// The folder itself is among them if it is there but cannot be listed.
    pub unreadable: Vec<Unreadable>,
    pub exists: bool,
    pub(crate) lock_file: Option<Arc<SourceFile>>,
    buffers: Option<Arc<Buffers>>,
    /// The folders that its symbolic links lead into.
    linked: Vec<(PathBuf, u64)>,
    needs_tofu: OnceLock<bool>,
    modules: [OnceLock<Arc<Module>>; 2],
    /// Where each local module source leads.
    pub(crate) called: parking_lot::Mutex<FxHashMap<String, PathBuf>>,
}

#[derive(Clone)]
pub struct Unreadable {
    pub path: PathBuf,
    pub reason: String,
    /// Terraform could read it; it only passes our limit.
    pub is_too_large: bool,
}

impl Unreadable {
    pub(crate) fn new(path: PathBuf, error: &io::Error) -> Self {
        Self {
            path,
            reason: error.to_string(),
            is_too_large: error.kind() == ErrorKind::FileTooLarge,
        }
    }
}

impl Folder {
    pub fn module(&self, engine: Engine) -> Arc<Module> {
        let build = || {
            let is_needed = |file: &&Unreadable| {
                file.path == self.path || FileKind::of(&file.path) == Some(FileKind::Configuration)
            };
            let mut unreadable: Vec<_> = self
                .unreadable
                .iter()
                .filter(is_needed)
                .map(|file| (file.path.clone(), file.reason.clone()))
                .collect();
            unreadable.extend(self.is_detached().then(|| {
                (
                    self.path.clone(),
                    "the buffer is not saved in a module's folder".to_owned(),
                )
            }));
            Arc::new(Module::new(
                self.path.clone(),
                engine,
                &self.files,
                unreadable,
            ))
        };
        self.modules[engine as usize].get_or_init(build).clone()
    }

    pub fn is_detached(&self) -> bool {
        self.path.starts_with(DETACHED)
    }

    pub fn has_configuration(&self) -> bool {
        self.files
            .iter()
            .any(|file| file.kind == FileKind::Configuration)
            || self
                .unreadable
                .iter()
                .any(|file| FileKind::of(&file.path) == Some(FileKind::Configuration))
    }
}

impl Workspace {
    /// `path` must be absolute, with no `.` or `..` in it.
    pub fn folder(&self, path: &Path) -> Arc<Folder> {
        let buffers = self.buffers.get(path);
        let epoch = self.cache.epoch(path);
        let earlier = self.cache.folders.lock().get(path.as_os_str()).cloned();
        let is_disk_same = |(read_at, folder): &(u64, Arc<Folder>)| {
            *read_at == epoch
                && folder
                    .linked
                    .iter()
                    .all(|(target, seen)| self.cache.epoch(target) == *seen)
        };
        let is_current = |entry: &(u64, Arc<Folder>)| {
            is_disk_same(entry)
                && entry.1.buffers.as_ref().map(Arc::as_ptr) == buffers.map(Arc::as_ptr)
        };
        let folder = match earlier {
            Some(entry) if is_current(&entry) => entry.1,
            _ => {
                let reading = Reading {
                    path,
                    buffers,
                    is_disk_same: earlier.as_ref().is_some_and(is_disk_same),
                    earlier: earlier.as_ref().map(|entry| &*entry.1),
                };
                let fresh = Arc::new(reading.folder(self));
                let mut folders = self.cache.folders.lock();
                // If another thread got there first, everyone should share its copy.
                let shared = folders
                    .get(path.as_os_str())
                    .filter(|entry| is_current(entry))
                    .map_or(fresh, |entry| entry.1.clone());
                folders.insert(path.into(), (epoch, shared.clone()));
                shared
            }
        };
        std::iter::once(path)
            .chain(folder.linked.iter().map(|(target, _)| target.as_path()))
            .for_each(|each| self.consult(each));
        folder
    }

    /// The module in a folder, as its own engine reads it.
    pub fn module(&self, path: &Path) -> Arc<Module> {
        let folder = self.folder(path);
        let detected = || {
            let needs_tofu = *folder
                .needs_tofu
                .get_or_init(|| folder.files.iter().any(|file| file.needs_tofu()));
            if needs_tofu {
                Engine::Tofu
            } else {
                Engine::Terraform
            }
        };
        folder.module(
            self.options
                .engine
                .or_else(|| self.settings(path).engine)
                .unwrap_or_else(detected),
        )
    }

    /// Frees a folder's trees, unless another module calls it and so may need them.
    pub fn release(&self, path: &Path) {
        if !self.cache.callers.lock().contains_key(path.as_os_str()) {
            let entry = self.cache.folders.lock().remove(path.as_os_str());
            drop(entry);
        }
    }
}

struct Reading<'a> {
    path: &'a Path,
    buffers: Option<&'a Arc<Buffers>>,
    earlier: Option<&'a Folder>,
    is_disk_same: bool,
}

/// Where a file's text comes from.
enum Origin<'a> {
    Disk,
    Buffer(&'a Arc<str>),
    Unchanged(Result<&'a Arc<SourceFile>, &'a Unreadable>),
}

impl<'a> Reading<'a> {
    fn folder(&self, workspace: &Workspace) -> Folder {
        let mut folder = Folder {
            path: self.path.to_owned(),
            files: Vec::new(),
            unreadable: Vec::new(),
            exists: true,
            lock_file: None,
            buffers: self.buffers.cloned(),
            linked: Vec::new(),
            needs_tofu: OnceLock::new(),
            modules: Default::default(),
            called: Default::default(),
        };
        let mut origins = self
            .unchanged(&mut folder)
            .unwrap_or_else(|| self.listed(&mut folder, workspace));
        for (name, text) in self.buffers.into_iter().flat_map(|buffers| buffers.iter()) {
            match text {
                Some(text) if kind_of(name).is_some() => {
                    origins.insert(name.clone(), Origin::Buffer(text))
                }
                _ => origins.remove(name),
            };
        }
        folder.exists |= !origins.is_empty();
        let origins: Vec<_> = origins.into_iter().collect();
        let file = |(name, origin): &(OsString, Origin)| self.file(name, origin);
        let is_heavy = origins
            .iter()
            .filter(|(_, origin)| matches!(origin, Origin::Disk))
            .count()
            > 4;
        let files: Vec<_> = if is_heavy {
            origins.par_iter().map(file).collect()
        } else {
            origins.iter().map(file).collect()
        };
        for file in files {
            match file {
                Ok(file) if file.path().file_name() == Some(LOCK_FILE.as_ref()) => {
                    folder.lock_file = Some(file)
                }
                Ok(file) => folder.files.push(file),
                Err(unreadable) => folder.unreadable.push(unreadable),
            }
        }
        folder
    }

    /// While only buffers change, the disk need not be touched.
    fn unchanged(&self, folder: &mut Folder) -> Option<BTreeMap<OsString, Origin<'a>>> {
        let earlier = self.earlier.filter(|earlier| {
            self.is_disk_same && earlier.unreadable.iter().all(|file| file.path != self.path)
        })?;
        let is_still_open = |name| {
            self.buffers
                .is_some_and(|buffers| buffers.contains_key(name))
        };
        if !earlier
            .buffers
            .iter()
            .flat_map(|buffers| buffers.keys())
            .all(is_still_open)
        {
            return None;
        }
        (folder.exists, folder.linked) = (earlier.exists, earlier.linked.clone());
        folder.called = earlier.called.lock().clone().into();
        let readable = earlier
            .files
            .iter()
            .chain(&earlier.lock_file)
            .map(|file| (file.path(), Ok(file)));
        let all = readable.chain(
            earlier
                .unreadable
                .iter()
                .map(|file| (file.path.as_path(), Err(file))),
        );
        all.map(|(path, file)| Some((path.file_name()?.to_owned(), Origin::Unchanged(file))))
            .collect()
    }

    fn listed(&self, folder: &mut Folder, workspace: &Workspace) -> BTreeMap<OsString, Origin<'a>> {
        let entries = std::fs::read_dir(self.path)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .unwrap_or_else(|error| {
                folder.exists =
                    !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
                folder.unreadable.extend(
                    folder
                        .exists
                        .then(|| Unreadable::new(self.path.to_owned(), &error)),
                );
                Vec::new()
            });
        let mut origins = BTreeMap::new();
        for entry in entries
            .iter()
            .filter(|entry| kind_of(&entry.file_name()).is_some())
        {
            let kind = entry.file_type().ok();
            if kind.is_some_and(|kind| kind.is_symlink())
                && let Some(target) = dunce::canonicalize(entry.path())
                    .ok()
                    .as_deref()
                    .and_then(Path::parent)
            {
                folder
                    .linked
                    .push((target.to_owned(), workspace.cache.epoch(target)));
            }
            if !kind.is_some_and(|kind| kind.is_dir()) {
                origins.insert(entry.file_name(), Origin::Disk);
            }
        }
        origins
    }

    fn file(&self, name: &OsString, origin: &Origin) -> Result<Arc<SourceFile>, Unreadable> {
        let path = || self.path.join(name);
        let source = match origin {
            Origin::Unchanged(file) => return file.cloned().map_err(Unreadable::clone),
            Origin::Buffer(text) if text.len() as u64 > MAX_FILE_SIZE => {
                return Err(Unreadable::new(path(), &ErrorKind::FileTooLarge.into()));
            }
            Origin::Buffer(text) => Source::new(path(), Arc::clone(text), false),
            Origin::Disk => {
                read_source(&path()).map_err(|error| Unreadable::new(path(), &error))?
            }
        };
        let earlier = self.earlier.and_then(|folder| {
            folder
                .files
                .binary_search_by(|file| file.path().file_name().cmp(&Some(name)))
                .ok()
                .map(|index| &folder.files[index])
        });
        Ok(match earlier {
            Some(same)
                if same.source.text == source.text && same.source.is_lossy == source.is_lossy =>
            {
                same.clone()
            }
            _ => Arc::new(SourceFile::parse(
                source,
                kind_of(name).unwrap_or(FileKind::Generic),
                earlier.map(|file| &**file),
            )),
        })
    }
}

fn kind_of(name: &OsString) -> Option<FileKind> {
    if name == LOCK_FILE {
        Some(FileKind::Generic)
    } else {
        FileKind::of(Path::new(name))
    }
}
