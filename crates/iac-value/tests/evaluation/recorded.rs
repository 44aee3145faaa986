//! Answers recorded from Terraform.

use crate::Names;
use iac_value::{Budget, Cause, Outcome, Stop, Type, Value, evaluate};
use serde_json::Value as Json;

#[test]
fn answers_are_terraforms_or_unknown() {
    let cases = cases();
    let (mut wrong, mut unknown) = (Vec::new(), Vec::new());
    for case in &cases {
        let x = given(case).unwrap_or(Value::null(Type::Any));
        match encoded(case, x) {
            Ok(found) if found.is_unknown() => unknown.push(&case["expression"]),
            Ok(found) if agrees(case, &found) => {}
            Err(Stop::Fault(_)) if case["error"] == true => {}
            found => wrong.push(format!("{case} gave {found:?}")),
        }
    }

    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(
        unknown.len() * 15 < cases.len(),
        "{} are unknown: {unknown:#?}",
        unknown.len()
    );
}

#[test]
fn answers_do_not_change_when_an_input_is_unknown() {
    let mut wrong = Vec::new();
    for case in cases().iter().filter(|case| case.get("json").is_some()) {
        let Some(x) = given(case) else {
            continue;
        };

        for ty in [x.ty(), Type::Any] {
            match encoded(case, Value::unknown(ty.clone(), Cause::AnyInstance)) {
                Ok(found) if found.is_unknown() || agrees(case, &found) => {}
                Err(stop) if !stop.is_certain_fault() => {}
                found => wrong.push(format!("{case} gave {found:?} for an unknown {ty}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn cases() -> Vec<Json> {
    let text = std::fs::read_to_string("../../fixtures/functions/cases.json").unwrap();
    serde_json::from_str(&text).unwrap()
}

fn given(case: &Json) -> Option<Value> {
    Some(iac_value::constant(&crate::parse(case.get("x")?.as_str()?)))
}

/// The case's expression as JSON. A syntax error counts as a fault.
fn encoded(case: &Json, x: Value) -> Outcome {
    let source = format!("jsonencode({}\n)", case["expression"].as_str().unwrap());
    let (expr, errors) = iac_syntax::parse_expression(&source);
    if !errors.is_empty() {
        return Err(iac_value::Problem::BadArgument("syntax").into());
    }
    evaluate(&expr, &Names(vec![("x", x)]), &Budget::new(1_000_000))
}

fn agrees(case: &Json, found: &Value) -> bool {
    let found = serde_json::from_str(found.unmarked().as_str().unwrap()).unwrap();
    case.get("json")
        .is_some_and(|expected| same(expected, &found))
}

fn same(left: &Json, right: &Json) -> bool {
    match (left, right) {
        (Json::Number(left), Json::Number(right)) => left.as_f64() == right.as_f64(),
        (Json::Array(left), Json::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| same(a, b))
        }
        (Json::Object(left), Json::Object(right)) => {
            left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(a, b)| same(a, b))
        }
        _ => left == right,
    }
}
