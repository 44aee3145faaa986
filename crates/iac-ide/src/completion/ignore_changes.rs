//! In `ignore_changes`: the resource's arguments, and its real keys in the spelling that works.

use super::{Item, ItemKind};
use crate::Document;
use crate::cursor::Cursor;
use iac_graph::Written;
use iac_lint::{ProviderTags, ignoring_entry, is_tag_map};
use iac_schema::Type;
use iac_syntax::{Span, line_span, quote};

pub(super) fn items(document: Document, cursor: &Cursor, span: &mut Span) -> Option<Vec<Item>> {
    let Some(entry) = cursor
        .exprs
        .get(1)
        .filter(|_| cursor.exprs[0].as_tuple().is_some())
    else {
        return Some(vec![Item::new("all", ItemKind::Keyword, "every argument")]);
    };
    // The whole entry is replaced, with any closing marks that the editor has added.
    let text = document.file.text();
    let after = cursor
        .file
        .text()
        .get(span.end as usize + crate::cursor::PLACEHOLDER.len()..entry.span.end as usize);
    let closers = after
        .filter(|rest| {
            matches!(*rest, "\"]" | "]" | "\"") && entry.span.end < cursor.exprs[0].span.end
        })
        .map_or(0, str::len);
    *span = Span {
        start: entry
            .span
            .start
            .clamp(line_span(text, span.end).start, span.end),
        end: span.end + closers as u32,
    };
    let module = document.module()?;
    let resource = cursor.declaration(&module)?;
    let schemas = document.workspace.schemas(&module);
    let written = resource
        .items()
        .map(|item| item.node.effective_name().text.as_str());
    let mut items: Vec<Item> = written
        .filter(|name| !crate::meaning::is_meta(name))
        .map(|name| Item::new(name, ItemKind::Argument, "set here"))
        .collect();
    for field in schemas
        .block(resource)
        .into_iter()
        .flat_map(|(shape, _)| shape.fields())
        .filter(|field| !field.is_read_only())
    {
        items.extend((!resource.has(field.name())).then(|| {
            Item::new(field.name(), ItemKind::Argument, field.ty().to_string()).ranked(2)
        }));
        let inner = field
            .block()
            .filter(|_| matches!(field.ty(), Type::List(_)) && resource.has(field.name()));
        let inner = inner
            .into_iter()
            .flat_map(|shape| shape.fields())
            .filter(|inner| !inner.is_read_only());
        items.extend(inner.map(|inner| {
            Item::new(
                format!("{}[0].{}", field.name(), inner.name()),
                ItemKind::Argument,
                inner.ty().to_string(),
            )
            .ranked(3)
        }));
    }
    document.with_values(&module, |values, instance| {
        let scope = values.scope(instance);
        let resource = values.tree.module(scope)?.get(resource.address())?;
        let maps = resource
            .items()
            .filter_map(|item| Some(item.with(item.node.as_attribute()?)))
            .filter(|each| is_tag_map(&each.node.name.text));
        let own = maps.map(|map| {
            (
                map.node.name.text.as_str(),
                values.map_origins(Written {
                    scope,
                    expr: map.value(),
                }),
            )
        });
        for (name, origins) in
            own.chain([("tags", ProviderTags::of(values, scope, resource).defaults)])
        {
            let keys = origins.entries.keys().filter(|key| {
                ignoring_entry(resource, &[name], Some(key))
                    .is_none_or(|entry| entry.span.meets(*span))
            });
            items.extend(keys.map(|key| {
                Item::new(format!("{name}[{}]", quote(key)), ItemKind::Value, "key").ranked(0)
            }));
        }
        Some(())
    });
    Some(items)
}

#[cfg(test)]
mod tests {
    use crate::completion::labels;

    fn entries(typed: &str) -> Vec<String> {
        labels(&format!(
            "locals {{ t = {{ Owner = 1 }} }}\nresource \"aws_vpc\" \"a\" {{\n  tags = merge(local.t, {{ \"a/b\" = 1 }})\n  lifecycle {{\n    ignore_changes = [{typed}]\n  }}\n}}\n"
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
}
