//! The tags that a provider's configuration adds or hides, and the fix that makes it hide more.

use crate::diagnostic::Fix;
use iac_edit::Change;
use iac_model::{Declaration, Kind, Located, Location, Meaning, Section};
use iac_sema::{MapOrigins, ScopeId, Values, Written};
use iac_syntax::{Expr, quote};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// The source of the AWS provider.
pub(crate) const AWS: &str = "hashicorp/aws";

/// What the provider configuration that a resource uses does to one of the resource's maps.
#[derive(Default)]
pub struct ProviderTags {
    /// What it merges into the map.
    pub defaults: MapOrigins,
    /// It may ignore more than is known.
    pub is_uncertain: bool,
    /// Each with the list that holds it.
    ignored_keys: FxHashMap<SmolStr, Location>,
    ignored_prefixes: Vec<(SmolStr, Location)>,
}

/// One of the two lists in `ignore_tags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreTagsList {
    Keys,
    KeyPrefixes,
}

impl IgnoreTagsList {
    fn name(self) -> &'static str {
        match self {
            Self::Keys => "keys",
            Self::KeyPrefixes => "key_prefixes",
        }
    }
}

impl ProviderTags {
    /// AWS's `default_tags` and `ignore_tags` if `argument` is `tags`, and Google's
    /// `default_labels` if it is `labels`. For any other provider or argument it is empty.
    pub fn of(values: &Values, scope: ScopeId, resource: Declaration, argument: &str) -> Self {
        let mut tags = Self::default();
        let wanted = resource.provider();
        let source = resource.module.provider_source(&wanted.ty);
        let Some((scope, provider)) = values.tree.provider_block(scope, wanted) else {
            return tags;
        };

        let defaults = match (source.as_str(), argument) {
            (AWS, "tags") => {
                tags.read_ignore_tags(values, scope, provider);
                let mut blocks = provider.provider_blocks("default_tags");
                blocks.find_map(|block| block.argument("tags"))
            }
            ("hashicorp/google" | "hashicorp/google-beta", "labels") => {
                provider.argument("default_labels")
            }
            _ => None,
        };

        if let Some(defaults) = defaults {
            let expr = defaults.value();
            tags.defaults = values.map_origins(Written { scope, expr });
        }
        tags
    }

    /// The list in `ignore_tags` that matches a key.
    pub fn ignoring(&self, key: &str) -> Option<&Location> {
        if let Some(list) = self.ignored_keys.get(key) {
            return Some(list);
        }

        let mut prefixes = self.ignored_prefixes.iter();
        let (_, list) = prefixes.find(|(prefix, _)| key.starts_with(prefix.as_str()))?;
        Some(list)
    }

    fn read_ignore_tags(&mut self, values: &Values, scope: ScopeId, provider: Declaration) {
        self.is_uncertain = provider.is_damaged() || has_opaque_ignore_tags(provider);

        for block in provider.provider_blocks("ignore_tags") {
            for list in [IgnoreTagsList::Keys, IgnoreTagsList::KeyPrefixes] {
                if let Some(written) = block.argument(list.name()) {
                    self.read_list(values, scope, list, written.value());
                }
            }
        }
    }

    fn read_list(
        &mut self,
        values: &Values,
        scope: ScopeId,
        list: IgnoreTagsList,
        written: Located<Expr>,
    ) {
        let value = values.evaluate(values.any_instance(scope), written.node);
        self.is_uncertain |= value.has_unknown() || value.has_sensitive();

        for item in value.items().unwrap_or_default() {
            let Ok(text) = item.to_text() else {
                continue;
            };
            match list {
                IgnoreTagsList::Keys => {
                    self.ignored_keys.insert(text, written.location());
                }
                IgnoreTagsList::KeyPrefixes => {
                    self.ignored_prefixes.push((text, written.location()));
                }
            }
        }
    }
}

/// Whether a resource, data source or `provider` block is one of the AWS provider's.
pub fn is_aws(declaration: Declaration) -> bool {
    let (module, address) = (declaration.module, declaration.address());
    if address.kind == Kind::Provider {
        return module.provider_source(&address.ty) == AWS;
    }
    address.ty.starts_with("aws_") && module.provider_source(&declaration.provider().ty) == AWS
}

/// The fix that adds a key or a prefix to the `ignore_tags` of an AWS `provider` block.
pub fn add_ignore_tags(provider: Declaration, list: IgnoreTagsList, text: &str) -> Option<Fix> {
    let base = provider.base().nested();
    if base.file.is_json || provider.is_damaged() || has_opaque_ignore_tags(provider) {
        return None;
    }

    let element = quote(text);
    let argument = format!("{} = [{element}]", list.name());
    let change = match provider.provider_blocks("ignore_tags").next() {
        Some(block) => match block.argument(list.name()) {
            Some(written) => Change::append_to_list(block.file, &written.node.value, &element),
            None => Change::add_items(block.file, &block.block.body, &argument),
        },
        None => {
            let block = format!("\nignore_tags {{\n  {argument}\n}}");
            Change::add_items(base.file, &base.block.body, &block)
        }
    };

    let title =
        format!("Add `ignore_tags {{ {argument} }}` to the provider, for all of its resources");
    Some(Fix::choice(title, change.ok()?))
}

/// Whether `ignore_tags` is set other than by a block that is written out.
fn has_opaque_ignore_tags(provider: Declaration) -> bool {
    provider.provider_items().any(|item| {
        item.name().text == "ignore_tags" && item.meaning != Meaning::Block(Section::ProviderBlock)
    })
}
