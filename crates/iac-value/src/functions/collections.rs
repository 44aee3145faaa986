//! Conversions, and functions of lists and maps.

use super::{count, element_type, ordered, sequence_like, string_list, texts};
use crate::value::fault::Problem;
use crate::value::marks::Marks;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::reconcile::CommonType;
use crate::value::types::Type;
use crate::value::{Entries, Value};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("tobool", [value]) => value.convert(&Type::Bool)?,
        ("tonumber", [value]) => value.convert(&Type::Number)?,
        ("tostring", [value]) => value.convert(&Type::String)?,
        ("tolist", [value]) => value.convert(&Type::list(Type::Any))?,
        ("toset", [value]) => value.convert(&Type::set(Type::Any))?,
        ("tomap", [value]) => value.convert(&Type::map(Type::Any))?,
        ("alltrue", [list]) => Value::Bool(list.items()?.iter().all(is_true)),
        ("anytrue", [list]) => Value::Bool(list.items()?.iter().any(is_true)),
        ("chunklist", [list, size]) => chunks(list, count(size)?)?,
        ("coalesce", _) => coalesce(arguments)?,
        ("coalescelist", _) => coalesce_lists(arguments)?,
        ("compact", [list]) => {
            let texts = list.items()?.iter().filter_map(Value::as_str);
            string_list(texts.filter(|text| !text.is_empty()))
        }
        ("concat", _) => concat(arguments)?,
        // Releases differ on whether a null can be looked for.
        ("contains" | "index", [_, wanted]) if wanted.is_null() => {
            return Err(Stop::not_computed(name));
        }
        ("contains", [list, wanted]) => Value::Bool(position(list.items()?, wanted)?.is_some()),
        ("index", [list, wanted]) => match position(ordered(list)?, wanted)? {
            Some(index) => Value::integer(index),
            None => return Err(Stop::bad_argument("the list does not have this item")),
        },
        ("element", [list, index]) => {
            let items = ordered(list)?;
            require(!items.is_empty(), "the list is empty")?;
            items[index.to_integer()?.rem_euclid(items.len() as i64) as usize].clone()
        }
        ("flatten", [list]) => {
            let mut flat = Flattened::default();
            flat.add(list.items()?)?;
            Value::tuple(flat.items).marked(flat.marks)
        }
        ("keys", [map]) => {
            let keys = map.entries()?.keys().cloned().map(Value::String);
            match map.collection_type() {
                Some(_) => Value::list(Type::String, keys),
                None => Value::tuple(keys),
            }
        }
        ("values", [map]) => sequence_like(map, map.entries()?.values().cloned()),
        ("length", [value]) => Value::integer(length(value)? as i64),
        ("lookup", [map, key]) => lookup(map, key, None)?,
        ("lookup", [map, key, default]) => lookup(map, key, Some(default))?,
        ("lookup", _) => return Err(Problem::ArgumentCount.into()),
        ("merge", _) => merge(arguments)?,
        ("one", [list]) => match list.items()? {
            [] => Value::null(element_type(list).unwrap_or(Type::Any)).loose_if(list.is_loose()),
            [only] => only.clone(),
            _ => return Err(Stop::bad_argument("the list has more than one item")),
        },
        ("reverse", [list]) => sequence_like(list, list.items()?.iter().rev().cloned()),
        ("slice", [list, start, end]) => match ordered(list)?.get(count(start)?..count(end)?) {
            Some(part) => sequence_like(list, part.iter().cloned()),
            None => return Err(Problem::IndexOutOfRange.into()),
        },
        ("sort", [list]) => {
            let mut sorted = texts(list)?;
            sorted.sort();
            string_list(sorted)
        }
        ("transpose", [map]) => transpose(map)?,
        ("zipmap", [keys, values]) => zip(keys, values)?,
        _ => return Ok(None),
    }))
}

fn is_true(value: &Value) -> bool {
    matches!(value, Value::Bool(true))
}

fn chunks(list: &Value, size: usize) -> Outcome {
    let size = if size == 0 { usize::MAX } else { size };
    let chunks = list.items()?.chunks(size);
    let chunks = chunks.map(|chunk| sequence_like(list, chunk.to_vec()).loose_if(list.is_loose()));
    Ok(Value::list(list.ty(), chunks))
}

fn coalesce(arguments: &[Value]) -> Outcome {
    let common = CommonType::of(arguments)?;
    for argument in arguments {
        if let Some(cause) = argument.cause()
            && argument.is_unknown()
        {
            return Err(Stop::Unknown(cause.clone()));
        }
        if !argument.is_null() && argument.as_str() != Some("") {
            return common.apply(argument);
        }
    }
    Err(Stop::bad_argument("every argument is null or empty"))
}

fn coalesce_lists(lists: &[Value]) -> Outcome {
    for list in lists.iter().take_while(|list| !list.is_unknown()) {
        if !matches!(list.ty(), Type::List(_) | Type::Tuple(_)) {
            return Err(list
                .not_of_kind("a list or tuple")
                .uncertain_if(list.is_loose()));
        }
    }

    for list in lists.iter().filter(|list| !list.is_null()) {
        if !list.items()?.is_empty() {
            return Ok(list.clone());
        }
    }
    Err(Stop::bad_argument("every list is null or empty"))
}

