//! Function calls: their arguments, and `try` and `can`, which evaluate their own.

use super::Evaluation;
use super::files::reads_files;
use crate::functions;
use crate::signatures::{Function, function};
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome, Problem, Stop};
use crate::value::reconcile::one_of;
use crate::value::types::Type;
use iac_syntax::{Call, Expr};

impl Evaluation<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Outcome {
        let name = call
            .name
            .text
            .strip_prefix("core::")
            .unwrap_or(&call.name.text);
        match name {
            "try" if !call.expands_last => return self.first_success(&call.arguments),
            "can" if !call.expands_last => return self.can(&call.arguments),
            _ => {}
        }

        let mut arguments = self.values(&call.arguments)?;
        let is_sensitive = arguments.iter().any(Value::has_sensitive);
        let unknown = |ty, cause| Ok(Value::unknown(ty, cause).sensitive_if(is_sensitive));
        let Some(function) = function(name) else {
            return unknown(Type::Any, Cause::NotComputed(name.into()));
        };

        if call.expands_last
            && let Some(last) = arguments.pop()
        {
            if let Some(cause) = last.cause()
                && last.is_unknown()
            {
                arguments.resize(arguments.len() + 2, last.any_element().1);
                self.observe(name, &arguments);
                return unknown(function.returns.clone(), cause.clone());
            }
            let items = last.disclosed().items()?.iter().cloned();
            arguments.extend(items.map(|item| item.sensitive_if(last.is_sensitive())));
        }

        self.observe(name, &arguments);
        self.convert_arguments(function, call, &mut arguments)?;
        if reads_files(name) {
            return self.call_file_function(function, &arguments);
        }
        functions::call(function, &arguments, self.budget)
    }

    /// Converts each argument to the type of its parameter.
    fn convert_arguments(
        &mut self,
        function: &Function,
        call: &Call,
        arguments: &mut [Value],
    ) -> Outcome<()> {
        let required = function.parameters.len();
        let has_extra = arguments.len() > required && function.variadic.is_none();
        if arguments.len() < required || has_extra {
            return Err(Problem::ArgumentCount.into());
        }

        let parameters = function
            .parameters
            .iter()
            .chain(function.variadic.iter().cycle());
        for (index, (argument, parameter)) in arguments.iter_mut().zip(parameters).enumerate() {
            let expr = &call.arguments[index.min(call.arguments.len() - 1)];
            *argument = self.settle(argument.convert(&parameter.ty), expr)?;
        }
        Ok(())
    }

    /// `try`.
    fn first_success(&mut self, arguments: &[Expr]) -> Outcome {
        // What is unknown here may still turn out to be an error, so the search goes on past it.
        let mut candidates = Vec::new();
        for argument in arguments {
            let Some(value) = self.attempt(argument)? else {
                continue;
            };
            let is_known = !value.has_unknown();
            candidates.push(value);
            if is_known {
                break;
            }
        }

        let Some(first) = candidates.first() else {
            return Err(Stop::bad_argument("every argument of `try` fails"));
        };
        Ok(match first.cause() {
            Some(cause) => one_of(&candidates, cause.clone()),
            None => first.clone(),
        })
    }

    fn can(&mut self, arguments: &[Expr]) -> Outcome {
        let [argument] = arguments else {
            return Err(Problem::ArgumentCount.into());
        };

        let value = self.attempt(argument)?;
        Ok(match value.as_ref().and_then(Value::cause) {
            Some(cause) => Value::unknown(Type::Bool, cause.clone()),
            None => Value::Bool(value.is_some()),
        })
    }

    /// The value of `expr`: none if it certainly fails, and unknown if it may.
    fn attempt(&mut self, expr: &Expr) -> Outcome<Option<Value>> {
        self.tentatively(|this| match this.value(expr) {
            Ok(_) if this.suspected.is_some() => Ok(Some(Value::unknown(Type::Any, Cause::Error))),
            Ok(value) => Ok(Some(value)),
            Err(Stop::Fault(_)) => Ok(None),
            Err(stop) => Err(stop),
        })
    }
}
