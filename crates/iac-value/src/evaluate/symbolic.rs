//! Giving each unknown result a term: a hash of the operation and of the values that went into it.

use super::Evaluation;
use super::files::reads_files;
use crate::functions::traits::{ENCODINGS, SELECTING, is_impure, sees_past_unknowns};
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome};
use crate::value::term::{Choice, Form, Standing, Term, hash_of};
use crate::value::text_term::Text;
use crate::value::types::Type;
use iac_syntax::{BinaryOperator, Call, Expr, ExprKind, Step, StepKind, TemplatePart};
use std::hash::Hash;
use std::sync::Arc;

/// What a symbolic evaluation keeps track of.
#[derive(Default)]
pub(super) struct Symbolic {
    /// The values of the parts of the expression that is being evaluated. `None` is one that failed.
    inputs: Vec<Option<Value>>,
    /// How often something was done to an unknown value that might fail on the real one.
    risks: usize,
}

impl Evaluation<'_> {
    pub(super) fn is_symbolic(&self) -> bool {
        self.symbolic.is_some()
    }

    pub(super) fn risks(&self) -> usize {
        self.symbolic.as_ref().map_or(0, |symbolic| symbolic.risks)
    }

    /// As `value`, with a term for every unknown part.
    pub(super) fn named_value(&mut self, expr: &Expr) -> Outcome {
        let outer = std::mem::take(self.inputs());
        let outcome = self.plain_value(expr);
        let inputs = std::mem::replace(self.inputs(), outer);

        let outcome = outcome.map(|value| self.name_result(expr, value, &inputs));
        self.inputs().push(outcome.as_ref().ok().cloned());
        outcome
    }

    /// Has the result rest on this value in place of the one that was last evaluated.
    pub(super) fn replace_last_input(&mut self, value: &Value) {
        if let Some(last) = self
            .symbolic
            .as_mut()
            .and_then(|symbolic| symbolic.inputs.last_mut())
        {
            *last = Some(value.clone());
        }
    }

    /// Names the result of one step into `subject`, so that it makes no difference in how many
    /// expressions the steps of a path are spread.
    pub(super) fn name_step(
        &mut self,
        subject: &Value,
        step: &Step,
        key: Option<&Value>,
        result: Value,
    ) -> Value {
        if !result.has_unnamed() {
            return result;
        }
        self.take_risk();

        let key = match (key, &step.kind) {
            (Some(key), _) => key.clone(),
            (None, StepKind::Attribute(name)) => Value::string(name),
            (None, _) => return result,
        };
        if subject.as_each().is_some() {
            return subject.element_at(&key);
        }
        if result.is_unknown()
            && let Some(choice) = Choice::after_step(subject, &key)
        {
            return choice.name(&result);
        }

        let chosen_from = if subject.is_unknown() {
            Standing::Pending
        } else {
            Standing::Doubtful
        };
        let standing = key.standing().max(subject.standing().min(chosen_from));
        result.named(("element", subject.digest(), key.digest()), standing)
    }

    /// The key and the value that stand for every round of a loop over an unknown collection.
    pub(super) fn any_round(&self, collection: &Value) -> (Value, Value) {
        let (key, value) = collection.any_element();
        if !self.is_symbolic() {
            return (key, value);
        }

        let key = key.named(("iterator", self.iterators.len()), Standing::Kept);
        let value = collection.element_at(&key);
        (key, value)
    }

    fn inputs(&mut self) -> &mut Vec<Option<Value>> {
        &mut self.symbolic.get_or_insert_default().inputs
    }

    fn take_risk(&mut self) {
        self.symbolic.get_or_insert_default().risks += 1;
    }

    fn name_result(&mut self, expr: &Expr, result: Value, inputs: &[Option<Value>]) -> Value {
        // `&&` hands on a side where it cannot tell which decides.
        let is_operation = matches!(expr.kind, ExprKind::Binary(..)) && result.is_unknown();
        if !result.has_unnamed() && !is_operation {
            return result;
        }

        let digests: Vec<Option<u64>> = inputs
            .iter()
            .map(|input| input.as_ref().map(Value::digest))
            .collect();
        let id = hash_of((shape(expr), digests));
        let values: Vec<&Value> = inputs.iter().flatten().collect();
        let standing = self.standing_of(expr, &result, &values);

        if let ExprKind::Call(call) = &expr.kind {
            self.take_risk();
            if let Some(named) = name_call(call, &result, &values, standing) {
                return named;
            }
        }
        if is_operation {
            return result.with_term(term(id, standing, Form::Opaque));
        }
        result.named(id, standing)
    }

    fn standing_of(&self, expr: &Expr, result: &Value, inputs: &[&Value]) -> Standing {
        let greatest = inputs
            .iter()
            .map(|input| input.standing())
            .max()
            .unwrap_or_default();

        // With all else known, what we cannot work out a plan cannot either.
        let is_only_obstacle =
            |input: &&Value| !input.is_unknown() || input.standing() == Standing::Pending;
        let if_selected = if inputs.iter().all(is_only_obstacle) && !has_mixed_unknowns(inputs) {
            greatest
        } else {
            greatest.min(Standing::Doubtful)
        };

        match &expr.kind {
            ExprKind::Call(call) => match function_name(call) {
                name if is_impure(name) => Standing::Pending,
                name if reads_files(name)
                    && result.cause() != Some(&Cause::Error)
                    && self.scope.may_files_differ() =>
                {
                    greatest.max(Standing::Doubtful)
                }
                name if sees_past_unknowns(name) => greatest.min(Standing::Doubtful),
                name if SELECTING.contains(&name) || name == "try" || name == "can" => if_selected,
                _ => greatest,
            },
            ExprKind::Conditional(_) => {
                match inputs.first().map(|condition| condition.standing()) {
                    Some(Standing::Pending) => Standing::Pending,
                    _ => greatest.min(Standing::Doubtful),
                }
            }
            ExprKind::Binary(BinaryOperator::Eq | BinaryOperator::NotEq, _)
                if inputs.iter().any(|side| is_partly_known(side)) =>
            {
                greatest.min(Standing::Doubtful)
            }
            ExprKind::For(_) | ExprKind::Template(_) | ExprKind::Binary(..) => if_selected,
            // What it refers to could not be worked out at all.
            ExprKind::Path(..) | ExprKind::Invalid(_) => Standing::Doubtful,
            _ => greatest,
        }
    }
}

