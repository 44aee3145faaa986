//! Reading a value: as a primitive, as a collection, or one part of it.

use super::fault::Problem;
use super::marks::Marks;
use super::number::Number;
use super::outcome::{Cause, Computed, Outcome, Stop};
use super::reconcile::one_of;
use super::types::Type;
use super::{Entries, Value};
use smol_str::SmolStr;
use std::sync::Arc;

impl Value {
    /// The text of a known string that is not sensitive.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Converts to a string. Like the other readers, it fails on a sensitive value.
    pub fn to_text(&self) -> Outcome<SmolStr> {
        match self.firm() {
            Self::String(text) => Ok(text.clone()),
            Self::Bool(value) => Ok(SmolStr::new_static(if *value { "true" } else { "false" })),
            Self::Number(number) => Ok(number.to_text()),
            _ => Err(self.not_a(&Type::String)),
        }
    }

    /// Converts to a whole number.
    pub fn to_integer(&self) -> Outcome<i64> {
        self.to_number()?.to_i64()
    }

    pub(crate) fn to_number(&self) -> Outcome<Number> {
        match self.firm() {
            Self::Number(number) => Ok(number.clone()),
            Self::String(text) => Number::parse(text),
            _ => Err(self.not_a(&Type::Number)),
        }
    }

    /// Converts to a bool.
    pub fn to_bool(&self) -> Outcome<bool> {
        match self.firm() {
            Self::Bool(value) => Ok(*value),
            Self::String(text) if matches!(text.as_str(), "true" | "1") => Ok(true),
            Self::String(text) if matches!(text.as_str(), "false" | "0") => Ok(false),
            Self::String(_) => Err(Problem::Spelling { wanted: Type::Bool }.into()),
            _ => Err(self.not_a(&Type::Bool)),
        }
    }

    /// The items of a tuple, list or set.
    pub fn items(&self) -> Outcome<&[Value]> {
        match self.firm() {
            Self::Sequence(sequence) => Ok(&sequence.items),
            _ => Err(self.not_of_kind("a list, set or tuple")),
        }
    }

    /// The entries of a map, or of an object that is not partial.
    pub fn entries(&self) -> Outcome<&Entries> {
        match self.firm() {
            Self::Mapping(mapping) => match &mapping.rest {
                Some(cause) => Err(Stop::Unknown(cause.clone())),
                None => Ok(&mapping.entries),
            },
            _ => Err(self.not_of_kind("a map or object")),
        }
    }

    /// The value of `.name`. On an unknown value, that is an unknown of the attribute's type.
    pub fn attribute(&self, name: &str) -> Outcome {
        let found = match self.unmarked() {
            Self::Mapping(mapping) => match (mapping.entries.get(name), &mapping.rest) {
                (Some(value), _) => value.clone(),
                (None, Some(cause)) => {
                    unset_attribute(mapping.ty(), name, cause).loose_if(self.is_loose())
                }
                (None, None) => return Err(Problem::NoSuchAttribute(name.into()).into()),
            },
            Self::Unknown(unknown) => {
                let problem = || match unknown.ty {
                    Type::Object(_) => Problem::NoSuchAttribute(name.into()),
                    _ => self.wrong_kind("a map or object"),
                };
                self.unknown_part(unknown.ty.attribute(name), &unknown.cause, problem)?
                    .marked(member_marks(&unknown.ty, name))
            }
            _ => return Err(self.disclosed().not_of_kind("a map or object")),
        };
        Ok(found.marked(self.marks()))
    }

    /// As [`Self::attribute`], but a partial object has only the attributes of its type.
    pub(crate) fn listed_attribute(&self, name: &str) -> Outcome {
        if self.is_partial()
            && !self.is_loose()
            && self
                .ty()
                .members()
                .is_some_and(|members| !members.contains_key(name))
        {
            return Err(Stop::from(Problem::NoSuchAttribute(name.into())).uncertain_if(true));
        }
        self.attribute(name)
    }

