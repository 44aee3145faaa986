//! The form of a `type`, for `invalid-variable`.

use iac_model::Located;
use iac_syntax::{Expr, Span};
use iac_value::{Stop, Type, constant};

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
    inner_fault.or_else(|| {
        if Type::parse(expr).is_some() {
            None
        } else {
            not_a_type()
        }
    })
}

fn fault_in_members(whole: Located<Expr>, members: &[(Expr, Expr)]) -> Option<(Span, String)> {
    for (position, (key, member)) in members.iter().enumerate() {
        if !whole.file.is_json && whole.with(key).text().starts_with('"') {
            return Some((
                key.span,
                "In a type, an attribute's name takes no quotes".to_owned(),
            ));
        }
        if members[..position]
            .iter()
            .any(|(earlier, _)| earlier.as_str() == key.as_str())
        {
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
