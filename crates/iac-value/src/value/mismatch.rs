//! Finding the part of a type that keeps it from converting to another.

use super::fault::{Fault, Part, Problem};
use super::types::{Type, unify};

/// Why `found` does not convert to `wanted`, at the deepest part that shows it.
pub(super) fn mismatch(found: &Type, wanted: &Type) -> Fault {
    for (part, found, wanted) in corresponding_parts(found, wanted) {
        if !found.converts_to(&wanted) {
            let mut fault = mismatch(&found, &wanted);
            fault.path.insert(0, part);
            return fault;
        }
    }

    if let (Some(present), Some(members)) = (found.members(), wanted.members()) {
        for (name, member) in members {
            if member.default.is_none() && !present.contains_key(name) {
                return Fault::new(Problem::MissingAttribute(name.clone()));
            }
        }
    }

    let (wanted, found) = (wanted.clone(), found.clone());
    Fault::new(Problem::Conversion { wanted, found })
}

/// The problem with types that have none in common.
pub(super) fn disagreement(types: &[Type]) -> Problem {
    let first = types.first().cloned().unwrap_or(Type::Any);
    let disagrees = |other: &&Type| unify(vec![first.clone(), Type::clone(other)]).is_none();
    let other = types.iter().find(disagrees).or(types.last());

    Problem::NoCommonType(first.clone(), other.cloned().unwrap_or(Type::Any))
}

/// Each part of `found`, with its type and the type that it would be converted to.
fn corresponding_parts(found: &Type, wanted: &Type) -> Vec<(Part, Type, Type)> {
    let mut parts = Vec::new();
    match (found, wanted) {
        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to))
        | (Type::Map(from), Type::Map(to)) => {
            parts.push((Part::Element, Type::clone(from), Type::clone(to)));
        }
        (Type::Tuple(from), Type::List(to) | Type::Set(to)) => {
            for (index, from) in from.iter().enumerate() {
                parts.push((Part::Index(index), from.clone(), Type::clone(to)));
            }
        }
        (Type::Object(from), Type::Map(_) | Type::Object(_)) => {
            for (name, member) in from.iter() {
                if let Some(to) = wanted.attribute(name) {
                    parts.push((Part::Name(name.clone()), member.ty.clone(), to.clone()));
                }
            }
        }
        (Type::Map(from), Type::Object(to)) => {
            for (name, member) in to.iter().filter(|(_, member)| member.default.is_none()) {
                let part = Part::Name(name.clone());
                parts.push((part, Type::clone(from), member.ty.clone()));
            }
        }
        _ => {}
    }
    parts
}
