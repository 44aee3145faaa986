//! The form of a `type`, for `invalid-variable`.

use iac_model::Located;
use iac_syntax::{Expr, Span};
use iac_value::{Stop, Type, constant};
use rustc_hash::FxHashSet;

/// The innermost part of a type that the engines refuse, and why. [`Type::parse`] reads more than
/// they do, so that such a slip hides nothing else.
pub(super) fn fault_in_type(written: Located<Expr>) -> Option<(Span, String)> {
    // Only on their own do `list` and `map` stand for one of anything.
    if written.node.as_keyword().is_some() && Type::parse(written.node).is_some() {
        return None;
    }

    fault_in(written, written.node)
}

fn fault_in(whole: Located<Expr>, expr: &Expr) -> Option<(Span, String)> {
    let fault = |message: &str| Some((expr.span, message.to_owned()));
    let not_a_type = || {
        fault(
            "This is not a type; use `string`, `number`, `bool`, `any`, \
             or `list()`, `set()`, `map()`, `tuple()` or `object()` of those",
        )
    };

    if Type::as_optional(expr).is_some() {
        return fault("`optional` is only for the attributes of an object");
    }
    let Some(call) = expr.as_call() else {
        return match Type::parse(expr) {
            Some(ty) if ty.element().is_some() => {
                fault("This needs the type of its elements, as in `(string)`")
            }
            Some(_) => None,
            None => not_a_type(),
        };
    };

    let inner_fault = match &call.arguments[..] {
        [inner] if inner.as_object().is_some() => fault_in_members(whole, inner.as_object()?),
        [inner] if inner.as_tuple().is_some() => inner
            .as_tuple()?
            .iter()
            .find_map(|item| fault_in(whole, item)),
        [inner] => fault_in(whole, inner),
        _ => None,
    };
    if inner_fault.is_none() && !Type::has_form_of_type(call) {
        return not_a_type();
    }
    inner_fault
}

fn fault_in_members(whole: Located<Expr>, members: &[(Expr, Expr)]) -> Option<(Span, String)> {
    let mut names = FxHashSet::default();

    for (key, member) in members {
        if !whole.file.is_json && whole.with(key).text().starts_with('"') {
            return Some((
                key.span,
                "In a type, an attribute's name takes no quotes".to_owned(),
            ));
        }
        if !names.insert(key.as_str()) {
            return Some((key.span, "The type already has this attribute".to_owned()));
        }

        let fault = match Type::as_optional(member).map(|optional| &optional.arguments[..]) {
            None => fault_in(whole, member),
            Some([ty]) => fault_in(whole, ty),
            Some([ty, default]) => fault_in(whole, ty).or_else(|| fault_in_default(ty, default)),
            Some(_) => Some((
                member.span,
                "`optional` takes a type, and perhaps a default".to_owned(),
            )),
        };
        if fault.is_some() {
            return fault;
        }
    }
    None
}

fn fault_in_default(ty: &Expr, default: &Expr) -> Option<(Span, String)> {
    if let Some(computed) = default.first_computed() {
        return Some((
            computed.span,
            "A default must be a constant, without references or functions".to_owned(),
        ));
    }

    match constant(default).convert(&Type::parse(ty)?) {
        Err(Stop::Fault(fault)) if fault.is_certain => {
            let steps = crate::describe::steps(&fault.path);
            let message = format!(
                "The default{steps} {}",
                crate::describe::shortfall(&fault, "it")
            );
            Some((default.span, message))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::findings;

    #[test]
    fn a_wrong_form_is_found_at_any_depth() {
        for wrong in [
            "list([string])",
            "map({ a = string })",
            "tuple(string)",
            "object(string)",
            "lst(string)",
            "set()",
        ] {
            let found = findings(&format!(
                "variable \"a\" {{ type = list(object({{ a = {wrong} }})) }}"
            ));
            let error = found
                .iter()
                .find(|finding| finding.rule.code == "invalid-variable")
                .unwrap();

            assert_eq!(&error.location.source.text[error.location.span], wrong);
        }
    }
}
