//! Which schema describes a module's providers, and how far it can be trusted.

use iac_model::{Declaration, Kind, Module, Pin, SourceFile, Version};
use iac_schema::{Block, Provider, Schemas};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

/// What a unit knows of its providers beyond its configuration. Two are equal while they hold the
/// very same schemas and lock file.
#[derive(Clone, Default)]
pub struct ProviderSetup {
    /// From the user's own providers. The first that has a provider wins.
    pub exact: Vec<Arc<Schemas>>,
    pub lock_file: Option<Arc<SourceFile>>,
}

/// How far a schema can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Trust {
    /// Embedded, and of a version that the unit rules out.
    OtherVersion,
    /// Embedded, and of a version that the unit could use.
    Admitted,
    /// From the user's own providers.
    Exact,
}

/// The schemas of one module, as its unit gives them.
pub struct ModuleSchemas {
    module: Arc<Module>,
    /// The modules between it and the root, whose constraints bind it too.
    callers: Vec<Arc<Module>>,
    setup: ProviderSetup,
    /// By local name.
    choices: Mutex<FxHashMap<SmolStr, Choice>>,
}

#[derive(Clone)]
struct Choice {
    source: Arc<str>,
    /// In the embedded schema.
    trust: Trust,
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
    }
}

impl ModuleSchemas {
    pub(crate) fn new(
        module: Arc<Module>,
        callers: Vec<Arc<Module>>,
        setup: ProviderSetup,
    ) -> Self {
        Self {
            module,
            callers,
            setup,
            choices: Mutex::default(),
        }
    }

    /// The schema of the provider with this local name.
    pub fn provider(&self, local_name: &str) -> Option<(Provider<'_>, Trust)> {
        let choice = self.choice(local_name);

        for schemas in &self.setup.exact {
            if let Some(provider) = schemas.provider(&choice.source) {
                return Some((provider, Trust::Exact));
            }
        }
        Some((Schemas::embedded().provider(&choice.source)?, choice.trust))
    }

    /// The schema of a resource, data source, action or `provider` block.
    pub fn block(&self, declaration: Declaration) -> Option<(Block<'_>, Trust)> {
        let address = declaration.address();
        if address.kind == Kind::Provider {
            let (provider, trust) = self.provider(&address.ty)?;
            return Some((provider.section(address.kind.keyword())?, trust));
        }
        if !address.kind.is_typed() {
            return None;
        }

        let (provider, trust) = self.provider(&declaration.provider().ty)?;
        let types = provider.section(address.kind.keyword())?;
        Some((types.field(&address.ty)?.block()?, trust))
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
            self.setup.lock_file.as_ref()?,
            &self.module.provider_source(local_name),
        )
    }

    fn choice(&self, local_name: &str) -> Choice {
        let mut choices = self.choices.lock();
        if let Some(known) = choices.get(local_name) {
            return known.clone();
        }

        let source = self.module.provider_source(local_name);
        let trust = if self.admits_embedded(local_name, &source) {
            Trust::Admitted
        } else {
            Trust::OtherVersion
        };

        let choice = Choice {
            source: source.into(),
            trust,
        };
        choices.insert(local_name.into(), choice.clone());
        choice
    }

    fn admits_embedded(&self, local_name: &str, source: &str) -> bool {
        let embedded = Schemas::embedded().provider(source);
        let Some(version) = embedded.and_then(|provider| Version::parse(provider.version())) else {
            return false;
        };

        let mut pins = self.module.provider_pins(local_name);
        for caller in &self.callers {
            for (name, requirement) in caller.required_providers() {
                if requirement.source == source {
                    pins.extend(caller.provider_pins(name));
                }
            }
        }

        // Within one major version, a lock on an older release changes little.
        let is_locked_elsewhere = self
            .locked(local_name)
            .is_some_and(|locked| locked.constraint.lowest().0[0] != version.0[0]);
        !is_locked_elsewhere && pins.iter().all(|pin| pin.constraint.admits(version))
    }
}
