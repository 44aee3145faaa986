//! The values of variables, locals and outputs.

use super::{InstanceId, Limit, Values, View, address_of, unknown};
use crate::tree::Call;
use iac_model::{Declaration, Kind, Slot};
use iac_value::{Cause, MAX_VALUE_SIZE, Marks, Outcome, Stop, Type, Value};

/// What the instances of a module have in common for one declaration.
pub(super) struct Shared {
    /// `None` if it is written, but is no type.
    ty: Option<Type>,
    default: Option<Value>,
    /// The last collection that it was given, and that in its type.
    last: Option<(Value, Value)>,
}

impl Values<'_> {
    pub(super) fn variable(&self, module: InstanceId, variable: Declaration) -> Value {
        let missing = || unknown(Cause::NoValue(address_of(variable)));
        let has_type = variable.get(Slot::Type).is_some();

        let mut given = match self.tree.call(self.scope(module)) {
            _ if self.hides_inputs(self.scope(module)) => Some(missing()),
            Some(call) if call.block.is_damaged() || call.block.has_computed_inputs() => {
                Some(missing())
            }
            Some(call) => self.input(module, call, variable),
            None => match self.unit.inputs().variables.get(variable.name()) {
                Some(value) if value.is_unknown() && !value.is_symbol() => Some(missing()),
                Some(value) => Some(value.clone()),
                None if self.unit.inputs().uses_defaults => None,
                None => Some(missing()),
            },
        };

        let refuses_null = variable.flag(Slot::Nullable) == Some(false);
        if refuses_null && given.as_ref().is_some_and(Value::is_null) {
            given = None;
        }

        let value =
            given.or_else(|| self.with_shared(module, variable, |shared| shared.default.clone()));
        let value = self.converted(module, variable, value.unwrap_or_else(missing));
        if has_type && matches!(self.view, View::Types) {
            return Value::unknown(value.ty(), Cause::AnyInstance);
        }
        value
    }

    /// What the call of a module instance passes for a variable.
    fn input(&self, module: InstanceId, call: Call, variable: Declaration) -> Option<Value> {
        let input = call.block.argument(variable.name())?;

        let (frame, _) = self.call_of(module)?;
        let value = self.evaluate_in(&frame, &input.node.value);

        // It is refused at the call, and goes no further.
        if value.deep_marks().contains(Marks::EPHEMERAL) && variable.get(Slot::Ephemeral).is_none()
        {
            return Some(unknown(Cause::Error).sensitive_if(true));
        }
        Some(value)
    }

    pub(super) fn local_or_output(&self, module: InstanceId, declaration: Declaration) -> Value {
        let value = match declaration.value() {
            Some(expr) if matches!(self.view, View::Checking(_)) => self
                .inspect_once(module, declaration, expr.node)
                .value
                .clone(),
            Some(expr) => self.evaluate(module, expr.node),
            None => unknown(Cause::Error),
        };

        // It is refused at the output, and goes no further.
        if declaration.kind() == Kind::Output
            && value.deep_marks().contains(Marks::EPHEMERAL)
            && declaration.get(Slot::Ephemeral).is_none()
        {
            return unknown(Cause::Error).sensitive_if(true);
        }

        // The root has one instance, so there is nothing to share.
        if module == InstanceId::ROOT && declaration.get(Slot::Type).is_none() {
            return value;
        }
        self.converted(module, declaration, value)
    }

    /// The value in the declaration's type. Instances that get equal collections share one, so that
    /// memory follows the input and not the number of instances.
    fn converted(&self, module: InstanceId, declaration: Declaration, value: Value) -> Value {
        self.with_shared(module, declaration, |shared| {
            let is_collection = value.identity().is_some();
            if is_collection
                && let Some((given, converted)) = &shared.last
                && *given == value
            {
                return converted.clone();
            }

            let misfit = |ty| Value::unknown(ty, Cause::Misfit(address_of(declaration)));
            let converted = match &shared.ty {
                Some(ty) => match self.convert(&value, ty) {
                    Ok(converted) => converted,
                    Err(Stop::OverBudget) => Value::unknown(ty.clone(), Cause::Limit),
                    Err(_) => misfit(ty.clone()),
                },
                None => misfit(Type::Any),
            };

            if is_collection {
                shared.last = Some((value, converted.clone()));
            }
            converted
        })
    }

    /// As [`Declaration::declared_type`], read once in a run.
    pub(super) fn declared_type(&self, declaration: Declaration) -> Option<Type> {
        let key = (
            std::ptr::from_ref(declaration.module).addr(),
            declaration.id,
        );

        let mut types = self.declared_types.borrow_mut();
        types
            .entry(key)
            .or_insert_with(|| declaration.declared_type())
            .clone()
    }

    /// Converts within the budget. The defaults of a type can make a value far larger.
    pub(super) fn convert(&self, value: &Value, wanted: &Type) -> Outcome {
        let outcome = self.budget.spend(0).and_then(|()| value.convert(wanted));

        let is_limited = |value: &Value| value.cause() == Some(&Cause::Limit);
        match &outcome {
            Ok(converted) if converted.identity() == value.identity() => {}
            Ok(converted) if is_limited(converted) && !is_limited(value) => {
                self.pass_limit(Limit::Evaluation)
            }
            Ok(converted) => {
                self.spend(value.size() / 4 + converted.size().saturating_sub(value.size()));
            }
            Err(Stop::OverBudget) => {
                self.spend(MAX_VALUE_SIZE);
                self.pass_limit(Limit::Evaluation);
            }
            Err(_) => {}
        }
        outcome
    }

    fn with_shared<T>(
        &self,
        module: InstanceId,
        declaration: Declaration,
        work: impl FnOnce(&mut Shared) -> T,
    ) -> T {
        let mut all = self.shared.borrow_mut();

        let shared = all
            .entry((self.scope(module), declaration.id))
            .or_insert_with(|| Shared {
                ty: match declaration.get(Slot::Type) {
                    Some(_) => self.declared_type(declaration),
                    None => Some(Type::Any),
                },
                default: declaration
                    .expression(Slot::Default)
                    .map(iac_value::constant),
                last: None,
            });
        work(shared)
    }
}
