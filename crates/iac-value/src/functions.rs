//! The pure functions. Each family answers `None` for a name that is not its own.

mod collections;
mod encodings;
mod format;
mod json;
mod network;
mod numbers;
mod result_types;
mod sets;
mod strings;
mod yaml;

use crate::budget::Budget;
use crate::signatures::Function;
use crate::value::Value;
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::types::Type;
use smol_str::SmolStr;

/// Calls `function`, whose arguments are right in number and have the types of its parameters.
pub(crate) fn call(function: &Function, arguments: &[Value], budget: &Budget) -> Outcome {
    let name = function.name.as_str();
    if let Some(result) = call_on_marks(name, arguments) {
        return Ok(result);
    }
    if !matches!(name, "length" | "lookup" | "element") {
        budget.spend(arguments.iter().map(Value::size).sum::<usize>() / 4)?;
    }

    let has_sensitive = arguments.iter().any(Value::has_sensitive);
    let (outcome, is_sensitive) = if is_structural(name) {
        let disclosed: Vec<Value> = arguments.iter().map(Value::disclosed).cloned().collect();
        (
            compute(name, &disclosed),
            arguments.iter().any(Value::is_sensitive),
        )
    } else if let Some(cause) = arguments.iter().find_map(Value::cause) {
        (Err(Stop::Unknown(cause.clone())), has_sensitive)
    } else {
        let revealed: Vec<Value> = arguments.iter().map(Value::revealed).collect();
        (compute(name, &revealed), has_sensitive)
    };

    let result = match outcome {
        Err(Stop::Unknown(cause)) => {
            let unknown = result_types::unknown_result(function, arguments, cause);
            unknown.sensitive_if(has_sensitive && name != "length")
        }
        outcome => outcome?,
    };
    if !is_structural(name) || name == "setproduct" {
        budget.spend(result.size() / 4)?;
    }

    let is_loose = follows_argument_types(name) && arguments.iter().any(Value::is_loose);
    Ok(result.loose_if(is_loose).sensitive_if(is_sensitive))
}

fn call_on_marks(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("sensitive", [value]) => value.clone().sensitive_if(true),
        ("nonsensitive", [value]) => value.disclosed().clone(),
        ("issensitive", [value]) => match value.cause() {
            Some(cause) => Value::unknown(Type::Bool, cause.clone()),
            None => Value::Bool(value.is_sensitive()),
        },
        _ => return None,
    })
}

fn compute(name: &str, arguments: &[Value]) -> Outcome {
    let families = [
        collections::call,
        strings::call,
        sets::call,
        numbers::call,
        encodings::call,
        network::call,
    ];
    for family in families {
        if let Some(result) = family(name, arguments)? {
            return Ok(result);
        }
    }

    Err(match name {
        "abspath" | "bcrypt" | "pathexpand" | "plantimestamp" | "timestamp" | "uuid" => {
            Stop::Unknown(Cause::RunTime(format!("{name}()").into()))
        }
        _ => Stop::not_computed(name),
    })
}

/// Whether it only moves values about, so that unknown and sensitive parts pass through it.
fn is_structural(name: &str) -> bool {
    matches!(
        name,
        "chunklist"
            | "coalesce"
            | "coalescelist"
            | "concat"
            | "element"
            | "flatten"
            | "keys"
            | "length"
            | "lookup"
            | "merge"
            | "one"
            | "reverse"
            | "setproduct"
            | "slice"
            | "tolist"
            | "tomap"
            | "toset"
            | "values"
            | "zipmap"
    )
}

/// Whether it builds a collection whose type depends on those of its arguments.
fn follows_argument_types(name: &str) -> bool {
    matches!(
        name,
        "chunklist"
            | "concat"
            | "distinct"
            | "keys"
            | "matchkeys"
            | "merge"
            | "reverse"
            | "setintersection"
            | "setproduct"
            | "setsubtract"
            | "setunion"
            | "slice"
            | "values"
            | "zipmap"
    )
}

fn texts(list: &Value) -> Outcome<Vec<SmolStr>> {
    list.items()?.iter().map(Value::to_text).collect()
}

fn string_list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Value {
    Value::list(Type::String, texts.into_iter().map(Value::string))
}

fn count(value: &Value) -> Outcome<usize> {
    usize::try_from(value.to_integer()?).map_err(|_| Stop::bad_argument("the number is negative"))
}

/// The element type of a known list, set or map.
fn element_type(collection: &Value) -> Option<Type> {
    collection.collection_type()?.element().cloned()
}

/// A list if `model` is a list, set or map, and otherwise a tuple.
fn sequence_like(model: &Value, items: impl IntoIterator<Item = Value>) -> Value {
    match element_type(model) {
        Some(element) => Value::list(element, items),
        None => Value::tuple(items),
    }
}

/// The items of a list or tuple; a set has no positions.
fn ordered(list: &Value) -> Outcome<&[Value]> {
    if list.is_set() {
        return Err(list.not_of_kind("a list or tuple"));
    }
    list.items()
}
