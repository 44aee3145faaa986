//! The types of results that are unknown.

use crate::signatures::Function;
use crate::value::Value;
use crate::value::outcome::Cause;
use crate::value::reconcile::{CommonType, one_of};
use crate::value::types::{Members, Type};

/// An unknown of the type that `function` gives for these arguments.
pub(super) fn unknown_result(function: &Function, arguments: &[Value], cause: Cause) -> Value {
    let exactly = |ty: Type| Value::unknown(ty, cause.clone());
    let roughly = |ty: Type| exactly(ty).loose_if(true);
    let element = |collection: &Value| collection.some_element(cause.clone());
    let elements = || {
        let filled = arguments.iter().filter(|argument| !is_empty(argument));
        one_of(&filled.map(element).collect::<Vec<_>>(), cause.clone()).ty()
    };
    let common = || match CommonType::of(arguments) {
        Ok(common) => common.unknown(cause.clone()),
        Err(_) => exactly(function.returns.clone()),
    };
    let is_list = |value: &Value| matches!(value.ty(), Type::List(_));
    let is_collection = |value: &Value| value.ty().element().is_some();

    match (function.name.as_str(), arguments) {
        ("coalesce" | "setintersection" | "setsubtract" | "setunion", _) => common(),
        ("coalescelist", _) => one_of(arguments, cause.clone()),
        ("concat", _) if arguments.iter().all(is_list) => common(),
        ("concat", _) => roughly(Type::list(elements())),
        ("chunklist", [list, _]) => exactly(Type::list(list.ty())),
        ("distinct" | "matchkeys", [list, ..]) => exactly(list.ty()),
        ("element", [list, _]) => element(list),
        ("one", [list]) => element(list).loose_if(!is_collection(list)),
        ("flatten", [list]) => roughly(Type::list(innermost(element(list)).ty())),
        ("keys", [map]) => exactly(Type::list(Type::String)).loose_if(!is_collection(map)),
        ("reverse" | "slice" | "values", [source, ..]) => {
            exactly(Type::list(element(source).ty())).loose_if(!is_collection(source))
        }
        ("lookup", [map, ..]) if is_collection(map) => element(map),
        ("lookup", [map, key, default @ ..]) if map.ty().members().is_some() => {
            let found = map.index(key).ok();
            one_of(found.iter().chain(default), cause.clone())
        }
        ("merge", _) => match merged_members(arguments) {
            // An argument that turns out to be null adds no attributes.
            Some(members) => roughly(Type::object(members)),
            None => {
                let ty = Type::map(elements());
                let are_alike = arguments.iter().all(|map| map.ty() == ty);
                exactly(ty).loose_if(!are_alike)
            }
        },
        ("setproduct", _) => {
            let row = Type::tuple(arguments.iter().map(|factor| element(factor).ty()));
            let may_be_set = |factor: &Value| matches!(factor.ty(), Type::Set(_) | Type::Any);
            roughly(if arguments.iter().any(may_be_set) {
                Type::set(row)
            } else {
                Type::list(row)
            })
        }
        ("zipmap", [_, values]) => {
            exactly(Type::map(element(values).ty())).loose_if(!is_list(values))
        }
        ("regex" | "regexall", [pattern, _])
            if let Some(pattern) = pattern.as_str()
                && let Ok(found) = super::patterns::result_type(pattern) =>
        {
            exactly(if function.name == "regex" {
                found
            } else {
                Type::list(found)
            })
        }
        ("tolist" | "toset" | "tomap", [source]) => {
            exactly(function.returns.with_element(element(source).ty())).loose_if(true)
        }
        ("csvdecode", _) => roughly(Type::list(Type::map(Type::String))),
        _ => exactly(function.returns.clone()),
    }
}

fn is_empty(collection: &Value) -> bool {
    let collection = collection.unmarked();
    collection.is_null() || collection.is_empty_collection()
}

/// What is left of an unknown element once every level of sequence is taken off.
fn innermost(mut element: Value) -> Value {
    while element.ty().is_sequence() {
        element = element.any_element().1;
    }
    element
}

/// The attributes of all the arguments, if all are objects.
fn merged_members(arguments: &[Value]) -> Option<Members> {
    let mut merged = Members::new();
    for argument in arguments.iter().filter(|argument| !argument.is_null()) {
        merged.extend(argument.ty().members()?.clone());
    }
    Some(merged)
}
