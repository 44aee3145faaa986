//! The kinds of name that a grammar cannot tell apart.

use iac_model::{Address, Kind, SourceFile};
use iac_syntax::{Body, Expr, ExprKind, Item, Name, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Keyword,
    Type,
    Variable,
    Property,
    Function,
    /// An iterator.
    Parameter,
    /// `var`, `local` and the like.
    Namespace,
}

/// In order, and none across a line break.
pub fn tokens(file: &SourceFile) -> Vec<(Span, TokenKind)> {
    let mut found = Vec::new();
    if !file.is_json {
        body(&file.tree.body, &mut Vec::new(), &mut found);
    }
    found.retain(|(span, _)| !span.is_empty() && !file.text()[*span].contains(['\n', '\r']));
    found.sort_by_key(|(span, _)| *span);
    found
}

fn body<'a>(items: &'a Body, bound: &mut Vec<&'a Name>, found: &mut Vec<(Span, TokenKind)>) {
    for item in &items.items {
        match item {
            Item::Attribute(attribute) => {
                found.push((attribute.name.span, TokenKind::Property));
                expression(&attribute.value, bound, found);
            }
            Item::Block(block) => {
                found.push((block.kind.span, TokenKind::Keyword));
                let is_typed = Kind::from_keyword(&block.kind.text)
                    .is_some_and(|kind| kind.is_typed() || kind == Kind::Provider);
                let kinds = is_typed
                    .then_some(TokenKind::Type)
                    .into_iter()
                    .chain(std::iter::repeat(TokenKind::Variable));
                found.extend(block.labels.iter().map(|label| label.span).zip(kinds));
                let outer = bound.len();
                bound.extend(block.iterator());
                body(&block.body, bound, found);
                bound.truncate(outer);
            }
        }
    }
}

fn expression<'a>(expr: &'a Expr, bound: &mut Vec<&'a Name>, found: &mut Vec<(Span, TokenKind)>) {
    let mut members = &[][..];
    match &expr.kind {
        ExprKind::Call(call) => found.push((call.name.span, TokenKind::Function)),
        ExprKind::For(clause) => found.extend(
            clause
                .head
                .names()
                .map(|name| (name.span, TokenKind::Parameter)),
        ),
        ExprKind::Access(_, steps) => members = steps,
        ExprKind::Path(root, steps) if bound.iter().any(|name| name.text == root.text) => {
            found.push((root.span, TokenKind::Parameter));
            members = steps;
        }
        ExprKind::Path(root, steps) => {
            let (address, used) = Address::of_path(&root.text, steps, false);
            match address.kind {
                Kind::Malformed => {}
                Kind::Resource if used == 1 => found.push((root.span, TokenKind::Type)),
                _ => found.push((root.span, TokenKind::Namespace)),
            }
            found.extend(
                steps[..used]
                    .iter()
                    .rev()
                    .map(|step| step.span)
                    .zip([TokenKind::Variable, TokenKind::Type]),
            );
            members = &steps[used..];
        }
        _ => {}
    }
    found.extend(
        members
            .iter()
            .filter(|step| step.name().is_some())
            .map(|step| (step.span, TokenKind::Property)),
    );
    expr.for_each_child(bound, &mut |child, bound| expression(child, bound, found));
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_iterator_is_not_the_scope_that_it_hides() {
        let fixture =
            crate::testing::Fixture::new("locals { a = [for var in data.t.n.x : f(var.y)] }\n");
        let shown: Vec<String> = super::tokens(fixture.document().file)
            .into_iter()
            .map(|(span, kind)| format!("{}:{kind:?}", fixture.text(span)))
            .collect();
        assert_eq!(
            shown.join(" "),
            "locals:Keyword a:Property var:Parameter data:Namespace t:Type n:Variable x:Property f:Function var:Parameter y:Property"
        );
    }
}
