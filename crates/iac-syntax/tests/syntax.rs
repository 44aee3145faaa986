//! The parser and formatter against what Terraform did with the same text, and on damaged text.

use fastrand::Rng;
use iac_syntax::*;
use serde_json::Value;
use std::sync::Arc;

/// The recorded cases of a folder in `fixtures`.
fn cases(suite: &str) -> Vec<Value> {
    let path = format!(
        "{}/../../fixtures/{suite}/cases.json",
        env!("CARGO_MANIFEST_DIR")
    );
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn source_of(case: &Value) -> &str {
    case["source"].as_str().unwrap()
}

fn sources() -> Vec<String> {
    ["syntax", "ignore-changes", "format"]
        .into_iter()
        .flat_map(cases)
        .map(|case| source_of(&case).to_owned())
        .collect()
}

fn pick<'a>(rng: &mut Rng, sources: &'a [String]) -> &'a str {
    &sources[rng.usize(..sources.len())]
}

/// `text` with a few bytes replaced by something that is likely to upset a parser.
fn damage(rng: &mut Rng, text: &str) -> String {
    const PIECES: [&str; 26] = [
        "{", "}", "[", "]", "(", ")", "\"", "${", "%{", "\n", "\r\n", " ", ".", ",", "=", "#",
        "/*", "*/", "<<E\n", "\nE\n", "é", "😀", "for", "\\", "\u{feff}", "",
    ];

    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    let end = text.floor_char_boundary(start + rng.usize(..4));
    let piece = PIECES[rng.usize(..PIECES.len())];
    format!("{}{piece}{}", &text[..start], &text[end..])
}

fn assert_spans_are_sound(text: &str, tree: &Tree) {
    let check = |span: Span| assert!(text.get(span.range()).is_some(), "{span:?} in {text:?}");

    for error in &tree.errors {
        check(error.span);
    }
    for &gap in &tree.gaps {
        check(gap);
    }
    tree.body.walk(&mut |item| {
        check(item.span());
        if let Some(attribute) = item.as_attribute() {
            attribute.value.walk(&mut |expr| check(expr.span));
        }
    });
}

fn has_real_error(text: &str) -> bool {
    parse(text).errors.iter().any(|error| !error.is_limit)
}

#[test]
fn verdicts_match_terraform() {
    for case in cases("syntax") {
        let errors = parse(source_of(&case)).errors;
        assert_eq!(
            errors.iter().all(|error| error.is_limit),
            case["valid"],
            "{}: {errors:?}",
            case["name"]
        );
    }
}

