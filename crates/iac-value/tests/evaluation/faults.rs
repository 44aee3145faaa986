//! Where faults are, what they are, and whether they are certain.

use crate::{Names, check_rendered, run, run_in, ty};
use iac_value::{Cause, Fault, Problem, Stop, Type, Value};

fn fault(source: &str) -> Fault {
    match run(source) {
        Err(Stop::Fault(fault)) => *fault,
        other => panic!("{source} gave {other:?}"),
    }
}

#[test]
fn a_fault_names_the_innermost_expression() {
    let conversion = |wanted, found| Problem::Conversion { wanted, found };
    for (source, blamed, problem) in [
        ("[1 + true]", "true", conversion(Type::Number, Type::Bool)),
        (
            "lower(upper([]))",
            "[]",
            conversion(Type::String, Type::tuple([])),
        ),
        ("[x, {}.a]", "a", Problem::NoSuchAttribute("a".into())),
        ("upper([1][2])", "[2]", Problem::IndexOutOfRange),
        ("[upper()]", "upper()", Problem::ArgumentCount),
        ("\"${x}${null}\"", "null", Problem::Null),
        (
            "{ for v in [1, 2] : \"k\" => v }",
            "\"k\"",
            Problem::DuplicateKey(Value::string("k")),
        ),
    ] {
        let fault = fault(source);
        assert_eq!(&source[fault.span.unwrap().range()], blamed, "{source}");
        assert_eq!(fault.problem, problem, "{source}");
        assert!(fault.is_certain, "{source}");
    }
}

#[test]
fn a_fault_in_the_type_of_an_unknown_is_not_caught() {
    for source in [
        "server.missing",
        "upper(names)",
        "text[0]",
        "server.ports[0]",
        "names + 1",
    ] {
        assert!(!fault(source).is_certain, "{source}");
        check_rendered(&[
            (&format!("try({source}, 1)"), "(unknown)"),
            (&format!("can({source})"), "(unknown)"),
        ]);
    }
}

#[test]
fn faults_in_parts_that_may_not_run_are_forgiven() {
    check_rendered(&[
        ("flag ? [][0] : 1", "(unknown)"),
        ("[for v in names : [][0]]", "(unknown)"),
        ("[for v in [1] : [][0] if flag]", "(unknown)"),
        ("\"a%{ if flag }${[][0]}%{ endif }\"", "(unknown)"),
        ("flag && [][0]", "(unknown)"),
        ("true ? 1 : server.missing", "1"),
        ("(true ? 1 : [][0]) == 1", "true"),
        ("(true ? 1 : \"a${[][0]}\") == 1", "(unknown)"),
    ]);
}

#[test]
fn a_partial_object_has_every_attribute() {
    let cause = Cause::Apply("a.b".into());
    let known = [("name".into(), Value::string("web"))];
    let partial = Value::partial(
        ty("object({ id = string, name = string })"),
        known,
        cause.clone(),
    );
    let scope = Names(vec![("r", partial)]);
    let read = |source| run_in(&scope, source).unwrap();

    assert_eq!(read("r.name").as_str(), Some("web"));
    assert!(matches!(read("r.id").cause(), Some(Cause::Computed(_))));
    assert_eq!(read("r.other"), Value::unknown(Type::Any, cause));
    assert_eq!(read("(true ? [r] : [])[*].name").render(99), "[\"web\"]");
    assert!(read("keys(r)").is_unknown());
    assert!(read("lookup(r, \"other\", 1)").is_unknown());
}
