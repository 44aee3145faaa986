//! Which schema describes a module's providers, and how far it can be trusted.

use super::limits::{Basis, ProviderLimits};
use super::releases::{Releases, Trust, Witness};
use crate::tree::ModuleTree;
use iac_model::{Declaration, Kind, Module, Pin, SourceFile};
use iac_schema::{Block, Provider, Schemas};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::{Arc, OnceLock};

/// What a unit knows of its providers beyond its configuration. Two are equal while they hold the
/// very same schemas, and the same lock file and limits.
#[derive(Clone, Default)]
pub struct ProviderSetup {
    /// From the user's own providers. The first that has a provider wins.
    pub exact: Vec<Arc<Schemas>>,
    pub lock_file: Option<Arc<SourceFile>>,
    /// What the user assumes, and what the roots that call this module allow.
    pub outer_limits: ProviderLimits,
}

/// The providers of a whole unit, which has one version of each.
pub(crate) struct UnitProviders {
    pub(crate) setup: ProviderSetup,
    pub(crate) limits: ProviderLimits,
    /// By source.
    releases: Mutex<FxHashMap<Arc<str>, Option<Arc<Releases>>>>,
}

/// The schemas of one module, as its unit gives them.
pub struct ModuleSchemas {
    module: Arc<Module>,
    unit: Arc<UnitProviders>,
    /// By local name.
    choices: Mutex<FxHashMap<SmolStr, Choice>>,
    /// By declaration, its schema in the primary release.
    primary_blocks: Box<[OnceLock<Option<EmbeddedBlock>>]>,
}