fn term(id: u64, standing: Standing, form: Form) -> Arc<Term> {
    Arc::new(Term { id, standing, form })
}

fn function_name(call: &Call) -> &str {
    crate::signatures::plain_name(&call.name.text)
}

fn has_mixed_unknowns(inputs: &[&Value]) -> bool {
    inputs
        .iter()
        .any(|input| input.has_unknown() && input.standing() != Standing::Pending)
}

/// Whether a plan may know enough of it to compare it, such as its length or how it starts.
fn is_partly_known(value: &Value) -> bool {
    match value.term() {
        Some(term) => !matches!(
            term.form,
            Form::Opaque | Form::Identifier | Form::Handle(_) | Form::Choice(_)
        ),
        None => value.has_unknown(),
    }
}

/// For the calls of which more is known than that they are calls.
fn name_call(
    call: &Call,
    result: &Value,
    arguments: &[&Value],
    standing: Standing,
) -> Option<Value> {
    if call.expands_last || !result.is_unknown() || arguments.len() != call.arguments.len() {
        return None;
    }

    match (function_name(call), arguments) {
        ("tostring", [value]) => Some(Text::of(value)?.name(result)),
        ("format", [pattern, values @ ..]) => {
            Some(formatted(pattern.unmarked().as_str()?, values)?.name(result))
        }
        ("join", [separator, list]) => {
            Some(joined(separator, list.unmarked().items().ok()?)?.name(result))
        }
        ("coalesce", _) => {
            let first = arguments.iter().find(|argument| !is_blank(argument))?;
            is_filled(first).then(|| (*first).clone().marked(result.marks()))
        }
        ("compact", [list]) => {
            let mut items = list.unmarked().items().ok()?.to_vec();
            items.retain(|item| !is_blank(item));

            let is_settled = items.iter().all(is_filled);
            is_settled.then(|| Value::list(Type::String, items).marked(result.marks()))
        }
        ("lookup", [map, key, default]) if map.is_unknown() => {
            let chosen = Choice::after_step(map, key)?.name(result);
            let standing = chosen
                .standing()
                .max(default.standing().min(Standing::Doubtful));
            Some(result.named((chosen.digest(), default.digest()), standing))
        }
        (name @ ("length" | "keys"), [collection]) => {
            let (keys, _) = collection.as_each()?;
            Some(result.named((name, keys.digest()), keys.standing()))
        }
        (name, [value]) if ENCODINGS.contains(&name) => {
            let form = Form::Encoding(name.into(), (*value).clone());
            Some(result.with_term(term(hash_of((name, value.digest())), standing, form)))
        }
        _ => None,
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.unmarked().as_str() == Some("")
}

/// Whether it is a string that cannot be null or empty, and that a plan will know.
fn is_filled(value: &Value) -> bool {
    value.ty() == Type::String
        && value.standing() == Standing::Kept
        && Text::of(value).is_some_and(|text| text.is_filled())
}

/// `None` unless each verb only writes a string out.
fn formatted(pattern: &str, values: &[&Value]) -> Option<Text> {
    let literals: Vec<&str> = pattern.split("%s").collect();
    if literals.len() != values.len() + 1 || literals.iter().any(|literal| literal.contains('%')) {
        return None;
    }

    let mut text = Text::default();
    text.push_literal(literals[0]);
    for (value, literal) in values.iter().zip(&literals[1..]) {
        text.push(value)?;
        text.push_literal(literal);
    }
    Some(text)
}

fn joined(separator: &Value, items: &[Value]) -> Option<Text> {
    let mut text = Text::default();
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            text.push(separator)?;
        }
        text.push(item)?;
    }
    Some(text)
}

