//! Function calls: their arguments, and `try` and `can`, which evaluate their own.

use super::Evaluation;
use super::files::reads_files;
use crate::functions;
use crate::signatures::{Function, function};
use crate::value::Value;
use crate::value::fault::{Problem, Purpose};
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::reconcile::one_of;
use crate::value::term::Standing;
use crate::value::types::Type;
use iac_syntax::{Call, Expr};

impl Evaluation<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Outcome {
        let name = crate::signatures::plain_name(&call.name.text);

        let outcome = self.call_named(name, call);
        outcome.map_err(|stop| stop.needed_for(Purpose::Call(name.into())))
    }

    fn call_named(&mut self, name: &str, call: &Call) -> Outcome {
        match name {
            "try" if !call.expands_last => return self.first_success(&call.arguments),
            "try" => return self.first_success_of_expanded(&call.arguments),
            "can" if !call.expands_last => return self.can(&call.arguments),
            "convert" if let [value, ty] = &call.arguments[..] => return self.convert(value, ty),
            _ => {}
        }

        let mut arguments = self.values(&call.arguments)?;
        let is_sensitive = arguments.iter().any(Value::has_sensitive);
        let unknown = |ty, cause| Ok(Value::unknown(ty, cause).sensitive_if(is_sensitive));
        let of_scope = self.scope.function(name);
        let Some(function) = of_scope.or_else(|| function(name)) else {
            if self.template_depth > 0 && !name.contains("::") {
                let stop = Stop::from(Problem::UnknownFunction(name.into()));
                return Err(stop.at(call.name.span).uncertain_if(true));
            }
            return unknown(Type::Any, Cause::NotComputed(name.into()));
        };

        if call.expands_last
            && let Some(last) = arguments.pop()
        {
            let ty = last.ty();
            if ty != Type::Any && !ty.is_sequence() && !last.is_loose() {
                let (wanted, found) = ("a list or a set", ty);
                let stop = Stop::from(Problem::WrongKind { wanted, found });
                return Err(stop
                    .needed_for(Purpose::Expansion)
                    .uncertain_if(last.is_unknown()));
            }
            if let Some(cause) = last.cause()
                && last.is_unknown()
            {
                arguments.resize(arguments.len() + 2, last.any_element().1);
                self.observe(name, &arguments);
                return unknown(function.returns.clone(), cause.clone());
            }
            let items = last.disclosed().items()?.iter().cloned();
            arguments.extend(items.map(|item| item.marked(last.marks())));
        }

        self.observe(name, &arguments);
        self.convert_arguments(function, call, &mut arguments)?;

        if of_scope.is_some() {
            self.budget
                .spend(functions::cost_of_arguments(&arguments))?;

            let result = self.scope.call(function, call, &arguments);
            return super::typed(result, function.returns.clone());
        }
        let memory = self.scope.call_memory();
        let mut compute = || {
            if reads_files(name) || name == "templatestring" {
                return self.call_with_surroundings(function, call, &arguments);
            }
            functions::call(function, &arguments, self.budget)
        };

        match memory {
            Some(memory) => memory.recall(&function.name, &arguments, compute),
            None => compute(),
        }
    }

    /// Converts each argument to the type of its parameter.
    fn convert_arguments(
        &mut self,
        function: &'static Function,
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
        for (index, parameter) in (0..arguments.len()).zip(parameters) {
            let converted =
                functions::convert_argument(&function.name, parameter, index, arguments);
            let converted = converted.map_err(|stop| {
                stop.needed_for(Purpose::Argument {
                    function: &function.name,
                    parameter: &parameter.name,
                })
            });

            let written = &call.arguments[index.min(call.arguments.len() - 1)];
            arguments[index] = self.settle(converted, written.span)?;
        }
        Ok(())
    }

    /// `convert`, whose second argument is a type.
    fn convert(&mut self, value: &Expr, ty: &Expr) -> Outcome {
        let value = self.value(value)?;
        match Type::parse(ty) {
            Some(ty) => value.convert(&ty),
            None => {
                let unknown = Value::unknown(Type::Any, Cause::NotComputed("convert".into()));
                Ok(unknown.sensitive_if(value.has_sensitive()))
            }
        }
    }

    /// `try`.
    fn first_success(&mut self, arguments: &[Expr]) -> Outcome {
        // What is unknown here may still turn out to be an error, so the search goes on past it.
        let mut candidates = Vec::new();
        for argument in arguments {
            let risks = self.risks();
            let Some(value) = self.attempt(argument)? else {
                continue;
            };
            if candidates.is_empty() && self.is_sure_success(&value, risks) {
                return Ok(value);
            }

            let is_known = !value.has_unknown();
            candidates.push(value);
            if is_known {
                break;
            }
        }

        let Some(first) = candidates.first() else {
            return Err(Stop::bad_argument("every argument fails"));
        };
        Ok(match first.cause() {
            // Terraform gives up on a value with an unknown part, and keeps not even its type.
            Some(cause) if first.is_unknown() => one_of(&candidates, cause.clone()).loose_if(true),
            Some(cause) => one_of(&candidates, cause.weakened()).loose_if(true),
            None => first.clone(),
        })
    }

    /// `try(a, list...)`. The list is evaluated beforehand, and its elements cannot fail.
    fn first_success_of_expanded(&mut self, arguments: &[Expr]) -> Outcome {
        let Some((last, others)) = arguments.split_last() else {
            return Err(Problem::ArgumentCount.into());
        };
        let list = self.value(last)?;
        let first = list.disclosed().items()?.first().cloned();

        match (self.first_success(others), first) {
            (Err(Stop::Fault(_)), Some(first)) => Ok(first.marked(list.marks())),
            (Ok(value), _) if value.has_unknown() => {
                let cause = value.cause().map_or(Cause::Error, Cause::weakened);
                Ok(Value::unknown(Type::Any, cause)
                    .sensitive_if(value.has_sensitive() || list.has_sensitive()))
            }
            (outcome, _) => outcome,
        }
    }

    fn can(&mut self, arguments: &[Expr]) -> Outcome {
        let [argument] = arguments else {
            return Err(Problem::ArgumentCount.into());
        };

        let risks = self.risks();
        let value = self.attempt(argument)?;
        if value
            .as_ref()
            .is_some_and(|value| self.is_sure_success(value, risks))
        {
            return Ok(Value::Bool(true));
        }

        Ok(match value.as_ref().and_then(Value::cause) {
            Some(cause) => Value::unknown(Type::Bool, cause.weakened()),
            None => Value::Bool(value.is_some()),
        })
    }

    /// Whether an attempt only passed on values that the plan will know. `risks` is from before it.
    fn is_sure_success(&self, value: &Value, risks: usize) -> bool {
        self.is_symbolic() && self.risks() == risks && value.standing() != Standing::Pending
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
