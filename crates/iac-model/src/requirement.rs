//! The entries of `required_providers`.

use crate::address::Address;
use crate::body::BodyItem;
use crate::file::{Located, SourceFile};
use crate::section::Section;
use crate::source::Location;
use crate::version::Constraint;
use crate::vocabulary::{REQUIREMENT_ALIASES, REQUIREMENT_SOURCE, REQUIREMENT_VERSION};
use iac_syntax::{Attribute, Expr};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

/// What a module requires of one provider.
#[derive(Debug)]
pub struct Requirement {
    /// Without a public registry's host, as in `hashicorp/aws`.
    pub source: String,
    pub version: Option<Pin>,
    /// The configurations that a caller must pass in.
    pub aliases: Vec<Address>,
    pub location: Location,
}

/// A constraint on a provider's version, with where it is written.
#[derive(Clone, Debug)]
pub struct Pin {
    pub constraint: Constraint,
    pub location: Location,
}

impl Pin {
    /// The one version that `.terraform.lock.hcl` allows of a provider, such as `hashicorp/aws`.
    pub fn in_lock_file(file: &SourceFile, source: &str) -> Option<Self> {
        let (_, pin) = Self::all_in_lock_file(file).find(|(locked, _)| locked == source)?;
        Some(pin)
    }

    /// The same for every provider in that file, with its source.
    pub fn all_in_lock_file(file: &SourceFile) -> impl Iterator<Item = (String, Self)> {
        file.tree.body.blocks_of("provider").filter_map(|block| {
            let source = iac_schema::short_source(block.label(0)?);
            Some((source, Self::of(file, block.body.value("version")?)?))
        })
    }

    /// Reads a constraint that is written as a string.
    pub fn of(file: &SourceFile, value: &Expr) -> Option<Self> {
        Some(Self {
            constraint: Constraint::parse(value.as_str()?)?,
            location: file.at(value.span),
        })
    }
}

impl Requirement {
    /// The version constraint in an entry, which is either an object or just that string.
    pub fn version_in(entry: &Expr) -> Option<&Expr> {
        if entry.as_str().is_some() {
            Some(entry)
        } else {
            entry.entry(REQUIREMENT_VERSION)
        }
    }

    fn of(entry: Located<Attribute>) -> Self {
        let value = &entry.node.value;
        let source = match value.entry(REQUIREMENT_SOURCE).and_then(Expr::as_str) {
            Some(written) => iac_schema::short_source(written),
            None => implied_source(&entry.node.name.text),
        };
        let aliases = value
            .entry(REQUIREMENT_ALIASES)
            .and_then(Expr::as_tuple)
            .unwrap_or_default();

        Self {
            source,
            version: Self::version_in(value).and_then(|version| Pin::of(entry.file, version)),
            aliases: aliases.iter().filter_map(Address::of_provider).collect(),
            location: entry.value().location(),
        }
    }
}

/// By local name. A later file's entry replaces an earlier one's, as an override does.
pub(crate) fn requirements(files: &[Arc<SourceFile>]) -> FxHashMap<SmolStr, Requirement> {
    let mut found = FxHashMap::default();

    for file in files {
        for definition in &file.definitions {
            if definition.section != Section::Terraform {
                continue;
            }

            let settings = Located {
                file,
                node: definition,
            }
            .nested();
            for list in settings.sections(Section::RequiredProviders) {
                for entry in list.items().filter_map(BodyItem::attribute) {
                    found.insert(entry.node.name.text.clone(), Requirement::of(entry));
                }
            }
        }
    }
    found
}

/// The provider that a local name stands for when no entry says.
pub(crate) fn implied_source(local_name: &str) -> String {
    if local_name == "terraform" {
        "builtin/terraform".to_owned()
    } else {
        format!("hashicorp/{local_name}")
    }
}
