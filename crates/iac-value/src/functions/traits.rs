//! What is known of a function's result when its arguments are not.

use iac_syntax::Expr;

const IMPURE: [&str; 4] = ["bcrypt", "plantimestamp", "timestamp", "uuid"];

/// Whether a function's result is new in every plan. The name may start with `core::`.
pub(crate) fn is_impure(name: &str) -> bool {
    IMPURE.contains(&crate::signatures::plain_name(name))
}

/// Whether an expression is itself a call of such a function.
pub fn is_impure_call(expr: &Expr) -> bool {
    expr.as_call()
        .is_some_and(|call| is_impure(&call.name.text))
}

/// Whether any part of it is.
pub fn calls_impure(expr: &Expr) -> bool {
    let mut calls = false;
    expr.walk(&mut |part| calls |= is_impure_call(part));
    calls
}

/// False for source text that is sure to hold no such call. That is quicker to tell than by a walk,
/// and nearly always enough.
pub fn may_call_impure(text: &str) -> bool {
    IMPURE.iter().any(|name| text.contains(name))
}

/// Different arguments give different results.
pub(crate) const ENCODINGS: [&str; 11] = [
    "base64encode",
    "base64gzip",
    "base64sha256",
    "base64sha512",
    "jsonencode",
    "md5",
    "sha1",
    "sha256",
    "sha512",
    "urlencode",
    "yamlencode",
];

/// Their result may rest on only some of what they are given.
pub(crate) const SELECTING: [&str; 9] = [
    "coalesce",
    "coalescelist",
    "element",
    "keys",
    "length",
    "lookup",
    "merge",
    "one",
    "slice",
];

/// Whether Terraform may know its result, or how long that is, with some part unknown.
pub(crate) fn sees_past_unknowns(name: &str) -> bool {
    name.starts_with("assume")
        || matches!(
            name,
            "alltrue" | "anytrue" | "contains" | "formatlist" | "index" | "sort" | "startswith"
        )
}
