use super::{count, texts};
use crate::convert::unified;
use crate::operators::equal;
use crate::{Entries, Fault, MappingKind, Outcome, SequenceKind, Type, Value, afford, require};
use SequenceKind::{List, Set, Tuple};
use smol_str::SmolStr;
use std::collections::{BTreeMap, HashSet};
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let any = || Box::new(Type::Any);
    Ok(Some(match (name, arguments) {
        ("tobool", [value]) => value.convert(&Type::Bool)?,
        ("tonumber", [value]) => value.convert(&Type::Number)?,
        ("tostring", [value]) => value.convert(&Type::String)?,
        ("tolist", [value]) => value.convert(&Type::List(any()))?,
        ("toset", [value]) => value.convert(&Type::Set(any()))?,
        ("tomap", [value]) => value.convert(&Type::Map(any()))?,
        ("alltrue", [list]) => Value::Bool(!truths(list)?.contains(&false)),
        ("anytrue", [list]) => Value::Bool(truths(list)?.contains(&true)),
        ("chunklist", [list, size]) => {
            let size = Some(count(size)?)
                .filter(|&size| size > 0)
                .unwrap_or(usize::MAX);
            Value::list(
                unified(list.items()?)?
                    .chunks(size)
                    .map(|chunk| Value::list(chunk.to_vec())),
            )
        }
        ("coalesce", _) => {
            let is_set = |value: &Value| {
                *value.unmarked().0 != Value::Null && *value.unmarked().0 != Value::string("")
            };
            unified(arguments)?
                .into_iter()
                .find(is_set)
                .ok_or(Fault::Invalid)?
        }
        ("coalescelist", _) => {
            // A null list is passed over and a bare null refused, and we do not track which this is.
            if arguments.contains(&Value::Null) {
                return Err(Fault::Unknown);
            }
            let is_empty = |list: &&Value| list.items().is_ok_and(<[_]>::is_empty);
            let first = arguments
                .iter()
                .find(|list| !is_empty(list))
                .ok_or(Fault::Invalid)?;
            ordered(first).map(|_| first.clone())?
        }
        ("compact", [list]) => {
            let present = list
                .items()?
                .iter()
                .filter(|item| **item != Value::Null && **item != Value::string(""));
            Value::list(
                present
                    .map(|item| item.convert(&Type::String))
                    .collect::<Outcome<Vec<_>>>()?,
            )
        }
        ("concat", [_, ..]) => concat(arguments)?,
        ("contains", [list, wanted]) => Value::Bool(position(list.items()?, wanted)?.is_some()),
        ("distinct", [list]) => {
            let mut seen = HashSet::new();
            Value::list(
                unified(list.items()?)?
                    .into_iter()
                    .filter(|item| seen.insert(format!("{item:?}"))),
            )
        }
        ("element", [list, index]) => {
            let items = ordered(list)?;
            require(!items.is_empty())?;
            items[index.to_integer()?.rem_euclid(items.len() as i64) as usize].clone()
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            let is_sensitive = flatten(list.items()?, &mut flat)?;
            Value::tuple(flat).sensitive_if(is_sensitive)
        }
        ("index", [list, wanted]) => {
            Value::Number(position(ordered(list)?, wanted)?.ok_or(Fault::Invalid)? as f64)
        }
        ("keys", [map]) => Value::sequence(
            listing_kind(map),
            map.entries()?.keys().cloned().map(Value::String),
        ),
        ("values", [map]) => Value::sequence(listing_kind(map), map.entries()?.values().cloned()),
        ("length", [Value::String(text)]) => Value::Number(text.graphemes(true).count() as f64),
        ("length", [Value::Sequence(_, items)]) => Value::Number(items.len() as f64),
        ("length", [map]) => Value::Number(map.entries()?.len() as f64),
        ("lookup", [map, key]) => map.attribute(&key.to_text()?)?,
        ("lookup", [map @ Value::Mapping(kind, entries), key, default]) => {
            let default = match entries
                .values()
                .next()
                .filter(|_| *kind == MappingKind::Map)
            {
                Some(sample) => default.convert(&Type::of(sample))?,
                None => default.clone(),
            };
            match map.attribute(&key.to_text()?) {
                Err(Fault::Invalid) => default,
                found => found?,
            }
        }
        ("lookup", [other, _, _]) => return Err(other.mismatch()),
        ("matchkeys", [values, keys, wanted]) => {
            let (values, length) = (unified(values.items()?)?, keys.items()?.len());
            require(values.len() == length)?;
            let all = unified(&[keys.items()?, wanted.items()?].concat())?;
            afford(length * (all.len() - length) / 100)?;
            Value::list(
                values
                    .into_iter()
                    .zip(&all)
                    .filter(|(_, key)| all[length..].contains(key))
                    .map(|(value, _)| value),
            )
        }
        ("merge", _) => merge(arguments)?,
        ("one", [list]) => match list.items()? {
            [] => Value::Null,
            [only] => only.clone(),
            _ => return Err(Fault::Invalid),
        },
        ("reverse", [list]) => Value::sequence(
            if is_kind(list, Tuple) { Tuple } else { List },
            list.items()?.iter().rev().cloned(),
        ),
        ("setintersection" | "setunion", [_, ..]) | ("setsubtract", [_, _]) => {
            set_operation(name, arguments)?
        }
        ("setproduct", [_, _, ..]) => product(arguments)?,
        ("slice", [list, start, end]) => {
            let part = ordered(list)?
                .get(count(start)?..count(end)?)
                .ok_or(Fault::Invalid)?;
            Value::sequence(
                if is_kind(list, List) { List } else { Tuple },
                part.to_vec(),
            )
        }
        ("sort", [list]) => {
            let mut sorted = texts(list)?;
            sorted.sort();
            Value::list(sorted.into_iter().map(Value::String))
        }
        ("transpose", [map]) => {
            let mut transposed: BTreeMap<SmolStr, Vec<Value>> = BTreeMap::new();
            for (key, list) in map.entries()? {
                texts(list)?.into_iter().for_each(|item| {
                    transposed
                        .entry(item)
                        .or_default()
                        .push(Value::String(key.clone()))
                });
            }
            Value::mapping(
                MappingKind::Map,
                transposed
                    .into_iter()
                    .map(|(key, list)| (key, Value::list(list))),
            )
        }
        ("zipmap", [keys, values]) => {
            let kind = if is_kind(values, List) {
                MappingKind::Map
            } else {
                MappingKind::Object
            };
            require(keys.items()?.len() == ordered(values)?.len())?;
            Value::mapping(
                kind,
                texts(keys)?
                    .into_iter()
                    .zip(values.items()?.iter().cloned()),
            )
        }
        _ => return Ok(None),
    }))
}

