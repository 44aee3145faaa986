//! Types as they are written in a variable's `type`.

use crate::evaluate::constant;
use crate::value::Value;
use crate::value::outcome::{Cause, Stop};
use crate::value::types::{Member, Type};
use iac_syntax::Expr;

/// Of a default with all the defaults inside it filled in, which can double at each level.
const MAX_DEFAULT_SIZE: usize = 4000;

impl Type {
    /// The call, if a part of a type constraint is `optional(…)`.
    pub fn as_optional(expr: &Expr) -> Option<&iac_syntax::Call> {
        expr.as_call().filter(|call| call.name.text == "optional")
    }

    /// Whether a call is a type, provided that the types inside it are.
    pub fn has_form_of_type(call: &iac_syntax::Call) -> bool {
        let [inner] = &call.arguments[..] else {
            return false;
        };

        match (call.name.text.as_str(), inner.as_tuple(), inner.as_object()) {
            ("list" | "set" | "map", None, None) | ("tuple", Some(_), _) => true,
            ("object", _, Some(members)) => {
                members.iter().all(|(key, _)| member_name(key).is_some())
            }
            _ => false,
        }
    }

    /// Reads a type constraint.
    pub fn parse(expr: &Expr) -> Option<Self> {
        let Some(call) = expr.as_call() else {
            return parse_keyword(expr.as_keyword()?);
        };
        let [inner] = &call.arguments[..] else {
            return None;
        };

        match call.name.text.as_str() {
            "list" => Self::parse(inner).map(Self::list),
            "set" => Self::parse(inner).map(Self::set),
            "map" => Self::parse(inner).map(Self::map),
            "tuple" => {
                let elements: Option<Vec<_>> = inner.as_tuple()?.iter().map(Self::parse).collect();
                elements.map(Self::tuple)
            }
            "object" => {
                let mut members = Vec::new();
                for (key, value) in inner.as_object()? {
                    members.push((member_name(key)?.into(), parse_member(value)?));
                }
                Some(Self::object(members))
            }
            _ => None,
        }
    }
}

fn member_name(key: &Expr) -> Option<&str> {
    key.as_str().or(key.as_keyword())
}

fn parse_keyword(keyword: &str) -> Option<Type> {
    match keyword {
        "any" => Some(Type::Any),
        "string" => Some(Type::String),
        "number" => Some(Type::Number),
        "bool" => Some(Type::Bool),
        "list" => Some(Type::list(Type::Any)),
        "map" => Some(Type::map(Type::Any)),
        _ => None,
    }
}

fn bounded(default: Value, ty: &Type) -> Value {
    if !ty.summary().has_default {
        return default;
    }

    let is_too_large = match default.convert(ty) {
        Ok(filled) => filled.size() > default.size() + MAX_DEFAULT_SIZE,
        Err(stop) => matches!(stop, Stop::OverBudget),
    };
    if is_too_large {
        Value::unknown(ty.clone(), Cause::Limit)
    } else {
        default
    }
}

fn parse_member(expr: &Expr) -> Option<Member> {
    let Some(optional) = Type::as_optional(expr) else {
        return Type::parse(expr).map(Member::required);
    };

    let ty = Type::parse(optional.arguments.first()?)?;
    let default = match optional.arguments.get(1) {
        Some(default) => bounded(constant(default), &ty),
        None => Value::null(Type::Any),
    };
    Some(Member {
        default: Some(default),
        ..Member::required(ty)
    })
}
