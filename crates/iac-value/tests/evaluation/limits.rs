//! Expressions that would take too much.

use crate::{Names, run, run_in, value};
use iac_value::Stop;

#[test]
fn runaway_expressions_stop() {
    for source in [
        "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]",
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%999999999d\", 1)",
        "try(indent(99999999999, \"a\"), 1)",
    ] {
        assert_eq!(run(source), Err(Stop::OverBudget), "{source}");
    }
}

#[test]
fn extreme_numbers_are_unknown() {
    for source in [
        "1e999999999",
        "1e-999999999",
        "1e190 * 1e190",
        "pow(10, 400)",
        "1 / 0",
    ] {
        assert!(value(source).is_unknown(), "{source}");
    }
}

#[test]
fn a_type_that_keeps_doubling_is_given_up() {
    let mut last = value("text");
    for _ in 0..100 {
        last = run_in(
            &Names(vec![("last", last)]),
            "flag ? [last, last] : [last, last]",
        )
        .unwrap();
    }
    assert!(last.is_unknown());
}

#[test]
fn the_first_match_costs_one_search() {
    let text = r#"format("%020000d", 1)"#;

    assert_eq!(
        value(&format!(r#"regex("0(?:.*x)?", {text})"#)).as_str(),
        Some("0")
    );
    assert_eq!(
        run(&format!(r#"regexall("0(?:.*x)?", {text})"#)),
        Err(Stop::OverBudget)
    );
}
