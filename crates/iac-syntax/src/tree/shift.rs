//! Moving a tree to other offsets: after an edit above it, or out of a decoded JSON string.

use super::*;

type Move<'a> = &'a dyn Fn(u32) -> u32;

impl Span {
    pub(crate) fn shift(&mut self, to: Move) {
        *self = Span {
            start: to(self.start),
            end: to(self.end),
        };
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
                block
                    .labels
                    .iter_mut()
                    .for_each(|label| label.span.shift(to));
                block.body.span.shift(to);
                block.body.items.iter_mut().for_each(|item| item.shift(to));
            }
        }
    }
}

impl Expr {
    pub(crate) fn shift(&mut self, to: Move) {
        self.span.shift(to);
        let each = |child: &mut Expr| child.shift(to);
        match &mut self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Template(parts) => shift_parts(parts, to),
            ExprKind::Path(root, steps) => {
                root.span.shift(to);
                shift_steps(steps, to);
            }
            ExprKind::Access(base, steps) => {
                each(base);
                shift_steps(steps, to);
            }
            ExprKind::Call(call) => {
                call.name.span.shift(to);
                call.arguments.iter_mut().for_each(each);
            }
            ExprKind::Tuple(children) | ExprKind::Invalid(children) => {
                children.iter_mut().for_each(each)
            }
            ExprKind::Object(entries) => entries
                .iter_mut()
                .flat_map(|(key, value)| [key, value])
                .for_each(each),
            ExprKind::For(clause) => {
                shift_loop(&mut clause.head, to);
                clause
                    .key
                    .iter_mut()
                    .chain([&mut clause.value])
                    .chain(&mut clause.condition)
                    .for_each(each);
            }
            ExprKind::Conditional(children) => children.iter_mut().for_each(each),
            ExprKind::Binary(_, children) => children.iter_mut().for_each(each),
            ExprKind::Unary(_, inner) | ExprKind::Parenthesized(inner) => each(inner),
        }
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
    head.key
        .iter_mut()
        .chain([&mut head.value])
        .for_each(|name| name.span.shift(to));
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
