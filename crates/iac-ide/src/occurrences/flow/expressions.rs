//! Following the instances of a module through one expression.

use super::shape::Shape;
use super::{Certainty, Sighting};
use iac_model::{Address, Dialect};
use iac_syntax::{Call, Expr, ExprKind, For, Loop, Span, Step, StepKind, TemplatePart};

/// A value that doubles with each local would otherwise have no bound.
const MAX_SHAPE_SIZE: usize = 200;

/// Works out shapes, and notes on the way where the output is or may be read.
pub(super) struct Tracer<'a> {
    /// The output's name.
    pub(super) name: &'a str,
    pub(super) dialect: Dialect,
    pub(super) shape_of: &'a dyn Fn(&Address) -> Shape,
    /// Innermost last.
    pub(super) iterators: Vec<(&'a str, Shape)>,
    pub(super) sightings: Vec<Sighting>,
}

impl<'a> Tracer<'a> {
    /// The shape of an expression's value.
    pub(super) fn trace(&mut self, expr: &'a Expr) -> Shape {
        let shape = self.trace_kind(expr.unwrapped()).simplified();

        if shape.size() > MAX_SHAPE_SIZE {
            self.lose(&shape, expr.span);
            return Shape::other();
        }
        shape
    }

    /// Notes that a value goes where it cannot be followed.
    pub(super) fn lose(&mut self, shape: &Shape, span: Span) {
        if shape.holds_instance() {
            let certainty = Certainty::Lost;
            self.sightings.push(Sighting { span, certainty });
        }
    }

    /// The shape of what a loop over `collection` binds. An instance's keys are its outputs' names.
    pub(super) fn iterate(&mut self, collection: &Shape, span: Span) -> Shape {
        if collection.is_instance {
            self.lose(collection, span);
        }
        collection.element()
    }

    /// An object type keeps only the attributes that it names, so naming one is a read.
    pub(super) fn trace_type(&mut self, constraint: &Expr, shape: &Shape) {
        let Some(call) = constraint.as_call() else {
            return;
        };
        let Some(inner) = call.arguments.first() else {
            return;
        };

        if let Some(attributes) = inner.as_object() {
            for (key, attribute_type) in attributes {
                let attribute = self.pick(shape, key);
                self.trace_type(attribute_type, &attribute);
            }
        } else if call.name.text == "optional" {
            self.trace_type(inner, shape);
        } else {
            for element_type in inner.as_tuple().unwrap_or(std::slice::from_ref(inner)) {
                self.trace_type(element_type, &shape.element());
            }
        }
    }

