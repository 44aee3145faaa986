//! The parameters of the function call that is being typed.

use crate::cursor::with_placeholder;
use iac_model::{Site, SourceFile};
use iac_value::Function;

/// A function's signature, and the place of the cursor in it.
pub struct Signature {
    pub label: String,
    /// Each is a part of the label.
    pub parameters: Vec<String>,
    pub summary: &'static str,
    /// The index of the parameter that is being given.
    pub active: usize,
}

/// The signature of the innermost call of a built-in function whose parentheses hold `offset`.
pub fn signature_help(file: &SourceFile, offset: u32) -> Option<Signature> {
    let edited = with_placeholder(file, offset);
    let site = Site::new(&edited, offset + 1);

    for expr in site.exprs.iter().rev() {
        if let Some(call) = expr.as_call()
            && call.name.span.end < offset
            && let Some(function) = function_named(file, &call.name.text)
        {
            let earlier = call
                .arguments
                .iter()
                .filter(|argument| argument.span.end < offset);
            let mut active = earlier.count();
            if function.variadic.is_some() {
                active = active.min(function.parameters.len());
            }

            return Some(Signature {
                active,
                ..signature_of(function)
            });
        }
    }
    None
}

/// The function that a name stands for in a file.
pub(crate) fn function_named(file: &SourceFile, name: &str) -> Option<&'static Function> {
    let own = file
        .kind
        .is_foreign()
        .then(|| iac_terragrunt::function(name));
    own.flatten().or_else(|| iac_value::function(name))
}

/// A function's signature, with its first parameter active.
pub(crate) fn signature_of(function: &'static Function) -> Signature {
    let mut parameters = Vec::new();
    for parameter in &function.parameters {
        parameters.push(format!("{} {}", parameter.name, parameter.ty));
    }
    if let Some(rest) = &function.variadic {
        parameters.push(format!("…{} {}", rest.name, rest.ty));
    }

    Signature {
        label: format!(
            "{}({}) {}",
            function.name,
            parameters.join(", "),
            function.returns
        ),
        parameters,
        summary: &function.summary,
        active: 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn the_innermost_call_and_its_argument_are_found() {
        for (value, name, active) in [
            ("substr($0", "substr", 0),
            ("substr(\"a,b\", 1, $0", "substr", 2),
            ("join(\",\", [upper(\"a\"), $0])", "join", 1),
            ("max(1, 2, 3$0)", "max", 0),
        ] {
            let fixture = Fixture::new(&format!("locals {{\n  a = {value}\n}}\n"));

            let found = signature_help(fixture.document().file, fixture.offset).unwrap();

            assert!(found.label.starts_with(name), "{value}: {}", found.label);
            assert_eq!(found.active, active, "{value}");
        }
    }
}
