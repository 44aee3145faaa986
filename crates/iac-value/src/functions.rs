//! The pure functions. Each family answers `None` for a name that is not its own.

mod arguments;
mod assumptions;
mod charsets;
mod collections;
mod cost;
mod dates;
mod digests;
mod encodings;
mod format;
mod json;
mod network;
mod numbers;
mod pattern_cost;
mod patterns;
mod result_types;
mod sets;
mod strings;
pub(crate) mod traits;
mod yaml;
mod yaml_writer;

pub(crate) use arguments::convert_argument;
pub(crate) use cost::of_arguments as cost_of_arguments;
pub(crate) use digests::digest;

pub use patterns::matches_pattern;

use crate::budget::Budget;
use crate::signatures::Function;
use crate::value::Value;
use crate::value::fault::Fault;
use crate::value::marks::{Marks, deep_marks, outer_marks};
use crate::value::outcome::{Cause, Outcome, Stop};
use crate::value::size_limit::MAX_VALUE_SIZE;
use crate::value::types::Type;
use smol_str::SmolStr;

/// Calls `function`, whose arguments are right in number and have the types of its parameters.
pub(crate) fn call(function: &Function, arguments: &[Value], budget: &Budget) -> Outcome {
    let name = function.name.as_str();
    if let Some(result) = call_on_marks(name, arguments) {
        return Ok(result);
    }
    cost::pay(name, arguments, budget)?;

    let has_sensitive = arguments.iter().any(Value::has_sensitive);
    let (outcome, marks) = if is_structural(name) {
        let disclosed: Vec<Value> = arguments.iter().map(Value::disclosed).cloned().collect();
        (compute(name, &disclosed), outer_marks(arguments))
    } else if let Some(cause) = arguments.iter().find_map(Value::cause) {
        arguments::check_known(name, arguments)?;
        let cause = if traits::sees_past_unknowns(name) {
            cause.weakened()
        } else {
            cause.derived()
        };
        (Err(Stop::Unknown(cause)), deep_marks(arguments))
    } else {
        let revealed: Vec<Value> = arguments.iter().map(Value::revealed).collect();
        (compute(name, &revealed), deep_marks(arguments))
    };

    let result = match outcome {
        Err(stop @ Stop::Fault(_)) if has_sensitive => return Err(stop.amended(Fault::conceal)),
        Err(Stop::Unknown(cause)) => {
            let unknown = result_types::unknown_result(function, arguments, cause);
            unknown.sensitive_if(has_sensitive && name != "length")
        }
        // It may have built a value of the largest size before it gave up.
        Err(Stop::OverBudget) => return budget.spend(MAX_VALUE_SIZE).and(Err(Stop::OverBudget)),
        outcome => outcome?,
    };

    budget.spend(cost::of_result(name, &result))?;

    let is_loose = follows_argument_types(name) && arguments.iter().any(Value::is_loose);
    let result = result.loose_if(is_loose);

    // Terraform passes on no mark of a default that is not used, or of a null that is merged.
    let sure_marks = match name {
        "lookup" => outer_marks(&arguments[..2]),
        "merge" => {
            let maps = arguments.iter().filter(|map| !map.is_null());
            maps.map(Value::marks).collect()
        }
        _ => marks,
    };
    Ok(result.marked(sure_marks).sensitive_if(!marks.is_empty()))
}

impl Value {
    /// What `jsonencode` makes of it.
    pub fn to_json(&self) -> Outcome {
        let function = crate::signatures::function("jsonencode").expect("it is built in");
        let budget = Budget::new(MAX_VALUE_SIZE);
        call(function, std::slice::from_ref(self), &budget)
    }
}

fn call_on_marks(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("sensitive", [value]) => value.clone().marked(Marks::SENSITIVE),
        ("nonsensitive", [value]) => value.without_marks(Marks::SENSITIVE | Marks::DOUBTFUL),
        ("issensitive", [value]) => match value.cause() {
            Some(cause) => Value::unknown(Type::Bool, cause.weakened()),
            None if value.marks() == Marks::DOUBTFUL => {
                Value::unknown(Type::Bool, Cause::NotComputed(name.into()))
            }
            None => Value::Bool(value.marks().contains(Marks::SENSITIVE)),
        },
        ("ephemeralasnull", [value]) if value.deep_marks().contains(Marks::DOUBTFUL) => {
            Value::unknown(value.ty(), Cause::NotComputed(name.into())).sensitive_if(true)
        }
        ("ephemeralasnull", [value]) => value.without_ephemeral(),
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
        dates::call,
        assumptions::call,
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
