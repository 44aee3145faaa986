use crate::cursor::{Cursor, with_placeholder};
use iac_model::SourceFile;
use iac_schema::Function;

pub struct Signature {
    pub label: String,
    /// Each is a part of the label.
    pub parameters: Vec<String>,
    pub summary: &'static str,
    pub active: usize,
}

pub(crate) fn signature_of(function: &'static Function) -> Signature {
    let fixed = function
        .parameters
        .iter()
        .map(|each| format!("{} {}", each.name, each.r#type));
    let parameters: Vec<String> = fixed
        .chain(
            function
                .variadic
                .iter()
                .map(|each| format!("…{} {}", each.name, each.r#type)),
        )
        .collect();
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

pub fn signature_help(file: &SourceFile, offset: u32) -> Option<Signature> {
    let edited = with_placeholder(file, offset);
    let cursor = Cursor::new(&edited, offset + 1);
    let mut calls = cursor
        .exprs
        .iter()
        .rev()
        .filter_map(|expr| expr.as_call())
        .filter(|call| call.name.span.end < offset);
    let (call, function) =
        calls.find_map(|call| Some((call, iac_schema::function(&call.name.text)?)))?;
    let position = call
        .arguments
        .iter()
        .filter(|argument| argument.span.end < offset)
        .count();
    Some(Signature {
        active: if function.variadic.is_some() {
            position.min(function.parameters.len())
        } else {
            position
        },
        ..signature_of(function)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_innermost_call_and_its_argument_are_found() {
        for (value, name, active) in [
            ("substr($0", "substr", 0),
            ("substr(\"a,b\", 1, $0", "substr", 2),
            ("join(\",\", [upper(\"a\"), $0])", "join", 1),
            ("max(1, 2, 3$0)", "max", 0),
        ] {
            let fixture = crate::testing::Fixture::new(&format!("locals {{\n  a = {value}\n}}\n"));
            let found = super::signature_help(fixture.document().file, fixture.offset).unwrap();
            assert!(
                found.label.starts_with(name) && found.active == active,
                "{value}: {} {}",
                found.label,
                found.active
            );
        }
    }
}
