//! A fault in an expression of a Terragrunt file, in words.

use crate::describe::{code_or, failed_call, shortfall, two_types};
use crate::rules::values::role_of_fault;
use iac_model::Location;
use iac_syntax::Span;
use iac_value::{Fault, Problem, Purpose};

pub(super) fn describe(fault: &Fault, location: &Location) -> String {
    let named = |span: Span, other| {
        code_or(
            location.source.text.get(span.range()).unwrap_or_default(),
            other,
        )
    };

    let message = match (&fault.problem, &fault.purpose) {
        (Problem::MissingVariable(name, _), _) => format!("The template is given no `{name}`"),
        (Problem::UnknownFunction(name), _) => format!("There is no function `{name}`"),
        (Problem::TemplateSyntax(reason), _) => format!("The template does not parse: {reason}"),
        (Problem::DuplicateKey(_), _) => "Two elements of this `for` get the same key".to_owned(),
        (Problem::ArgumentCount, _) => "This call has the wrong number of arguments".to_owned(),
        (Problem::ZeroByZero, _) => "Zero divided by zero has no value".to_owned(),
        (Problem::NoCommonType(first, second), Some(Purpose::Results)) => {
            let (first, second) = two_types(first, second);
            format!(
                "Both results must convert to one type, but one is {first} and the other {second}"
            )
        }
        (problem, Some(Purpose::Step { subject, .. })) if fault.template.is_none() => {
            let subject = named(*subject, "The value");
            match problem {
                Problem::NoSuchAttribute(name) => format!("{subject} has no attribute `{name}`"),
                Problem::NoSuchKey | Problem::IndexOutOfRange => {
                    format!("{subject} has no such element")
                }
                Problem::Null => format!("{subject} is null"),
                _ => format!("{subject} {}", shortfall(fault, "it")),
            }
        }
        (
            _,
            Some(Purpose::Argument {
                function,
                parameter,
            }),
        ) => {
            format!(
                "The `{parameter}` of `{function}` {}",
                shortfall(fault, &named(location.span, "this"))
            )
        }
        (_, Some(Purpose::Call(function))) => failed_call(function, fault),
        _ => format!(
            "{} {}",
            role_of_fault(fault),
            shortfall(fault, &named(location.span, "this"))
        ),
    };

    match fault.template {
        Some(_) => format!("In the template: {message}"),
        None => message,
    }
}
