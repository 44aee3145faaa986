//! A hash of what code means, blind to layout, comments, the order of arguments, and `"${x}"` for `x`.

use iac_syntax::{Expr, ExprKind, Item, Loop, StepKind, TemplatePart};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub(super) struct Fingerprint(DefaultHasher);

impl Fingerprint {
    pub(super) fn finish(self) -> u64 {
        self.0.finish()
    }

    pub(super) fn text(&mut self, text: &str) {
        text.hash(&mut self.0);
    }

    pub(super) fn items<'a>(&mut self, items: impl IntoIterator<Item = &'a Item>) {
        let mut items: Vec<&Item> = items.into_iter().collect();
        // The sort is stable, since the order of blocks of one type does matter.
        items.sort_by_key(|item| &item.effective_name().text);
        items.len().hash(&mut self.0);
        for item in items {
            self.text(&item.name().text);
            match item {
                Item::Attribute(attribute) => self.expression(&attribute.value),
                Item::Block(block) => {
                    block.labels.iter().for_each(|label| self.text(&label.text));
                    self.items(&block.body.items);
                }
            }
        }
    }

    pub(super) fn expression(&mut self, expr: &Expr) {
        let expr = expr.unwrapped();
        std::mem::discriminant(&expr.kind).hash(&mut self.0);
        match &expr.kind {
            ExprKind::Bool(value) => value.hash(&mut self.0),
            ExprKind::Number(text) | ExprKind::String(text) => self.text(text),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => {
                expr.as_path().inspect(|(root, _)| self.text(&root.text));
                for step in steps {
                    match &step.kind {
                        StepKind::Index(_) => self.text("[]"),
                        other => self.text(&format!("{other:?}")),
                    }
                }
            }
            ExprKind::Call(call) => (&call.name.text, call.expands_last).hash(&mut self.0),
            ExprKind::Object(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
                let sorted: std::collections::BTreeMap<_, _> = entries
                    .iter()
                    .map(|(key, value)| (key.as_str(), value))
                    .collect();
                sorted.len().hash(&mut self.0);
                for (key, value) in sorted {
                    key.hash(&mut self.0);
                    self.expression(value);
                }
                return;
            }
            ExprKind::For(clause) => {
                self.names(&clause.head);
                (clause.key.is_some(), clause.groups).hash(&mut self.0);
            }
            ExprKind::Binary(operator, _) => self.text(operator.as_str()),
            ExprKind::Unary(operator, _) => self.text(operator.as_str()),
            _ => {}
        }
        expr.for_each_child(&mut Vec::new(), &mut |child, _| self.expression(child));
        self.text("end");
    }

    fn names(&mut self, head: &Loop) {
        head.names().for_each(|name| self.text(&name.text));
    }

    /// The literal text and the shape; the expressions follow as children.
    fn template(&mut self, parts: &[TemplatePart]) {
        parts.len().hash(&mut self.0);
        for part in parts {
            std::mem::discriminant(part).hash(&mut self.0);
            match part {
                TemplatePart::Text(text) => self.text(&text.replace("\r\n", "\n")),
                TemplatePart::Interpolation(_) => {}
                TemplatePart::If(_, then, otherwise) => [then, otherwise]
                    .into_iter()
                    .for_each(|branch| self.template(branch)),
                TemplatePart::For(head, body) => {
                    self.names(head);
                    self.template(body);
                }
            }
        }
    }
}
