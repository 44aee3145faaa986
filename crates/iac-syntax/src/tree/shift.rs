//! Moving a tree to other offsets: after an edit above it, or out of a decoded JSON string.

use super::{Expr, ExprKind, Item, Loop, Step, StepKind, TemplatePart};
use crate::span::Span;
use std::sync::Arc;

/// Gives the new offset for an old one.
type Move<'a> = &'a dyn Fn(u32) -> u32;

impl Span {
    pub(crate) fn shift(&mut self, to: Move) {
        self.start = to(self.start);
        self.end = to(self.end);
    }
}

impl Item {
    pub(crate) fn shift(&mut self, to: Move) {
        match self {
            Item::Attribute(attribute) => {
                attribute.name.span.shift(to);
                attribute.value.shift(to);
            }
            Item::Block(block) => {
                let block = Arc::make_mut(block);
                block.kind.span.shift(to);
                for label in &mut block.labels {
                    label.span.shift(to);
                }

                block.body.span.shift(to);
                for item in &mut block.body.items {
                    item.shift(to);
                }
            }
        }
    }
}

impl Expr {
    pub(crate) fn shift(&mut self, to: Move) {
        self.span.shift(to);
        match &mut self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Template(parts) => shift_parts(parts, to),
            ExprKind::Path(root, steps) => {
                root.span.shift(to);
                shift_steps(steps, to);
            }
            ExprKind::Access(base, steps) => {
                base.shift(to);
                shift_steps(steps, to);
            }
            ExprKind::Call(call) => {
                call.name.span.shift(to);
                shift_all(&mut call.arguments, to);
            }
            ExprKind::Tuple(children) | ExprKind::Invalid(children) => shift_all(children, to),
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    key.shift(to);
                    value.shift(to);
                }
            }
            ExprKind::For(clause) => {
                shift_loop(&mut clause.head, to);
                if let Some(key) = &mut clause.key {
                    key.shift(to);
                }
                clause.value.shift(to);
                if let Some(condition) = &mut clause.condition {
                    condition.shift(to);
                }
            }
            ExprKind::Conditional(children) => shift_all(children.as_mut_slice(), to),
            ExprKind::Binary(_, children) => shift_all(children.as_mut_slice(), to),
            ExprKind::Unary(_, inner) | ExprKind::Parenthesized(inner) => inner.shift(to),
        }
    }
}

fn shift_all(children: &mut [Expr], to: Move) {
    for child in children {
        child.shift(to);
    }
}

fn shift_steps(steps: &mut [Step], to: Move) {
    for step in steps {
        step.span.shift(to);
        if let StepKind::Index(key) = &mut step.kind {
            key.shift(to);
        }
    }
}

fn shift_loop(head: &mut Loop, to: Move) {
    if let Some(key) = &mut head.key {
        key.span.shift(to);
    }
    head.value.span.shift(to);
    head.collection.shift(to);
}

fn shift_parts(parts: &mut [TemplatePart], to: Move) {
    for part in parts {
        match part {
            TemplatePart::Text(_) => {}
            TemplatePart::Interpolation(inner) => inner.shift(to),
            TemplatePart::If(condition, then, otherwise) => {
                condition.shift(to);
                shift_parts(then, to);
                shift_parts(otherwise, to);
            }
            TemplatePart::For(head, body) => {
                shift_loop(head, to);
                shift_parts(body, to);
            }
        }
    }
}
