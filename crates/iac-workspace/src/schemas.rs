//! Which schema describes a module's providers, and how far it can be trusted.

use crate::{Folder, Workspace};
use iac_model::{Constraint, Declaration, Kind, Location, Module, Version};
use iac_schema::{Block, Provider, Schemas};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Trust {
    /// Embedded, and of a version that the module rules out.
    OtherVersion,
    /// Embedded, and of a version that the module could use.
    Admitted,
    /// From the user's own providers.
    Exact,
}

pub struct ModuleSchemas {
    module: Arc<Module>,
    folder: Arc<Folder>,
    exact: Vec<Arc<Schemas>>,
    /// By the provider's local name: its source, and the trust in its embedded schema.
    resolved: Mutex<FxHashMap<String, (Arc<str>, Trust)>>,
}

impl Workspace {
    pub fn schemas(&self, module: &Arc<Module>) -> ModuleSchemas {
        let fetched = self
            .cache
            .fetched
            .lock()
            .get(module.folder.as_os_str())
            .cloned();
        let exact = self
            .options
            .schemas
            .iter()
            .cloned()
            .chain(fetched)
            .collect();
        ModuleSchemas {
            module: module.clone(),
            folder: self.folder(&module.folder),
            exact,
            resolved: Mutex::default(),
        }
    }
}

/// Equal for as long as a module's schemas and lock file stay the same.
pub struct SchemaStamp(Vec<Arc<Schemas>>, Option<Arc<str>>);

impl PartialEq for SchemaStamp {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(Arc::as_ptr)
            .eq(other.0.iter().map(Arc::as_ptr))
            && self.1 == other.1
    }
}

impl ModuleSchemas {
    pub fn stamp(&self) -> SchemaStamp {
        SchemaStamp(
            self.exact.clone(),
            self.folder
                .lock_file
                .as_ref()
                .map(|file| file.source.text.clone()),
        )
    }

    pub fn provider(&self, local_name: &str) -> Option<(Provider<'_>, Trust)> {
        let (source, trust) = self.resolve(local_name);
        let exact = self
            .exact
            .iter()
            .find_map(|schemas| schemas.provider(&source));
        exact
            .map(|provider| (provider, Trust::Exact))
            .or_else(|| Some((Schemas::embedded().provider(&source)?, trust)))
    }

    /// The schema of a resource, data source, action or `provider` block.
    pub fn block(&self, declaration: Declaration) -> Option<(Block<'_>, Trust)> {
        let address = declaration.address();
        if address.kind == Kind::Provider {
            let (provider, trust) = self.provider(&address.ty)?;
            return Some((provider.section("provider")?, trust));
        }
        let (provider, trust) =
            self.provider(&address.kind.is_typed().then(|| declaration.provider())?.ty)?;
        Some((
            provider
                .section(address.kind.keyword())?
                .field(&address.ty)?
                .block()?,
            trust,
        ))
    }

    pub fn source(&self, local_name: &str) -> Arc<str> {
        self.resolve(local_name).0
    }

    fn resolve(&self, local_name: &str) -> (Arc<str>, Trust) {
        let mut resolved = self.resolved.lock();
        if let Some(known) = resolved.get(local_name) {
            return known.clone();
        }
        let source = self.module.provider_source(local_name);
        let embedded = Schemas::embedded()
            .provider(&source)
            .and_then(|provider| Version::parse(provider.version()));
        let is_admitted = embedded.is_some_and(|version| {
            self.module
                .provider_constraints(local_name)
                .iter()
                .all(|(constraint, _)| constraint.admits(version))
                && self
                    .locked(local_name)
                    .is_none_or(|(locked, _)| locked.lowest().0[0] == version.0[0])
        });
        let found = (
            source.into(),
            if is_admitted {
                Trust::Admitted
            } else {
                Trust::OtherVersion
            },
        );
        resolved
            .entry(local_name.to_owned())
            .or_insert(found)
            .clone()
    }

    /// The one version that the lock file allows.
    pub fn locked(&self, local_name: &str) -> Option<(Constraint, Location)> {
        let (file, source) = (
            self.folder.lock_file.as_ref()?,
            self.module.provider_source(local_name),
        );
        let block = file.tree.body.blocks_of("provider").find(|block| {
            block
                .label(0)
                .is_some_and(|label| iac_schema::short_source(label) == source)
        })?;
        let version = block.body.value("version")?;
        Some((Constraint::parse(version.as_str()?)?, file.at(version.span)))
    }
}
