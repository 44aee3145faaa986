//! Visiting all that is in a body or an expression.

use super::{Body, Expr, ExprKind, For, Item, Name, Step, StepKind, TemplatePart};

/// Is given an expression and the loop names that are in scope there.
type Visitor<'v, 'a> = dyn FnMut(&'a Expr, &mut Vec<&'a Name>) + 'v;

impl Body {
    /// Visits every item at any depth, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        for item in &self.items {
            visit(item);
            if let Item::Block(block) = item {
                block.body.walk(visit);
            }
        }
    }
}

impl Expr {
    /// The first reference or call that is sure to be evaluated, which keeps it from being a
    /// constant. Text that does not parse has none.
    pub fn first_computed(&self) -> Option<&Expr> {
        self.first_computed_within(&mut Vec::new())
    }

    fn first_computed_within<'a>(&'a self, iterators: &mut Vec<&'a Name>) -> Option<&'a Expr> {
        match &self.kind {
            ExprKind::Invalid(_) => return None,
            ExprKind::Conditional(parts) => return parts[0].first_computed_within(iterators),
            ExprKind::Call(_) => return Some(self),
            ExprKind::Path(root, _) if iterators.iter().all(|name| name.text != root.text) => {
                return Some(self);
            }
            _ => {}
        }

        let mut first = None;
        self.for_each_child(iterators, &mut |child, iterators| {
            if first.is_none() {
                first = child.first_computed_within(iterators);
            }
        });
        first
    }

    /// Visits this expression and all within it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.for_each_child(&mut Vec::new(), &mut |child, _| child.walk(visit));
    }

    /// Visits the direct children in source order, each with the iterator names in scope there
    /// added to `bound`.
    pub fn for_each_child<'a>(
        &'a self,
        bound: &mut Vec<&'a Name>,
        visit: &mut dyn FnMut(&'a Expr, &mut Vec<&'a Name>),
    ) {
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Path(_, steps) => visit_keys(steps, bound, visit),
            ExprKind::Access(base, steps) => {
                visit(base, bound);
                visit_keys(steps, bound, visit);
            }
            ExprKind::Call(call) => visit_all(&call.arguments, bound, visit),
            ExprKind::Tuple(children) | ExprKind::Invalid(children) => {
                visit_all(children, bound, visit)
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    visit(key, bound);
                    visit(value, bound);
                }
            }
            ExprKind::Conditional(children) => visit_all(children.as_slice(), bound, visit),
            ExprKind::Binary(_, children) => visit_all(children.as_slice(), bound, visit),
            ExprKind::Unary(_, inner) | ExprKind::Parenthesized(inner) => visit(inner, bound),
            ExprKind::Template(parts) => visit_template(parts, bound, visit),
            ExprKind::For(clause) => visit_for(clause, bound, visit),
        }
    }
}

fn visit_all<'a>(children: &'a [Expr], bound: &mut Vec<&'a Name>, visit: &mut Visitor<'_, 'a>) {
    for child in children {
        visit(child, bound);
    }
}

fn visit_keys<'a>(steps: &'a [Step], bound: &mut Vec<&'a Name>, visit: &mut Visitor<'_, 'a>) {
    for step in steps {
        if let StepKind::Index(key) = &step.kind {
            visit(key, bound);
        }
    }
}

fn visit_for<'a>(clause: &'a For, bound: &mut Vec<&'a Name>, visit: &mut Visitor<'_, 'a>) {
    // The collection cannot see the loop's own names.
    visit(&clause.head.collection, bound);

    let outer = bound.len();
    bound.extend(clause.head.names());
    if let Some(key) = &clause.key {
        visit(key, bound);
    }
    visit(&clause.value, bound);
    if let Some(condition) = &clause.condition {
        visit(condition, bound);
    }
    bound.truncate(outer);
}

fn visit_template<'a>(
    parts: &'a [TemplatePart],
    bound: &mut Vec<&'a Name>,
    visit: &mut Visitor<'_, 'a>,
) {
    for part in parts {
        match part {
            TemplatePart::Text(_) => {}
            TemplatePart::Interpolation(inner) => visit(inner, bound),
            TemplatePart::If(condition, then, otherwise) => {
                visit(condition, bound);
                visit_template(then, bound, visit);
                visit_template(otherwise, bound, visit);
            }
            TemplatePart::For(head, body) => {
                visit(&head.collection, bound);

                let outer = bound.len();
                bound.extend(head.names());
                visit_template(body, bound, visit);
                bound.truncate(outer);
            }
        }
    }
}
