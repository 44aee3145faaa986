//! On `tags`: the tags that the resource ends up with.

use crate::Document;
use crate::cursor::Cursor;
use crate::markup::Markup;
use iac_graph::Written;
use iac_lint::{ProviderTags, ignoring_entry};
use iac_model::Kind;
use iac_syntax::Span;

const MAX_TAGS: usize = 50;

pub(super) fn hover(document: Document, cursor: &Cursor, markup: &mut Markup) -> Option<Span> {
    let name = &cursor
        .attribute
        .filter(|each| {
            matches!(&*each.name.text, "tags" | "labels") && each.name.span.touches(cursor.offset)
        })?
        .name;
    let module = document.module().filter(|_| cursor.blocks.len() == 1)?;
    let address = cursor
        .declaration(&module)
        .filter(|resource| resource.kind() == Kind::Resource)?
        .address();
    document.with_values(&module, |values, instance| {
        let scope = values.scope(instance);
        let resource = values.tree.module(scope)?.get(address)?;
        let written = resource
            .attribute(&name.text)
            .filter(|written| written.node.value.as_tuple().is_none())?;
        let own = values.map_origins(Written {
            scope,
            expr: written.value(),
        });
        let provider = ProviderTags::of(values, scope, resource);
        let defaults = provider
            .defaults
            .entries
            .iter()
            .filter(|(key, _)| !own.entries.contains_key(*key));
        let mut all: Vec<_> = own
            .entries
            .iter()
            .map(|entry| (entry, false))
            .chain(defaults.map(|entry| (entry, true)))
            .collect();
        all.sort_by_key(|((key, _), _)| *key);
        markup
            .bold(|markup| markup.text(&format!("Effective {}", name.text)))
            .text(" of ")
            .code(&address.to_string())
            .paragraph();
        for &((key, entry), is_default) in all.iter().take(MAX_TAGS) {
            // A part with unknown keys may replace a default.
            let value = if is_default && !own.unknown.is_empty() {
                iac_value::Value::Unknown
            } else {
                entry.value.clone()
            };
            markup
                .bullet()
                .code(&format!("{key} = {}", value.render(80)))
                .text(" from ");
            let origin = match (&entry.through, is_default) {
                (_, true) => "default_tags",
                (Some(through), _) => through,
                _ if entry.is_merged => "merge",
                _ => &name.text,
            };
            markup.link(origin, &entry.location);
            entry
                .through
                .as_ref()
                .filter(|_| is_default)
                .inspect(|through| _ = markup.text(" through ").code(through));
            if entry.is_merged && origin != "merge" {
                markup.text(" in a ").code("merge");
            }
            if !is_default && provider.defaults.entries.contains_key(key) {
                markup.text(", replacing ").code("default_tags");
            }
            let ignorers = [
                (
                    "ignore_changes",
                    ignoring_entry(resource, &[&name.text], Some(key)),
                ),
                ("ignore_tags", provider.ignoring(key).cloned()),
            ];
            for (ignorer, location) in ignorers {
                location
                    .inspect(|location| _ = markup.text("; ignored by ").link(ignorer, location));
            }
        }
        if all.len() > MAX_TAGS {
            markup
                .bullet()
                .text(&format!("and {} more", all.len() - MAX_TAGS));
        }
        for part in own.unknown.iter().chain(&provider.defaults.unknown).take(5) {
            let name = part.source.text[part.span]
                .split(['(', '"', '\n'])
                .next()
                .filter(|name| !name.is_empty());
            markup
                .bullet()
                .text("any keys of ")
                .link(name.unwrap_or("this"), part)
                .text(", which the configuration does not tell");
        }
        if values
            .tree
            .provider_block(scope, resource.provider())
            .is_none()
        {
            markup.paragraph().prose(
                "No `provider` block is in sight, so any defaults of its own are not shown.",
            );
        }
        Some(name.span)
    })
}

#[cfg(test)]
mod tests {
    use crate::hover::check;
    use expect_test::expect;

    #[test]
    fn each_tag_has_its_value_origin_and_ignorer() {
        check(
            r#"provider "aws" {
  default_tags { tags = { Team = "net", Name = "none" } }
  ignore_tags { key_prefixes = ["Te"] }
}
variable "token" {
  default   = "hunter2"
  sensitive = true
}
locals { common = { Owner = "ops", Token = var.token } }
resource "aws_vpc" "main" {
  $0tags = merge(local.common, { Name = "core" })
  lifecycle { ignore_changes = [tags["Owner"]] }
}
"#,
            expect![[r#"
                **Effective tags** of `aws_vpc.main`

                - `Name = "core"` from [`merge`](main.tf#L11), replacing `default_tags`
                - `Owner = "ops"` from [`local.common`](main.tf#L9) in a `merge`; ignored by [`ignore_changes`](main.tf#L12)
                - `Team = "net"` from [`default_tags`](main.tf#L2); ignored by [`ignore_tags`](main.tf#L3)
                - `Token = (sensitive)` from [`local.common`](main.tf#L9) in a `merge`"#]],
        );
    }
}
