//! Looking things up in a tree.

use super::*;
use std::borrow::Cow;

impl Item {
    pub fn name(&self) -> &Name {
        match self {
            Item::Attribute(attribute) => &attribute.name,
            Item::Block(block) => &block.kind,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Item::Attribute(attribute) => attribute.span(),
            Item::Block(block) => block.span(),
        }
    }

    /// The name of the argument or block, or of the blocks that a `dynamic` block makes.
    pub fn effective_name(&self) -> &Name {
        self.as_block()
            .and_then(|block| block.generated())
            .map_or(self.name(), |(kind, _)| kind)
    }

    pub fn as_attribute(&self) -> Option<&Attribute> {
        if let Item::Attribute(attribute) = self {
            Some(attribute)
        } else {
            None
        }
    }

    pub fn as_block(&self) -> Option<&Arc<Block>> {
        if let Item::Block(block) = self {
            Some(block)
        } else {
            None
        }
    }
}

impl Attribute {
    pub fn span(&self) -> Span {
        self.name.span.to(self.value.span)
    }
}

impl Block {
    /// In JSON, where blocks share their type and first labels, this starts at the last label.
    pub fn span(&self) -> Span {
        self.kind.span.to(self.body.span)
    }

    pub fn label(&self, index: usize) -> Option<&str> {
        self.labels.get(index).map(|label| label.text.as_str())
    }

    /// The type of block that this is or, as a `dynamic` block, makes, and the body that holds its arguments.
    pub fn generated(&self) -> Option<(&Name, Option<&Body>)> {
        if self.kind.text != "dynamic" {
            return Some((&self.kind, Some(&self.body)));
        }
        Some((
            self.labels.first()?,
            self.body.block("content").map(|content| &content.body),
        ))
    }

    /// The name that a `dynamic` block binds in its content.
    pub fn iterator(&self) -> Option<&Name> {
        if self.kind.text != "dynamic" {
            return None;
        }
        match self.body.value("iterator").and_then(Expr::as_path) {
            Some((name, _)) => Some(name),
            None => self.labels.first(),
        }
    }
}

impl Body {
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.items.iter().filter_map(Item::as_attribute)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.items.iter().filter_map(Item::as_block)
    }

    pub fn blocks_of<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks().filter(move |block| block.kind.text == kind)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes()
            .find(|attribute| attribute.name.text == name)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn block(&self, kind: &str) -> Option<&Arc<Block>> {
        self.blocks_of(kind).next()
    }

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

impl Step {
    pub fn name(&self) -> Option<&SmolStr> {
        if let StepKind::Attribute(name) = &self.kind {
            Some(name)
        } else {
            None
        }
    }

    /// Whether this is an index that needs no evaluation.
    pub fn is_literal_index(&self) -> bool {
        match &self.kind {
            StepKind::Index(key) => matches!(
                key.kind,
                ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Bool(_)
            ),
            StepKind::LegacyIndex(_) => true,
            _ => false,
        }
    }
}

impl Loop {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.key.iter().chain([&self.value])
    }
}

impl Expr {
    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_path(&self) -> Option<(&Name, &[Step])> {
        if let ExprKind::Path(root, steps) = &self.kind {
            Some((root, steps))
        } else {
            None
        }
    }

    /// A name on its own, such as `all`.
    pub fn as_keyword(&self) -> Option<&str> {
        self.as_path()
            .filter(|(_, steps)| steps.is_empty())
            .map(|(root, _)| root.text.as_str())
    }

    pub fn as_tuple(&self) -> Option<&[Expr]> {
        if let ExprKind::Tuple(elements) = &self.kind {
            Some(elements)
        } else {
            None
        }
    }

    pub fn as_object(&self) -> Option<&[(Expr, Expr)]> {
        if let ExprKind::Object(entries) = &self.kind {
            Some(entries)
        } else {
            None
        }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = &self.kind {
            Some(call)
        } else {
            None
        }
    }