/// What an expression does with the values of its parts.
fn shape(expr: &Expr) -> u64 {
    let detail = match &expr.kind {
        ExprKind::Call(call) => hash_of((function_name(call), call.expands_last)),
        ExprKind::Template(parts) => template_shape(parts),
        ExprKind::For(clause) => hash_of((
            clause.key.is_some(),
            clause.condition.is_some(),
            clause.groups,
        )),
        ExprKind::Binary(operator, _) => hash_of(operator.as_str()),
        ExprKind::Unary(operator, _) => hash_of(operator.as_str()),
        ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => steps_shape(steps),
        _ => 0,
    };
    hash_of((std::mem::discriminant(&expr.kind), detail))
}

fn steps_shape(steps: &[Step]) -> u64 {
    let step = |step: &Step| match &step.kind {
        StepKind::Attribute(name) => hash_of(name),
        StepKind::LegacyIndex(index) => *index,
        other => hash_of(std::mem::discriminant(other)),
    };
    hash_all(steps.iter().map(step))
}

fn template_shape(parts: &[TemplatePart]) -> u64 {
    hash_all(parts.iter().map(|part| match part {
        TemplatePart::Text(text) => hash_of(text),
        TemplatePart::Interpolation(_) => 0,
        TemplatePart::If(_, then, otherwise) => {
            hash_of((template_shape(then), template_shape(otherwise)))
        }
        TemplatePart::For(_, body) => hash_of(("for", template_shape(body))),
    }))
}

fn hash_all(parts: impl Iterator<Item = impl Hash>) -> u64 {
    hash_of(parts.collect::<Vec<_>>())
}
