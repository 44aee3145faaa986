//! On a tag's key: ignore changes to it. On `tags`: ignore only the keys that are set.

use crate::Document;
use crate::cursor::Cursor;
use iac_graph::Written;
use iac_lint::{Fix, add_ignore_entry, ignoring_entry, is_tag_map};
use iac_model::Kind;
use iac_syntax::{Edit, quote};

pub(super) fn fix(document: Document, cursor: &Cursor) -> Option<Fix> {
    let module = document.module()?;
    let resource = cursor
        .declaration(&module)
        .filter(|resource| resource.kind() == Kind::Resource)?;
    let attribute = cursor.attribute?;
    let listed = cursor
        .exprs
        .get(1)
        .and_then(|entry| entry.as_keyword())
        .filter(|_| attribute.name.text == "ignore_changes");
    let map = Some(listed.unwrap_or(&attribute.name.text))
        .filter(|name| is_tag_map(name) && (listed.is_some() || cursor.blocks.len() == 1))?;
    let entry = |key: &str| format!("{map}[{}]", quote(key));
    if listed.is_none() && !attribute.name.span.touches(cursor.offset) {
        let (key, _) = cursor
            .exprs
            .iter()
            .filter_map(|expr| expr.as_object())
            .flatten()
            .find(|(key, _)| key.span.touches(cursor.offset))?;
        let key = key
            .as_str()
            .filter(|key| ignoring_entry(resource, &[map], Some(key)).is_none())?;
        return add_ignore_entry(
            &format!("Ignore changes to this tag (`{key}`)"),
            resource,
            &entry(key),
        );
    }
    let whole = ignoring_entry(resource, &[map], None);
    let entries = document.with_values(&module, |values, instance| {
        let scope = values.scope(instance);
        let origins = values.map_origins(Written {
            scope,
            expr: values
                .tree
                .module(scope)?
                .get(resource.address())?
                .attribute(map)?
                .value(),
        });
        let keys = origins
            .entries
            .keys()
            .filter(|key| whole.is_some() || ignoring_entry(resource, &[map], Some(key)).is_none());
        Some(keys.map(|key| entry(key)).collect::<Vec<_>>().join(", "))
            .filter(|entries| !entries.is_empty())
    })?;
    let title = format!("Ignore only these keys of `{map}`");
    match whole {
        Some(whole)
            if whole.source.text[whole.span] == *map && whole.path() == document.file.path() =>
        {
            Some(Fix::choice(
                title,
                document.file,
                [Edit::replace(whole.span, entries)],
            ))
        }
        Some(_) => None,
        None => add_ignore_entry(&title, resource, &entries),
    }
}

#[cfg(test)]
mod tests {
    use crate::actions::applied;

    #[test]
    fn a_key_is_added_and_a_whole_map_narrowed() {
        let added = applied(
            "resource \"aws_vpc\" \"a\" {\n  tags = { $0Name = 1 }\n}\n",
            "Ignore changes to this tag",
        );
        assert!(
            added
                .unwrap()
                .ends_with("}\n\n  lifecycle {\n    ignore_changes = [tags[\"Name\"]]\n  }\n}\n")
        );
        let narrowed = applied(
            "resource \"aws_vpc\" \"a\" {\n  tags = { A = 1, B = 2 }\n  lifecycle { ignore_changes = [$0tags] }\n}\n",
            "Ignore only",
        );
        assert!(narrowed.unwrap().contains("[tags[\"A\"], tags[\"B\"]]"));
    }
}
