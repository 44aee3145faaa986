//! Evaluation, through the crate's public interface.

mod faults;
mod files;
mod limits;
mod recorded;
mod types;
mod unknowns;

use iac_syntax::{Expr, Step};
use iac_value::{Budget, Cause, Found, Outcome, Scope, Type, Value, evaluate};

/// Names with values. Any other name is an unknown of a type that its name gives.
#[derive(Default)]
struct Names(Vec<(&'static str, Value)>);

impl Scope for Names {
    fn lookup(&self, root: &str, _: &[Step]) -> Found {
        let value = match self.0.iter().find(|(name, _)| *name == root) {
            Some((_, value)) => value.clone(),
            None => Value::unknown(type_of_name(root), Cause::NoValue(root.into())),
        };
        Found {
            value,
            steps_used: 0,
        }
    }
}

fn type_of_name(name: &str) -> Type {
    ty(match name {
        "text" => "string",
        "size" => "number",
        "flag" => "bool",
        "names" => "list(string)",
        "tags" => "map(string)",
        "server" => "object({ id = string, ports = set(number) })",
        "servers" => "list(object({ id = string, ports = set(number) }))",
        _ => "any",
    })
}

fn parse(source: &str) -> Expr {
    let (expr, errors) = iac_syntax::parse_expression(source);
    assert!(errors.is_empty(), "{source} does not parse");
    expr
}

fn ty(source: &str) -> Type {
    Type::parse(&parse(source)).unwrap()
}

fn run_in(scope: &dyn Scope, source: &str) -> Outcome {
    evaluate(&parse(source), scope, &Budget::new(1_000_000))
}

fn run(source: &str) -> Outcome {
    run_in(&Names::default(), source)
}

fn value(source: &str) -> Value {
    run(source).unwrap_or_else(|stop| panic!("{source} gave {stop:?}"))
}

fn check_rendered(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(value(source).render(99), *expected, "{source}");
    }
}