#[test]
fn formatting_matches_terraform() {
    let mut wrong = Vec::new();
    for case in cases("format") {
        let mut found = format(source_of(&case)).unwrap();
        // The cases were recorded through standard output, where Terraform adds a final newline
        // that it does not add to a file.
        if !found.ends_with('\n') {
            found.push('\n');
        }

        let (name, wanted) = (&case["name"], &case["formatted"]);
        // Terraform deletes these labels, which we will not imitate.
        if *wanted != found && *name != "labels-template-characters" {
            wrong.push(format!("{name}\n want {wanted}\n got  {found:?}"));
        }
    }

    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn reparsing_equals_parsing_and_spans_stay_on_characters() {
    let sources = sources();
    let mut rng = Rng::with_seed(1);

    for _ in 0..1500 {
        let mut text: String = (0..3).map(|_| pick(&mut rng, &sources)).collect();
        let mut tree = parse(&text);
        for _ in 0..4 {
            let edited = damage(&mut rng, &text);
            tree = reparse(&edited, &text, &tree);
            assert!(tree == parse(&edited), "from {text:?}\nto {edited:?}");
            assert_spans_are_sound(&edited, &tree);
            text = edited;
        }
    }
}

#[test]
fn damaged_json_keeps_spans_on_characters() {
    let sources: Vec<String> = sources()
        .into_iter()
        .filter(|source| source.starts_with('{'))
        .collect();
    let mut rng = Rng::with_seed(2);

    for _ in 0..3000 {
        let source = pick(&mut rng, &sources);
        let text = damage(&mut rng, source);
        assert_spans_are_sound(&text, &parse_json(&text, JsonDialect::Configuration));
    }
}

#[test]
fn formatting_is_idempotent_and_changes_only_spacing() {
    let sources = sources();
    let mut rng = Rng::with_seed(3);
    let visible = |text: &str| {
        text.replace([' ', '\t', '\u{feff}'], "")
            .replace("\\ufeff", "")
    };

    for _ in 0..4000 {
        let source = pick(&mut rng, &sources);
        let text = damage(&mut rng, source);
        let Ok(once) = format(&text) else { continue };

        // Like Terraform, we unwrap one level of `"${"${x}"}"` in each run.
        assert!(
            text.contains("\"${\"") || format(&once).as_ref() == Ok(&once),
            "{text:?}"
        );

        // Only where none of the rewrites beyond spacing applies, apart from quoting labels.
        let needs_no_rewrite = format(source).is_ok_and(|clean| visible(&clean) == visible(source));
        if needs_no_rewrite && source.contains("lifecycle") && !text.contains("/*") {
            assert_eq!(
                visible(&once).replace('"', ""),
                visible(&text).replace('"', "")
            );
        }
    }
}

#[test]
fn an_edit_leaves_the_blocks_above_it_alone() {
    let (before, after) = ("a {\n}\nb {\n}\n", "a {\n}\nb {\n  x = 1\n}\n");
    let old = parse(before);
    let new = reparse(after, before, &old);
    assert!(Arc::ptr_eq(
        old.body.block("a").unwrap(),
        new.body.block("a").unwrap()
    ));
}

#[test]
fn damage_costs_one_error_and_no_other_item() {
    let values = [
        "var.",
        "f(1,",
        "[1",
        "{",
        "{\n    k = 1",
        "\"open",
        "\"${var.x\"",
        "<<E",
        "1 +",
        "1)",
        "a ? b",
        "'x'",
    ];

    for value in values {
        let tree = parse(&format!(
            "first {{\n  bad = {value}\n  good = 1\n}}\n\nsecond \"x\" {{\n  ok = 2\n}}\n"
        ));
        assert_eq!(tree.errors.len(), 1, "{value}: {:?}", tree.errors);

        for (kind, name) in [("first", "good"), ("second", "ok")] {
            let block = tree.body.block(kind).unwrap();
            assert!(block.body.attribute(name).is_some(), "{value}");
        }
    }
}

#[test]
fn an_unclosed_block_ends_where_the_next_begins() {
    let tree = parse("r \"x\" {\n  inner {\n    a = 1\n}\n\nr \"y\" {\n  b = 1\n\nr \"z\" {\n}\n");
    assert_eq!((tree.body.blocks().count(), tree.errors.len()), (3, 2));
}

#[test]
fn endless_nesting_is_an_error_and_balanced_nesting_a_limit() {
    for (open, close) in [("[", "]"), ("(", ")"), ("\"${", "}\""), ("{a=", "}")] {
        let deep = format!("a = {}1", open.repeat(200_000));
        assert!(has_real_error(&deep));

        let errors = parse(&(deep + &close.repeat(200_000))).errors;
        assert!(
            matches!(errors[..], [SyntaxError { is_limit: true, .. }]),
            "{open}"
        );
    }

    assert!(has_real_error(&"a {\n".repeat(200_000)));
}

/// Each block and argument of a JSON test file on a line, with how the argument's value was read.
fn outline_of_test_file(text: &str) -> Vec<String> {
    let tree = parse_json(text, JsonDialect::Test);
    assert_eq!(tree.errors, []);

    let mut lines = Vec::new();
    outline_body(text, &tree.body, "", &mut lines);
    lines
}

fn outline_body(text: &str, body: &Body, path: &str, lines: &mut Vec<String>) {
    for item in &body.items {
        let mut line = format!("{path}{}", item.name().text);
        match item {
            Item::Attribute(attribute) => {
                line += " =";
                attribute.value.walk(&mut |expr| match &expr.kind {
                    ExprKind::Path(root, _) => line += &format!(" <{}>", &text[root.span]),
                    ExprKind::String(literal) => line += &format!(" '{literal}'"),
                    _ => {}
                });
                lines.push(line);
            }
            Item::Block(block) => {
                for label in &block.labels {
                    line += &format!("[{}]", label.text);
                }
                outline_body(text, &block.body, &format!("{line}."), lines);
            }
        }
    }
}

#[test]
fn json_runs_hold_keywords_addresses_and_templates() {
    let text = r#"{"run": {"a": {
        "command": "plan",
        "providers": {"aws": "aws.west"},
        "expect_failures": ["var.size"],
        "state_key": "main",
        "plan_options": {"mode": "refresh-only", "target": ["module.m"], "replace": ["t.n[0]"]},
        "module": {"source": "./setup"},
        "variables": {"command": "plan", "target": "${run.setup.id}", "assert": {"k": "v"}},
        "assert": [{"condition": "${output.ok}"}, {"error_message": "output.ok"}],
        "override_module": {"target": "module.m", "outputs": {"target": "x"}}
    }, "b": {"command": "apply"}}}"#;

    assert_eq!(
        outline_of_test_file(text),
        [
            "run[a].command = <plan>",
            "run[a].providers = <aws> <aws>",
            "run[a].expect_failures = <var>",
            "run[a].state_key = 'main'",
            "run[a].plan_options.mode = <refresh-only>",
            "run[a].plan_options.target = <module>",
            "run[a].plan_options.replace = <t>",
            "run[a].module.source = './setup'",
            "run[a].variables.command = 'plan'",
            "run[a].variables.target = <run>",
            "run[a].variables.assert = 'k' 'v'",
            "run[a].assert.condition = <output>",
            "run[a].assert.error_message = 'output.ok'",
            "run[a].override_module.target = <module>",
            "run[a].override_module.outputs = 'target' 'x'",
            "run[b].command = <apply>",
        ]
    );
}

