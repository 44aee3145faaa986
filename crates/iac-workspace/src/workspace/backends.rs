//! The states that the roots of a repository write.

use super::Workspace;
use crate::source::EntryKind;
use crate::state_address::{Setting, StateAddress};
use crate::text_pattern::{self, ANY};
use crate::ties::Tie;
use iac_model::{Engine, FileKind, Location, Module, Nested, Section, SourceFile};
use iac_syntax::Body;
use iac_terragrunt::UnitConfig;
use iac_value::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// Where a root says that its state is kept.
    pub fn backend_location(&self, root: &Path) -> Option<Location> {
        if let Some(unit) = self.unit_config(root)
            && let Some(backend) = &unit.backend
        {
            return Some(backend.location.clone());
        }

        let module = self.run_module(root);
        let backend = module.backend()?;
        Some(
            backend.file.at(backend
                .block
                .labels
                .first()
                .unwrap_or(&backend.block.kind)
                .span),
        )
    }

    /// The other roots that are sure to write a state which this one writes.
    pub fn rivals_for_state(&self, root: &Path) -> Vec<PathBuf> {
        self.untracked().ensure_ties(root);

        let mut own = self.written_states(root).unwrap_or_default();
        own.retain(StateAddress::is_known);
        if own.is_empty() {
            return Vec::new();
        }

        self.survey_states(root);

        let ties = self.cache.ties.lock();
        let mut rivals = Vec::new();
        for state in &own {
            rivals.extend(
                ties.writers_at(state)
                    .filter(|&other| other != root)
                    .cloned(),
            );
        }
        drop(ties);

        if rivals.is_empty() || !self.writes_its_state(root) {
            return Vec::new();
        }

        let top = self.repository_of(root);
        rivals.sort();
        rivals.dedup();
        rivals.retain(|other| self.repository_of(other) == top && self.writes_its_state(other));
        rivals
    }

    /// The files that may complete the backend of a root, as `-backend-config` takes them.
    pub(crate) fn backend_files(&self, root: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut folders = vec![root.to_owned()];

        while let Some(folder) = folders.pop() {
            let entries = self.source().list(&folder).unwrap_or_default();
            let mut kinds = entries
                .iter()
                .filter_map(|entry| FileKind::of(Path::new(&entry.name)));
            if folder != root
                && kinds.any(|kind| matches!(kind, FileKind::Configuration | FileKind::Terragrunt))
            {
                continue;
            }

            self.tracker().listing(&folder);
            for entry in entries {
                let path = folder.join(&entry.name);
                if entry.kind != EntryKind::Folder {
                    paths.extend(is_backend_file(&path).then_some(path));
                } else if folder == root && !entry.name.as_encoded_bytes().starts_with(b".") {
                    folders.push(path);
                }
            }
        }

        paths.sort();
        paths
    }

    /// Whether a folder is run itself, and not only by the units that take its files.
    pub(super) fn writes_its_state(&self, folder: &Path) -> bool {
        let is_unit = self.cache.ties.lock().has_record(folder);
        if is_unit && let Some(unit) = self.untracked().unit_config(folder) {
            return self
                .why_unplanned(&unit)
                .is_none_or(|why| why == super::terragrunt::Unplanned::Excluded);
        }

        !self.is_tied_to(Tie::Runs, folder) && !self.is_tied_to(Tie::MayRun, folder)
    }

    pub(super) fn ensure_states(&self, folder: &Path) {
        if !self.cache.ties.lock().writers.contains_key(folder) {
            self.record_states(folder);
        }
    }

    pub(super) fn record_states(&self, folder: &Path) {
        let mut folders = vec![folder.to_owned()];
        if self.cache.ties.lock().has_record(folder) {
            folders.extend(self.made_by_stack(folder));
        }

        for folder in folders {
            let states = self.written_states(&folder);
            self.cache.ties.lock().set_states(&folder, states);
        }
    }

    /// One for each way in which its backend may be completed. `None` if it has no configuration.
    fn written_states(&self, folder: &Path) -> Option<Vec<StateAddress>> {
        if self.cache.ties.lock().has_record(folder)
            && let Some(unit) = self.unit_config(folder)
        {
            return Some(self.states_of_unit(&unit));
        }

        let module = self.settings_module(folder)?;
        let Some(backend) = module.backend() else {
            return Some(vec![StateAddress::new("local", &|_| None, folder)]);
        };

        Some(self.completed(backend, folder))
    }

    fn states_of_unit(&self, unit: &UnitConfig) -> Vec<StateAddress> {
        let module = self.module_of_unit(unit);

        // A relative path starts in Terragrunt's cache, where nobody reads it.
        let folder = if unit.source.is_some() {
            unit.folder.join(".terragrunt-cache")
        } else {
            unit.folder.clone()
        };

        match (&unit.backend, module.backend()) {
            (Some(remote), written) => {
                let setting = |name: &str| {
                    setting_of_value(&remote.config, name)
                        .or_else(|| setting_of_body(&written?.block.body, name))
                };
                vec![StateAddress::new(
                    remote.kind.as_deref().unwrap_or(&ANY.to_string()),
                    &setting,
                    &folder,
                )]
            }
            (None, Some(written)) => self.completed(written, &folder),
            (None, None) if module.unknown_files.is_empty() => {
                vec![StateAddress::new("local", &|_| None, &folder)]
            }
            (None, None) => vec![StateAddress::new(&ANY.to_string(), &|_| None, &folder)],
        }
    }

    fn completed(&self, backend: Nested, folder: &Path) -> Vec<StateAddress> {
        let kind = match backend.section {
            Section::Cloud => Section::Cloud.keyword(),
            _ => backend.block.label(0).unwrap_or_default(),
        };

        let with = |given: Setting| {
            StateAddress::new(
                kind,
                &|name| given(name).or_else(|| setting_of_body(&backend.block.body, name)),
                folder,
            )
        };

        let alone = with(&|_| None);
        if alone.is_known() {
            return vec![alone];
        }

        let mut states = Vec::new();
        for file in self
            .backend_files(folder)
            .iter()
            .filter_map(|path| self.var_file(path).ok())
        {
            states.push(with(&|name| setting_of_body(&file.tree.body, name)));
        }

        if states.is_empty() {
            vec![alone]
        } else {
            states
        }
    }

    /// The module of a folder or, if that is not read yet, just the files that may hold its backend.
    fn settings_module(&self, folder: &Path) -> Option<Arc<Module>> {
        let is_loaded = self.cache.folders.lock().contains_key(folder.as_os_str());
        if is_loaded || self.files.buffers.in_folder(folder).is_some() {
            return self
                .folder(folder)
                .has_configuration()
                .then(|| self.plain_module(folder));
        }

        let mut paths: Vec<PathBuf> = Vec::new();
        for entry in self.source().list(folder).ok()? {
            if FileKind::of(Path::new(&entry.name)) == Some(FileKind::Configuration) {
                paths.push(folder.join(entry.name));
            }
        }
        paths.sort();

        let mut files = Vec::new();
        for path in &paths {
            if let Ok(bytes) = self.source().read(path)
                && may_hold_backend(&bytes)
            {
                let source = iac_model::Source::from_bytes(path.clone(), &bytes);
                files.push(Arc::new(SourceFile::parse(
                    source,
                    FileKind::Configuration,
                    None,
                )));
            }
        }

        let engine = self.chosen_engine(folder).unwrap_or(Engine::Tofu);
        (!paths.is_empty())
            .then(|| Arc::new(Module::new(folder.to_owned(), engine, &files, Vec::new())))
    }
}

