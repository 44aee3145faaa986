//! The evaluation of one expression.
//!
//! It goes on past an unknown value, into every part that could run, so that types flow through
//! and the scope hears of every file that could be read.

mod calls;
mod comparisons;
mod conditional;
mod files;
mod loops;
mod operators;
mod remains;
mod steps;
mod symbolic;
mod template;
mod template_calls;

pub use comparisons::FutileComparison;
pub use files::reads_files;

use crate::budget::{Budget, OBJECT_STEPS};
use crate::scope::{NoNames, Scope};
use crate::value::fault::{Fault, Occasion, Problem, Purpose};
use crate::value::marks::Marks;
use crate::value::number::Number;
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::size_limit::{MAX_VALUE_SIZE, afford};
use crate::value::term::Standing;
use crate::value::types::Type;
use crate::value::{Entries, Value};
use iac_syntax::{Expr, ExprKind, MAX_NESTING, Name, Span, Step};
use smol_str::SmolStr;

/// The value of `expr`. What is not known is an unknown value, never [`Stop::Unknown`].
pub fn evaluate(expr: &Expr, scope: &dyn Scope, budget: &Budget) -> Outcome {
    Evaluation::new(scope, budget).run(expr)
}

/// A value, with all the faults that were met on the way to it.
pub struct Inspection {
    /// Unknown wherever a part failed.
    pub value: Value,
    /// One for each place, in the order met.
    pub faults: Vec<Fault>,
    /// One for each place, whether or not that is sure to be evaluated.
    pub comparisons: Vec<FutileComparison>,
}

/// Evaluates `expr`, going on past each fault. It fails only over budget.
///
/// What `try`, `can` or a branch that may not be taken would hide is left out.
pub fn inspect(expr: &Expr, scope: &dyn Scope, budget: &Budget) -> Outcome<Inspection> {
    Evaluation::new(scope, budget).inspect(expr)
}

/// The value of an expression as far as it follows from its own text.
pub fn constant(expr: &Expr) -> Value {
    evaluate(expr, &NoNames, &Budget::new(MAX_VALUE_SIZE))
        .unwrap_or_else(|stop| Value::unknown(Type::Any, stop.cause()))
}

struct Evaluation<'a> {
    scope: &'a dyn Scope,
    budget: &'a Budget,
    /// The innermost comes last.
    iterators: Vec<(SmolStr, Value)>,
    /// The first uncertain fault. It may be no fault at all, so evaluation goes on past it.
    suspected: Option<Box<Fault>>,
    /// While faults are collected rather than stopped at, those so far.
    found: Option<Vec<Fault>>,
    /// `None` unless they are asked for.
    comparisons: Option<Vec<FutileComparison>>,
    /// On which the part that is being evaluated runs.
    occasion: Occasion,
    /// How many calls of `templatefile` are under way.
    template_depth: u32,
    /// `None` unless unknown values get terms.
    symbolic: Option<symbolic::Symbolic>,
}

impl<'a> Evaluation<'a> {
    fn new(scope: &'a dyn Scope, budget: &'a Budget) -> Self {
        Self {
            scope,
            budget,
            iterators: Vec::new(),
            suspected: None,
            found: None,
            comparisons: None,
            occasion: Occasion::Always,
            template_depth: 0,
            symbolic: scope.is_symbolic().then(Default::default),
        }
    }

    fn run(mut self, expr: &Expr) -> Outcome {
        let value = self.value(expr)?;

        // The budget may have run out in a part that was forgiven, leaving reads unobserved.
        self.budget.spend(0)?;
        match self.suspected {
            Some(fault) => Err(Stop::Fault(fault)),
            None => Ok(value),
        }
    }

    fn inspect(mut self, expr: &Expr) -> Outcome<Inspection> {
        self.found = Some(Vec::new());
        self.comparisons = Some(Vec::new());
        let value = self.value(expr)?;

        self.budget.spend(0)?;
        Ok(Inspection {
            value,
            faults: self.found.unwrap_or_default(),
            comparisons: self.comparisons.unwrap_or_default(),
        })
    }

