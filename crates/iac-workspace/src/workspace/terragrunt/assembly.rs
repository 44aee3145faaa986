//! The module that Terragrunt puts together for a unit, and what a module gets from its units.

use crate::ties::Tie;
use crate::workspace::Workspace;
use iac_graph::MissingSource;
use iac_model::{Address, Engine, FileKind, Module, SourceFile, UnreadableFile};
use iac_terragrunt::{ModuleSource, UnitConfig};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

/// Of the units that run one module, how many are searched for what it lacks.
const MAX_LENDERS: usize = 200;

impl Workspace {
    /// The files of its source, with those of its own folder and the generated ones over them.
    pub fn module_of_unit(&self, unit: &UnitConfig) -> Arc<Module> {
        self.memoized(&self.cache.unit_modules, &unit.folder, |tracked| {
            // The memo must rest on all that the unit does.
            let current = tracked.unit_config(&unit.folder);
            Arc::new(tracked.assemble(current.as_deref().unwrap_or(unit)))
        })
    }

    /// Why the files of a unit's `source` are not at hand. `None` if they are, or it has none.
    pub fn missing_source(&self, unit: &UnitConfig) -> Option<MissingSource> {
        let Some(source) = &unit.source else {
            let is_empty = !self.folder(unit.own_folder()).has_configuration();
            return (unit.has_unknown_part && is_empty).then_some(MissingSource::UnknownPart);
        };

        match (&source.folder, &source.chosen) {
            (Some(folder), _) if self.folder(folder).exists => None,
            (_, Some(ModuleSource::Local(_))) => Some(MissingSource::NoFolder),
            (_, Some(ModuleSource::Remote { source, .. }))
                if iac_model::ModuleSource::can_be_fetched(source) =>
            {
                Some(MissingSource::NotFetched)
            }
            (_, Some(ModuleSource::Remote { .. })) => Some(MissingSource::NotFetchable),
            (_, None) => Some(MissingSource::Unknown),
        }
    }

    fn assemble(&self, unit: &UnitConfig) -> Module {
        let unknown = |path: &Path, reason: &str| UnreadableFile {
            path: path.to_owned(),
            reason: reason.to_owned(),
        };
        let mut unknown_files = Vec::new();

        let mut folders = vec![self.folder(unit.own_folder())];
        if let Some(reason) = self.missing_source(unit) {
            unknown_files.push(unknown(unit.file.path(), &reason.to_string()));
        } else if unit.has_unknown_part {
            unknown_files.push(unknown(
                unit.file.path(),
                &MissingSource::UnknownPart.to_string(),
            ));
        }

        if let Some(source) = unit
            .source
            .as_ref()
            .and_then(|source| source.folder.as_deref())
            && source != unit.own_folder()
            && self.folder(source).exists
        {
            folders.insert(0, self.folder(source));
        }

        let mut by_name: BTreeMap<&OsStr, &Arc<SourceFile>> = BTreeMap::new();
        for file in folders.iter().flat_map(|folder| &folder.files) {
            by_name.extend(file.path().file_name().map(|name| (name, file)));
        }

        for generated in unit
            .generated
            .iter()
            .filter(|generated| generated.may_be(FileKind::Configuration))
        {
            let name = generated.path.as_deref().map(Path::as_os_str);
            if generated.gives_way && name.is_some_and(|name| by_name.contains_key(name)) {
                continue;
            }

            if let Some(name) = name {
                by_name.remove(name);
                by_name.extend(generated.file.as_ref().map(|file| (name, file)));
            }

            if !generated.is_whole {
                let reason = format!(
                    "what is generated on line {} cannot be worked out",
                    generated.location.line()
                );
                unknown_files.push(unknown(generated.location.path(), &reason));
            }
        }

        let files: Vec<Arc<SourceFile>> = by_name.into_values().cloned().collect();
        let detected = if files.iter().any(|file| file.needs_tofu()) {
            Engine::Tofu
        } else {
            Engine::Terraform
        };
        let engine = self
            .chosen_engine(&unit.folder)
            .or(unit.engine)
            .unwrap_or(detected);
        let unreadable = folders
            .iter()
            .flat_map(|folder| folder.unreadable_configuration())
            .collect();

        let mut module = Module::new(folders[0].path.clone(), engine, &files, unreadable);
        if unit.has_hooks && (module.files.is_empty() || !module.undeclared().is_empty()) {
            unknown_files.push(unknown(
                unit.file.path(),
                "a hook of the unit may write files",
            ));
        }

        module.unknown_files = unknown_files;
        module.unit_folder = Some(unit.folder.clone());
        module
    }

    /// A module with the files by which its units declare what it refers to and lacks.
    pub(in crate::workspace) fn with_supplied_files(&self, module: Arc<Module>) -> Arc<Module> {
        if module.undeclared().is_empty() || module.unit_folder.is_some() {
            return module;
        }

        let supplied = self.memoized(&self.cache.supplied_modules, &module.folder, |tracked| {
            tracked
                .borrow_files(&tracked.plain_module(&module.folder))
                .map(Arc::new)
        });
        supplied.unwrap_or(module)
    }

    /// `None` if no unit has any.
    fn borrow_files(&self, module: &Module) -> Option<Module> {
        let mut lenders = self.units_running(&module.folder);
        let sure_count = lenders.len();

        let top = self.repository_of(&module.folder)?;
        let of_unknown_source = self.indexed_ties(Tie::MayRun, Path::new(""));
        lenders.extend(
            of_unknown_source
                .into_iter()
                .filter(|unit| unit.starts_with(&top)),
        );

        let mut missing: Vec<&Address> = module.undeclared().iter().collect();
        let mut files = module.files.clone();
        let mut unknown_files = Vec::new();

        for (position, lender) in lenders.iter().enumerate().take(MAX_LENDERS) {
            let Some(unit) = self.unit_config(lender) else {
                continue;
            };

            for file in self.supplied_files(&unit) {
                let count = missing.len();
                missing.retain(|&address| {
                    file.definitions
                        .iter()
                        .all(|definition| definition.address != *address)
                });
                if missing.len() < count {
                    files.push(file);
                }
            }

            if missing.is_empty() {
                unknown_files.clear();
                break;
            }

            if position < sure_count && unknown_files.is_empty() && may_supply_more(&unit) {
                unknown_files.push(UnreadableFile {
                    path: unit.file.path().to_owned(),
                    reason: "what this unit adds to the module cannot be worked out".to_owned(),
                });
            }
        }

        if files.len() == module.files.len() && unknown_files.is_empty() {
            return None;
        }

        let mut supplied = Module::new(
            module.folder.clone(),
            module.engine,
            &files,
            module.unreadable.clone(),
        );
        supplied.unknown_files = unknown_files;
        Some(supplied)
    }

    /// The configuration files that a unit adds to those of its source.
    pub fn supplied_files(&self, unit: &UnitConfig) -> Vec<Arc<SourceFile>> {
        let mut files = Vec::new();
        if unit.source.is_some() {
            files.extend_from_slice(&self.folder(unit.own_folder()).files);
        }

        files.extend(
            unit.generated
                .iter()
                .filter_map(|generated| generated.file.clone()),
        );
        files.retain(|file| file.kind == FileKind::Configuration);
        files
    }
}

fn may_supply_more(unit: &UnitConfig) -> bool {
    let mut generated = unit.generated.iter();

    unit.has_hooks
        || unit.has_unknown_part
        || generated.any(|file| !file.is_whole && file.may_be(FileKind::Configuration))
}
