//! On a tag's key: ignore changes to it. On `tags`: ignore only the keys that are set.

use crate::document::Document;
use iac_edit::Change;
use iac_lint::{Fix, IgnoredKeys, add_ignore_entry, is_tag_map};
use iac_model::{Declaration, Kind, Section, Site, Slot};
use iac_sema::Written;
use iac_syntax::{Edit, quote};

pub(super) fn fix(document: Document, site: &Site) -> Option<Fix> {
    let module = document.module()?;
    let resource = module.get(&site.definition()?.address)?;
    if resource.kind() != Kind::Resource {
        return None;
    }

    let (place, name) = (site.place.as_ref()?, &site.attribute?.name);
    let is_own_argument = place.slot == Slot::ProviderArgument && place.within == Section::Resource;
    let map = match place.slot {
        Slot::IgnoreChanges => site.exprs.get(1)?.as_keyword()?,
        _ if is_own_argument => name.text.as_str(),
        _ => return None,
    };
    if !is_tag_map(map) {
        return None;
    }

    if is_own_argument && !name.span.touches(site.offset) {
        ignore_key(resource, map, key_at(site)?)
    } else {
        ignore_only_set_keys(document, resource, map)
    }
}

fn key_at<'a>(site: &Site<'a>) -> Option<&'a str> {
    let mut entries = site
        .exprs
        .iter()
        .filter_map(|expr| expr.as_object())
        .flatten();
    let (key, _) = entries.find(|(key, _)| key.span.touches(site.offset))?;
    key.as_str()
}

fn ignore_key(resource: Declaration, map: &str, key: &str) -> Option<Fix> {
    if IgnoredKeys::of(resource, &[map]).covers(key) {
        return None;
    }

    let title = format!("Ignore changes to this tag (`{key}`)");
    add_ignore_entry(&title, resource, &entry(map, key))
}

fn ignore_only_set_keys(document: Document, resource: Declaration, map: &str) -> Option<Fix> {
    let ignored = IgnoredKeys::of(resource, &[map]);
    let whole = ignored.whole();

    let mut entries = Vec::new();
    for key in set_keys(document, resource, map)? {
        if whole.is_some() || !ignored.covers(&key) {
            entries.push(entry(map, &key));
        }
    }
    if entries.is_empty() {
        return None;
    }

    let entries = entries.join(", ");
    let title = format!("Ignore only these keys of `{map}`");
    let Some(whole) = whole else {
        return add_ignore_entry(&title, resource, &entries);
    };

    // Only a plain entry in this file gives way to its keys: not `all`, nor one in quotes.
    let file = document.file;
    if file.is_json || whole.path() != file.path() || whole.source.text[whole.span] != *map {
        return None;
    }
    let list = resource.expression(Slot::IgnoreChanges)?;
    let change = Change::rewrite_expression(file, list.span, [Edit::replace(whole.span, entries)]);
    Some(Fix::choice(title, change.ok()?))
}

/// The keys that the configuration is sure to give the map.
fn set_keys(document: Document, resource: Declaration, map: &str) -> Option<Vec<String>> {
    document.with_values(resource.module, |values, instance| {
        let scope = values.scope(instance);
        let in_unit = values.tree.module(scope)?.get(resource.address())?;
        let expr = in_unit.argument(map)?.value();

        let origins = values.map_origins(Written { scope, expr });
        Some(origins.entries.into_keys().map(String::from).collect())
    })
}

fn entry(map: &str, key: &str) -> String {
    format!("{map}[{}]", quote(key))
}

#[cfg(test)]
mod tests {
    use crate::actions::tests::applied;

    fn in_resource(body: &str, title: &str) -> Option<String> {
        applied(
            &format!("resource \"aws_vpc\" \"a\" {{\n  {body}\n}}\n"),
            title,
        )
    }

    #[test]
    fn a_key_is_added() {
        let added = in_resource("tags = { $0Name = 1 }", "Ignore changes to this tag").unwrap();

        let lifecycle = "}\n\n  lifecycle {\n    ignore_changes = [tags[\"Name\"]]\n  }\n}\n";
        assert!(added.ends_with(lifecycle), "{added}");
    }

    #[test]
    fn a_whole_map_is_narrowed() {
        let body = "tags = { A = 1, B = 2 }\n  lifecycle { ignore_changes = [$0tags] }";
        let narrowed = in_resource(body, "Ignore only").unwrap();

        assert!(narrowed.contains(r#"[tags["A"], tags["B"]]"#), "{narrowed}");
    }

    #[test]
    fn nested_maps_and_ignored_keys_get_no_offer() {
        for body in [
            "rule { tags = { $0Name = 1 } }",
            "tags = { $0Name = 1 }\n  lifecycle { ignore_changes = [tags] }",
        ] {
            assert_eq!(
                in_resource(body, "Ignore changes to this tag"),
                None,
                "{body}"
            );
        }
    }
}
