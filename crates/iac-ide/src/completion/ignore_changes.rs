//! In `ignore_changes`: the resource's arguments, and its real keys in the spelling that works.

use super::item::{Item, ItemKind, Rank};
use super::{Completions, Typing, is_in_word};
use crate::cursor::{PLACEHOLDER, holds_secrets, owner};
use crate::document::Document;
use iac_lint::{IgnoredKeys, ProviderTags, is_tag_map};
use iac_model::{BodyItem, Declaration, Site};
use iac_schema::{Block, Field, Nesting};
use iac_sema::{ScopeId, Values, Written};
use iac_syntax::{Expr, Span, line_span, quote};

pub(super) fn candidates(document: Document, site: &Site, typing: Typing) -> Option<Completions> {
    // The bracket of the list itself is usually followed by Enter.
    let word = typing.word;
    let before_marks = typing.head.trim_end_matches(['.', '[', '"']);
    let is_in_entry = before_marks.ends_with(is_in_word) && before_marks != typing.head;
    if typing.is_unasked && !is_in_entry {
        return None;
    }

    let span = match site.exprs[..] {
        [list, entry, ..] if list.as_tuple().is_some() => {
            replaced_span(site, list, entry, word.end)
        }
        _ => {
            let items = vec![Item::new("all", ItemKind::Keyword, "every argument")];
            return Some(Completions { items, span: word });
        }
    };

    let module = document.module()?;
    document.with_values(&module, |values, instance| {
        let scope = values.scope(instance);
        let resource = owner(site, values.tree.module(scope)?)?;
        let schema = values
            .unit
            .schemas(scope)
            .block(resource)
            .map(|(schema, _)| schema);

        let mut items = arguments(resource, schema);
        items.extend(keys(values, scope, resource, schema, span));

        let typed = &document.file.text()[span.start as usize..word.end as usize];
        if let Some((argument, _)) = typed.split_once(['.', '[']) {
            let within = format!("{argument}[");
            items.retain(|item| item.label.starts_with(&within));
        }
        Some(Completions { items, span })
    })
}

/// The whole entry up to the cursor, with any closing marks that the editor has added after that.
fn replaced_span(site: &Site, list: &Expr, entry: &Expr, cursor: u32) -> Span {
    let text = site.file.text();
    let start = entry
        .span
        .start
        .clamp(line_span(text, cursor).start, cursor);

    let rest = text.get(cursor as usize + PLACEHOLDER.len()..entry.span.end as usize);
    let closers = match rest {
        Some(marks @ ("\"]" | "]" | "\"")) if entry.span.end < list.span.end => marks.len(),
        _ => 0,
    };
    Span {
        start,
        end: cursor + closers as u32,
    }
}

/// Those that are set, then the others, then those within the blocks that are set.
fn arguments(resource: Declaration, schema: Option<Block>) -> Vec<Item> {
    let mut items = Vec::new();
    for item in resource.provider_items() {
        items.push(Item::new(
            item.name().text.as_str(),
            ItemKind::Argument,
            "set here",
        ));
    }

    let item =
        |label: String, field: Field| Item::new(label, ItemKind::Argument, field.ty().to_string());
    for field in settable(schema) {
        let name = field.name();
        if !resource.sets(name) {
            items.push(item(name.to_owned(), field).ranked(Rank::Later));
        } else if field.nesting() == Nesting::List {
            for inner in settable(field.block()) {
                let label = format!("{name}[0].{}", inner.name());
                items.push(item(label, inner).ranked(Rank::Last));
            }
        }
    }
    items
}

fn settable(schema: Option<Block<'_>>) -> impl Iterator<Item = Field<'_>> {
    schema
        .into_iter()
        .flat_map(Block::fields)
        .filter(|field| !field.is_read_only())
}

/// The keys of its maps of tags that no entry ignores yet, other than the one at `edited`.
fn keys<'a>(
    values: &Values<'a>,
    scope: ScopeId,
    resource: Declaration<'a>,
    schema: Option<Block>,
    edited: Span,
) -> Vec<Item> {
    let mut maps = Vec::new();
    for map in resource.provider_items().filter_map(BodyItem::attribute) {
        let name = map.node.name.text.as_str();
        let field = schema.and_then(|schema| schema.field(name));
        if is_tag_map(name) && !field.is_some_and(holds_secrets) {
            let expr = map.value();
            maps.push((name, values.map_origins(Written { scope, expr })));
        }
    }
    for name in ["tags", "labels"] {
        maps.push((
            name,
            ProviderTags::of(values, scope, resource, name).defaults,
        ));
    }

    let mut items = Vec::new();
    for (name, origins) in maps {
        let ignored = IgnoredKeys::of(resource, &[name]);
        for key in origins.entries.keys() {
            let ignorer = ignored.entry(key);
            if ignorer.is_none_or(|entry| entry.span.meets(edited)) {
                let label = format!("{name}[{}]", quote(key));
                items.push(Item::new(label, ItemKind::Value, "key").ranked(Rank::First));
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    fn entries(typed: &str) -> Vec<String> {
        labels(&format!(
            r#"
locals {{ common = {{ Owner = 1 }} }}
resource "aws_vpc" "a" {{
  tags = merge(local.common, {{ "a/b" = 1 }}, sensitive({{ hidden = 1 }}))
  lifecycle {{
    ignore_changes = [{typed}]
  }}
}}
"#
        ))
    }

    #[test]
    fn real_keys_come_first_and_replace_any_half_typed_form() {
        assert_eq!(
            entries("$0")[..3],
            ["tags[\"Owner\"]", "tags[\"a/b\"]", "tags"]
        );
        assert_eq!(entries("tags.Ow$0"), ["tags[\"Owner\"]"]);
        assert_eq!(entries("tags[\"Ow$0\"]"), ["tags[\"Owner\"]"]);
        assert_eq!(entries("cidr_b$0")[0], "cidr_block");
    }

    #[test]
    fn a_key_that_is_ignored_or_sensitive_is_not_offered() {
        assert_eq!(
            entries("tags[\"Owner\"], $0")[..2],
            ["tags[\"a/b\"]", "tags"]
        );
    }
}