fn concat(lists: &[Value]) -> Outcome {
    require(!lists.is_empty(), "there is nothing to join")?;
    let parts: Vec<&[Value]> = lists.iter().map(ordered).collect::<Outcome<_>>()?;
    let joined = || Value::tuple(parts.concat());

    // Lists are converted to one type, and anything else makes a tuple.
    let is_tuple = |list: &Value| list.collection_type().is_none();
    if lists.iter().any(|list| is_tuple(list) && !list.is_loose()) {
        return Ok(joined());
    }
    if lists.iter().any(Value::has_doubtful_type) {
        return Ok(joined().loosened());
    }
    let Ok(common) = CommonType::of(lists) else {
        return Ok(joined());
    };

    let converted: Vec<Value> = lists
        .iter()
        .map(|list| common.apply(list))
        .collect::<Outcome<_>>()?;
    let mut items = Vec::new();
    for list in &converted {
        items.extend_from_slice(list.items()?);
    }
    let is_loose = converted.iter().any(Value::is_loose);
    Ok(sequence_like(&converted[0], items).loose_if(is_loose))
}

fn position(items: &[Value], wanted: &Value) -> Outcome<Option<i64>> {
    for (index, item) in (0..).zip(items) {
        if item.equals(wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

#[derive(Default)]
struct Flattened {
    items: Vec<Value>,
    /// Those of the lists on the way.
    marks: Marks,
}

impl Flattened {
    fn add(&mut self, items: &[Value]) -> Outcome<()> {
        for item in items {
            let may_be_sequence = match item.unmarked() {
                Value::Sequence(_) => true,
                Value::Unknown(_) => {
                    item.is_loose() || item.ty() == Type::Any || item.ty().is_sequence()
                }
                _ => false,
            };

            if may_be_sequence {
                self.marks |= item.marks();
                self.add(item.unmarked().items()?)?;
            } else {
                self.items.push(item.clone());
            }
        }
        Ok(())
    }
}

fn length(value: &Value) -> Outcome<usize> {
    match value.firm() {
        Value::String(text) => Ok(text.graphemes(true).count()),
        Value::Sequence(_) => Ok(value.items()?.len()),
        Value::Mapping(_) => Ok(value.entries()?.len()),
        _ => Err(value.not_of_kind("a string or collection")),
    }
}

fn lookup(map: &Value, key: &Value, default: Option<&Value>) -> Outcome {
    // A map's default must suit its elements, even if it is not needed.
    if let (Type::Map(element), Some(default)) = (map.ty(), default)
        && !map.has_doubtful_type()
        && default.convert(&element).is_err()
    {
        let stop = Stop::bad_argument("the default is not of the type of the map's elements");
        return Err(stop.uncertain_if(map.has_unknown() || default.has_unknown()));
    }

    if !matches!(map.firm(), Value::Mapping(_)) {
        return Err(map.not_of_kind("a map or object"));
    }
    let name = key.to_text()?;

    let default = match (default, element_type(map)) {
        (Some(default), _) if map.is_loose() => Some(default.loosened()),
        (Some(default), Some(element)) => Some(default.convert(&element)?),
        _ => default.cloned(),
    };

    match (map.attribute(&name), default) {
        (Ok(found), _) => Ok(found),
        (Err(_), Some(default)) => Ok(default),
        (Err(_), None) => Err(Problem::NoSuchKey.into()),
    }
}

fn merge(maps: &[Value]) -> Outcome {
    // Terraform is irregular on null objects alone, and on other things beside a bare null.
    let is_null_object = |map: &Value| map.is_null() && matches!(map.ty(), Type::Object(_));
    let is_other = |map: &Value| {
        !matches!(map.unmarked(), Value::Mapping(_))
            && (map.ty().is_primitive() || map.ty().is_sequence())
    };
    if (!maps.is_empty() && maps.iter().all(is_null_object))
        || (maps.iter().any(Value::is_null) && maps.iter().any(is_other))
    {
        return Err(Stop::not_computed("merge"));
    }

    let mut merged = Entries::new();
    for map in maps.iter().filter(|map| !map.is_null()) {
        merged.extend(map.entries()?.clone());
    }

    // Only maps of one type give a map.
    if let Some(first) = maps.first()
        && (first.is_null() || first.collection_type().is_some())
        && let Type::Map(element) = first.ty()
        && maps.iter().all(|map| map.ty() == first.ty())
    {
        return Ok(Value::map(Type::clone(&element), merged));
    }
    Ok(Value::of_entries(merged))
}

fn transpose(map: &Value) -> Outcome {
    let mut transposed: BTreeMap<SmolStr, Vec<&SmolStr>> = BTreeMap::new();
    for (key, list) in map.entries()? {
        for item in texts(list)? {
            transposed.entry(item).or_default().push(key);
        }
    }

    let entries = transposed
        .into_iter()
        .map(|(key, list)| (key, string_list(list)));
    Ok(Value::map(Type::list(Type::String), entries))
}

fn zip(keys: &Value, values: &Value) -> Outcome {
    let (names, items) = (texts(&keys.revealed())?, ordered(values)?);
    require(names.len() == items.len(), "the lists differ in length")?;

    let entries = names.into_iter().zip(items.iter().cloned());
    let zipped = match element_type(values) {
        Some(element) => Value::map(element, entries),
        None => Value::object(entries),
    };
    Ok(zipped.marked(keys.deep_marks()))
}
