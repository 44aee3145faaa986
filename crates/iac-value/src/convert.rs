//! Terraform's automatic conversions.

use crate::{Fault, MappingKind, Outcome, SequenceKind, Type, Value, require};

impl Value {
    /// Converts to `ty`, filling in the defaults of optional attributes. Unknown parts stay unknown.
    pub fn convert(&self, ty: &Type) -> Outcome {
        match self.convert_known(ty) {
            Err(Fault::Unknown) => Ok(Self::Unknown),
            outcome => outcome,
        }
    }

    fn convert_known(&self, ty: &Type) -> Outcome {
        match (self, ty) {
            (_, Type::Any) | (Self::Null | Self::Unknown, _) => Ok(self.clone()),
            (Self::Sensitive(inner), _) => Ok(inner.convert(ty)?.sensitive_if(true)),
            (_, Type::String) => self.to_text().map(Self::String),
            (_, Type::Number) => self.to_number().map(Self::Number),
            (_, Type::Bool) => self.to_bool().map(Self::Bool),
            (_, Type::List(element)) => Ok(Self::list(elements(self.items()?.iter(), element)?)),
            (_, Type::Set(element)) => Ok(Self::sequence(
                SequenceKind::Set,
                elements(self.items()?.iter(), element)?,
            )),
            (_, Type::Map(element)) => {
                let entries = self.entries()?;
                Ok(Self::mapping(
                    MappingKind::Map,
                    entries
                        .keys()
                        .cloned()
                        .zip(elements(entries.values(), element)?),
                ))
            }
            (_, Type::Tuple(types)) => {
                require(self.items()?.len() == types.len())?;
                let items = self
                    .items()?
                    .iter()
                    .zip(types)
                    .map(|(item, ty)| item.convert(ty));
                Ok(Self::tuple(items.collect::<Outcome<Vec<_>>>()?))
            }
            (Self::Mapping(..), Type::Object(members)) => {
                let entries = members.iter().map(|(name, member)| {
                    let value = match (self.attribute(name), &member.default) {
                        (Ok(Self::Null) | Err(Fault::Invalid), Some(default)) => default.clone(),
                        (Err(Fault::Unknown), _) => Self::Unknown,
                        (found, _) => found?,
                    };
                    Ok((name.clone(), value.convert(&member.ty)?))
                });
                Ok(Self::object(entries.collect::<Outcome<Vec<_>>>()?))
            }
            _ => Err(Fault::Invalid),
        }
    }
}

fn elements<'a>(values: impl Iterator<Item = &'a Value>, ty: &Type) -> Outcome<Vec<Value>> {
    let converted: Vec<Value> = values
        .map(|value| value.convert(ty))
        .collect::<Outcome<_>>()?;
    if holds_any(ty) {
        unified(&converted)
    } else {
        Ok(converted)
    }
}

fn holds_any(ty: &Type) -> bool {
    *ty == Type::Any || ty.parts().into_iter().any(holds_any)
}

/// The values, converted to the one type that suits them all.
pub(crate) fn unified(values: &[Value]) -> Outcome<Vec<Value>> {
    let common = Type::unify(values.iter().map(Type::of).collect()).ok_or(Fault::Invalid)?;
    values
        .iter()
        .map(|value| {
            if Type::of(value) == common {
                Ok(value.clone())
            } else {
                value.convert(&common)
            }
        })
        .collect()
}
