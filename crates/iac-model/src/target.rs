//! The address of a module call or a resource as seen from some module, with any keys.

use crate::address::Address;
use crate::kind::Kind;
use iac_syntax::quote;
use smol_str::SmolStr;
use std::fmt;

/// What `-target` takes, and `moved`, `removed` and `import` blocks name. The default is the module
/// itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    /// From the outermost call inwards.
    pub modules: Vec<ModuleStep>,
    pub resource: Option<ResourceStep>,
}

/// `module.name[key]`
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleStep {
    pub name: SmolStr,
    pub key: Option<Key>,
}

/// `type.name[key]`
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceStep {
    pub address: Address,
    pub key: Option<Key>,
}

/// What tells the instances of a block apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// Of `count`.
    Index(u64),
    /// Of `for_each`.
    Name(SmolStr),
}

impl Target {
    /// The key at its end, if it names an instance of a resource.
    pub fn resource_key(&self) -> Option<&Key> {
        self.resource.as_ref()?.key.as_ref()
    }

    /// Whether any of its steps has a key.
    pub fn has_keys(&self) -> bool {
        self.resource_key().is_some() || self.modules.iter().any(|step| step.key.is_some())
    }

    /// The address of the block.
    pub fn without_keys(&self) -> Self {
        let mut block = self.clone();
        for step in &mut block.modules {
            step.key = None;
        }
        if let Some(resource) = &mut block.resource {
            resource.key = None;
        }
        block
    }

    /// The address of each module call on the way to it, outermost first.
    pub fn calls(&self) -> impl Iterator<Item = Self> {
        (1..=self.modules.len()).map(|depth| Self {
            modules: self.modules[..depth].to_vec(),
            resource: None,
        })
    }

    /// Whether `-target` with this address selects that instance. Only the last step stands for all
    /// keys by having none.
    pub fn contains(&self, instance: &Self) -> bool {
        let takes = |own: &Option<Key>, other: &Option<Key>| own.is_none() || own == other;

        if let Some(own) = &self.resource {
            let Some(other) = &instance.resource else {
                return false;
            };
            return self.modules == instance.modules
                && own.address == other.address
                && takes(&own.key, &other.key);
        }

        let Some((own, outer)) = self.modules.split_last() else {
            return true;
        };
        let Some(other) = instance.modules.get(outer.len()) else {
            return false;
        };
        instance.modules.starts_with(outer) && own.name == other.name && takes(&own.key, &other.key)
    }
}

impl From<&Address> for Target {
    /// A module call or a resource, as its own module names it.
    fn from(address: &Address) -> Self {
        let mut target = Self::default();
        if address.kind == Kind::Module {
            target.modules.push(ModuleStep {
                name: address.name.clone(),
                key: None,
            });
        } else {
            target.resource = Some(ResourceStep {
                address: address.clone(),
                key: None,
            });
        }
        target
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Index(index) => write!(out, "[{index}]"),
            Self::Name(name) => write!(out, "[{}]", quote(name)),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut separator = "";
        for step in &self.modules {
            write!(out, "{separator}module.{}", step.name)?;
            if let Some(key) = &step.key {
                key.fmt(out)?;
            }
            separator = ".";
        }

        if let Some(resource) = &self.resource {
            write!(out, "{separator}{}", resource.address)?;
            if let Some(key) = &resource.key {
                key.fmt(out)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Target;
    use crate::engine::Engine;

    #[test]
    fn only_the_last_step_stands_for_all_keys() {
        let parse = |text| Target::parse(text, Engine::Terraform).unwrap();
        let instance = parse("module.m[0].a.b[1]");

        for (target, is_selected) in [
            ("module.m", true),
            ("module.m[0]", true),
            ("module.m[1]", false),
            ("module.m[0].a.b", true),
            ("module.m[0].a.b[1]", true),
            ("module.m[0].a.b[0]", false),
            ("module.m.a.b", false),
            ("module.m[0].module.n", false),
            ("a.b", false),
        ] {
            assert_eq!(parse(target).contains(&instance), is_selected, "{target}");
        }
    }
}
