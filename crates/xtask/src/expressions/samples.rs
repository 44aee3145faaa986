//! The literals that random expressions are made of.

use iac_value::{Parameter, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Any,
    Null,
    String,
    Number,
    Bool,
    /// Also a set or a tuple.
    List,
    /// Also an object.
    Map,
}

impl Kind {
    pub(super) const PLAIN: [Self; 5] = [
        Self::String,
        Self::Number,
        Self::Bool,
        Self::List,
        Self::Map,
    ];

    pub(super) fn of(ty: &Type) -> Self {
        match ty {
            Type::Any => Self::Any,
            Type::String => Self::String,
            Type::Number => Self::Number,
            Type::Bool => Self::Bool,
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => Self::List,
            Type::Map(_) | Type::Object(_) => Self::Map,
        }
    }

    /// A signature says `any` for many a parameter that takes one kind.
    pub(super) fn for_parameter(function: &str, parameter: &Parameter) -> Self {
        match (function, parameter.name.as_str()) {
            ("coalescelist" | "tolist" | "toset", _)
            | ("zipmap", "values")
            | (_, "list" | "seqs" | "sets") => Self::List,
            ("tomap", _) | (_, "map" | "maps" | "mapping") => Self::Map,
            _ => Self::of(&parameter.ty),
        }
    }
}

#[rustfmt::skip]
pub(super) fn of_kind(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Any | Kind::Null => &["null", "null", "tostring(null)", "tolist(null)"],
        Kind::Bool => &["true", "false", "true", "false", r#""true""#, r#""0""#],
        Kind::Number => &[
            "0", "1", "2", "3", "7", "10", "-1", "-4", "1.5", "0.1", "-2.25", "255", "1e3", "4294967296",
            "12345678901234567890", r#""2""#, r#""08""#,
        ],
        Kind::String => &[
            r#""""#, r#""a""#, r#""b""#, r#""Hello, World""#, r#"" two  words ""#, r#""a/b/../c.txt""#, r#""a,b,,c""#,
            r#""12""#, r#""true""#, r#""größe ÉÈ""#, r#""日本語""#, r#""e\u0301👩‍👩‍👧""#, r#""line\nbreak\r\n""#,
            r#""<a & \"b\">""#, r#""null""#, r#""k: v""#,
        ],
        Kind::List => &[
            "[]", r#"["a"]"#, r#"["b", "a", "", "a"]"#, "[3, 1, 2]", "[true, false]", r#"[1, "a", true]"#, "[[1], [2, 3]]",
            r#"["a", null]"#, "[{ a = 1 }, { a = 2, b = 3 }]", r#"tolist(["x", "y"])"#, "tolist([1, 2])", r#"toset(["b", "a"])"#,
            "toset([10, 2])", "tolist([])", "toset([{ a = 1 }, { a = 2 }])", r#"[["a"], "b", { a = [] }]"#,
        ],
        Kind::Map => &[
            "{}", "{ a = 1 }", r#"{ a = "x", b = "y" }"#, r#"{ b = 2, a = "x" }"#, r#"{ a = ["x", "y"], b = ["x"] }"#,
            "{ a = { a = 1 }, b = { b = true } }", "{ a = null }", r#"tomap({ a = "x", c = "z" })"#, "tomap({ b = 1 })",
            "tomap({})", r#"{ "two words" = [] }"#,
        ],
    }
}

