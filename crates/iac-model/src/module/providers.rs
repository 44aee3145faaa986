//! Which provider a block uses, and what the module requires of it and of the engine.

use super::{Declaration, Module};
use crate::address::Address;
use crate::body::Nested;
use crate::kind::Kind;
use crate::requirement::{Pin, Requirement, implied_source};
use crate::section::Section;
use crate::slot::Slot;
use smol_str::SmolStr;
use std::collections::BTreeSet;

impl Module {
    /// The entry of `required_providers` with this name.
    pub fn requirement(&self, local_name: &str) -> Option<&Requirement> {
        self.requirements.get(local_name)
    }

    /// The local name of each provider that it requires, configures or has a block of.
    pub fn provider_names(&self) -> BTreeSet<SmolStr> {
        let mut names = BTreeSet::new();
        names.extend(self.required_providers().map(|(name, _)| name.into()));

        for block in self.declarations() {
            if block.kind() == Kind::Provider {
                names.insert(block.address().ty.clone());
            } else if block.kind().is_typed() {
                names.insert(block.provider().ty);
            }
        }
        names
    }

    /// Every entry of `required_providers` with its name, in no order.
    pub fn required_providers(&self) -> impl Iterator<Item = (&str, &Requirement)> {
        self.requirements
            .iter()
            .map(|(name, requirement)| (name.as_str(), requirement))
    }

    /// The provider that a local name stands for, such as `hashicorp/aws`.
    pub fn provider_source(&self, local_name: &str) -> String {
        match self.requirement(local_name) {
            Some(requirement) => requirement.source.clone(),
            None => implied_source(local_name),
        }
    }

    /// Every version constraint on a provider: its requirement's, and those in `provider` blocks.
    pub fn provider_pins(&self, local_name: &str) -> Vec<Pin> {
        let mut pins = Vec::new();
        if let Some(requirement) = self.requirement(local_name) {
            pins.extend(requirement.version.clone());
        }

        for provider in self.of_kind(Kind::Provider) {
            if provider.address().ty == local_name
                && let Some(version) = provider.get(Slot::Version)
            {
                pins.extend(Pin::of(version.file, &version.node.value));
            }
        }
        pins
    }

    /// Each `required_version`. One in an override file replaces the others.
    pub fn engine_pins(&self) -> impl Iterator<Item = Pin> {
        let all = || {
            self.unnamed(Section::Terraform)
                .filter_map(|block| block.get(Slot::RequiredVersion))
        };
        let is_overridden = all().any(|written| written.file.is_override);

        all()
            .filter(move |written| written.file.is_override == is_overridden)
            .filter_map(|written| Pin::of(written.file, &written.node.value))
    }

    /// The `backend` or `cloud` block in force: an override's, if there is one.
    pub fn backend(&self) -> Option<Nested<'_>> {
        self.unnamed(Section::Terraform)
            .flat_map(|settings| {
                settings
                    .sections(Section::Backend)
                    .chain(settings.sections(Section::Cloud))
            })
            .last()
    }
}

impl<'a> Declaration<'a> {
    /// The provider configuration that a resource asks for.
    pub fn provider(self) -> Address {
        if let Some(named) = self.named_provider() {
            return named.clone();
        }

        let ty = self.address().ty.as_str();
        let prefix = &ty[..ty.bytes().position(|byte| byte == b'_').unwrap_or(ty.len())];
        Address::new(Kind::Provider, prefix, "")
    }

    /// Whether it reads the outputs of another state.
    pub fn is_remote_state(self) -> bool {
        self.kind() == Kind::Data && self.address().ty == "terraform_remote_state"
    }

    fn named_provider(self) -> Option<&'a Address> {
        for definition in self.definitions().rev() {
            if let Some(place) = definition.node.provider {
                return Some(&definition.node.references[place as usize].target);
            }
        }
        None
    }

    /// Whether Terraform is sure to look at it. It passes over a `provider` block that nothing uses.
    pub fn is_evaluated(self) -> bool {
        if self.kind() != Kind::Provider {
            return true;
        }

        let module = self.module;
        let used = module.used_providers.get_or_init(|| {
            module
                .declarations()
                .filter(|block| block.kind().is_typed())
                .map(Declaration::provider)
                .collect()
        });
        used.contains(self.address())
    }

    /// The caller's configuration that a module call passes in as `inner`.
    pub fn passed_provider(self, inner: &Address) -> Option<Address> {
        for (key, passed) in self.expression(Slot::Providers)?.as_object()? {
            if Address::of_provider(key).as_ref() == Some(inner) {
                return Address::of_provider(passed);
            }
        }
        None
    }
}
