//! The shape of the language's own blocks.

use crate::{Context, Fix, Rule, Severity};
use iac_model::{Declaration, Kind, RESERVED_VARIABLES, SourceFile};
use iac_schema::{Block as Shape, Type};
use iac_syntax::{Block, Body, Edit, Item, Span, is_identifier};

pub(super) const INVALID_BLOCK: Rule = Rule {
    code: "invalid-block",
    summary: "One of the language's own blocks has the wrong labels, arguments or nested blocks",
    explanation: "\
This covers `variable`, `output`, `lifecycle`, `moved` and the like, and the meta-arguments of resources and module
calls. Whatever either Terraform or OpenTofu accepts is accepted.",
};

pub(super) fn check_file(cx: &mut Context, file: &SourceFile, shape: Shape) {
    // A stray `}` spills a block's content into the file, where it would all be out of place.
    let is_spilled = !file.tree.gaps.is_empty();
    for item in &file.tree.body.items {
        let is_in_gap = file.tree.gaps.iter().any(|gap| gap.meets(item.span()));
        let is_stray = is_spilled && shape.field(&item.name().text).is_none();
        if !is_in_gap && !is_stray {
            check_item(cx, file, item, shape, "a file");
        }
    }
}

fn check_item(cx: &mut Context, file: &SourceFile, item: &Item, shape: Shape, place: &str) {
    let name = item.name();
    let at = || file.at(name.span);
    match (item, shape.field(&name.text)) {
        (Item::Block(block), _)
            if block.kind.text == "dynamic" && shape.is_open() && place != "locals" => {}
        (Item::Block(_), None) if matches!(place, "locals" | "module") => {
            cx.error(
                &INVALID_BLOCK,
                at(),
                format!(
                    "`{}` needs `=` here, since `{place}` takes no such block",
                    name.text
                ),
            );
        }
        (_, None) if shape.is_open() => {}
        (_, None) => {
            let near = cx.closest(&name.text, shape.fields().map(|field| field.name()));
            let place = if place == "a file" {
                "at the top of a file".to_owned()
            } else {
                format!("in `{place}`")
            };
            let severity = Severity::error_if(cx.knows_the_language());
            cx.report(
                &INVALID_BLOCK,
                severity,
                at(),
                format!("`{}` does not belong {place}", name.text),
            )
            .suggest(near, at());
        }
        (Item::Block(block), Some(field)) if field.is_block() => {
            _ = field
                .block()
                .map(|inner| check_block(cx, file, block, inner))
        }
        // JSON does not say which is meant, and providers have blocks and arguments of any name.
        (_, Some(_)) if file.is_json => {}
        (Item::Attribute(attribute), Some(field))
            if field.is_block()
                && (!shape.is_open() || (place != "module" && name.text == "lifecycle")) =>
        {
            let gap = Span {
                start: name.span.end,
                end: attribute.value.span.start,
            };
            let fix = attribute
                .value
                .as_object()
                .map(|_| Fix::choice("Remove the `=`", file, [Edit::replace(gap, " ")]));
            cx.error(
                &INVALID_BLOCK,
                at(),
                format!("`{}` is a block, so it takes no `=`", name.text),
            )
            .fix(fix);
        }
        (Item::Block(_), Some(_)) if !shape.is_open() => {
            _ = cx.error(
                &INVALID_BLOCK,
                at(),
                format!("`{}` is an argument, so it needs `=`", name.text),
            )
        }
        _ => {}
    }
}

fn check_block(cx: &mut Context, file: &SourceFile, block: &Block, shape: Shape) {
    let kind = block.kind.text.as_str();
    if shape.labels().count() != block.labels.len() {
        let example: String = shape
            .labels()
            .map(|label| format!(" \"{}\"", label.to_uppercase()))
            .collect();
        cx.error(
            &INVALID_BLOCK,
            file.at(block.kind.span),
            format!("This block must start `{kind}{example} {{`"),
        );
        return;
    }
    let is_named = Kind::from_keyword(kind).is_some_and(|kind| kind != Kind::Run);
    for label in block
        .labels
        .iter()
        .filter(|label| is_named && !is_identifier(&label.text))
    {
        cx.error(
            &INVALID_BLOCK,
            file.at(label.span),
            "A name starts with a letter or `_`, and holds only letters, digits, `_` and `-`",
        );
    }
    block
        .body
        .items
        .iter()
        .for_each(|item| check_item(cx, file, item, shape, kind));
    for field in shape.fields() {
        if field.is_block() && matches!(field.ty(), Type::Object(_)) {
            for repeat in block.body.blocks_of(field.name()).skip(1) {
                cx.error(
                    &INVALID_BLOCK,
                    file.at(repeat.kind.span),
                    format!("`{kind}` may have only one `{}` block", field.name()),
                );
            }
        } else if field.is_required() && !file.is_override && !has(&block.body, field.name()) {
            cx.error(
                &INVALID_BLOCK,
                file.at(block.kind.span),
                format!("This `{kind}` block needs `{}`", field.name()),
            );
        }
    }
    if let (Some(_), Some(second)) = (
        block.body.attribute("count").filter(|_| is_named),
        block.body.attribute("for_each"),
    ) {
        cx.error(
            &INVALID_BLOCK,
            file.at(second.name.span),
            "A block can have `count` or `for_each`, but not both",
        );
    }
}

fn has(body: &Body, name: &str) -> bool {
    body.items.iter().any(|item| item.name().text == name)
}

pub(super) fn check_declaration(cx: &mut Context, declaration: Declaration) {
    match declaration.kind() {
        _ if declaration.is_damaged() => {}
        Kind::Variable if RESERVED_VARIABLES.contains(&declaration.name()) => {
            let message = format!(
                "`{}` has a meaning of its own in a module call, so no variable can have that name",
                declaration.name()
            );
            cx.error(&INVALID_BLOCK, declaration.location(), message);
        }
        Kind::Check if !declaration.has("assert") => {
            _ = cx.error(
                &INVALID_BLOCK,
                declaration.location(),
                "A check needs at least one `assert` block",
            )
        }
        kind if kind.is_resource() => {
            for dynamic in declaration.blocks("dynamic") {
                for missing in ["for_each", "content"]
                    .into_iter()
                    .filter(|name| !has(&dynamic.node.body, name))
                {
                    cx.error(
                        &INVALID_BLOCK,
                        dynamic.file.at(dynamic.node.kind.span),
                        format!("This `dynamic` block needs `{missing}`"),
                    );
                }
            }
        }
        _ => {}
    }
    for later in declaration.definitions().skip(1) {
        if let Some(list) = later
            .node
            .body()
            .attribute("depends_on")
            .filter(|list| list.value.as_tuple().is_some_and(|all| !all.is_empty()))
        {
            cx.error(
                &INVALID_BLOCK,
                later.file.at(list.name.span),
                "An override cannot set `depends_on`",
            );
        }
    }
}
