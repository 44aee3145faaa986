//! Bringing several values to one type, as conditionals and collections of `any` do.

use super::Value;
use super::mismatch::disagreement;
use super::outcome::{Cause, Outcome, Stop};
use super::types::{Member, Type, unify, unify_in_doubt};

/// Values of one type.
pub(crate) struct Reconciled {
    pub(crate) ty: Type,
    pub(crate) values: Vec<Value>,
    /// Whether `ty` is only an approximation.
    pub(crate) is_loose: bool,
}

/// Converts the values to the one type that suits them all.
pub(crate) fn reconcile(values: &[Value]) -> Outcome<Reconciled> {
    let common = CommonType::of(values)?;
    let converted = match values {
        [_] => values.to_vec(),
        _ => values
            .iter()
            .map(|value| common.apply(value))
            .collect::<Outcome<_>>()?,
    };
    Ok(Reconciled {
        is_loose: common.is_loose(),
        ty: common.ty,
        values: converted,
    })
}

/// An unknown that stands for whichever of `values` is picked, none of which is converted.
pub(crate) fn one_of<'a>(values: impl IntoIterator<Item = &'a Value>, cause: Cause) -> Value {
    let mut types = Vec::new();
    let (mut is_loose, mut is_sensitive) = (false, false);
    for value in values {
        is_loose |= value.has_loose() || value.is_bare_null();
        is_sensitive |= value.has_sensitive();
        if !value.is_bare_null() {
            types.push(type_to_unify(value));
        }
    }

    types.dedup();
    is_loose |= types.len() > 1;
    Value::unknown(unify_in_doubt(types), cause)
        .loose_if(is_loose)
        .sensitive_if(is_sensitive)
}

/// The type that Terraform converts some values to, as far as we can tell.
pub(crate) struct CommonType {
    ty: Type,
    doubt: Doubt,
}

/// How much of a common type may be different in Terraform.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    None,
    WhereAny,
    Everywhere,
}

impl CommonType {
    pub(crate) fn of(values: &[Value]) -> Outcome<Self> {
        let mut types: Vec<Type> = values.iter().map(type_to_unify).collect();
        types.dedup();

        let mixes_schemas = types.len() > 1 && types.iter().any(|ty| ty.summary().has_lazy);
        let doubt = if values.iter().any(Value::has_loose) {
            Doubt::Everywhere
        } else if mixes_schemas || values.iter().any(Value::has_doubtful_type) {
            Doubt::WhereAny
        } else {
            Doubt::None
        };

        let ty = match doubt {
            Doubt::None => unify(types.clone()).ok_or_else(|| {
                Stop::from(disagreement(&types)).uncertain_if(values.iter().any(Value::has_unknown))
            })?,
            _ if mixes_kinds(values) => {
                return Err(Stop::from(disagreement(&types)).uncertain_if(true));
            }
            _ => {
                let typed = values.iter().filter(|value| !value.is_bare_null());
                unify_in_doubt(typed.map(type_to_unify).collect())
            }
        };
        Ok(Self { ty, doubt })
    }

    /// An unknown value of this type.
    pub(crate) fn unknown(&self, cause: Cause) -> Value {
        Value::unknown(self.ty.clone(), cause).loose_if(self.is_loose())
    }

    /// Converts one of the values that this is the common type of.
    pub(crate) fn apply(&self, value: &Value) -> Outcome {
        self.convert(value, &self.ty)
    }

    fn is_loose(&self) -> bool {
        self.is_loose_at(&self.ty)
    }

    fn is_loose_at(&self, ty: &Type) -> bool {
        match self.doubt {
            Doubt::None => false,
            Doubt::WhereAny => ty.has_any(),
            Doubt::Everywhere => true,
        }
    }

    /// Converts the parts of `value` whose type is sure, and marks the others loose.
    fn convert(&self, value: &Value, ty: &Type) -> Outcome {
        if !self.is_loose_at(ty) {
            return value.convert(ty);
        }

        let converted = match value.unmarked() {
            Value::Null(Type::Any) => Value::null(ty.clone()),
            Value::Unknown(unknown) if *ty != Type::Any => {
                Value::unknown(ty.clone(), unknown.cause.clone())
            }
            Value::Sequence(sequence) => self.convert_items(value, &sequence.items, ty)?,
            Value::Mapping(mapping) if mapping.rest.is_none() => {
                let mut entries = mapping.entries.clone();
                for (name, entry) in &mut entries {
                    *entry = self.convert(entry, ty.attribute(name).unwrap_or(&Type::Any))?;
                }
                Value::mapping(kept_type(value, ty), entries, None)
            }
            other => other.clone(),
        };
        Ok(converted.loose_if(true).marked(value.marks()))
    }

    fn convert_items(&self, value: &Value, items: &[Value], ty: &Type) -> Outcome {
        if items.is_empty() && ty.element().is_some() {
            return Ok(Value::sequence(Some(ty.clone()), Vec::new()));
        }

        // A tuple that becomes a set loses its order and its repeats.
        let is_tuple = value.collection_type().is_none();
        if is_tuple && !items.is_empty() && matches!(ty, Type::Any | Type::Set(_)) {
            let cause = value.cause().map(Cause::weakened);
            let cause = cause.unwrap_or_else(|| Cause::NotComputed("conversion".into()));
            return Ok(Value::unknown(ty.clone(), cause).sensitive_if(value.has_sensitive()));
        }

        let mut converted = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let element = match ty {
                Type::Tuple(elements) => elements.get(index),
                _ => ty.element(),
            };
            converted.push(self.convert(item, element.unwrap_or(&Type::Any))?);
        }
        Ok(Value::sequence(kept_type(value, ty), converted))
    }
}

/// Whether the values are sure to include two of a primitive, a list and a map.
fn mixes_kinds(values: &[Value]) -> bool {
    let mut kinds = Vec::new();
    for value in values {
        let ty = value.ty();
        if ty == Type::Any || (value.is_unknown() && value.is_loose()) {
            return false;
        }
        kinds.push((ty.is_primitive(), ty.is_sequence()));
    }

    kinds.dedup();
    kinds.len() > 1
}

/// The type to remember for a list, set or map that was loosely converted to `ty`.
fn kept_type(value: &Value, ty: &Type) -> Option<Type> {
    let own = value.collection_type()?;
    match ty {
        Type::List(_) | Type::Map(_) => Some(ty.clone()),
        _ => Some(own.clone()),
    }
}

/// The type of `value`, with `any` for each loose `[]` or `{}`, which may be of any collection
/// type. That matters since it may be a set, or hold sets.
fn type_to_unify(value: &Value) -> Type {
    if !value.has_loose() || value.collection_type().is_some() {
        return value.ty();
    }

    let value = value.unmarked();
    match (value.items(), value.entries()) {
        (Ok([]), _) => Type::Any,
        (Ok(items), _) => Type::tuple(items.iter().map(type_to_unify)),
        (_, Ok(entries)) if entries.is_empty() => Type::Any,
        (_, Ok(entries)) => {
            let members = entries.values().map(type_to_unify).map(Member::required);
            Type::object(entries.keys().cloned().zip(members))
        }
        _ => value.ty(),
    }
}