    /// The value of `[key]`. Either may be unknown.
    pub fn index(&self, key: &Value) -> Outcome {
        let found = self.disclosed().index_disclosed(key.disclosed())?;
        Ok(found.marked(self.marks() | key.marks()))
    }

    fn index_disclosed(&self, key: &Value) -> Outcome {
        const INDEXED: &str = "a list, tuple, map or object";
        if key.is_null() {
            return Err(Problem::Null.into());
        }

        let key_type = match self.firm() {
            _ if self.is_loose() => Type::Any,
            Self::Sequence(_) => Type::Number,
            Self::Mapping(_) => Type::String,
            _ => match self.ty() {
                Type::List(_) | Type::Tuple(_) => Type::Number,
                Type::Map(_) | Type::Object(_) => Type::String,
                _ => Type::Any,
            },
        };
        if !self.is_set() {
            key.convert(&key_type)?;
        }

        match (self.firm(), key.firm()) {
            (Self::Sequence(_), _) if self.is_set() => Err(self.not_of_kind(INDEXED)),
            (Self::Sequence(_) | Self::Mapping(_), Self::Unknown(key)) => {
                Ok(self.some_element(key.cause.clone()))
            }
            (Self::Sequence(sequence), _) => {
                let item = position(key)?.and_then(|index| sequence.items.get(index));
                item.cloned().ok_or_else(|| Problem::IndexOutOfRange.into())
            }
            (Self::Mapping(_), _) => self.entry(&key.to_text()?),
            (Self::Unknown(unknown), _) => {
                let ty = match &unknown.ty {
                    Type::List(element) | Type::Map(element) => Some(&**element),
                    Type::Tuple(_) | Type::Object(_) if key.is_unknown() => {
                        return Ok(self.some_element(unknown.cause.clone()));
                    }
                    Type::Object(_) => return self.entry(&key.to_text()?),
                    Type::Tuple(elements) => {
                        let index = position(key).map_err(|stop| stop.uncertain_if(true))?;
                        index.and_then(|index| elements.get(index))
                    }
                    _ => None,
                };
                self.unknown_part(ty, &unknown.cause, || match unknown.ty {
                    Type::Tuple(_) => Problem::IndexOutOfRange,
                    _ => self.wrong_kind(INDEXED),
                })
            }
            _ => Err(self.not_of_kind(INDEXED)),
        }
    }

    /// As `attribute`, but a fault leaves out the key, which may be sensitive.
    fn entry(&self, key: &str) -> Outcome {
        self.attribute(key).map_err(|mut stop| {
            if let Stop::Fault(fault) = &mut stop {
                fault.problem = Problem::NoSuchKey;
            }
            stop
        })
    }

    /// A part of this unknown value, whose type has one of type `ty` or none.
    fn unknown_part(
        &self,
        ty: Option<&Type>,
        cause: &Cause,
        problem: impl FnOnce() -> Problem,
    ) -> Outcome {
        match ty {
            Some(ty) => Ok(Self::unknown(ty.clone(), cause.clone()).loose_if(self.is_loose())),
            None if self.is_loose() || self.ty() == Type::Any => {
                Ok(Self::unknown(Type::Any, cause.clone()))
            }
            None => Err(Stop::from(problem()).uncertain_if(true)),
        }
    }

    /// The keys and values of a collection, with its marks. It gives none if they are unknown.
    pub fn elements(&self) -> Vec<(Value, Value)> {
        let (collection, marks) = (self.disclosed(), self.marks());

        let mut elements = Vec::new();
        for (name, value) in collection.entries().into_iter().flatten() {
            elements.push((
                Value::string(name).marked(marks),
                value.clone().marked(marks),
            ));
        }
        for (index, item) in (0..).zip(collection.items().unwrap_or_default()) {
            let key = if collection.is_set() {
                item.clone()
            } else {
                Value::integer(index)
            };
            elements.push((key.marked(marks), item.clone().marked(marks)));
        }
        elements
    }