    fn fault_count(&self) -> usize {
        self.found.as_ref().map_or(0, Vec::len)
    }

    fn is_inspecting(&self) -> bool {
        self.found.is_some()
    }

    /// Fails only with a certain fault, or over budget.
    fn value(&mut self, expr: &Expr) -> Outcome {
        if self.is_symbolic() {
            return self.named_value(expr);
        }
        self.plain_value(expr)
    }

    fn plain_value(&mut self, expr: &Expr) -> Outcome {
        self.budget.spend(1)?;

        // A chain of locals is evaluated by recursion, and may be of any length.
        let outcome = stacker::maybe_grow(1 << 20, 8 << 20, || self.compute(expr));
        let value = self.settle(outcome, expr.span)?;

        if value.depth() > 2 * MAX_NESTING {
            return Err(Stop::OverBudget);
        }
        afford(value.size())?;
        Ok(value)
    }

    /// Blames `span` for a fault that has no place yet, and goes on past whatever is not certain.
    fn settle(&mut self, outcome: Outcome, span: Span) -> Outcome {
        match outcome {
            Err(Stop::Unknown(cause)) => Ok(Value::unknown(Type::Any, cause)),
            Err(Stop::Fault(mut fault)) => {
                fault.span.get_or_insert(span);
                self.meet(*fault)?;
                Ok(Value::unknown(Type::Any, Cause::Error))
            }
            other => other,
        }
    }

    /// Fails if evaluation must stop at this fault, and otherwise takes note of it.
    fn meet(&mut self, mut fault: Fault) -> Outcome<()> {
        fault.occasion = fault.occasion.max(self.occasion);

        if let Some(found) = &mut self.found {
            self.budget.spend(found.len() / 16)?;
            let is_repeat =
                |other: &Fault| other.span == fault.span && other.template == fault.template;
            if !found.iter().any(is_repeat) {
                found.push(fault);
            }
        } else if fault.occasion > Occasion::OnceKnown && fault.is_certain {
            // It was collected within `&&` or `||`, from a part that may not run.
        } else if fault.is_certain {
            return Err(fault.into());
        } else {
            self.suspected.get_or_insert(Box::new(fault));
        }
        Ok(())
    }

    /// Runs a part whose faults may not count, and forgets the uncertain ones.
    fn tentatively<T>(&mut self, part: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (suspected, found) = (self.suspected.take(), self.found.take());
        let outcome = part(self);
        (self.suspected, self.found) = (suspected, found);
        outcome
    }

    /// Runs a part whose faults count only on this occasion.
    fn on<T>(&mut self, occasion: Occasion, part: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.occasion;
        self.occasion = outer.max(occasion);
        let result = part(self);
        self.occasion = outer;
        result
    }

    /// The value of an expression that may not run, which is unknown if it fails.
    fn forgiven(&mut self, expr: &Expr) -> Value {
        self.tentatively(|this| this.value(expr))
            .unwrap_or_else(|stop| Value::unknown(Type::Any, stop.cause()))
    }

    /// The value of `expr` as a string, number or bool that is not null. It may be unknown.
    fn primitive(&mut self, expr: &Expr, ty: &Type, purpose: Purpose) -> Outcome {
        let value = self.value(expr)?;
        let converted = if value.is_null() {
            Err(Problem::Null.into())
        } else {
            value.convert(ty)
        };

        // `validate` passes over an unknown value, unless an operator needs it.
        let occasion = if value.is_unknown() && !matches!(purpose, Purpose::Operand(_)) {
            Occasion::OnceKnown
        } else {
            Occasion::Always
        };
        let converted = converted.map_err(|stop| stop.needed_for(purpose).on(occasion));
        self.settle(converted, expr.span)
    }