/// For a parameter whose text has a form of its own: some that have it, and some that do not.
#[rustfmt::skip]
pub(super) fn for_parameter(function: &str, parameter: &str) -> Option<&'static [&'static str]> {
    let choices: &[&str] = match (function, parameter) {
        ("startswith" | "trimprefix", _) => return None,
        (_, "prefix" | "containing_prefix" | "contained_ip_or_prefix") => &[
            r#""10.0.0.0/16""#, r#""10.1.2.3/24""#, r#""192.168.0.0/30""#, r#""0.0.0.0/0""#, r#""fd00:1::/56""#,
            r#""10.0.5.1""#, r#""10.0.0.0/33""#, r#""010.0.0.0/8""#,
        ],
        (_, "newbits" | "spaces" | "size" | "start_index" | "end_index" | "params") => &["0", "1", "2", "4", "8", "-1", "1.5"],
        ("pow", "power") | ("log", "base") => &["0", "2", "3", "10", "-1", "0.5"],
        ("parseint", "base") => &["2", "10", "16", "62", "1"],
        ("parseint", _) => &[r#""10""#, r#""-ff""#, r#""Zz""#, r#""1.5""#, r#""+7""#],
        ("format" | "formatlist", "format") => &[
            r#""%s""#, r#""%d""#, r#""%v and %#v""#, r#""%5s|%-5s|""#, r#""%03d""#, r#""%.2f""#, r#""%q""#, r#""%x %b""#,
            r#""%t""#, r#""%[2]s %[1]s""#, r#""%e""#, r#""%g""#, r#""100%%""#, r#""%+d %.1s""#, r#""%z""#, r#""%v""#,
        ],
        ("formatdate", "format") => &[
            r#""YYYY-MM-DD""#, r#""D MMM YY hh:mm:ss ZZZ""#, r#""EEEE, MMMM""#, r#""H:m aa 'at' Z""#, r#""EEE ZZZZZ HH AA""#,
            r#""YYY""#, r#""'it''s'""#,
        ],
        (_, "time" | "timestamp" | "timestamp_a" | "timestamp_b") => &[
            r#""2024-02-29T23:05:09Z""#, r#""1999-12-31T00:00:00+05:30""#, r#""2030-06-01T12:00:00.25-08:00""#,
            r#""2023-02-29T00:00:00Z""#, r#""2024-01-01""#,
        ],
        (_, "duration") => &[r#""1h""#, r#""-90m""#, r#""1.5h30s""#, r#""8760h""#, r#""500ms""#, r#""1d""#, r#""0""#],
        (_, "pattern") => &[
            r#""[a-z]+""#, r#""(a)|(b)""#, r#""(?P<word>\\w+)""#, r#""^\\s*""#, r#""(?i)hello""#, r#"".""#, r#""\\d*""#,
            r#""(?=a)""#, r#""(""#, r#""\\pL{2}""#, r#""[[:upper:]]""#,
        ],
        ("replace", "substr") => &[r#""a""#, r#""""#, r#""/[a-z]/""#, r#""/(\\w)(\\w)/""#, r#""/(/""#, r#""/""#, r#""/x*/""#],
        ("replace", "replace") => &[r#""-""#, r#""""#, r#""$2$1""#, r#""$1x""#, r#""$${1}x""#],
        ("jsondecode", _) => &[
            r#""{\"a\": [1, 2.5, null], \"b\": {}}""#, r#""[true, \"\\u00e9\"]""#, r#""1e2""#, r#""null""#, r#""{\"a\": 1,}""#,
            r#""{\"a\": 1, \"a\": 2}""#, r#""""#,
        ],
        ("yamldecode", _) => &[
            r#""a: 1\nb: [x, yes, ~]""#, r#""- &x { k: 0x1F }\n- *x""#, r#""a: |\n  text\n""#, r#""2001-01-02""#, r#""a: 'it''s'""#,
            r#""a: 1\n---\nb: 2""#, r#""a: [""#, r#""1.50""#, r#""base: &b {x: 1}\nc: {<<: *b, y: 010}""#,
        ],
        ("csvdecode", _) => &[r#""a,b\n1,2\n3,4""#, r#""a\n\"x,y\"\r\n""#, r#""a,a\n1,2""#, r#""a,b\n1""#, r#""a,b""#, r#""""#],
        ("base64decode" | "base64gunzip", _) | (_, "source" | "ciphertext") => &[
            r#""SGVsbG8=""#, r#""SABpAA==""#, r#""/w==""#, r#""SGVsbG8""#, r#""""#, r#""H4sIAAAAAAAA/0oEAAAA//8BAAD//0O+t+gBAAAA""#,
        ],
        (_, "encoding") => &[r#""UTF-8""#, r#""UTF-16LE""#, r#""ISO-8859-1""#, r#""Shift_JIS""#, r#""windows-1252""#, r#""none""#],
        ("urldecode", _) => &[r#""a+b%20c""#, r#""%E6%97%A5""#, r#""%zz""#],
        (_, "namespace") => &[r#""dns""#, r#""url""#, r#""6ba7b812-9dad-11d1-80b4-00c04fd430c8""#, r#""other""#],
        ("lookup", "key") => &[r#""a""#, r#""b""#, r#""z""#],
        _ => return None,
    };

    Some(choices)
}
