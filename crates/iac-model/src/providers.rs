//! Which provider a block uses, and what the module requires of it.

use crate::{Address, Constraint, Declaration, Kind, Location, Module, SourceFile};
use iac_syntax::Expr;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

/// An entry of `required_providers`.
#[derive(Debug)]
pub struct Requirement {
    /// Without a public registry's host, as in `hashicorp/aws`.
    pub source: String,
    pub version: Option<(Constraint, Location)>,
    pub location: Location,
}

pub(crate) fn requirements(files: &[Arc<SourceFile>]) -> FxHashMap<SmolStr, Requirement> {
    let mut found = FxHashMap::default();
    for file in files {
        let blocks = file
            .tree
            .body
            .blocks_of("terraform")
            .flat_map(|block| block.body.blocks_of("required_providers"));
        for entry in blocks.flat_map(|block| block.body.attributes()) {
            let source = entry.value.entry("source").and_then(Expr::as_str);
            let requirement = Requirement {
                source: source.map_or_else(
                    || implied_source(&entry.name.text),
                    iac_schema::short_source,
                ),
                version: constraint(file, entry.value.entry("version").unwrap_or(&entry.value)),
                location: file.at(entry.value.span),
            };
            found.insert(entry.name.text.clone(), requirement);
        }
    }
    found
}

fn constraint(file: &SourceFile, value: &Expr) -> Option<(Constraint, Location)> {
    Some((Constraint::parse(value.as_str()?)?, file.at(value.span)))
}

fn implied_source(local_name: &str) -> String {
    if local_name == "terraform" {
        "builtin/terraform".to_owned()
    } else {
        format!("hashicorp/{local_name}")
    }
}

impl Module {
    pub fn requirement(&self, local_name: &str) -> Option<&Requirement> {
        self.requirements.get(local_name)
    }

    pub fn required_providers(&self) -> impl Iterator<Item = (&str, &Requirement)> {
        self.requirements
            .iter()
            .map(|(name, requirement)| (name.as_str(), requirement))
    }

    pub fn provider_source(&self, local_name: &str) -> String {
        self.requirement(local_name).map_or_else(
            || implied_source(local_name),
            |requirement| requirement.source.clone(),
        )
    }

    /// Every version constraint on a provider: its requirement's, and those in `provider` blocks.
    pub fn provider_constraints(&self, local_name: &str) -> Vec<(Constraint, Location)> {
        let blocks = self
            .of_kind(Kind::Provider)
            .filter(|provider| provider.address().ty == local_name);
        let in_blocks = blocks
            .filter_map(|provider| provider.attribute("version"))
            .filter_map(|each| constraint(each.file, &each.node.value));
        self.requirement(local_name)
            .and_then(|requirement| requirement.version.clone())
            .into_iter()
            .chain(in_blocks)
            .collect()
    }

    pub fn engine_constraints(&self) -> impl Iterator<Item = Constraint> {
        self.unnamed("terraform")
            .filter_map(|block| Constraint::parse(block.text("required_version")?))
    }
}

impl<'a> Declaration<'a> {
    /// The provider configuration that a resource asks for.
    pub fn provider(self) -> Address {
        match self.named_provider() {
            Some(named) => named.clone(),
            None => Address::new(
                Kind::Provider,
                self.address().ty.split('_').next().unwrap_or_default(),
                "",
            ),
        }
    }

    /// Whether [`Self::provider`] is this one, without building it.
    pub fn uses_provider(self, provider: &Address) -> bool {
        match self.named_provider() {
            Some(named) => named == provider,
            None => {
                provider.name.is_empty()
                    && self.address().ty.split('_').next() == Some(&provider.ty)
            }
        }
    }

    fn named_provider(self) -> Option<&'a Address> {
        self.definitions().rev().find_map(|each| {
            Some(
                &each
                    .node
                    .references
                    .get(each.node.provider? as usize)?
                    .target,
            )
        })
    }

    /// The caller's configuration that a module call passes in as `inner`.
    pub fn passed_provider(self, inner: &Address) -> Option<Address> {
        let address = |expr: &Expr| {
            expr.or_unquoted()
                .as_path()
                .map(|(root, steps)| Address::of_provider(root, steps).0)
        };
        let pairs = self.expression("providers")?.as_object()?;
        address(
            &pairs
                .iter()
                .find(|(key, _)| address(key).as_ref() == Some(inner))?
                .1,
        )
    }
}
