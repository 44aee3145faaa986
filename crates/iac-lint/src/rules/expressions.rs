//! Walking a declaration's expressions, knowing whether Terraform would report an error in each.

use iac_model::{Declaration, Kind, Located};
use iac_syntax::{BinaryOperator, Expr, ExprKind, Item, Name, TemplatePart};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Exposure {
    /// Inside `try` or `can`, or in something that does not parse.
    Caught,
    /// In a branch, a loop or a block that may not run.
    Conditional,
    Certain,
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Located<'a, Expr>, Exposure, &[&'a Name]);

/// Terraform looks at a `provider` block only if something uses it.
pub(super) fn is_evaluated(declaration: Declaration) -> bool {
    let uses_it =
        |each: Declaration| each.kind().is_typed() && each.uses_provider(declaration.address());
    declaration.kind() != Kind::Provider || declaration.module.declarations().any(uses_it)
}

/// That of the innermost expression around a span.
pub(super) fn exposure_at(declaration: Declaration, span: iac_syntax::Span) -> Exposure {
    let mut found = Exposure::Caught;
    walk(declaration, &mut |expr, exposure, _| {
        found = if expr.node.span.covers(span) {
            exposure
        } else {
            found
        }
    });
    found
}

/// Visits every expression with the iterator names that are in scope there.
pub(super) fn walk<'a>(declaration: Declaration<'a>, visit: Visit<'_, 'a>) {
    let exposure = if is_evaluated(declaration) {
        Exposure::Certain
    } else {
        Exposure::Conditional
    };
    let mut bound = Vec::new();
    match declaration.kind() {
        Kind::Local => declaration
            .value()
            .into_iter()
            .for_each(|value| expression(value, exposure, &mut bound, visit)),
        Kind::Unnamed if declaration.address().ty != "import" => {}
        kind => {
            let is_value = |item: &Located<Item>| {
                !matches!(
                    (kind, &*item.node.name().text),
                    (Kind::Variable | Kind::Output, "type") | (Kind::Unnamed, "to")
                )
            };
            declaration
                .items()
                .filter(is_value)
                .for_each(|each| item(each, exposure, &mut bound, visit));
        }
    }
}

fn item<'a>(
    found: Located<'a, Item>,
    exposure: Exposure,
    bound: &mut Vec<&'a Name>,
    visit: Visit<'_, 'a>,
) {
    match found.node {
        Item::Attribute(attribute)
            if matches!(
                &*attribute.name.text,
                "ignore_changes" | "depends_on" | "providers"
            ) => {}
        Item::Attribute(attribute) => {
            expression(found.with(&attribute.value), exposure, bound, visit)
        }
        Item::Block(block) => {
            let may_not_run = matches!(
                &*block.kind.text,
                "content"
                    | "connection"
                    | "validation"
                    | "precondition"
                    | "postcondition"
                    | "assert"
            );
            let exposure = if may_not_run && exposure == Exposure::Certain {
                Exposure::Conditional
            } else {
                exposure
            };
            let outer = bound.len();
            bound.extend(block.iterator());
            block
                .body
                .items
                .iter()
                .for_each(|inner| item(found.with(inner), exposure, bound, visit));
            bound.truncate(outer);
        }
    }
}

fn expression<'a>(
    found: Located<'a, Expr>,
    exposure: Exposure,
    bound: &mut Vec<&'a Name>,
    visit: Visit<'_, 'a>,
) {
    visit(found, exposure, bound);
    let mut position = 0;
    found.node.for_each_child(bound, &mut |child, bound| {
        let own = child_exposure(found.node, position);
        position += 1;
        expression(
            found.with(child),
            if own < exposure { own } else { exposure },
            bound,
            visit,
        );
    });
}

fn child_exposure(parent: &Expr, position: usize) -> Exposure {
    match &parent.kind {
        ExprKind::Invalid(_) => Exposure::Caught,
        ExprKind::Call(call) => match call.name.text.trim_start_matches("core::") {
            "try" | "can" => Exposure::Caught,
            "convert" if position > 0 => Exposure::Caught,
            _ => Exposure::Certain,
        },
        ExprKind::Conditional(parts) if parts[0].kind == ExprKind::Bool(position == 1) => {
            Exposure::Certain
        }
        ExprKind::Conditional(_) | ExprKind::For(_) if position > 0 => Exposure::Conditional,
        ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _) => Exposure::Conditional,
        ExprKind::Template(parts)
            if parts
                .iter()
                .any(|part| matches!(part, TemplatePart::If(..) | TemplatePart::For(..))) =>
        {
            Exposure::Conditional
        }
        _ => Exposure::Certain,
    }
}
