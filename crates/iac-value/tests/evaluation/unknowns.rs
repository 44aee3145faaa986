//! What flows through unknown values: types, causes and marks.

use crate::{check_rendered, ty, value};
use iac_value::Cause;

#[test]
fn unknown_values_spread_only_as_far_as_they_must() {
    check_rendered(&[
        ("length([x, x])", "2"),
        ("keys({ a = x })", r#"["a"]"#),
        ("false && x", "false"),
        ("x || true", "true"),
        ("[x] == null", "false"),
        ("merge({ a = x }, { b = 1 })", "{ a = (unknown), b = 1 }"),
        ("length(flatten([text, [1]]))", "2"),
        ("length(toset([x, 1]))", "(unknown)"),
        ("[for v in [1] : v if x]", "(unknown)"),
        ("try(x.a, 1)", "(unknown)"),
        ("can(timestamp())", "(unknown)"),
        ("length(flatten([x]))", "(unknown)"),
    ]);
}

#[test]
fn types_flow_through_unknown_values() {
    for (source, expected) in [
        ("server.ports", "set(number)"),
        ("servers[size].id", "string"),
        ("servers[*].id", "list(string)"),
        ("tags.name", "string"),
        ("[{ a = 1 }, { a = 2 }][size]", "object({ a = number })"),
        ("[1, []][size]", "any"),
        ("x + 1", "number"),
        ("!x", "bool"),
        ("x == 1", "bool"),
        ("\"a${x}\"", "string"),
        ("flag ? 1 : text", "string"),
        ("flag ? names : []", "list(string)"),
        ("flag ? null : server.ports", "set(number)"),
        ("[for s in servers : s.ports]", "list(set(number))"),
        ("{ for i, s in servers : s.id => i }", "map(number)"),
        ("{ for s in servers : s.id => 1... }", "map(list(number))"),
        ("upper(x)", "string"),
        ("contains(x, 1)", "bool"),
        ("toset(names)", "set(string)"),
        ("toset([text])", "set(string)"),
        ("tolist(server.ports)", "list(number)"),
        ("concat(names, [\"a\"])", "list(string)"),
        ("flatten(servers[*].ports)", "list(number)"),
        ("keys(tags)", "list(string)"),
        ("values(tags)", "list(string)"),
        ("merge(tags, { a = \"b\" })", "map(string)"),
        ("merge(server, { a = true }).a", "bool"),
        ("lookup(tags, \"a\", null)", "string"),
        ("element(servers, 1).id", "string"),
        ("one(servers).id", "string"),
        ("coalesce(size, 1)", "number"),
        ("slice(names, 0, 1)", "list(string)"),
        ("distinct(names)", "list(string)"),
        ("reverse(names)", "list(string)"),
        ("nonsensitive(sensitive(names))", "list(string)"),
        ("try(servers[0].id, \"\")", "string"),
        ("try(x, \"\")", "any"),
    ] {
        let found = value(source);
        assert!(found.is_unknown(), "{source}");
        assert_eq!(found.ty(), ty(expected), "{source}");
    }
}

#[test]
fn an_unknown_result_keeps_its_cause() {
    let no_value = Cause::NoValue("x".into());
    for (source, expected) in [
        ("upper(\"a${x.b[0]}\")", &no_value),
        ("[for v in x : v]", &no_value),
        ("[1, 2][x]", &no_value),
        ("{ a = [1, x] }", &no_value),
        ("x ? 1 : 2", &no_value),
        ("true ? [1] : x", &no_value),
        ("try(x, 1)", &no_value),
        ("timestamp()", &Cause::RunTime("timestamp()".into())),
        ("base64gzip(1)", &Cause::NotComputed("base64gzip".into())),
        ("file(\"a\")", &Cause::File),
    ] {
        assert_eq!(value(source).cause(), Some(expected), "{source}");
    }
}

#[test]
fn a_value_whose_type_is_in_doubt_serves_where_the_type_makes_no_difference() {
    check_rendered(&[
        ("(true ? 1 : text) == 1", "false"),
        ("(true ? 1 : length(x)) == 1", "true"),
        ("true ? {} : { for v in x : v => v }", "{}"),
        ("true ? 1 : x", "1"),
        ("(true ? 1 : x) + 1 == 2", "true"),
        ("(true ? 1 : x) == null", "false"),
        ("(true ? \"a\" : x) == \"a\"", "true"),
        ("\"n${true ? 1 : x}\"", "\"n1\""),
        ("[for v in (true ? [1] : [for v in x : v]) : v]", "[1]"),
        ("toset(true ? [\"a\"] : [for v in x : v])", "[\"a\"]"),
        (
            "tomap({ a = { n = 1, u = x }, b = { n = 2, u = x } }).a.n == 1",
            "true",
        ),
        ("(true ? 1 : x) == 1", "(unknown)"),
        ("(true ? { a = 1 } : x).a == 1", "(unknown)"),
        ("jsonencode(true ? 1 : x)", "(unknown)"),
        ("coalesce(1, x) == 1", "(unknown)"),
        ("true ? [1, 1] : x", "(unknown)"),
        (
            "true ? { a = [1, 1] } : (true ? { a = [] } : x)",
            "{ a = (unknown) }",
        ),
    ]);
    assert_eq!(value("true ? 1 : x").to_integer(), Ok(1));
}

#[test]
fn sensitive_values_are_never_shown() {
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
        "true ? { a = S } : x",
        "coalesce(S, x)",
        "{}[S]",
        "lookup({}, S)",
        "tonumber(S)",
    ] {
        let shown = format!("{:?}", crate::run(&form.replace('S', "sensitive(\"zq\")")));
        assert!(!shown.to_lowercase().contains("zq"), "{form}: {shown}");
    }
    assert!(value("sensitive(\"a\")").to_text().is_err());
}

#[test]
fn sensitivity_flows_through_unknown_values() {
    for source in [
        "sensitive(x).a",
        "upper(sensitive(x))",
        "\"${x}${sensitive(1)}\"",
        "flag ? sensitive(1) : 2",
        "[for v in sensitive(x) : 1]",
        "[sensitive(1)][size]",
    ] {
        assert!(value(source).is_sensitive(), "{source}");
    }
}

#[test]
fn what_go_reads_in_its_own_way_is_no_fault() {
    for source in [
        r#"timeadd("2030-01-01T00:00:00Z", "${100 / 60}h")"#,
        r#"regex("^a{ 1}$", "a{ 1}")"#,
    ] {
        assert!(value(source).is_unknown(), "{source}");
    }
}

#[test]
fn text_in_other_scripts_is_as_in_terraform() {
    assert_eq!(value("{ cafe\u{301} = 1 }.cafe\u{301}").render(9), "1");
    assert_eq!(value("upper(\"ᾳᾀ\")").as_str(), Some("ᾼᾈ"));
}
