use crate::convert::unified;
use crate::{
    Entries, Fault, MAX_VALUE_SIZE, Outcome, SequenceKind, Value, afford, functions, operators,
    require,
};
use iac_syntax::{
    BinaryOperator, Call, Expr, ExprKind, For, Loop, MAX_NESTING, Step, StepKind, TemplatePart,
};
use smol_str::SmolStr;
use std::cell::Cell;
use std::collections::BTreeMap;

/// What the names in an expression mean, and the files that it may read.
pub trait Scope {
    /// The value of `root` and of as many of `steps` as name one thing, with that number of steps.
    fn lookup(&self, root: &str, steps: &[Step]) -> (Value, usize);

    /// `Invalid` if the file is certainly not there.
    fn read_file(&self, _path: &str) -> Outcome<String> {
        Err(Fault::Unknown)
    }

    fn list_files(&self, _folder: &str, _pattern: &str) -> Outcome<Vec<String>> {
        Err(Fault::Unknown)
    }
}

/// A scope in which every name is unknown.
pub struct NoNames;

impl Scope for NoNames {
    fn lookup(&self, _: &str, _: &[Step]) -> (Value, usize) {
        (Value::Unknown, 0)
    }
}

/// The steps left for all the evaluations behind one answer.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn spend(&self, steps: usize) -> Outcome<()> {
        self.0.set(self.0.get().saturating_sub(steps));
        if self.0.get() == 0 {
            Err(Fault::OverBudget)
        } else {
            Ok(())
        }
    }
}

/// Never fails with [`Fault::Unknown`], which becomes an unknown value.
pub fn evaluate(expr: &Expr, scope: &dyn Scope, budget: &Budget) -> Outcome {
    Evaluation {
        scope,
        budget,
        iterators: Vec::new(),
    }
    .value(expr)
}

/// The value of an expression as far as it follows from its own text.
pub fn constant(expr: &Expr) -> Value {
    evaluate(expr, &NoNames, &Budget::new(MAX_VALUE_SIZE)).unwrap_or(Value::Unknown)
}

struct Evaluation<'a> {
    scope: &'a dyn Scope,
    budget: &'a Budget,
    iterators: Vec<(SmolStr, Value)>,
}

