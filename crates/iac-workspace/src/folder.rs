//! The files of one folder, parsed.

pub(crate) mod reading;

use crate::buffers::{Buffers, FolderBuffers};
use crate::epochs::Epochs;
use iac_model::{Engine, FileKind, Module, SourceFile, UnreadableFile};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Buffers that have no place on disk each get a folder under this one.
pub const DETACHED: &str = "/(unsaved)";

/// The files of the kinds that we know, directly in one folder.
pub struct Folder {
    pub path: PathBuf,
    /// By name.
    pub files: Vec<Arc<SourceFile>>,
    /// The folder itself is among them if it is there but cannot be listed.
    pub unreadable: Vec<Unreadable>,
    pub exists: bool,
    pub(crate) lock_file: Option<Arc<SourceFile>>,
    /// Those of its files that are symbolic links.
    pub(crate) links: Vec<Link>,
    /// Where each local module source leads.
    pub(crate) called: Mutex<FxHashMap<String, PathBuf>>,
    /// From before it was read.
    epoch: u64,
    buffers: Option<Arc<FolderBuffers>>,
    detected_engine: OnceLock<Engine>,
    /// By engine.
    modules: [OnceLock<Arc<Module>>; 2],
    /// In the order of [`FileKind::SIDE_KINDS`].
    side_modules: [OnceLock<Arc<Module>>; FileKind::SIDE_KINDS.len()],
}

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) path: PathBuf,
    /// `None` if it leads nowhere.
    pub(crate) target: Option<LinkTarget>,
}

/// The file that a link leads to, and how its folder was when it was read.
#[derive(Clone)]
pub(crate) struct LinkTarget {
    pub(crate) file: PathBuf,
    pub(crate) folder: PathBuf,
    epoch: u64,
    buffers: Option<Arc<FolderBuffers>>,
}

/// A file or a folder that is there, but could not be read.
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

    fn is_configuration(&self) -> bool {
        FileKind::of(&self.path) == Some(FileKind::Configuration)
    }
}

impl Folder {
    /// The module that `engine` finds here.
    pub fn module(&self, engine: Engine) -> Arc<Module> {
        let module = &self.modules[engine as usize];
        module.get_or_init(|| self.build_module(engine)).clone()
    }

    /// The module that its files of one of the [`FileKind::SIDE_KINDS`] make. Only Terraform has them.
    pub(crate) fn side_module(&self, kind: FileKind) -> Arc<Module> {
        let build = || {
            let mut unreadable = self.unreadable_files(kind);
            if kind == FileKind::Query {
                unreadable.extend(self.unreadable_configuration());
            }

            Arc::new(Module::of_files(
                kind,
                self.path.clone(),
                Engine::Terraform,
                &self.files,
                unreadable,
            ))
        };

        match FileKind::SIDE_KINDS.iter().position(|&side| side == kind) {
            Some(position) => self.side_modules[position].get_or_init(build).clone(),
            None => build(),
        }
    }

    /// Whether it only stands in for the folder of a buffer that was never saved.
    pub fn is_detached(&self) -> bool {
        self.path.starts_with(DETACHED)
    }

    /// Whether it holds a file of a module, readable or not.
    pub fn has_configuration(&self) -> bool {
        let mut kinds = self.files.iter().map(|file| file.kind);
        kinds.any(|kind| kind == FileKind::Configuration)
            || self.unreadable.iter().any(Unreadable::is_configuration)
    }

    pub(crate) fn file(&self, name: &OsStr) -> Option<&Arc<SourceFile>> {
        let by_name = |file: &Arc<SourceFile>| file.path().file_name().cmp(&Some(name));
        let position = self.files.binary_search_by(by_name).ok()?;
        Some(&self.files[position])
    }

    /// OpenTofu, if a file holds anything that only it accepts.
    pub(crate) fn detected_engine(&self) -> Engine {
        *self.detected_engine.get_or_init(|| {
            if self.files.iter().any(|file| file.needs_tofu()) {
                Engine::Tofu
            } else {
                Engine::Terraform
            }
        })
    }

    /// Whether reading it again, with these buffers, would give the same.
    pub(crate) fn is_current(&self, epochs: &Epochs, buffers: &Buffers) -> bool {
        buffers.are_still(&self.path, &self.buffers) && self.is_source_unchanged(epochs, buffers)
    }

    /// Whether all but its own buffers is as it was.
    fn is_source_unchanged(&self, epochs: &Epochs, buffers: &Buffers) -> bool {
        let is_unchanged = |target: &LinkTarget| {
            epochs.of(&target.folder) == target.epoch
                && buffers.are_still(&target.folder, &target.buffers)
        };

        let mut targets = self.links.iter().filter_map(|link| link.target.as_ref());
        epochs.of(&self.path) == self.epoch && targets.all(is_unchanged)
    }

    /// The first of its files that is a link to the file at `path`.
    pub fn link_to(&self, path: &Path) -> Option<&Path> {
        let leads_there = |link: &&Link| link.target.as_ref().is_some_and(|to| to.file == path);
        Some(&self.links.iter().find(leads_there)?.path)
    }

    /// Those of its unreadable files that could be a part of a module.
    pub(crate) fn unreadable_configuration(&self) -> Vec<UnreadableFile> {
        self.unreadable_files(FileKind::Configuration)
    }

    fn unreadable_files(&self, kind: FileKind) -> Vec<UnreadableFile> {
        let mut unreadable = Vec::new();
        for file in &self.unreadable {
            if file.path == self.path || FileKind::of(&file.path) == Some(kind) {
                unreadable.push(UnreadableFile {
                    path: file.path.clone(),
                    reason: file.reason.clone(),
                });
            }
        }
        unreadable
    }

    fn build_module(&self, engine: Engine) -> Arc<Module> {
        let mut unreadable = self.unreadable_configuration();
        if self.is_detached() {
            unreadable.push(UnreadableFile {
                path: self.path.clone(),
                reason: "the buffer is not saved in a module's folder".to_owned(),
            });
        }

        let path = self.path.clone();
        Arc::new(Module::new(path, engine, &self.files, unreadable))
    }
}

/// Whether Terraform passes over a link of this name that leads nowhere. Any other is an error.
pub(crate) fn may_dangle(path: &Path) -> bool {
    path.ends_with("terraform.tfvars") || path.ends_with("terraform.tfvars.json")
}
