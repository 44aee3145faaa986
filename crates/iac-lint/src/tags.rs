//! What is known about a resource's tags: what ignores them, and what its provider adds or hides.

use crate::Fix;
use iac_graph::{MapOrigins, ScopeId, Values, Written};
use iac_model::{Declaration, Located, Location};
use iac_syntax::{
    Block, Edit, Expr, ExprKind, StepKind, comment_spans, indentation_at, line_ending, line_span,
    quote,
};
use iac_value::Value;

/// Whether an argument of this name is a map of tags with any provider.
pub fn is_tag_map(name: &str) -> bool {
    matches!(name, "tags" | "tags_all" | "labels" | "annotations")
        || name.ends_with("_tags")
        || name.ends_with("_labels")
}

/// The working `ignore_changes` entry that covers the argument at `path`, or its key. Blocks are at index 0.
pub fn ignoring_entry(resource: Declaration, path: &[&str], key: Option<&str>) -> Option<Location> {
    let list = resource.lifecycle("ignore_changes")?;
    let value = &list.node.value;
    let covers = |entry: &&Expr| {
        let entry = entry.or_unquoted();
        let Some((root, steps)) = entry.as_path() else {
            return false;
        };
        let names: Vec<&str> = [root.text.as_str()]
            .into_iter()
            .chain(steps.iter().filter_map(|step| Some(step.name()?.as_str())))
            .collect();
        match steps.last().map(|step| &step.kind) {
            Some(StepKind::Index(index)) if names == path => {
                index.as_str().is_some() && index.as_str() == key
            }
            _ => path.starts_with(&names),
        }
    };
    let is_all = value.as_keyword().or(value.as_str()) == Some("all");
    let entry = if is_all {
        value
    } else {
        value.as_tuple()?.iter().find(covers)?
    };
    Some(list.file.at(entry.span))
}

/// The fix that adds entries to a resource's `ignore_changes`, making that and `lifecycle` if need be.
pub fn add_ignore_entry(title: &str, resource: Declaration, entry: &str) -> Option<Fix> {
    if resource.is_damaged() {
        return None;
    }
    if let Some(list) = resource.lifecycle("ignore_changes") {
        let entry = if list.file.is_json {
            quote(entry)
        } else {
            entry.to_owned()
        };
        return Some(Fix::choice(
            title,
            list.file,
            append_to_list(list.file.text(), &list.node.value, &entry)?,
        ));
    }
    let base = Some(resource.base()).filter(|base| !base.file.is_json)?;
    let (body, argument) = (&base.node.block.body, format!("ignore_changes = [{entry}]"));
    let edit = match body.block("lifecycle") {
        Some(lifecycle) => Edit::append_to_body(base.file.text(), lifecycle.body.span, &argument),
        None => Edit::append_to_body(
            base.file.text(),
            body.span,
            &format!("\nlifecycle {{\n  {argument}\n}}"),
        ),
    };
    Some(Fix::choice(title, base.file, [edit]))
}

fn append_to_list(text: &str, list: &Expr, element: &str) -> Option<Vec<Edit>> {
    let Some(last) = list.as_tuple()?.last() else {
        return Some(vec![Edit::insert(list.span.start + 1, element)]);
    };
    let closing_line = line_span(text, list.span.end - 1);
    if closing_line.start <= last.span.end {
        return Some(vec![Edit::insert(last.span.end, format!(", {element}"))]);
    }
    let has_comma = comma_after(text, last.span.end, list.span.end).is_some();
    let line = format!(
        "{}{element}{}{}",
        indentation_at(text, last.span.start),
        if has_comma { "," } else { "" },
        line_ending(text)
    );
    Some(
        (!has_comma)
            .then(|| Edit::insert(last.span.end, ","))
            .into_iter()
            .chain([Edit::insert(closing_line.start, line)])
            .collect(),
    )
}

