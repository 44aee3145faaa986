use iac_value::*;
use serde_json::Value as Json;

fn run(source: &str) -> Outcome {
    let (expr, errors) = iac_syntax::parse_expression(source);
    if errors.is_empty() {
        evaluate(&expr, &NoNames, &Budget::new(1_000_000))
    } else {
        Err(Fault::Invalid)
    }
}

fn same(left: &Json, right: &Json) -> bool {
    match (left, right) {
        (Json::Number(left), Json::Number(right)) => left.as_f64() == right.as_f64(),
        (Json::Array(left), Json::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same(l, r))
        }
        (Json::Object(left), Json::Object(right)) => {
            left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(l, r)| same(l, r))
        }
        _ => left == right,
    }
}

#[test]
fn answers_are_terraforms_or_unknown() {
    let cases: Vec<Json> =
        serde_json::from_str(include_str!("../../../fixtures/functions/cases.json")).unwrap();
    let (mut wrong, mut unknown) = (Vec::new(), Vec::new());
    for case in &cases {
        let source = case["expression"].as_str().unwrap();
        match run(&format!("jsonencode({source}\n)")) {
            Ok(Value::Unknown) => unknown.push(source),
            Ok(Value::String(json))
                if case
                    .get("json")
                    .is_some_and(|want| same(want, &serde_json::from_str(&json).unwrap())) => {}
            Err(Fault::Invalid) if case["error"] == true => {}
            found => wrong.push(format!("{case} gave {found:?}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(
        unknown.len() * 10 < cases.len(),
        "{} of {}: {unknown:#?}",
        unknown.len(),
        cases.len()
    );
}

#[test]
fn unknown_values_spread_only_as_far_as_they_must() {
    for (source, expected) in [
        ("length([x, x])", "2"),
        ("keys({ a = x })", r#"["a"]"#),
        ("false && x", "false"),
        ("merge({ a = x }, { b = 1 })", "{ a = (unknown), b = 1 }"),
        ("length(toset([x, 1]))", "(unknown)"),
        ("[for v in [1] : v if x]", "(unknown)"),
        ("try(x.a, 1)", "(unknown)"),
        ("can(timestamp())", "(unknown)"),
        ("length(flatten([x]))", "(unknown)"),
    ] {
        assert_eq!(run(source).unwrap().render(99), expected, "{source}");
    }
}

#[test]
fn sensitive_values_are_never_rendered() {
    for form in [
        "S",
        "[S]",
        "upper(S)",
        "\"a${S}\"",
        "{ (S) = 1 }",
        "toset([S])",
        "[for c in split(\"\", S) : c]",
        "jsonencode({ a = [S] })",
        "zipmap([S], [1])",
        "lookup({ a = S }, \"a\")",
    ] {
        let shown = run(&form.replace('S', "sensitive(\"zq\")"))
            .unwrap()
            .render(99);
        assert!(!shown.to_lowercase().contains('z'), "{form}: {shown}");
    }
}

#[test]
fn runaway_expressions_stop() {
    let cube = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]";
    for source in [
        cube,
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%999999999d\", 1)",
        "try(indent(99999999999, \"a\"), 1)",
    ] {
        assert_eq!(run(source), Err(Fault::OverBudget), "{source}");
    }
}
