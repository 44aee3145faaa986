//! `ignore_changes` where Terraform does not look for it.

use super::rules::MISPLACED;
use crate::tags::add_ignore_tags;
use crate::{Context, Fix, Severity};
use iac_model::{Address, Definition, Kind, SourceFile};
use iac_syntax::{
    Attribute, Block, Edit, Item, Span, StepKind, indentation_at, line_ending, line_span,
};

const NAME: &str = "ignore_changes";

pub(in crate::rules) fn check_placement(cx: &mut Context, file: &SourceFile) {
    if !file.text().contains("ignore") {
        return;
    }
    for definition in file
        .definitions
        .iter()
        .filter(|each| each.address.kind.is_targetable())
    {
        // Damage can make an argument seem to be outside its block.
        let is_damaged = file
            .tree
            .gaps
            .iter()
            .any(|gap| gap.meets(definition.span()));
        for item in &definition.body().items {
            match item {
                Item::Block(block) if block.kind.text == "lifecycle" => {
                    in_lifecycle(cx, file, definition, block)
                }
                _ if is_damaged || definition.address.kind == Kind::Module => {}
                Item::Attribute(attribute) if attribute.name.text == NAME => {
                    outside_lifecycle(cx, file, definition, attribute)
                }
                Item::Block(block) => in_other_block(cx, file, block),
                Item::Attribute(_) => {}
            }
        }
    }
}

fn report(
    cx: &mut Context,
    file: &SourceFile,
    name: Span,
    whole: Span,
    message: &str,
    fixes: impl IntoIterator<Item = Fix>,
) {
    cx.error(&MISPLACED, file.at(name), message).fix(fixes);
    cx.claimed.push(file.at(whole));
}

fn in_lifecycle(cx: &mut Context, file: &SourceFile, definition: &Definition, lifecycle: &Block) {
    for item in &lifecycle.body.items {
        let name = item.name();
        let is_near =
            name.text == "ignore_lifecycle" || iac_model::closest(&name.text, [NAME]).is_some();
        match (item, definition.address.kind) {
            _ if !is_near && !name.text.starts_with("ignore") => {}
            (_, Kind::Module) => {
                let message = "A module call cannot ignore changes for its resources; for tags, the AWS provider's `ignore_tags` reaches them";
                let fixes = item
                    .as_attribute()
                    .map(|list| provider_fixes(cx, file, lifecycle, list))
                    .unwrap_or_default();
                report(
                    cx,
                    file,
                    lifecycle.kind.span.to(name.span),
                    item.span(),
                    message,
                    fixes,
                );
            }
            (_, Kind::Data | Kind::Ephemeral) => {
                let message = format!(
                    "A {} has no changes to ignore",
                    definition.address.kind.noun()
                );
                report(
                    cx,
                    file,
                    name.span,
                    item.span(),
                    &message,
                    (!file.is_json).then(|| {
                        Fix::choice(
                            "Delete it",
                            file,
                            [Edit::delete_lines(file.text(), item.span())],
                        )
                    }),
                );
            }
            (Item::Block(block), _) => {
                let Span { start, end } = block.body.span;
                let edits = [
                    Edit::replace(
                        Span {
                            start: name.span.start,
                            end: start + 1,
                        },
                        format!("{NAME} = ["),
                    ),
                    Edit::replace(
                        Span {
                            start: end - 1,
                            end,
                        },
                        "]",
                    ),
                ];
                let fix = file.text()[block.body.span]
                    .ends_with('}')
                    .then(|| Fix::choice("Make it a list", file, edits));
                report(
                    cx,
                    file,
                    name.span,
                    item.span(),
                    "`ignore_changes` is an argument, written `ignore_changes = [ ... ]`",
                    fix,
                );
            }
            _ if name.text != NAME => {
                let fix = Fix::choice(
                    "Change to `ignore_changes`",
                    file,
                    [Edit::replace(name.span, NAME)],
                )
                .safe_if(is_near);
                report(
                    cx,
                    file,
                    name.span,
                    name.span,
                    "The argument is called `ignore_changes`",
                    lifecycle.body.attribute(NAME).is_none().then_some(fix),
                );
            }
            _ => {}
        }
    }
}

