//! Terraform's automatic conversions.

use super::fault::{Part, Problem};
use super::mismatch::mismatch;
use super::outcome::{Outcome, Stop};
use super::reconcile::{Reconciled, reconcile};
use super::size_limit::afford;
use super::types::{Members, Type};
use super::{Entries, Value};

impl Value {
    /// Converts to `wanted`, filling in the defaults of optional attributes. Unknown parts stay
    /// unknown, and take the wanted type. A value that already has the type is shared, not copied.
    pub fn convert(&self, wanted: &Type) -> Outcome {
        if self.already_is(wanted) {
            return Ok(self.clone());
        }

        let converted = match self.disclosed().convert_disclosed(wanted) {
            Err(Stop::Unknown(cause)) => {
                let unknown = Self::unknown(self.ty().converted(wanted), cause);
                unknown
                    .loose_if(wanted.has_any())
                    .sensitive_if(self.has_sensitive())
            }
            // The keys of a sensitive value are part of the secret.
            Err(stop) if self.is_sensitive() => {
                return Err(stop.amended(|fault| fault.path.clear()));
            }
            outcome => outcome?,
        };
        Ok(self.name_conversion(converted, wanted).marked(self.marks()))
    }

    fn already_is(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (_, Type::Any) | (Self::String(_), Type::String) => true,
            _ if self.has_loose() => false,
            _ => {
                let summary = wanted.summary();
                // A tuple or object without a remembered type would only get one to throw away.
                let is_other_kind = wanted.element().is_some()
                    && matches!(self.unmarked(), Self::Sequence(_) | Self::Mapping(_))
                    && self.collection_type().is_none();
                !summary.has_default && !is_other_kind && self.ty() == wanted.without_optionals()
            }
        }
    }

    fn convert_disclosed(&self, wanted: &Type) -> Outcome {
        match (self.firm(), wanted) {
            (Self::Null(_), _) => {
                let null = Self::null(self.converted_type(wanted)?);
                Ok(null.loose_if(self.is_loose() && wanted.has_any()))
            }
            (Self::Unknown(unknown), _) => {
                let unknown = Self::unknown(self.converted_type(wanted)?, unknown.cause.clone());

                // What had no type at all takes the wanted one, in which each `any` stays open.
                let had_type = self.ty() != Type::Any;
                Ok(unknown.loose_if(had_type && self.has_doubtful_type() && wanted.has_any()))
            }
            (_, Type::String) => self.to_text().map(Self::String),
            (_, Type::Number) => self.to_number().map(Self::Number),
            (_, Type::Bool) => self.to_bool().map(Self::Bool),
            (Self::Sequence(sequence), Type::List(element)) => {
                let items = self.convert_elements(indexed(&sequence.items), element, wanted)?;
                let ty = collection_type(wanted, items.ty);
                Ok(Self::sequence(Some(ty), items.values).loose_if(items.is_loose))
            }
            (Self::Sequence(sequence), Type::Set(element)) => {
                let items = self.convert_elements(indexed(&sequence.items), element, wanted)?;
                Ok(Self::set(items.ty, items.values).loose_if(items.is_loose))
            }
            (Self::Mapping(_), Type::Map(element)) => {
                let entries = self.entries()?;
                let named = entries
                    .iter()
                    .map(|(name, value)| (Part::Name(name.clone()), value));
                let values = self.convert_elements(named, element, wanted)?;
                let entries = entries.keys().cloned().zip(values.values).collect();
                let ty = collection_type(wanted, values.ty);
                Ok(Self::mapping(Some(ty), entries, None).loose_if(values.is_loose))
            }
            (Self::Sequence(sequence), Type::Tuple(types))
                if self.collection_type().is_none() && sequence.items.len() == types.len() =>
            {
                let pairs = indexed(&sequence.items).zip(types.iter());
                let items = pairs
                    .map(|((part, item), ty)| item.convert(ty).map_err(|stop| stop.within(part)))
                    .collect::<Outcome<_>>()?;
                Ok(Self::sequence(fixed_type(wanted), items))
            }
            (Self::Mapping(_), Type::Object(members)) => Ok(Self::mapping(
                fixed_type(wanted),
                self.convert_members(members)?,
                None,
            )),
            _ => Err(self.not_a(wanted)),
        }
    }

    /// The type that this has as a `wanted`, judged by its type alone.
    fn converted_type(&self, wanted: &Type) -> Outcome<Type> {
        let found = self.ty();
        if found.converts_to(wanted) {
            return Ok(found.converted(wanted));
        }
        if self.is_loose() {
            return Ok(wanted.without_optionals());
        }

        let is_uncertain = self.is_unknown() || found.summary().has_lazy;
        Err(Stop::from(mismatch(&found, wanted)).uncertain_if(is_uncertain))
    }

    /// Converts `values`, the parts of this, to the elements of a `wanted`.
    fn convert_elements<'a>(
        &self,
        parts: impl Iterator<Item = (Part, &'a Value)>,
        element: &Type,
        wanted: &Type,
    ) -> Outcome<Reconciled> {
        let mut values = Vec::with_capacity(self.part_count());
        let mut growth = 0;
        for (part, value) in parts {
            let converted = value.convert(element).map_err(|stop| stop.within(part))?;

            // Defaults can make each element far larger than it was.
            growth += converted.size().saturating_sub(value.size());
            afford(growth)?;

            values.push(converted);
        }

        let mut ty = element.without_optionals();
        if values.is_empty() {
            let converted = self.converted_type(wanted)?;
            if *element == Type::Any {
                ty = converted.element().cloned().unwrap_or(Type::Any);
            }
        }
        if values.is_empty() || !element.has_any() {
            let is_loose = self.is_loose() && element.has_any();
            return Ok(Reconciled {
                ty,
                values,
                is_loose,
            });
        }

        let mut elements = reconcile(&values)?;
        if !elements.is_loose {
            // Bare nulls can leave `any` in the common type, where other elements have a real one.
            elements.ty = elements.values[0].ty();
            if elements
                .values
                .iter()
                .any(|value| value.ty() != elements.ty)
            {
                return Err(Stop::not_computed("conversion"));
            }
        }
        Ok(elements)
    }

    fn convert_members(&self, members: &Members) -> Outcome<Entries> {
        let mut entries = Entries::new();
        for (name, member) in members {
            let value = match (self.attribute(name), &member.default) {
                (Ok(value), Some(default)) if value.is_null() && !default.is_null() => {
                    default.clone()
                }
                (Err(_), Some(default)) => default.clone(),
                (Err(_), None) => return Err(Problem::MissingAttribute(name.clone()).into()),
                (Ok(value), _) => value,
            };

            let converted = value.convert(&member.ty);
            let within = |stop: Stop| stop.within(Part::Name(name.clone()));
            entries.insert(name.clone(), converted.map_err(within)?);
        }
        Ok(entries)
    }
}

fn indexed(items: &[Value]) -> impl Iterator<Item = (Part, &Value)> {
    (0..).map(Part::Index).zip(items)
}

/// The type of every value that was converted to `wanted`, if there is just one.
fn fixed_type(wanted: &Type) -> Option<Type> {
    if wanted.has_any() {
        return None;
    }
    Some(wanted.without_optionals())
}

fn collection_type(wanted: &Type, element: Type) -> Type {
    fixed_type(wanted).unwrap_or_else(|| wanted.with_element(element))
}