    /// A key and a value that stand for every element: unknowns of the right types.
    pub fn any_element(&self) -> (Value, Value) {
        let cause = match self.cause() {
            Some(cause) if self.is_unknown() || self.is_partial() => cause.clone(),
            _ => Cause::AnyInstance,
        };

        let value = self.some_element(cause.clone());
        let key = match self.ty() {
            Type::Set(_) => value.clone(),
            Type::List(_) | Type::Tuple(_) => Self::unknown(Type::Number, cause),
            Type::Map(_) | Type::Object(_) => Self::unknown(Type::String, cause),
            _ => Self::unknown(Type::Any, cause),
        };
        (key.marked(self.marks()), value.marked(self.marks()))
    }

    /// An unknown that stands for every element.
    pub(crate) fn some_element(&self, cause: Cause) -> Value {
        let element = match self.learnt() {
            Some(learnt) => {
                let known = learnt
                    .element
                    .get_or_init(|| Box::new(self.one_of_parts(Cause::AnyInstance)));
                Self::unknown(known.ty(), cause).loose_if(known.is_loose())
            }
            None => self.one_of_parts(cause),
        };

        element
            .loose_if(self.has_loose())
            .sensitive_if(self.has_sensitive())
    }

    fn one_of_parts(&self, cause: Cause) -> Value {
        match (self.unmarked(), self.collection_type()) {
            (Self::Sequence(sequence), None) => one_of(&sequence.items, cause),
            (Self::Mapping(mapping), None) if mapping.rest.is_none() => {
                one_of(mapping.entries.values(), cause)
            }
            _ => {
                let unknown = |ty| Self::unknown(ty, cause.clone());
                let parts: Vec<Value> = self.ty().parts().into_iter().map(unknown).collect();
                one_of(&parts, cause)
            }
        }
    }

    /// Why this cannot be read as a `wanted`.
    pub(crate) fn not_a(&self, wanted: &Type) -> Stop {
        let (wanted, found) = (wanted.clone(), self.ty());
        self.refusal(Problem::Conversion { wanted, found })
    }

    /// Why this cannot be read as the kind of value that `wanted` names.
    pub(crate) fn not_of_kind(&self, wanted: &'static str) -> Stop {
        self.refusal(self.wrong_kind(wanted))
    }

    fn wrong_kind(&self, wanted: &'static str) -> Problem {
        Problem::WrongKind {
            wanted,
            found: self.ty(),
        }
    }

    fn refusal(&self, problem: Problem) -> Stop {
        match self.unmarked() {
            Self::Unknown(unknown) => Stop::Unknown(unknown.cause.clone()),
            _ if self.is_sensitive() => Stop::not_computed("sensitive"),
            Self::Null(_) => Problem::Null.into(),
            _ if self.is_loose() && matches!(self.ty(), Type::Number | Type::Bool) => {
                // It may really be a string, which converts to either.
                Stop::not_computed("conversion")
            }
            _ => Stop::from(problem).uncertain_if(self.is_loose() || self.is_partial()),
        }
    }
}

/// An attribute of a partial object that is not among the known ones.
fn unset_attribute(ty: &Type, name: &str, cause: &Cause) -> Value {
    let member = ty.members().and_then(|members| members.get(name));

    // Older providers list `id` as optional, though nobody can set it.
    let is_computed = name == "id" || member.is_some_and(|member| member.is_read_only);
    let cause = match cause {
        Cause::Apply(resource) if is_computed => Cause::Computed(Arc::new(Computed {
            resource: resource.clone(),
            attribute: name.into(),
            is_derived: false,
        })),
        _ => cause.clone(),
    };

    let member_type = member.map_or(Type::Any, |member| member.ty.clone());
    Value::unknown(member_type, cause).marked(member_marks(ty, name))
}

fn member_marks(ty: &Type, name: &str) -> Marks {
    match ty.members().and_then(|members| members.get(name)) {
        Some(member) if member.is_sensitive => Marks::SENSITIVE,
        _ => Marks::empty(),
    }
}

/// The index that `key` gives, unless it is negative.
fn position(key: &Value) -> Outcome<Option<usize>> {
    Ok(usize::try_from(key.to_integer()?).ok())
}