#[test]
fn json_test_files_hold_variables_providers_and_mocks() {
    let text = r#"{
        "test": {"parallel": true},
        "variables": {"type": "string"},
        "variable": {"v": {"type": "string", "validation": {"condition": "${var.v}"}}},
        "provider": {"p": {"region": "${var.v}", "dynamic": {"d": {"content": {"k": "v"}}}}},
        "mock_provider": {"p": {
            "override_during": "plan",
            "mock_resource": {"t": {"override_during": "apply", "defaults": {"id": "i"}}},
            "mock_data": {"t": {"defaults": {}}},
            "override_data": {"target": "data.t.n"}
        }},
        "override_resource": [{"target": "t.n", "override_during": "plan"}]
    }"#;

    assert_eq!(
        outline_of_test_file(text),
        [
            "test.parallel =",
            "variables.type = 'string'",
            "variable[v].type = <string>",
            "variable[v].validation.condition = <var>",
            "provider[p].region = <var>",
            "provider[p].dynamic[d].content.k = 'v'",
            "mock_provider[p].override_during = <plan>",
            "mock_provider[p].mock_resource[t].override_during = <apply>",
            "mock_provider[p].mock_resource[t].defaults = 'id' 'i'",
            "mock_provider[p].mock_data[t].defaults =",
            "mock_provider[p].override_data.target = <data>",
            "override_resource.target = <t>",
            "override_resource.override_during = <plan>",
        ]
    );
}

#[test]
fn json_takes_only_its_own_numbers_and_escapes() {
    let is_valid = |value: &str| {
        let text = format!(r#"{{"locals": {{"a": {value}}}}}"#);
        parse_json(&text, JsonDialect::Configuration)
            .errors
            .is_empty()
    };

    for value in ["0", "-0.5", "10", "1e5", "1.25E-03", r#""\u0041""#] {
        assert!(is_valid(value), "{value}");
    }
    for value in ["01", "1.", "-.5", "-inf", "-", "1e", r#""\u+041""#] {
        assert!(!is_valid(value), "{value}");
    }
}
