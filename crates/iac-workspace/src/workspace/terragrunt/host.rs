//! The files and the environment, as Terragrunt's functions see them.

use crate::module_cache::Request;
use crate::secret_names::is_credential;
use crate::source::{EntryKind, is_absence};
use crate::workspace::Workspace;
use iac_model::{FileKind, SourceFile};
use iac_sema::{Files, normalize_path, relative_path};
use iac_terragrunt::Host;
use iac_value::{FileError, Type, Value};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What is known of the outputs of dependencies.
#[derive(Clone, Copy)]
pub(super) enum Outputs<'a> {
    Untyped,
    Typed,
    /// With a test of whether an output of a unit, or else any, may change.
    Changing(&'a dyn Fn(&Path, Option<&str>) -> bool),
}

pub(super) struct WorkspaceHost<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    outputs: Outputs<'a>,
    repository: OnceCell<Option<PathBuf>>,
}

impl<'a> WorkspaceHost<'a> {
    pub(super) fn new(workspace: &'a Workspace, folder: &'a Path, outputs: Outputs<'a>) -> Self {
        Self {
            workspace,
            folder,
            outputs,
            repository: OnceCell::new(),
        }
    }

    /// Not every folder up to the top of the disk is worth watching for a file to appear.
    fn is_worth_watching(&self, path: &Path) -> bool {
        let repository = self
            .repository
            .get_or_init(|| self.workspace.repository_of(self.folder));
        path.starts_with(repository.as_deref().unwrap_or(self.folder))
            || path
                .parent()
                .is_none_or(|holder| !self.folder.starts_with(holder))
    }
}

impl Host for WorkspaceHost<'_> {
    fn parsed(&self, path: &Path) -> Result<Arc<SourceFile>, FileError> {
        if FileKind::of(path).is_some()
            && let Some(file) = self.workspace.file(path)
        {
            return Ok(file);
        }

        let source = self.workspace.other_source(path);
        let source = source.map_err(|error| {
            if is_absence(&error) {
                FileError::Missing
            } else {
                FileError::Unknown
            }
        })?;

        // Terragrunt takes JSON of any name for a configuration.
        let kind = if source.name().ends_with(".json") {
            FileKind::Terragrunt
        } else {
            FileKind::Generic
        };
        Ok(Arc::new(SourceFile::parse(source, kind, None)))
    }

    fn exists(&self, path: &Path) -> bool {
        let workspace = self.workspace;
        let is_there = workspace.files.buffers.get(path).is_some() || workspace.is_on_disk(path);

        if is_there || self.is_worth_watching(path) {
            workspace.tracker().file(path);
        }

        is_there
    }

    fn without_links(&self, path: PathBuf) -> PathBuf {
        let workspace = self.workspace;
        let mut steps = path
            .ancestors()
            .take_while(|step| !self.folder.starts_with(step));
        if !steps.any(|step| workspace.kind_on_disk(step) == Some(EntryKind::Link)) {
            return path;
        }

        // The unit itself may be reached through a link, and must stay as it is spelt.
        workspace.tracker().file(&path);
        match [self.folder, &path].map(|end| workspace.source().resolve(end)) {
            [Ok(start), Ok(end)] => {
                normalize_path(&self.folder.join(relative_path(&start.path, &end.path)))
            }
            _ => path,
        }
    }

    fn shared_path(&self, path: &Path) -> Arc<Path> {
        self.workspace.cache.paths.get(path)
    }

    fn files(&self) -> &dyn Files {
        &self.workspace.files
    }

    fn variable(&self, name: &str) -> Option<Value> {
        let text = self.workspace.environment.get(name)?.to_string_lossy();
        Some(
            Value::string(text)
                .sensitive_if(is_credential(name) || name.to_ascii_lowercase().ends_with("key")),
        )
    }

    fn repository(&self, folder: &Path) -> Option<PathBuf> {
        self.workspace.git_top(folder)
    }

    fn fetched(&self, source: &str, version: &str) -> Option<PathBuf> {
        let cache = self.workspace.module_cache()?;
        let request = Request::new(source, version);

        self.workspace.tracker().file(&cache.record(&request));
        cache.folder_of(&request)
    }

    fn output_types(&self, unit: &Path) -> Option<Type> {
        match self.outputs {
            Outputs::Typed => self.workspace.output_types(unit),
            Outputs::Untyped | Outputs::Changing(_) => None,
        }
    }

    fn may_change(&self, unit: &Path, output: Option<&str>) -> bool {
        matches!(self.outputs, Outputs::Changing(may_change) if may_change(unit, output))
    }
}
