//! In a block's first label: types of resource, providers, and blocks for `dynamic`.

use super::MAX_ITEMS;
use super::item::{Item, ItemKind, Rank};
use crate::cursor::Shapes;
use crate::document::Document;
use crate::matching::{closeness, starts_words};
use iac_model::{Kind, Section, Site};
use iac_schema::{Provider, Schemas};
use iac_sema::ModuleSchemas;
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// A provider whose schema is at hand.
struct Offered<'a> {
    local_name: &'a str,
    schema: Provider<'a>,
    /// Those that the module uses come first.
    rank: Rank,
}

/// `head` is the line up to the word being typed.
pub(super) fn items(document: Document, site: &Site, head: &str, typed: &str) -> Option<Vec<Item>> {
    let keyword = head.strip_suffix('"').unwrap_or(head).trim();
    let section = site.section().nested(keyword);
    let kind = match section {
        Section::Mock => Kind::from_keyword(keyword.trim_start_matches("mock_")),
        Section::List => Some(Kind::Resource),
        _ => section.declares().filter(|&kind| has_provider(kind)),
    };
    if kind.is_none() && section != Section::Dynamic {
        return None;
    }

    let module = document.module()?;
    let (unit, scope) = document.unit(&module);
    let used = module.provider_names();
    let mut items = match kind {
        None => generated_blocks(Shapes::at(site, &unit, scope))?,
        Some(Kind::Provider) => provider_names(&providers(&used, unit.schemas(scope))),
        Some(kind) => types(kind, &providers(&used, unit.schemas(scope)), typed),
    };

    if !head.ends_with('"') {
        for item in &mut items {
            item.snippet = Some(format!("\"{}\" ", item.label));
        }
    }
    Some(items)
}

fn has_provider(kind: Kind) -> bool {
    kind.is_typed() || kind == Kind::Provider
}

fn generated_blocks(shapes: Shapes) -> Option<Vec<Item>> {
    let blocks = shapes.provider?.fields().filter(|field| field.is_block());
    Some(
        blocks
            .map(|block| Item::new(block.name(), ItemKind::Block, "block"))
            .collect(),
    )
}

/// The providers that are `used`, and the embedded ones.
fn providers<'a>(used: &'a BTreeSet<SmolStr>, schemas: &'a ModuleSchemas) -> Vec<Offered<'a>> {
    let mut names: BTreeSet<&str> = used.iter().map(|name| name.as_str()).collect();
    for provider in Schemas::embedded().providers() {
        // Any other has to be required by its source first.
        names.extend(
            provider
                .source()
                .strip_prefix("hashicorp/")
                .or(provider.source().strip_prefix("builtin/")),
        );
    }

    let mut offered = Vec::new();
    for local_name in names {
        if let Some((schema, _)) = schemas.provider(local_name) {
            let rank = if used.contains(local_name) {
                Rank::First
            } else {
                Rank::Usual
            };
            offered.push(Offered {
                local_name,
                schema,
                rank,
            });
        }
    }
    offered
}

fn provider_names(providers: &[Offered]) -> Vec<Item> {
    let item = |provider: &Offered| {
        Item::new(
            provider.local_name,
            ItemKind::Module,
            provider.schema.source(),
        )
        .ranked(provider.rank)
    };
    providers.iter().map(item).collect()
}

/// There are thousands of types, so they are narrowed before any item is built.
fn types(kind: Kind, providers: &[Offered], typed: &str) -> Vec<Item> {
    let mut matching = Vec::new();
    for provider in providers {
        let Some(types) = provider.schema.section(kind.keyword()) else {
            continue;
        };
        for ty in types.fields() {
            if starts_words(typed, ty.name()) {
                matching.push((ty, provider));
            }
        }
    }
    matching.sort_by_cached_key(|(ty, provider)| (closeness(typed, ty.name()), provider.rank));

    let mut items = Vec::new();
    for (ty, provider) in matching.into_iter().take(MAX_ITEMS) {
        let mut item = Item::new(ty.name(), ItemKind::Type, provider.schema.source());
        item.is_deprecated = ty.is_deprecated();
        items.push(item.described(ty.description()).ranked(provider.rank));
    }
    items
}

#[cfg(test)]
mod tests {
    use crate::completion::{items, labels};

    #[test]
    fn types_are_narrowed_to_a_short_list() {
        assert_eq!(labels("resource \"aws_vpc$0")[0], "aws_vpc");
        assert_eq!(
            labels("data \"aws_caller$0\" \"a\" {}\n")[0],
            "aws_caller_identity"
        );

        let all = labels("provider \"google\" {}\nresource \"$0\" \"a\" {}\n");
        assert_eq!(all.len(), 200);
        assert!(all[0].starts_with("google_"));
    }

    #[test]
    fn a_label_without_quotes_gets_them() {
        let found = items("provider goog$0\n");
        assert_eq!(found[0].snippet.as_deref(), Some("\"google\" "));
    }

    #[test]
    fn a_dynamic_block_is_offered_the_providers_blocks() {
        let text = "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_$0\" {}\n}\n";
        assert_eq!(labels(text)[0], "ebs_block_device");
    }
}
