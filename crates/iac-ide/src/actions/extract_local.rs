//! `name = upper(var.a)` → `name = local.name`, with a `locals` block after this one.

use crate::Document;
use crate::cursor::Cursor;
use iac_lint::Fix;
use iac_model::{FileKind, Kind};
use iac_syntax::{Edit, Expr, Span, line_ending};

pub(super) fn fix(document: Document, cursor: &Cursor, selection: Span) -> Option<Fix> {
    let (file, base) = (document.file, cursor.attribute?.name.text.as_str());
    let definition = file.definition_at(selection.start).filter(|_| {
        file.kind == FileKind::Configuration
            && !file.is_json
            && !file.is_override
            && file.tree.errors.is_empty()
    })?;
    // Terraform reads some arguments before there are any local values.
    let is_evaluated = match definition.address.kind {
        Kind::Local => true,
        Kind::Output => base == "value",
        Kind::Module | Kind::Provider => !matches!(
            base,
            "source" | "version" | "providers" | "depends_on" | "alias"
        ),
        kind => kind.is_resource() && !matches!(base, "provider" | "depends_on" | "iterator"),
    };
    let place = if selection.is_empty() {
        0
    } else {
        cursor
            .exprs
            .iter()
            .rposition(|expr| expr.span.covers(selection))?
    };
    let expr = *cursor.exprs.get(place)?;
    let is_key = place > 0
        && cursor.exprs[place - 1]
            .as_object()
            .is_some_and(|entries| entries.iter().any(|(key, _)| key.span == expr.span));
    // Outside its `try` or its branch, an expression may fail.
    let is_guarded = cursor.exprs[..place].iter().any(|outer| {
        matches!(outer.kind, iac_syntax::ExprKind::Conditional(_))
            || outer
                .as_call()
                .is_some_and(|call| matches!(&*call.name.text, "try" | "can"))
    });
    if !is_evaluated || is_key || is_guarded || needs_its_place(cursor, expr) {
        return None;
    }
    let module = document.module()?;
    let name = std::iter::once(base.to_owned())
        .chain((2..).map(|number| format!("{base}_{number}")))
        .find(|name| module.named(Kind::Local, name).is_none())?;
    let source = file.text()[expr.span].replace(line_ending(file.text()), "\n");
    let block = [
        format!("locals {{\n  {name} = {source}\n}}"),
        format!("locals {{\n  {name} = ({source})\n}}"),
    ]
    .into_iter()
    .find(|block| iac_syntax::parse(block).errors.is_empty())?;
    let edits = [
        Edit::replace(expr.span, format!("local.{name}")),
        Edit::insert_below(file.text(), definition.block.span().end, &block),
    ];
    Some(Fix::choice(
        format!("Extract to `local.{name}`"),
        file,
        edits,
    ))
}

/// Whether it is in a block with rules of its own, or uses `each`, `count`, `self` or an iterator from outside itself.
fn needs_its_place(cursor: &Cursor, expr: &Expr) -> bool {
    let outer: Vec<&str> = cursor
        .iterators
        .iter()
        .filter(|binding| !expr.span.covers(binding.name.span))
        .map(|binding| binding.name.text.as_str())
        .collect();
    let mut needs = outer.contains(&"local")
        || cursor.blocks.iter().any(|block| {
            matches!(
                &*block.kind.text,
                "lifecycle" | "provisioner" | "connection" | "check"
            )
        });
    expr.walk(&mut |inner| {
        needs |= inner.as_path().is_some_and(|(root, _)| {
            matches!(&*root.text, "each" | "count" | "self") || outer.contains(&&*root.text)
        })
    });
    needs
}

#[cfg(test)]
mod tests {
    use crate::actions::applied;

    #[test]
    fn a_selection_becomes_a_local_unless_it_needs_its_place() {
        let extracted = applied(
            "resource \"t_a\" \"a\" {\n  name = [$0upper(\"x\")$1]\n}\n",
            "Extract",
        );
        assert_eq!(
            extracted.unwrap(),
            "#- main.tf\nresource \"t_a\" \"a\" {\n  name = [local.name]\n}\n\nlocals {\n  name = upper(\"x\")\n}\n"
        );
        for value in [
            "$0each.key$1",
            "[for x in [] : $0upper(x)$1]",
            "{ $0k$1 = 1 }",
            "try($0var.a.b$1, 1)",
        ] {
            assert_eq!(
                applied(
                    &format!("resource \"t_a\" \"a\" {{\n  name = {value}\n}}\n"),
                    "Extract"
                ),
                None,
                "{value}"
            );
        }
    }
}