/// For each tag key in the list, a fix that hides it in the provider instead.
fn provider_fixes(
    cx: &Context,
    file: &SourceFile,
    lifecycle: &Block,
    list: &Attribute,
) -> Vec<Fix> {
    let Some(provider) = cx.module.get(&Address::new(Kind::Provider, "aws", "")) else {
        return Vec::new();
    };
    let entries = list.value.as_tuple().unwrap_or_default();
    let fix = |entry: &iac_syntax::Expr| {
        let key = match entry.as_path() {
            Some((root, [step]))
                if root.text == "tags"
                    && let StepKind::Index(key) = &step.kind =>
            {
                key.as_str()?
            }
            _ => entry
                .as_str()
                .unwrap_or(&file.text()[entry.span])
                .strip_prefix("tags.")
                .filter(|key| !matches!(*key, "%" | "*"))?,
        };
        let mut fix = add_ignore_tags(provider, "key_prefixes", key.trim_end_matches('*'))?;
        if entries.len() == 1 && lifecycle.body.items.len() == 1 && !file.is_json {
            fix = fix.and(file, [Edit::delete_lines(file.text(), lifecycle.span())]);
        }
        Some(fix)
    };
    entries.iter().filter_map(fix).collect()
}

fn outside_lifecycle(
    cx: &mut Context,
    file: &SourceFile,
    definition: &Definition,
    attribute: &Attribute,
) {
    let schema = cx
        .module
        .get(&definition.address)
        .and_then(|resource| cx.schemas.block(resource));
    if schema.is_some_and(|(shape, _)| shape.field(NAME).is_some()) {
        return;
    }
    // A provider that we do not know might have an argument of this name, but not one that takes bare words.
    let has_bare_words = attribute
        .value
        .as_tuple()
        .unwrap_or(std::slice::from_ref(&attribute.value))
        .iter()
        .any(|entry| entry.as_keyword().is_some());
    let is_certain = schema.is_some() || has_bare_words;
    let fix = relocation(file, &definition.block, attribute)
        .filter(|_| definition.address.kind == Kind::Resource)
        .map(|fix| fix.safe_if(is_certain));
    cx.report(
        &MISPLACED,
        Severity::error_if(is_certain),
        file.at(attribute.name.span),
        "`ignore_changes` belongs in the `lifecycle` block of a resource",
    )
    .fix(fix);
    cx.claimed.push(file.at(attribute.name.span));
}

fn relocation(file: &SourceFile, resource: &Block, attribute: &Attribute) -> Option<Fix> {
    let text = file.text();
    let lines =
        line_span(text, attribute.name.span.start).to(line_span(text, attribute.value.span.end));
    if file.is_json || lines.start <= resource.body.span.start {
        return None;
    }
    let indentation = indentation_at(text, lines.start);
    let moved: Vec<&str> = text[lines]
        .lines()
        .map(|line| line.strip_prefix(indentation).unwrap_or(line))
        .collect();
    let edits = match resource.body.block("lifecycle") {
        Some(lifecycle) if lifecycle.body.attribute(NAME).is_some() => return None,
        Some(lifecycle) => {
            vec![
                Edit::delete(lines),
                Edit::append_to_body(text, lifecycle.body.span, &moved.join("\n")),
            ]
        }
        None => {
            let newline = line_ending(text);
            let inner: String = moved
                .iter()
                .map(|line| format!("{indentation}  {line}{newline}"))
                .collect();
            vec![Edit::replace(
                lines,
                format!("{indentation}lifecycle {{{newline}{inner}{indentation}}}{newline}"),
            )]
        }
    };
    Some(Fix::choice("Move it into `lifecycle`", file, edits))
}

fn in_other_block(cx: &mut Context, file: &SourceFile, block: &Block) {
    let mut found = (block.kind.text == NAME).then_some(&block.kind);
    // Only a list of paths: a provider's own block may have a flag of this name.
    let is_list = |attribute: &&Attribute| {
        attribute.value.as_keyword() == Some("all")
            || attribute.value.as_tuple().is_some_and(|entries| {
                entries.iter().any(|entry| {
                    entry
                        .as_path()
                        .is_some_and(|(root, _)| !matches!(&*root.text, "var" | "local"))
                })
            })
    };
    block.body.walk(&mut |item| {
        found = found.or(item
            .as_attribute()
            .filter(|each| each.name.text == NAME)
            .filter(is_list)
            .map(|each| &each.name))
    });
    let header = block
        .kind
        .span
        .to(block.labels.last().unwrap_or(&block.kind).span);
    if block.kind.text == "dynamic" && block.label(0) == Some("lifecycle") {
        report(
            cx,
            file,
            header,
            block.span(),
            "`lifecycle` is read before anything is evaluated, so `dynamic` cannot make one",
            None,
        );
    } else if found.is_some() && iac_model::closest(&block.kind.text, ["lifecycle"]).is_some() {
        let fix = Fix::choice(
            "Change to `lifecycle`",
            file,
            [Edit::replace(block.kind.span, "lifecycle")],
        );
        report(
            cx,
            file,
            header,
            header,
            "The block that holds `ignore_changes` is called `lifecycle`",
            [fix],
        );
    } else if let Some(name) = found {
        report(
            cx,
            file,
            name.span,
            block.span(),
            "`ignore_changes` belongs in the resource's own `lifecycle` block, with the path from there",
            None,
        );
    }
}