    fn trace_kind(&mut self, expr: &'a Expr) -> Shape {
        match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {
                Shape::default()
            }
            ExprKind::Path(root, steps) => self.path(&root.text, steps),
            ExprKind::Access(base, steps) => {
                let shape = self.trace(base);
                self.steps(shape, steps)
            }
            ExprKind::Parenthesized(inner) => self.trace(inner),
            ExprKind::Tuple(elements) if elements.is_empty() => Shape::default(),
            ExprKind::Tuple(elements) => Shape::list(self.any_of(elements)),
            ExprKind::Object(entries) => self.object(entries),
            ExprKind::For(clause) => self.comprehension(clause),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Conditional(parts) => {
                self.trace(&parts[0]);
                self.any_of(&parts[1..])
            }
            ExprKind::Binary(_, operands) => {
                let shape = self.any_of(&operands[..]);
                if operands.iter().all(|side| side.kind != ExprKind::Null) {
                    self.lose(&shape, expr.span);
                }
                Shape::default()
            }
            ExprKind::Unary(_, operand) => {
                self.trace(operand);
                Shape::default()
            }
            ExprKind::Template(parts) => {
                self.template(parts);
                Shape::default()
            }
            ExprKind::Invalid(operands) => self.opaque(operands),
        }
    }

    fn any_of(&mut self, exprs: &'a [Expr]) -> Shape {
        let mut shape = Shape::default();
        for expr in exprs {
            shape.join(&self.trace(expr));
        }
        shape
    }

    /// The result of something that may do anything with its operands.
    fn opaque(&mut self, operands: &'a [Expr]) -> Shape {
        for operand in operands {
            let shape = self.trace(operand);
            self.lose(&shape, operand.span);
        }
        Shape::other()
    }

    fn path(&mut self, root: &str, steps: &'a [Step]) -> Shape {
        if let Some((_, shape)) = self.iterators.iter().rfind(|(name, _)| *name == root) {
            return self.steps(shape.clone(), steps);
        }

        let start = Address::of_path(root, steps, self.dialect);
        let shape = (self.shape_of)(&start.address);
        self.steps(shape, &steps[start.steps_used..])
    }

    fn steps(&mut self, mut shape: Shape, mut steps: &'a [Step]) -> Shape {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            shape = match &step.kind {
                StepKind::Attribute(name) => self.read(&shape, name, step.span),
                StepKind::Index(key) => self.index(&shape, key),
                StepKind::LegacyIndex(_) => shape.element(),
                StepKind::FullSplat => return Shape::list(self.steps(shape.splatted(), rest)),
                StepKind::AttributeSplat => {
                    let is_dotted = |step: &&Step| {
                        matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_))
                    };
                    let (dotted, after) = rest.split_at(rest.iter().take_while(is_dotted).count());

                    steps = after;
                    Shape::list(self.steps(shape.splatted(), dotted))
                }
            };
        }
        shape
    }

    fn index(&mut self, shape: &Shape, key: &'a Expr) -> Shape {
        self.trace(key);
        self.pick(shape, key)
    }

    fn pick(&mut self, shape: &Shape, key: &Expr) -> Shape {
        match key.as_str() {
            Some(name) => self.read(shape, name, key.span),
            None => self.iterate(shape, key.span),
        }
    }

    fn read(&mut self, shape: &Shape, name: &str, span: Span) -> Shape {
        if shape.is_instance && name == self.name {
            let certainty = if shape.has_rival_for(name) {
                Certainty::Mixed
            } else {
                Certainty::Certain
            };
            self.sightings.push(Sighting { span, certainty });
        }
        shape.attribute(name)
    }

    fn object(&mut self, entries: &'a [(Expr, Expr)]) -> Shape {
        let mut object = Shape::default();
        for (key, value) in entries {
            self.trace(key);
            let value = self.trace(value);

            match key.as_str() {
                Some(name) => object.join(&Shape::field(name, value)),
                None => object.join(&Shape::map(value)),
            }
        }
        object
    }

    fn comprehension(&mut self, clause: &'a For) -> Shape {
        let outer = self.bind(&clause.head);
        for expr in clause.key.iter().chain(&clause.condition) {
            self.trace(expr);
        }
        let value = self.trace(&clause.value);
        self.iterators.truncate(outer);

        match clause.key {
            None => Shape::list(value),
            Some(_) if clause.groups => Shape::map(Shape::list(value)),
            Some(_) => Shape::map(value),
        }
    }

    /// Binds a loop's names, and says how many iterators there were before.
    fn bind(&mut self, head: &'a Loop) -> usize {
        let collection = self.trace(&head.collection);
        let element = self.iterate(&collection, head.collection.span);
        let outer = self.iterators.len();

        if let Some(key) = &head.key {
            self.iterators.push((&key.text, collection.key()));
        }
        self.iterators.push((&head.value.text, element));
        outer
    }

    fn template(&mut self, parts: &'a [TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Interpolation(expr) => {
                    self.trace(expr);
                }
                TemplatePart::If(condition, then, otherwise) => {
                    self.trace(condition);
                    self.template(then);
                    self.template(otherwise);
                }
                TemplatePart::For(head, body) => {
                    let outer = self.bind(head);
                    self.template(body);
                    self.iterators.truncate(outer);
                }
            }
        }
    }

    fn call(&mut self, call: &'a Call) -> Shape {
        let function = iac_value::plain_name(&call.name.text);
        let Some((first, rest)) = call.arguments.split_first() else {
            return Shape::other();
        };

        if matches!(
            function,
            "try" | "coalesce" | "coalescelist" | "merge" | "concat" | "setunion"
        ) {
            let (spread, plain) = match call.arguments.split_last() {
                Some((last, others)) if call.expands_last => (self.trace(last).element(), others),
                _ => (Shape::default(), &call.arguments[..]),
            };

            let mut shape = self.any_of(plain);
            shape.join(&spread);
            return shape;
        }
        if call.expands_last {
            return self.opaque(&call.arguments);
        }

        let shape = self.trace(first);
        match (function, rest) {
            ("lookup", [key, default @ ..]) => {
                let mut found = self.index(&shape, key);
                found.join(&self.any_of(default));
                found
            }
            ("zipmap", [values]) => Shape::map(self.trace(values).element()),
            ("values", []) => Shape::list(self.iterate(&shape, first.span)),
            ("keys", []) => {
                self.iterate(&shape, first.span);
                Shape::other()
            }
            ("flatten", []) => Shape::list(shape.flattened()),
            ("length" | "can" | "issensitive", []) => Shape::default(),
            ("one" | "element", _) => {
                self.opaque(rest);
                shape.element()
            }
            (
                "tomap" | "tolist" | "toset" | "sensitive" | "nonsensitive" | "reverse"
                | "distinct" | "slice",
                _,
            ) => {
                self.opaque(rest);
                shape
            }
            _ => {
                self.lose(&shape, first.span);
                self.opaque(rest)
            }
        }
    }
}