type EmbeddedBlock = (Block<'static>, Trust);

#[derive(Clone)]
struct Choice {
    source: Arc<str>,
    releases: Option<Arc<Releases>>,
}

impl PartialEq for ProviderSetup {
    fn eq(&self, other: &Self) -> bool {
        let lock_text = |setup: &Self| {
            setup
                .lock_file
                .as_ref()
                .map(|file| file.source.text.clone())
        };

        self.exact
            .iter()
            .map(Arc::as_ptr)
            .eq(other.exact.iter().map(Arc::as_ptr))
            && lock_text(self) == lock_text(other)
            && self.outer_limits == other.outer_limits
    }
}

impl UnitProviders {
    pub(crate) fn new(tree: &ModuleTree, setup: ProviderSetup) -> Self {
        let mut limits = ProviderLimits::default();
        for (_, module) in tree.modules() {
            limits.narrow(&ProviderLimits::of_module(module));
        }
        limits.narrow(&setup.outer_limits);
        if let Some(file) = &setup.lock_file {
            limits.narrow(&ProviderLimits::of_lock_file(file));
        }

        Self {
            setup,
            limits,
            releases: Mutex::default(),
        }
    }

    fn releases(&self, source: &Arc<str>) -> Option<Arc<Releases>> {
        let choose = || {
            let limit = self.limits.get(source).cloned().unwrap_or_default();
            Releases::choose(source, limit).map(Arc::new)
        };
        self.releases
            .lock()
            .entry(source.clone())
            .or_insert_with(choose)
            .clone()
    }
}

impl ModuleSchemas {
    pub(crate) fn new(module: Arc<Module>, unit: Arc<UnitProviders>) -> Self {
        Self {
            primary_blocks: module.declarations().map(|_| Default::default()).collect(),
            module,
            unit,
            choices: Mutex::default(),
        }
    }

    /// The schema of the provider with this local name.
    pub fn provider(&self, local_name: &str) -> Option<(Provider<'_>, Trust)> {
        let choice = self.choice(local_name);
        if let Some(provider) = self.exact(&choice) {
            return Some((provider, Trust::Exact));
        }

        let releases = choice.releases?;
        Some((releases.primary.provider, releases.trust))
    }

    /// The embedded releases that stand for the provider with this local name.
    pub fn releases(&self, local_name: &str) -> Option<Arc<Releases>> {
        self.choice(local_name).releases
    }

    /// The schema of a resource, data source, action or `provider` block.
    pub fn block(&self, declaration: Declaration) -> Option<(Block<'_>, Trust)> {
        self.block_from(declaration, Witness::Primary)
    }

    /// As [`Self::block`], as another of the allowed releases has it.
    pub fn block_from(
        &self,
        declaration: Declaration,
        witness: Witness,
    ) -> Option<(Block<'_>, Trust)> {
        if self.unit.setup.exact.is_empty() {
            return self.embedded_block(declaration, witness);
        }

        match self.exact(&self.choice(&provider_name(declaration)?)) {
            Some(provider) => Some((schema_of(declaration, provider)?, Trust::Exact)),
            None => self.embedded_block(declaration, witness),
        }
    }

    /// The embedded schema of a block, even if there is an exact one. Only this has the
    /// provider's rules, and tells what forces replacement.
    pub fn embedded_block(
        &self,
        declaration: Declaration,
        witness: Witness,
    ) -> Option<(Block<'static>, Trust)> {
        let find = || self.find_embedded_block(declaration, witness);

        if witness == Witness::Primary && std::ptr::eq(declaration.module, &*self.module) {
            return *self.primary_blocks[declaration.id.0 as usize].get_or_init(find);
        }
        find()
    }

    fn find_embedded_block(
        &self,
        declaration: Declaration,
        witness: Witness,
    ) -> Option<(Block<'static>, Trust)> {
        let releases = self.releases(&provider_name(declaration)?)?;
        let release = releases.witness(
            witness,
            declaration.kind().keyword(),
            &declaration.address().ty,
        );
        Some((schema_of(declaration, release.provider)?, releases.trust))
    }

    /// Whether a block's provider is part of the engine, and so has no versions of its own.
    pub fn is_built_in(&self, declaration: Declaration) -> bool {
        let source = self.source(&declaration.provider().ty);
        declaration.kind().is_typed() && source.ends_with("builtin/terraform")
    }

    /// The provider that a local name stands for, such as `hashicorp/aws`.
    pub fn source(&self, local_name: &str) -> Arc<str> {
        self.choice(local_name).source
    }

    /// The one version that the lock file allows.
    pub fn locked(&self, local_name: &str) -> Option<Pin> {
        Pin::in_lock_file(
            self.unit.setup.lock_file.as_ref()?,
            &self.module.provider_source(local_name),
        )
    }

    fn exact(&self, choice: &Choice) -> Option<Provider<'_>> {
        // What is installed says nothing of another version.
        if choice
            .releases
            .as_ref()
            .is_some_and(|releases| releases.limit.basis == Basis::Assumed)
        {
            return None;
        }
        self.unit
            .setup
            .exact
            .iter()
            .find_map(|schemas| schemas.provider(&choice.source))
    }

    fn choice(&self, local_name: &str) -> Choice {
        let mut choices = self.choices.lock();
        if let Some(known) = choices.get(local_name) {
            return known.clone();
        }

        let source: Arc<str> = self.module.provider_source(local_name).into();
        let choice = Choice {
            releases: self.unit.releases(&source),
            source,
        };
        choices.insert(local_name.into(), choice.clone());
        choice
    }
}

/// The local name of the provider whose schema describes a block.
pub fn provider_name(declaration: Declaration) -> Option<SmolStr> {
    match declaration.kind() {
        Kind::Provider => Some(declaration.address().ty.clone()),
        kind if kind.is_typed() => Some(declaration.provider().ty),
        _ => None,
    }
}

/// What one provider says of a block.
pub fn schema_of<'a>(declaration: Declaration, provider: Provider<'a>) -> Option<Block<'a>> {
    let address = declaration.address();
    match address.kind {
        Kind::Provider => provider.section(address.kind.keyword()),
        _ => provider.block(address.kind.keyword(), &address.ty),
    }
}