    fn compute(&mut self, expr: &Expr) -> Outcome {
        match &expr.kind {
            ExprKind::Null => Ok(Value::null(Type::Any)),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
            ExprKind::Number(text) => typed(Number::parse(text).map(Value::Number), Type::Number),
            ExprKind::String(text) if text.is_ascii() => Ok(Value::String(text.clone())),
            ExprKind::String(text) => Ok(Value::string(text)),
            ExprKind::Template(parts) => match expr.sole_interpolation() {
                Some(inner) => self.value(inner),
                None => self.template(parts),
            },
            ExprKind::Path(root, steps) => self.path(root, steps),
            ExprKind::Access(base, steps) => {
                let value = self.value(base)?;
                self.follow(value, base.span, steps)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Tuple(elements) => self.values(elements).map(Value::tuple),
            ExprKind::Object(entries) => self.object(entries),
            ExprKind::For(clause) => self.for_expression(clause),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Binary(operator, sides) => self.binary(*operator, sides),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Parenthesized(inner) => self.value(inner),
            ExprKind::Invalid(_) => Err(Stop::Unknown(Cause::Error)),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    fn path(&mut self, root: &Name, steps: &[Step]) -> Outcome {
        if let Some((_, value)) = self.iterators.iter().rfind(|(name, _)| *name == root.text) {
            return self.follow(value.clone(), root.span, steps);
        }

        let mut found = self.scope.lookup(&root.text, steps);
        if self.is_symbolic() {
            // What no file here declares, such as a generated variable, is taken to stay as it is.
            found.value = match found.value.cause() {
                Some(Cause::Undeclared(name)) => found.value.named(name, Standing::Kept),
                _ => found.value.named(&root.text, Standing::Doubtful),
            };
        }

        let (used, left) = steps.split_at(found.steps_used);
        let subject = used
            .last()
            .map_or(root.span, |last| root.span.to(last.span));
        self.follow(found.value, subject, left)
    }

    fn object(&mut self, items: &[(Expr, Expr)]) -> Outcome {
        self.budget.spend(OBJECT_STEPS)?;
        let mut entries = Entries::new();
        let mut taint = Taint::default();
        let mut has_sensitive = false;
        for (key, value) in items {
            let key = self.primitive(key, &Type::String, Purpose::Key)?;
            let value = self.value(value)?;
            has_sensitive |= value.has_sensitive();
            if let Some(key) = taint.read(&key) {
                entries.insert(key.to_text()?, value);
            }
        }

        let object = match taint.cause {
            Some(cause) => Value::unknown(Type::map(Type::Any), cause)
                .loose_if(true)
                .sensitive_if(has_sensitive),
            None => Value::of_entries(entries),
        };
        Ok(object.marked(taint.marks))
    }
}

/// What a result inherits from the values that went into it.
#[derive(Default)]
struct Taint {
    marks: Marks,
    /// That of the first unknown value.
    cause: Option<Cause>,
}

impl Taint {
    /// Takes note of `value`, and gives it without marks if it is known.
    fn read<'v>(&mut self, value: &'v Value) -> Option<&'v Value> {
        self.marks |= value.marks();
        if !value.is_unknown() && !value.is_partial() {
            return Some(value.unmarked());
        }

        if self.cause.is_none() {
            self.cause = value.cause().cloned();
        }
        None
    }

    /// The result of `compute` if everything read was known, or else an unknown of type `ty`.
    fn result(self, ty: Type, compute: impl FnOnce() -> Outcome) -> Outcome {
        let result = match self.cause {
            Some(cause) => Value::unknown(ty, cause.derived()),
            None => typed(compute(), ty)?,
        };
        Ok(result.marked(self.marks))
    }
}

/// Gives a result that could not be worked out the type that it would have had.
fn typed(outcome: Outcome, ty: Type) -> Outcome {
    match outcome {
        Err(Stop::Unknown(cause)) => Ok(Value::unknown(ty, cause)),
        other => other,
    }
}
