//! The parts of a value that matter when it is converted, and where those are written.

use iac_syntax::{Expr, Span};
use iac_value::{Part, Type, Value};
use smol_str::SmolStr;

/// Each search for a near miss reads every attribute of a type.
const MAX_DROPPED_KEYS: usize = 100;

/// A key that conversion leaves out, as the wanted object has no such attribute.
#[derive(Clone, Debug)]
pub struct DroppedKey {
    /// The way to the object that has it.
    pub path: Vec<Part>,
    pub name: SmolStr,
    /// The attribute that it looks like, and that is not given.
    pub meant: Option<SmolStr>,
}

impl DroppedKey {
    /// Where the key is written, if that is within `expr`.
    pub fn written_span(&self, expr: &Expr) -> Option<Span> {
        let (object, steps) = written_part(expr, &self.path);
        if steps < self.path.len() {
            return None;
        }

        let entries = object.unwrapped().as_object()?;
        let (key, _) = entries
            .iter()
            .rfind(|(key, _)| key.as_str() == Some(&self.name))?;
        Some(key.span)
    }
}

/// The innermost literal part of `expr` along a path, and the number of steps that lead to it.
pub fn written_part<'e>(mut expr: &'e Expr, path: &[Part]) -> (&'e Expr, usize) {
    for (steps, part) in path.iter().enumerate() {
        let inner = match part {
            Part::Index(index) => expr
                .unwrapped()
                .as_tuple()
                .and_then(|items| items.get(*index)),
            Part::Name(name) => expr.unwrapped().entry(name),
            Part::Element => None,
        };

        match inner {
            Some(inner) => expr = inner,
            None => return (expr, steps),
        }
    }

    (expr, path.len())
}

/// The keys that `value` loses as a `wanted`.
pub fn dropped_keys(value: &Value, wanted: &Type) -> Vec<DroppedKey> {
    let mut found = Vec::new();
    find_dropped(value, wanted, &mut Vec::new(), &mut found);
    found
}

fn find_dropped(value: &Value, wanted: &Type, path: &mut Vec<Part>, found: &mut Vec<DroppedKey>) {
    if wanted.is_primitive() || *wanted == Type::Any {
        return;
    }

    let mut descend = |part, value: &Value, wanted: &Type| {
        path.push(part);
        find_dropped(value, wanted, path, found);
        path.pop();
    };

    // The readers fail on a sensitive value, whose keys are part of the secret.
    if let (Ok(items), Some(element)) = (value.items(), wanted.element()) {
        for (index, item) in items.iter().enumerate() {
            descend(Part::Index(index), item, element);
        }
    }

    let Ok(entries) = value.entries() else {
        return;
    };
    let members = wanted.members();
    for (name, entry) in entries {
        let member = members.and_then(|members| members.get(name));
        if let Some(ty) = member.map(|member| &member.ty).or(wanted.element()) {
            descend(Part::Name(name.clone()), entry, ty);
        }
    }

    let Some(members) = members else {
        return;
    };
    for name in entries.keys().filter(|name| !members.contains_key(*name)) {
        if found.len() >= MAX_DROPPED_KEYS {
            return;
        }

        let missing = members
            .keys()
            .filter(|member| !entries.contains_key(*member));
        found.push(DroppedKey {
            path: path.clone(),
            name: name.clone(),
            meant: iac_model::closest(name, missing.map(SmolStr::as_str)).map(SmolStr::from),
        });
    }
}
