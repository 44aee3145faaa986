//! The evaluation of one expression.
//!
//! It goes on past an unknown value, into every part that could run, so that types flow through
//! and the scope hears of every file that could be read.

mod calls;
mod conditional;
mod files;
mod loops;
mod operators;
mod steps;
mod template;

pub use files::reads_files;

use crate::budget::{Budget, MAX_VALUE_SIZE, afford};
use crate::scope::{NoNames, Scope};
use crate::value::number::Number;
use crate::value::outcome::{Cause, Fault, Outcome, Stop};
use crate::value::types::Type;
use crate::value::{Entries, Value};
use iac_syntax::{Expr, ExprKind, MAX_NESTING, Step};
use smol_str::SmolStr;

/// The value of `expr`. What is not known is an unknown value, never [`Stop::Unknown`].
pub fn evaluate(expr: &Expr, scope: &dyn Scope, budget: &Budget) -> Outcome {
    Evaluation::new(scope, budget).run(expr)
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
    /// How many calls of `templatefile` are under way.
    template_depth: u32,
}

impl<'a> Evaluation<'a> {
    fn new(scope: &'a dyn Scope, budget: &'a Budget) -> Self {
        Self {
            scope,
            budget,
            iterators: Vec::new(),
            suspected: None,
            template_depth: 0,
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

    /// Fails only with a certain fault, or over budget.
    fn value(&mut self, expr: &Expr) -> Outcome {
        self.budget.spend(1)?;

        // A chain of locals is evaluated by recursion, and may be of any length.
        let outcome = stacker::maybe_grow(1 << 20, 8 << 20, || self.compute(expr));
        let value = self.settle(outcome, expr)?;

        if value.depth() > 2 * MAX_NESTING {
            return Err(Stop::OverBudget);
        }
        afford(value.size())?;
        Ok(value)
    }

    /// Blames `expr` for a fault that has no place yet, and goes on past whatever is not certain.
    fn settle(&mut self, outcome: Outcome, expr: &Expr) -> Outcome {
        match outcome {
            Err(Stop::Unknown(cause)) => Ok(Value::unknown(Type::Any, cause)),
            Err(Stop::Fault(mut fault)) => {
                fault.span.get_or_insert(expr.span);
                if fault.is_certain {
                    return Err(Stop::Fault(fault));
                }
                self.suspected.get_or_insert(fault);
                Ok(Value::unknown(Type::Any, Cause::Error))
            }
            other => other,
        }
    }

    /// Runs a part whose faults may not count, and forgets the uncertain ones.
    fn tentatively<T>(&mut self, part: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let suspected = self.suspected.take();
        let outcome = part(self);
        self.suspected = suspected;
        outcome
    }

    /// The value of an expression that may not run, which is unknown if it fails.
    fn forgiven(&mut self, expr: &Expr) -> Value {
        self.tentatively(|this| this.value(expr))
            .unwrap_or_else(|stop| Value::unknown(Type::Any, stop.cause()))
    }

    /// The value of `expr` as a string, number or bool that is not null. It may be unknown.
    fn primitive(&mut self, expr: &Expr, ty: &Type) -> Outcome {
        let value = self.value(expr)?;
        if value.is_null() {
            return self.settle(Err(value.unmarked().not_a(ty)), expr);
        }
        self.settle(value.convert(ty), expr)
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
            ExprKind::Path(root, steps) => self.path(&root.text, steps),
            ExprKind::Access(base, steps) => {
                let base = self.value(base)?;
                self.follow(base, steps)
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
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn path(&mut self, root: &str, steps: &[Step]) -> Outcome {
        if let Some((_, value)) = self.iterators.iter().rfind(|(name, _)| name == root) {
            return self.follow(value.clone(), steps);
        }
        let found = self.scope.lookup(root, steps);
        self.follow(found.value, &steps[found.steps_used..])
    }

    fn object(&mut self, items: &[(Expr, Expr)]) -> Outcome {
        let mut entries = Entries::new();
        let mut taint = Taint::default();
        for (key, value) in items {
            let key = self.primitive(key, &Type::String)?;
            let value = self.value(value)?;
            if let Some(key) = taint.read(&key) {
                entries.insert(key.to_text()?, value);
            } else {
                taint.is_sensitive |= value.has_sensitive();
            }
        }

        let object = match taint.cause {
            Some(cause) => {
                taint.is_sensitive |= entries.values().any(Value::has_sensitive);
                Value::unknown(Type::map(Type::Any), cause).loose_if(true)
            }
            None => Value::object(entries),
        };
        Ok(object.sensitive_if(taint.is_sensitive))
    }
}

/// What a result inherits from the values that went into it.
#[derive(Default)]
struct Taint {
    is_sensitive: bool,
    /// That of the first unknown value.
    cause: Option<Cause>,
}

impl Taint {
    /// Takes note of `value`, and gives it without marks if it is known.
    fn read<'v>(&mut self, value: &'v Value) -> Option<&'v Value> {
        self.is_sensitive |= value.is_sensitive();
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
            Some(cause) => Value::unknown(ty, cause),
            None => typed(compute(), ty)?,
        };
        Ok(result.sensitive_if(self.is_sensitive))
    }
}

/// Gives a result that could not be worked out the type that it would have had.
fn typed(outcome: Outcome, ty: Type) -> Outcome {
    match outcome {
        Err(Stop::Unknown(cause)) => Ok(Value::unknown(ty, cause)),
        other => other,
    }
}