impl Evaluation<'_> {
    fn value(&mut self, expr: &Expr) -> Outcome {
        self.budget.spend(1)?;
        // A chain of locals is evaluated by recursion, and may be of any length.
        match stacker::maybe_grow(1 << 20, 8 << 20, || self.compute(expr)) {
            Ok(value) if value.depth() > 2 * MAX_NESTING => Err(Fault::OverBudget),
            Ok(value) => afford(value.size()).map(|()| value),
            Err(Fault::Unknown) => Ok(Value::Unknown),
            Err(fault) => Err(fault),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Outcome {
        match &expr.kind {
            ExprKind::Null => Ok(Value::Null),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
            ExprKind::Number(text) => Value::String(text.clone()).to_number().map(Value::Number),
            ExprKind::String(text) if text.is_ascii() => Ok(Value::String(text.clone())),
            ExprKind::String(text) => Ok(Value::string(text)),
            ExprKind::Template(parts) => match expr.sole_interpolation() {
                Some(inner) => self.value(inner),
                None => {
                    let (mut text, mut is_sensitive) = (String::new(), false);
                    self.template(parts, &mut text, &mut is_sensitive)?;
                    Ok(Value::string(text).sensitive_if(is_sensitive))
                }
            },
            ExprKind::Path(root, steps) => {
                let iterator = self.iterators.iter().rfind(|(name, _)| *name == root.text);
                let (value, used) = iterator.map_or_else(
                    || self.scope.lookup(&root.text, steps),
                    |(_, value)| (value.clone(), 0),
                );
                self.follow(value, &steps[used..])
            }
            ExprKind::Access(base, steps) => match self.value(base)? {
                // A function's null has a type, which decides whether a splat accepts it.
                Value::Null
                    if base
                        .as_call()
                        .is_some_and(|call| call.name.text.starts_with("to")) =>
                {
                    Err(Fault::Unknown)
                }
                base => self.follow(base, steps),
            },
            ExprKind::Call(call) => self.call(call),
            ExprKind::Tuple(elements) => self.values(elements).map(Value::tuple),
            ExprKind::Object(entries) => self.object(entries),
            ExprKind::For(clause) => self.for_expression(clause),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), sides) => {
                operators::logic(
                    *operator == BinaryOperator::Or,
                    self.value(&sides[0]),
                    || self.value(&sides[1]),
                )
            }
            ExprKind::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                self.budget.spend(left.size().min(right.size()))?;
                operators::binary(*operator, &left, &right)
            }
            ExprKind::Unary(operator, operand) => {
                operators::unary(*operator, &self.value(operand)?)
            }
            ExprKind::Parenthesized(inner) => self.value(inner),
            ExprKind::Invalid(_) => Err(Fault::Unknown),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Evaluates `expr` for a use that needs its plain value, noting in `is_sensitive` if that had a mark.
    fn plain(&mut self, expr: &Expr, is_sensitive: &mut bool) -> Outcome {
        let value = self.value(expr)?;
        let (plain, was_marked) = value.unmarked();
        *is_sensitive |= was_marked;
        Ok(plain.clone())
    }

    fn follow(&mut self, mut value: Value, mut steps: &[Step]) -> Outcome {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            value = match &step.kind {
                StepKind::Attribute(name) if name.is_empty() => return Err(Fault::Unknown),
                StepKind::Attribute(name) => value.attribute(name)?,
                StepKind::Index(key) => value.index(&self.value(key)?)?,
                StepKind::LegacyIndex(index) => value.index(&Value::Number(*index as f64))?,
                StepKind::FullSplat => return self.splat(&value, rest),
                StepKind::AttributeSplat => {
                    let is_dotted = |step: &&Step| {
                        matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_))
                    };
                    let inner;
                    (inner, steps) = rest.split_at(rest.iter().take_while(is_dotted).count());
                    self.splat(&value, inner)?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, source: &Value, steps: &[Step]) -> Outcome {
        let (source, is_sensitive) = source.unmarked();
        let (kind, items) = match source {
            Value::Unknown => return Err(Fault::Unknown),
            Value::Null => (SequenceKind::Tuple, &[][..]),
            Value::Sequence(SequenceKind::List | SequenceKind::Set, items) => {
                (SequenceKind::List, &items[..])
            }
            Value::Sequence(_, items) => (SequenceKind::Tuple, &items[..]),
            single => (SequenceKind::Tuple, std::slice::from_ref(single)),
        };
        self.budget.spend(items.len())?;
        let each = items
            .iter()
            .map(|item| match self.follow(item.clone(), steps) {
                Err(Fault::Unknown) => Ok(Value::Unknown),
                outcome => outcome,
            });
        Ok(Value::sequence(kind, each.collect::<Outcome<Vec<_>>>()?).sensitive_if(is_sensitive))
    }

    fn object(&mut self, items: &[(Expr, Expr)]) -> Outcome {
        let (mut entries, mut is_sensitive) = (Entries::new(), false);
        for (key, value) in items {
            entries.insert(
                self.plain(key, &mut is_sensitive)?.to_text()?,
                self.value(value)?,
            );
        }
        Ok(Value::object(entries).sensitive_if(is_sensitive))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Outcome {
        let mut is_sensitive = false;
        let holds = self.plain(condition, &mut is_sensitive)?.to_bool()?;
        let (chosen, other) = if holds {
            (then, otherwise)
        } else {
            (otherwise, then)
        };
        let chosen = self.value(chosen)?;
        // The other branch matters only for its type, and its errors are forgiven.
        let other = self.value(other).unwrap_or(Value::Unknown);
        is_sensitive |= other.unmarked().1;
        self.budget.spend((chosen.size() + other.size()) / 4)?;
        Ok(unified(&[chosen, other])?
            .swap_remove(0)
            .sensitive_if(is_sensitive))
    }

    /// Runs `body` for each element, and says whether the collection was sensitive.
    fn each(
        &mut self,
        head: &Loop,
        body: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<bool> {
        let mut is_sensitive = false;
        let outer = self.iterators.len();
        for (key, value) in self.plain(&head.collection, &mut is_sensitive)?.pairs()? {
            self.budget.spend(1)?;
            self.iterators
                .extend(head.key.iter().map(|name| (name.text.clone(), key.clone())));
            self.iterators.push((head.value.text.clone(), value));
            let outcome = body(self);
            self.iterators.truncate(outer);
            outcome?;
        }
        Ok(is_sensitive)
    }

    fn for_expression(&mut self, clause: &For) -> Outcome {
        if matches!(clause.value.kind, ExprKind::Invalid(_)) {
            return Err(Fault::Unknown);
        }
        let mut is_sensitive = false;
        let mut items = Vec::new();
        let mut groups: BTreeMap<SmolStr, Vec<Value>> = BTreeMap::new();
        let over_sensitive = self.each(&clause.head, &mut |this| {
            if let Some(condition) = &clause.condition
                && !this.plain(condition, &mut is_sensitive)?.to_bool()?
            {
                return Ok(());
            }
            let group = match &clause.key {
                Some(key) => groups
                    .entry(this.plain(key, &mut is_sensitive)?.to_text()?)
                    .or_default(),
                None => &mut items,
            };
            require(clause.key.is_none() || clause.groups || group.is_empty())?;
            group.push(this.value(&clause.value)?);
            Ok(())
        })?;
        let result = match clause.key {
            None => Value::tuple(items),
            Some(_) if clause.groups => Value::object(
                groups
                    .into_iter()
                    .map(|(key, group)| (key, Value::tuple(group))),
            ),
            Some(_) => Value::object(
                groups
                    .into_iter()
                    .filter_map(|(key, mut group)| Some((key, group.pop()?))),
            ),
        };
        Ok(result.sensitive_if(is_sensitive || over_sensitive))
    }

    fn template(
        &mut self,
        parts: &[TemplatePart],
        text: &mut String,
        is_sensitive: &mut bool,
    ) -> Outcome<()> {
        for part in parts {
            let before = text.len();
            match part {
                TemplatePart::Text(literal) => text.push_str(literal),
                TemplatePart::Interpolation(inner) => {
                    text.push_str(&self.plain(inner, is_sensitive)?.to_text()?)
                }
                TemplatePart::If(condition, then, otherwise) => {
                    let holds = self.plain(condition, is_sensitive)?.to_bool()?;
                    self.template(if holds { then } else { otherwise }, text, is_sensitive)?;
                }
                TemplatePart::For(head, body) => {
                    let over_sensitive =
                        self.each(head, &mut |this| this.template(body, text, is_sensitive))?;
                    *is_sensitive |= over_sensitive;
                }
            }
            afford(text.len() / 16)?;
            self.budget.spend((text.len() - before) / 16)?;
        }
        Ok(())
    }

    fn call(&mut self, call: &Call) -> Outcome {
        let name = call
            .name
            .text
            .strip_prefix("core::")
            .unwrap_or(&call.name.text);
        if matches!(name, "try" | "can") {
            return self.attempt(call, name == "can");
        }
        let mut arguments = self.values(&call.arguments)?;
        if call.expands_last
            && let Some(last) = arguments.pop()
        {
            let (last, is_sensitive) = last.unmarked();
            arguments.extend(
                last.items()?
                    .iter()
                    .map(|item| item.clone().sensitive_if(is_sensitive)),
            );
        }
        functions::call(name, &arguments, self.scope, self.budget)
    }

    fn attempt(&mut self, call: &Call, only_asks: bool) -> Outcome {
        if call.expands_last {
            return Err(Fault::Unknown);
        }
        for argument in &call.arguments {
            match self.value(argument) {
                // What is unknown here may still turn out to be an error.
                Ok(value) if value.has_unknown() => return Err(Fault::Unknown),
                Ok(value) => return Ok(if only_asks { Value::Bool(true) } else { value }),
                Err(Fault::Invalid) => {}
                Err(fault) => return Err(fault),
            }
        }
        require(only_asks).map(|()| Value::Bool(false))
    }
}