/// The first comma between two offsets that is not in a comment.
pub(crate) fn comma_after(text: &str, start: u32, end: u32) -> Option<u32> {
    let between = &text[start as usize..end as usize];
    let comments = comment_spans(between);
    let mut commas = between.match_indices(',').map(|(at, _)| at as u32);
    commas
        .find(|&at| {
            !comments
                .iter()
                .any(|comment| comment.start <= at && at < comment.end)
        })
        .map(|at| start + at)
}

/// The `default_tags` and `ignore_tags` of the provider configuration that a resource uses.
#[derive(Default)]
pub struct ProviderTags {
    pub defaults: MapOrigins,
    /// Each key or prefix, whether it is a prefix, and where it is written.
    ignored: Vec<(String, bool, Location)>,
    /// It may ignore more than is known.
    pub is_uncertain: bool,
}

impl ProviderTags {
    pub fn of<'a>(values: &Values<'a>, scope: ScopeId, resource: Declaration) -> Self {
        let mut tags = Self::default();
        let Some((scope, provider)) = values.tree.provider_block(scope, resource.provider()) else {
            return tags;
        };
        let defaults = provider
            .blocks("default_tags")
            .find_map(|block| Some(block.with(block.node.body.value("tags")?)));
        if let Some(expr) = defaults.or_else(|| Some(provider.attribute("default_labels")?.value()))
        {
            tags.defaults = values.map_origins(Written { scope, expr });
        }
        tags.is_uncertain = provider.is_damaged()
            || (provider.has("ignore_tags") && provider.blocks("ignore_tags").next().is_none());
        for block in provider.blocks("ignore_tags") {
            for (name, is_prefix) in [("keys", false), ("key_prefixes", true)] {
                let Some(list) = block.node.body.value(name) else {
                    continue;
                };
                let value = values.evaluate(values.any_instance(scope), list);
                tags.is_uncertain |= value.has_unknown() || value.has_sensitive();
                let texts = value
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .filter_map(|item| Value::to_text(item).ok());
                tags.ignored.extend(
                    texts.map(|text| (text.to_string(), is_prefix, block.file.at(list.span))),
                );
            }
        }
        tags
    }

    /// The list in `ignore_tags` that matches a key.
    pub fn ignoring(&self, key: &str) -> Option<&Location> {
        self.ignored
            .iter()
            .find(|(text, is_prefix, _)| {
                if *is_prefix {
                    key.starts_with(text)
                } else {
                    key == text
                }
            })
            .map(|(.., location)| location)
    }
}

/// The fix that adds a key or prefix to the `ignore_tags` of an AWS `provider` block. `list` is `keys` or `key_prefixes`.
pub(crate) fn add_ignore_tags(provider: Declaration, list: &str, text: &str) -> Option<Fix> {
    let base = Some(provider.base()).filter(|base| !base.file.is_json && !provider.is_damaged())?;
    let (element, block): (_, Option<Located<Block>>) =
        (quote(text), provider.blocks("ignore_tags").next());
    let argument = format!("{list} = [{element}]");
    let (file, edits) = match block.map(|block| (block, block.node.body.value(list))) {
        Some((block, Some(written))) if matches!(written.kind, ExprKind::Tuple(_)) => (
            block.file,
            append_to_list(block.file.text(), written, &element)?,
        ),
        Some((block, None)) => (
            block.file,
            vec![Edit::append_to_body(
                block.file.text(),
                block.node.body.span,
                &argument,
            )],
        ),
        None if !provider.has("ignore_tags") => (
            base.file,
            vec![Edit::append_to_body(
                base.file.text(),
                base.node.block.body.span,
                &format!("\nignore_tags {{\n  {argument}\n}}"),
            )],
        ),
        _ => return None,
    };
    Some(Fix::choice(
        format!("Add `ignore_tags {{ {argument} }}` to the provider, for all of its resources"),
        file,
        edits,
    ))
}