fn is_kind(value: &Value, wanted: SequenceKind) -> bool {
    matches!(value, Value::Sequence(kind, _) if *kind == wanted)
}

/// The items of a list or tuple; a set has no positions.
fn ordered(list: &Value) -> Outcome<&[Value]> {
    require(!is_kind(list, Set)).and(list.items())
}

fn listing_kind(map: &Value) -> SequenceKind {
    if matches!(map, Value::Mapping(MappingKind::Map, _)) {
        List
    } else {
        Tuple
    }
}

fn truths(list: &Value) -> Outcome<Vec<bool>> {
    list.items()?
        .iter()
        .map(|item| {
            if *item == Value::Null {
                Ok(false)
            } else {
                item.to_bool()
            }
        })
        .collect()
}

fn position(items: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
    // Whether a null is accepted depends on its type, which we do not track.
    if *wanted == Value::Null {
        return Err(Fault::Unknown);
    }
    for (index, item) in items.iter().enumerate() {
        if equal(item, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn concat(lists: &[Value]) -> Outcome {
    let items = lists
        .iter()
        .map(ordered)
        .collect::<Outcome<Vec<_>>>()?
        .concat();
    if lists.iter().all(|list| is_kind(list, List))
        && let Ok(items) = unified(&items)
    {
        return Ok(Value::list(items));
    }
    Ok(Value::tuple(items))
}

/// Says whether it went through a sensitive list.
fn flatten(items: &[Value], flat: &mut Vec<Value>) -> Outcome<bool> {
    let mut is_sensitive = false;
    for item in items {
        match item.unmarked() {
            (Value::Unknown, _) => return Err(Fault::Unknown),
            (Value::Sequence(_, inner), is_marked) => {
                is_sensitive |= flatten(inner, flat)? || is_marked
            }
            _ => flat.push(item.clone()),
        }
    }
    Ok(is_sensitive)
}

fn merge(maps: &[Value]) -> Outcome {
    let mut merged = Entries::new();
    for map in maps.iter().filter(|map| **map != Value::Null) {
        merged.extend(
            map.entries()?
                .iter()
                .map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    let are_alike = !maps.is_empty()
        && maps
            .iter()
            .all(|map| listing_kind(map) == List && Type::of(map) == Type::of(&maps[0]));
    Ok(Value::mapping(
        if are_alike {
            MappingKind::Map
        } else {
            MappingKind::Object
        },
        merged,
    ))
}

fn set_operation(name: &str, sets: &[Value]) -> Outcome {
    let set_of = |value: &Value| value.convert(&Type::Set(Type::Any.into()));
    let sets = unified(&sets.iter().map(set_of).collect::<Outcome<Vec<_>>>()?)?;
    let mut result = sets[0].items()?.to_vec();
    for other in &sets[1..] {
        if name == "setunion" {
            result.extend_from_slice(other.items()?);
        } else {
            let members: HashSet<String> = other
                .items()?
                .iter()
                .map(|item| format!("{item:?}"))
                .collect();
            result.retain(|item| {
                members.contains(&format!("{item:?}")) == (name == "setintersection")
            });
        }
    }
    Ok(Value::sequence(Set, result))
}

fn product(factors: &[Value]) -> Outcome {
    let mut rows = vec![Vec::new()];
    for factor in factors {
        let items = unified(factor.items()?)?;
        afford(
            rows.len()
                .saturating_mul(items.len())
                .saturating_mul(factors.len()),
        )?;
        rows = rows
            .iter()
            .flat_map(|row: &Vec<Value>| {
                items
                    .iter()
                    .map(move |item| [row, std::slice::from_ref(item)].concat())
            })
            .collect();
    }
    let kind = if factors.iter().any(|factor| is_kind(factor, Set)) {
        Set
    } else {
        List
    };
    Ok(Value::sequence(kind, rows.into_iter().map(Value::tuple)))
}
