//! Functions of sets, and those of lists that ask which items are the same.

use super::{element_type, sequence_like};
use crate::value::Value;
use crate::value::fault::Problem;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::reconcile::{CommonType, reconcile};
use crate::value::size_limit::afford;
use crate::value::types::Type;
use std::collections::HashMap;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("distinct", [list]) => distinct(list)?,
        ("matchkeys", [values, keys, wanted]) => match_keys(values, keys, wanted)?,
        ("setintersection" | "setsubtract" | "setunion", _) => combine(name, arguments)?,
        ("setproduct", [_, _, ..]) => product(arguments)?,
        ("setproduct", _) => return Err(Problem::ArgumentCount.into()),
        _ => return Ok(None),
    }))
}

/// Known values of one type, among which one can be found quickly.
#[derive(Default)]
struct Seen<'a>(HashMap<String, Vec<&'a Value>>);

impl<'a> Seen<'a> {
    fn of(items: &'a [Value]) -> Outcome<Self> {
        let mut seen = Self::default();
        for item in items {
            seen.insert(item)?;
        }
        Ok(seen)
    }

    /// Says whether it is new.
    fn insert(&mut self, item: &'a Value) -> Outcome<bool> {
        let group = self.0.entry(key(item)?).or_default();
        let is_new = !group.contains(&item);
        if is_new {
            group.push(item);
        }
        Ok(is_new)
    }

    fn contains(&self, item: &Value) -> Outcome<bool> {
        Ok(self
            .0
            .get(&key(item)?)
            .is_some_and(|group| group.contains(&item)))
    }
}

fn key(item: &Value) -> Outcome<String> {
    match item {
        _ if item.has_loose() => Err(Stop::not_computed("==")),
        // The two zeros are equal, though they print differently.
        Value::Number(number) if number.is_zero() => Ok(String::new()),
        // That has only ten digits of a number.
        _ => Ok(format!("{}{:x}", item.set_key(), item.digest())),
    }
}

fn distinct(list: &Value) -> Outcome {
    let mut seen = Seen::default();
    let mut kept = Vec::new();
    for item in list.items()? {
        if seen.insert(item)? {
            kept.push(item.clone());
        }
    }
    Ok(sequence_like(list, kept))
}

fn match_keys(values: &Value, keys: &Value, wanted: &Value) -> Outcome {
    require(
        values.items()?.len() == keys.items()?.len(),
        "the lists differ in length",
    )?;
    let lists = reconcile(&[keys.clone(), wanted.clone()])?.values;
    let wanted = Seen::of(lists[1].items()?)?;

    let mut kept = Vec::new();
    for (value, key) in values.items()?.iter().zip(lists[0].items()?) {
        if wanted.contains(key)? {
            kept.push(value.clone());
        }
    }
    Ok(sequence_like(values, kept))
}

fn combine(name: &str, sets: &[Value]) -> Outcome {
    for set in sets {
        set.items()?;
    }
    // An empty set of no type takes no part in the type.
    let mut typed = sets.to_vec();
    typed.retain(|set| {
        set.ty() != Type::set(Type::Any) || set.items().is_ok_and(|items| !items.is_empty())
    });
    if typed.is_empty() {
        return Ok(sets[0].clone());
    }

    let common = CommonType::of(&typed)?;
    let first = common.apply(&sets[0])?;

    let mut items = first.items()?.to_vec();
    for set in &sets[1..] {
        let set = common.apply(set)?;
        if name == "setunion" {
            items.extend_from_slice(set.items()?);
            continue;
        }

        let members = Seen::of(set.items()?)?;
        for item in std::mem::take(&mut items) {
            if members.contains(&item)? == (name == "setintersection") {
                items.push(item);
            }
        }
    }

    let element = items
        .first()
        .map(Value::ty)
        .or_else(|| element_type(&first));
    Ok(Value::set(element.unwrap_or(Type::Any), items))
}

fn product(factors: &[Value]) -> Outcome {
    let mut rows: Vec<Vec<Value>> = vec![Vec::new()];
    let mut columns = Vec::new();
    let mut is_loose = false;
    for factor in factors {
        let list = factor.convert(&Type::list(Type::Any))?;
        let items = list.items()?;
        afford(
            rows.len()
                .saturating_mul(items.len())
                .saturating_mul(factors.len()),
        )?;
        columns.push(element_type(&list).unwrap_or(Type::Any));
        is_loose |= list.is_loose();

        for row in std::mem::take(&mut rows) {
            for item in items {
                rows.push([&row[..], std::slice::from_ref(item)].concat());
            }
        }
    }

    let (row_type, rows) = (Type::tuple(columns), rows.into_iter().map(Value::tuple));
    let product = if factors.iter().any(Value::is_set) {
        let rows: Vec<Value> = rows.collect();
        afford(rows.iter().map(Value::size).sum())?;
        Value::set(row_type, rows)
    } else {
        Value::list(row_type, rows)
    };
    Ok(product.loose_if(is_loose))
}
