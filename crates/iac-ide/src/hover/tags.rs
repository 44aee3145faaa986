//! On `tags` or `labels`: those that the resource ends up with.

use crate::cursor::{holds_secrets, owner};
use crate::document::Document;
use crate::markup::Markup;
use iac_lint::{IgnoredKeys, ProviderTags};
use iac_model::{Declaration, Kind, Location, Section, Site};
use iac_sema::{MapEntry, MapOrigins, ScopeId, Values, Written};
use iac_syntax::Span;
use iac_value::{Cause, Type, Value};
use std::collections::BTreeSet;

const MAX_TAGS: usize = 50;
const MAX_UNKNOWN_PARTS: usize = 5;
const MAX_VALUE_LENGTH: usize = 80;

/// One of a resource's maps, with what its provider adds.
struct Tags<'a> {
    resource: Declaration<'a>,
    argument: &'a str,
    own: MapOrigins,
    provider: ProviderTags,
}

/// Lists the tags if the site is on the name of such a map, and gives that name's span.
pub(super) fn hover(document: Document, site: &Site, markup: &mut Markup) -> Option<Span> {
    let attribute = site.attribute?;
    let name = &attribute.name;
    let is_on_map = matches!(name.text.as_str(), "tags" | "labels")
        && name.span.touches(site.offset)
        && site.section() == Section::Resource
        && attribute.value.as_tuple().is_none();
    if !is_on_map {
        return None;
    }

    let module = document.module()?;
    document.with_values(&module, |values, instance| {
        let scope = values.scope(instance);
        let resource = owner(site, values.tree.module(scope)?)?;
        let tags = Tags::of(values, scope, resource, &name.text)?;

        tags.write(markup);
        if values
            .tree
            .provider_block(scope, resource.provider())
            .is_none()
        {
            markup.paragraph().prose(
                "No `provider` block is in sight, so any defaults of its own are not shown.",
            );
        }
        super::value::show_assumptions(markup, values);
        Some(name.span)
    })
}

impl<'a> Tags<'a> {
    fn of(
        values: &Values<'a>,
        scope: ScopeId,
        resource: Declaration<'a>,
        argument: &'a str,
    ) -> Option<Self> {
        let schema = values.unit.schemas(scope).block(resource);
        let field = schema.and_then(|(schema, _)| schema.field(argument));
        if resource.kind() != Kind::Resource || field.is_some_and(holds_secrets) {
            return None;
        }

        let expr = resource.argument(argument)?.value();
        Some(Self {
            resource,
            argument,
            own: values.map_origins(Written { scope, expr }),
            provider: ProviderTags::of(values, scope, resource, argument),
        })
    }

    fn write(&self, markup: &mut Markup) {
        markup.bold(&format!("Effective {}", self.argument));
        markup
            .text(" of ")
            .code(&self.resource.address().to_string())
            .paragraph();

        let defaults = &self.provider.defaults;
        let keys: BTreeSet<_> = self
            .own
            .entries
            .keys()
            .chain(defaults.entries.keys())
            .collect();
        for &key in keys.iter().take(MAX_TAGS) {
            match self.own.entries.get(key) {
                Some(entry) => self.write_own(markup, key, entry),
                None => self.write_default(markup, key, &defaults.entries[key]),
            }
            self.write_ignorers(markup, key);
        }
        if keys.len() > MAX_TAGS {
            markup
                .bullet()
                .text(&format!("and {} more", keys.len() - MAX_TAGS));
        }

        let unknown_parts = self.own.unknown.iter().chain(&defaults.unknown);
        for part in unknown_parts.take(MAX_UNKNOWN_PARTS) {
            markup
                .bullet()
                .text("any keys of ")
                .link(short_name(part), part);
            markup.text(", which the configuration does not tell");
        }
    }

    fn write_own(&self, markup: &mut Markup, key: &str, entry: &MapEntry) {
        start_tag(markup, key, &entry.value);

        match &entry.through {
            Some(name) if entry.is_merged => markup
                .link(name, &entry.location)
                .text(" in a ")
                .code("merge"),
            Some(name) => markup.link(name, &entry.location),
            None if entry.is_merged => markup.link("merge", &entry.location),
            None => markup.link(self.argument, &entry.location),
        };

        if self.provider.defaults.entries.contains_key(key) {
            markup.text(", replacing ").code(&self.name_of_defaults());
        }
    }

    fn write_default(&self, markup: &mut Markup, key: &str, entry: &MapEntry) {
        if self.own.unknown.is_empty() {
            start_tag(markup, key, &entry.value);
        } else {
            // A part with unknown keys may replace it.
            start_tag(markup, key, &Value::unknown(Type::Any, Cause::AnyInstance));
        }

        markup.link(&self.name_of_defaults(), &entry.location);
        if let Some(name) = &entry.through {
            markup.text(" through ").code(name);
        }
        if entry.is_merged {
            markup.text(" in a ").code("merge");
        }
    }

    fn write_ignorers(&self, markup: &mut Markup, key: &str) {
        if let Some(entry) = IgnoredKeys::of(self.resource, &[self.argument]).entry(key) {
            markup.text("; ignored by ").link("ignore_changes", &entry);
        }
        if let Some(list) = self.provider.ignoring(key) {
            markup.text("; ignored by ").link("ignore_tags", list);
        }
    }

    /// AWS's `default_tags`, or Google's `default_labels`.
    fn name_of_defaults(&self) -> String {
        format!("default_{}", self.argument)
    }
}

fn start_tag(markup: &mut Markup, key: &str, value: &Value) {
    let value = value.render(MAX_VALUE_LENGTH);
    markup
        .bullet()
        .code(&format!("{key} = {value}"))
        .text(" from ");
}

/// The start of an expression, up to any argument or string, since those may hold secrets.
fn short_name(part: &Location) -> &str {
    let text = &part.source.text[part.span];

    match text.split(['(', '"', '\n']).next() {
        Some("") | None => "this",
        Some(name) => name,
    }
}

#[cfg(test)]
mod tests {
    use crate::hover::{check, markdown};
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

    #[test]
    fn labels_get_only_their_own_providers_defaults() {
        let labels_of = |ty: &str| {
            format!(
                r#"provider "aws" {{
  default_tags {{ tags = {{ Team = "net" }} }}
}}
provider "google" {{ default_labels = {{ team = "data" }} }}
resource "{ty}" "a" {{
  $0labels = {{ tier = "web" }}
}}
"#
            )
        };

        check(
            &labels_of("aws_eks_node_group"),
            expect![[r#"
                **Effective labels** of `aws_eks_node_group.a`

                - `tier = "web"` from [`labels`](main.tf#L6)"#]],
        );
        check(
            &labels_of("google_storage_bucket"),
            expect![[r#"
                **Effective labels** of `google_storage_bucket.a`

                - `team = "data"` from [`default_labels`](main.tf#L4)
                - `tier = "web"` from [`labels`](main.tf#L6)"#]],
        );
    }

    #[test]
    fn a_sensitive_map_shows_neither_keys_nor_values() {
        let shown = markdown(
            r#"
variable "secret" {
  default   = { hunter1 = "hunter2" }
  sensitive = true
}
resource "aws_vpc" "a" { $0tags = var.secret }
"#,
        );

        assert!(shown.contains("any keys of [`var.secret`]"), "{shown}");
        assert!(!shown.contains("hunter"), "{shown}");
    }
}