    /// The value at a literal key of an object literal.
    pub fn entry(&self, key: &str) -> Option<&Expr> {
        self.as_object()?
            .iter()
            .rev()
            .find(|(name, _)| name.as_str() == Some(key))
            .map(|(_, value)| value)
    }

    /// The `x` of `"${x}"`.
    pub fn sole_interpolation(&self) -> Option<&Expr> {
        let ExprKind::Template(parts) = &self.kind else {
            return None;
        };
        if let [TemplatePart::Interpolation(inner)] = &**parts {
            Some(inner)
        } else {
            None
        }
    }

    /// What a string says if read as code, as Terraform 0.11 wrote references and keywords.
    pub fn unquoted(&self) -> Option<Expr> {
        let text = self.as_str()?;
        let (mut inner, errors) = crate::parse_expression(text);
        let has_escapes = text.len() + 2 != self.span.len() as usize;
        inner.shift(&|offset| self.span.start + if has_escapes { 0 } else { 1 + offset });
        errors.is_empty().then_some(inner)
    }

    /// The code in a string, or else this expression itself.
    pub fn or_unquoted(&self) -> Cow<'_, Expr> {
        self.unquoted().map_or(Cow::Borrowed(self), Cow::Owned)
    }

    /// This expression without the parentheses and `"${}"` around it.
    pub fn unwrapped(&self) -> &Expr {
        match &self.kind {
            ExprKind::Parenthesized(inner) => inner.unwrapped(),
            _ => self.sole_interpolation().map_or(self, Expr::unwrapped),
        }
    }

    /// Visits this expression and all within it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.for_each_child(&mut Vec::new(), &mut |child, _| child.walk(visit));
    }

    /// Visits the direct children in source order, each with the iterator names in scope there added to `bound`.
    pub fn for_each_child<'a>(
        &'a self,
        bound: &mut Vec<&'a Name>,
        visit: &mut dyn FnMut(&'a Expr, &mut Vec<&'a Name>),
    ) {
        let keys = |steps: &'a [Step]| {
            steps.iter().filter_map(|step| {
                if let StepKind::Index(key) = &step.kind {
                    Some(&**key)
                } else {
                    None
                }
            })
        };
        let mut each = |child: &'a Expr| visit(child, bound);
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Path(_, steps) => keys(steps).for_each(each),
            ExprKind::Access(base, steps) => {
                std::iter::once(&**base).chain(keys(steps)).for_each(each)
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(each),
            ExprKind::Tuple(children) | ExprKind::Invalid(children) => {
                children.iter().for_each(each)
            }
            ExprKind::Object(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(each),
            ExprKind::Conditional(children) => children.iter().for_each(each),
            ExprKind::Binary(_, children) => children.iter().for_each(each),
            ExprKind::Unary(_, inner) | ExprKind::Parenthesized(inner) => each(inner),
            ExprKind::Template(parts) => template_children(parts, bound, visit),
            ExprKind::For(clause) => {
                each(&clause.head.collection);
                let outer = bound.len();
                bound.extend(clause.head.names());
                clause
                    .key
                    .iter()
                    .chain([&clause.value])
                    .chain(&clause.condition)
                    .for_each(|child| visit(child, bound));
                bound.truncate(outer);
            }
        }
    }
}

fn template_children<'a>(
    parts: &'a [TemplatePart],
    bound: &mut Vec<&'a Name>,
    visit: &mut dyn FnMut(&'a Expr, &mut Vec<&'a Name>),
) {
    for part in parts {
        match part {
            TemplatePart::Text(_) => {}
            TemplatePart::Interpolation(inner) => visit(inner, bound),
            TemplatePart::If(condition, then, otherwise) => {
                visit(condition, bound);
                template_children(then, bound, visit);
                template_children(otherwise, bound, visit);
            }
            TemplatePart::For(head, body) => {
                visit(&head.collection, bound);
                let outer = bound.len();
                bound.extend(head.names());
                template_children(body, bound, visit);
                bound.truncate(outer);
            }
        }
    }
}
