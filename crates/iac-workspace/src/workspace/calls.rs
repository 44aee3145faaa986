//! Where a module call leads: a local folder, or what `init` installed.

use super::Workspace;
use crate::manifest::{Manifest, Wanted};
use crate::module_cache::{ModuleCache, Request};
use iac_model::{Declaration, Module, ModuleSource, Slot};
use iac_sema::{Loader, Unavailable, normalize_path};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// The folder of a call whose source is a local path.
    pub fn local_source(&self, call: Declaration) -> Option<PathBuf> {
        let source = wanted_by(call).source?;
        // Terragrunt copies the subfolders of a unit over those of its source.
        if let Some(unit) = &call.module.unit_folder
            && *unit != call.module.folder
            && let Some(copied) = self.local_folder(unit, source)
            && copied.starts_with(unit)
            && self.folder(&copied).has_configuration()
        {
            return Some(copied);
        }

        let caller = self.folder(&call.module.folder);

        // Any part of the path may be a link, or become one.
        if self.tracker().is_on() && source.starts_with('.') {
            self.tracker()
                .file(&normalize_path(&caller.path.join(source)));
        }
        if let Some(known) = caller.called.lock().get(source) {
            return Some(known.clone());
        }

        let path = self.local_folder(&caller.path, source)?;
        self.cache.note_call(&caller.path, &path);
        caller.called.lock().insert(source.to_owned(), path.clone());
        Some(path)
    }

    /// Where `iac-ls fetch` puts modules.
    pub fn module_cache(&self) -> Option<&ModuleCache> {
        self.environment.module_cache()
    }

    /// Has the units look for their sources again.
    pub fn notice_fetched_modules(&self) {
        if let Some(cache) = self.module_cache() {
            self.invalidate(&cache.sources());
        }
    }

    /// The innermost call on the way to a module that is written in the user's own files.
    pub fn own_call<'a>(
        &self,
        tree: &'a iac_sema::ModuleTree,
        scope: iac_sema::ScopeId,
    ) -> Option<Declaration<'a>> {
        let mut calls = tree.calls_to(scope).into_iter().map(|call| call.block);
        calls.rfind(|call| !self.is_installed(&call.module.folder))
    }

    /// Whether `init` or `iac-ls fetch` put this path there, so that an edit to it would be lost.
    pub fn is_installed(&self, path: &Path) -> bool {
        self.environment.installing_root(path).is_some()
            || self.environment.fetched_package(path).is_some()
    }

    /// Where `source` leads from `folder`, if it is local.
    pub(super) fn local_folder(&self, folder: &Path, source: &str) -> Option<PathBuf> {
        if !ModuleSource::parse(source).is_local() {
            return None;
        }
        Some(self.follow(folder, Path::new(&source.replace('\\', "/"))))
    }

    /// Follows links as the system does, but keeps the spelling of `folder` where that leads to
    /// the same place.
    pub(super) fn follow(&self, folder: &Path, relative: &Path) -> PathBuf {
        let real = |path: &Path| Some(self.source().resolve(path).ok()?.path);

        let joined = folder.join(relative);
        let spelt = normalize_path(&joined);
        let Some(target) = real(&joined) else {
            return spelt;
        };
        if target == spelt {
            return spelt;
        }

        let passes_no_link =
            real(folder).is_some_and(|base| normalize_path(&base.join(relative)) == target);
        if passes_no_link && real(&spelt).as_ref() == Some(&target) {
            spelt
        } else {
            target
        }
    }

    /// The manifest of a root, if it is initialised. This does not count as consulting it.
    pub(super) fn manifest(&self, root: &Path) -> Option<Arc<Manifest>> {
        let folder = self.environment.modules_folder(root);
        let read = || Manifest::read(self.source(), &folder).map(Arc::new);

        self.cache.remember(&self.cache.manifests, &folder, read)
    }

    pub(super) fn consult_manifest(&self, root: &Path) {
        if self.tracker().is_on() {
            self.tracker()
                .folder(&self.environment.modules_folder(root));
        }
    }

    /// The folder in which `root` has the module for `call`, whose key is `key` there.
    pub(super) fn installed_folder(
        &self,
        root: &Path,
        call: Declaration,
        key: &str,
    ) -> Result<PathBuf, Unavailable> {
        let wanted = wanted_by(call);

        self.consult_manifest(root);
        let manifest = self.manifest(root).ok_or(wanted.when_not_installed())?;
        let path = normalize_path(&root.join(manifest.folder_of(key, wanted)?));

        self.cache.note_call(&call.module.folder, &path);
        if !self.folder(&path).exists {
            return Err(Unavailable::NotInstalled);
        }
        Ok(path)
    }
}

/// Loads as a run in the root would, from that root's own manifest, and else from what was fetched.
impl Loader for Workspace {
    fn load(
        &self,
        root: &Module,
        call: Declaration,
        key: &str,
    ) -> Result<Arc<Module>, Unavailable> {
        self.load_installed(root, call, key)
            .or_else(|reason| self.load_fetched(root, call, reason))
    }
}

impl Workspace {
    /// `reason` is why `init` has not provided the module.
    pub(super) fn load_fetched(
        &self,
        root: &Module,
        call: Declaration,
        reason: Unavailable,
    ) -> Result<Arc<Module>, Unavailable> {
        let cache = match self.module_cache() {
            Some(cache) if reason.is_remote() => cache,
            _ => return Err(reason),
        };

        let Some(request) = Request::of(call) else {
            return Err(reason);
        };

        if self.tracker().is_on() {
            self.tracker().file(&cache.record(&request));
        }
        let path = cache.folder_of(&request).ok_or(reason)?;
        self.cache.note_call(&call.module.folder, &path);
        Ok(self.folder(&path).module(root.engine))
    }

    pub(super) fn load_installed(
        &self,
        root: &Module,
        call: Declaration,
        key: &str,
    ) -> Result<Arc<Module>, Unavailable> {
        if let Some(components) = self.load_components(call) {
            return components;
        }

        let path = match self.local_source(call) {
            Some(path) => path,
            None => self.installed_folder(&root.folder, call, key)?,
        };

        // Terraform refuses a path that leaves a downloaded package.
        let package = self.environment.fetched_package(&call.module.folder);
        if self.local_source(call).is_some()
            && package.is_some_and(|package| !path.starts_with(package))
        {
            return Err(Unavailable::Missing);
        }

        let folder = self.folder(&path);
        if !folder.exists {
            return Err(Unavailable::Missing);
        }
        Ok(folder.module(root.engine))
    }
}

fn wanted_by(call: Declaration<'_>) -> Wanted<'_> {
    Wanted {
        source: call.text(Slot::Source),
        version: call.text(Slot::Version),
    }
}