/// Whether a file is named as people name those for `-backend-config`.
pub(crate) fn is_backend_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((stem, ending)) = name.rsplit_once('.') else {
        return false;
    };

    let holder = path
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    let speaks_of_backend = stem.contains("backend") || holder.starts_with("backend");

    matches!(ending, "tfbackend" | "backend")
        || (speaks_of_backend && matches!(ending, "hcl" | "tfvars" | "conf" | "config"))
}

fn may_hold_backend(text: &[u8]) -> bool {
    let opens_block = |keyword: &str| {
        memchr::memmem::find_iter(text, keyword).any(|start| {
            matches!(
                text.get(start + keyword.len()),
                Some(b' ' | b'\t' | b'"' | b'{')
            )
        })
    };

    opens_block(Section::Terraform.keyword())
        && (opens_block(Section::Backend.keyword()) || opens_block(Section::Cloud.keyword()))
}

/// A setting such as `key` or `workspaces.name`, as a pattern.
fn setting_of_body(body: &Body, name: &str) -> Option<String> {
    let expr = match name.split_once('.') {
        Some((outer, inner)) => match body.block(outer) {
            Some(block) => block.body.value(inner)?,
            None => body.value(outer)?.entry(inner)?,
        },
        None => body.value(name)?,
    };

    // An empty text is how many people mark what `init` is to be given.
    let text = text_pattern::of_value(&iac_value::constant(expr))?;
    (!text.is_empty()).then_some(text)
}

/// The same, from an object.
pub(super) fn setting_of_value(settings: &Value, name: &str) -> Option<String> {
    let mut value = settings.clone();
    for part in name.split('.') {
        if value.is_unknown() {
            return Some(ANY.into());
        }

        value = value.attribute(part).ok()?;
    }

    text_pattern::of_value(&value)
}
