//! In a block's first label: types of resource, providers, and blocks for `dynamic`.

use super::{Item, ItemKind, MAX_ITEMS, closeness, matches};
use crate::Document;
use crate::cursor::Cursor;
use iac_model::Kind;
use iac_schema::Schemas;
use std::collections::BTreeSet;

/// `head` is the line up to the word being typed.
pub(super) fn items(
    document: Document,
    cursor: &Cursor,
    head: &str,
    typed: &str,
) -> Option<Vec<Item>> {
    let keyword = head.strip_suffix('"').unwrap_or(head).trim();
    let module = document.module()?;
    let schemas = document.workspace.schemas(&module);
    let quoted = |item: Item| {
        if head.ends_with('"') {
            item
        } else {
            Item {
                snippet: Some(format!("\"{}\" ", item.label)),
                ..item
            }
        }
    };
    if keyword == "dynamic" {
        let blocks = cursor
            .shapes(Some((&module, &schemas)))
            .provider?
            .fields()
            .filter(|field| field.is_block());
        return Some(
            blocks
                .map(|field| quoted(Item::new(field.name(), ItemKind::Block, "block")))
                .collect(),
        );
    }
    let kind =
        Kind::from_keyword(keyword).filter(|kind| kind.is_typed() || *kind == Kind::Provider)?;
    let in_blocks = module
        .declarations()
        .filter(|each| each.kind().is_typed() || each.kind() == Kind::Provider);
    let used: BTreeSet<&str> = in_blocks
        .filter_map(|each| each.address().ty.split('_').next())
        .chain(module.required_providers().map(|(name, _)| name))
        .collect();
    let known = Schemas::embedded()
        .providers()
        .filter_map(|provider| provider.source().rsplit('/').next());
    let names: BTreeSet<&str> = known.chain(used.iter().copied()).collect();
    let providers = names.into_iter().filter_map(|name| {
        Some((
            name,
            schemas.provider(name)?.0,
            u8::from(!used.contains(name)),
        ))
    });
    if kind == Kind::Provider {
        return Some(
            providers
                .map(|(name, provider, rank)| {
                    quoted(Item::new(name, ItemKind::Module, provider.source()).ranked(rank))
                })
                .collect(),
        );
    }
    // There are thousands, so they are narrowed before any item is built.
    let types = providers.flat_map(|(_, provider, rank)| {
        provider
            .section(keyword)
            .into_iter()
            .flat_map(|types| types.fields())
            .map(move |field| (field, provider, rank))
    });
    let mut types: Vec<_> = types
        .filter(|(field, ..)| matches(typed, field.name()))
        .collect();
    types.sort_by_cached_key(|(field, _, rank)| (closeness(typed, field.name()), *rank));
    let items = types
        .into_iter()
        .take(MAX_ITEMS + 1)
        .map(|(field, provider, rank)| {
            let item = Item::new(field.name(), ItemKind::Type, provider.source())
                .described(field.description())
                .ranked(rank);
            quoted(Item {
                is_deprecated: field.is_deprecated(),
                ..item
            })
        });
    Some(items.collect())
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    #[test]
    fn types_are_narrowed_to_a_short_list() {
        assert_eq!(labels("resource \"aws_vpc$0")[0], "aws_vpc");
        assert_eq!(
            labels("data \"aws_caller$0\" \"a\" {}\n")[0],
            "aws_caller_identity"
        );
        let all = labels("provider \"google\" {}\nresource \"$0\" \"a\" {}\n");
        assert!(all.len() == 200 && all[0].starts_with("google_"));
    }
}
