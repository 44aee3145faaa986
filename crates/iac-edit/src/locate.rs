//! Finding what is around a place in a tree, without reading its siblings.

use iac_syntax::{Attribute, Body, Expr, ExprKind, Item, Span};

/// The argument that holds `offset`, at any depth.
pub(crate) fn argument_at(mut body: &Body, offset: u32) -> Option<&Attribute> {
    loop {
        let index = body.items.partition_point(|item| item.span().end <= offset);
        match body.items.get(index)? {
            item if item.span().start > offset => return None,
            Item::Attribute(attribute) => return Some(attribute),
            Item::Block(block) => body = &block.body,
        }
    }
}

/// The expressions that hold `span` and are larger than it, the outermost first.
pub(crate) fn expressions_around(body: &Body, span: Span) -> Vec<&Expr> {
    let mut around = Vec::new();
    let mut next = argument_at(body, span.start).map(|argument| &argument.value);
    while let Some(expr) = next {
        if expr.span == span || !expr.span.covers(span) {
            break;
        }
        around.push(expr);
        next = child_at(expr, span);
    }
    around
}

/// The only child that can hold `span`.
fn child_at(expr: &Expr, span: Span) -> Option<&Expr> {
    let is_before = |child: &Expr| child.span.end < span.end;
    match &expr.kind {
        ExprKind::Tuple(elements) => elements.get(elements.partition_point(is_before)),
        ExprKind::Call(call) => call
            .arguments
            .get(call.arguments.partition_point(is_before)),
        ExprKind::Object(entries) => {
            let index = entries.partition_point(|(_, value)| is_before(value));
            let (key, value) = entries.get(index)?;
            Some(if is_before(key) { value } else { key })
        }
        _ => {
            let mut found = None;
            expr.for_each_child(&mut Vec::new(), &mut |child, _| {
                if child.span.covers(span) {
                    found = Some(child);
                }
            });
            found
        }
    }
}

/// Whether `span` is a key of this object.
pub(crate) fn is_key_of(object: &Expr, span: Span) -> bool {
    let entries = object.as_object().unwrap_or_default();
    entries
        .binary_search_by_key(&span, |(key, _)| key.span)
        .is_ok()
}

/// The heredocs in a body that is written in `text`.
pub(crate) fn heredocs_in_body(text: &str, body: &Body) -> Vec<Span> {
    let mut heredocs = Vec::new();
    body.walk(&mut |item| {
        if let Item::Attribute(attribute) = item {
            heredocs.extend(heredocs_in(text, &attribute.value));
        }
    });
    heredocs
}

/// The heredocs in an expression that is written in `text`.
pub(crate) fn heredocs_in(text: &str, expr: &Expr) -> Vec<Span> {
    let mut heredocs = Vec::new();
    expr.walk(&mut |inner| {
        if text[inner.span].starts_with("<<") {
            heredocs.push(inner.span);
        }
    });
    heredocs
}

/// Whether the expression ends in a heredoc's marker, after which nothing may stand on the line.
pub(crate) fn ends_in_heredoc(text: &str, expr: &Expr) -> bool {
    let heredocs = heredocs_in(text, expr);
    heredocs.iter().any(|heredoc| heredoc.end == expr.span.end)
}
