//! Which types convert to which, and the one type that several convert to.

use super::{Member, Members, Type};

/// The type that Terraform converts values of all these types to.
pub(crate) fn unify(types: Vec<Type>) -> Option<Type> {
    AnyMeans::Null.unify(types)
}

/// As [`unify`], for types in which `any` may turn out to be anything. The result has `any`
/// wherever that leaves it open.
pub(crate) fn unify_in_doubt(types: Vec<Type>) -> Type {
    AnyMeans::Unknown.unify(types).unwrap_or(Type::Any)
}

/// What a value of type `any` is taken to be.
#[derive(Clone, Copy, PartialEq)]
enum AnyMeans {
    /// A bare null, which takes on a primitive type beside it.
    Null,
    Unknown,
}

impl AnyMeans {
    fn unify(self, mut types: Vec<Type>) -> Option<Type> {
        types.dedup();
        if types.len() <= 1 {
            return Some(types.pop().unwrap_or(Type::Any));
        }

        let has_any = types.contains(&Type::Any);
        if (has_any && self == Self::Unknown) || has_different_lazy_objects(&types) {
            return Some(Type::Any);
        }

        let kinds = Kinds::of(&types);
        match kinds {
            Kinds::LIST | Kinds::SET | Kinds::MAP | Kinds::TUPLE | Kinds::OBJECT if has_any => {
                Some(Type::Any)
            }
            Kinds::LIST | Kinds::SET | Kinds::MAP => self.pooled(&types, &types[0]),
            Kinds::TUPLE => self.tuples(&types),
            Kinds::OBJECT => self.objects(&types),
            Kinds::LIST_AND_TUPLE => self
                .with_collections(&types, &Type::list(Type::Any))
                .or_else(|| most_general(&types)),
            Kinds::MAP_AND_OBJECT => self
                .with_collections(&types, &Type::map(Type::Any))
                .or_else(|| most_general(&types)),
            _ if kinds.contains(Kinds::TUPLE) && kinds.contains(Kinds::OBJECT) => None,
            _ if self == Self::Unknown && types.iter().any(Type::has_any) => {
                let general = most_general(&types)?;
                general.element()?;
                Some(general.with_element(Type::Any))
            }
            _ => most_general(&types),
        }
    }

    /// A collection like `model`, whose element type suits every part of all `types`.
    fn pooled(self, types: &[Type], model: &Type) -> Option<Type> {
        let element = self.unify(types.iter().flat_map(Type::parts).collect())?;
        let collection = model.with_element(element);

        let suits_all = self == Self::Unknown || types.iter().all(|ty| ty.converts_to(&collection));
        suits_all.then_some(collection)
    }

    fn tuples(self, types: &[Type]) -> Option<Type> {
        let rows: Vec<Vec<Type>> = types.iter().map(Type::parts).collect();
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return self.pooled(types, &Type::list(Type::Any));
        }
        self.columns(&rows).map(Type::tuple)
    }

    fn objects(self, types: &[Type]) -> Option<Type> {
        let objects: Vec<&Members> = types.iter().filter_map(Type::members).collect();
        let names = || objects[0].keys();
        if objects.iter().any(|members| !members.keys().eq(names())) {
            return self.pooled(types, &Type::map(Type::Any));
        }

        let rows: Vec<Vec<Type>> = types.iter().map(Type::parts).collect();
        let members = self.columns(&rows)?.into_iter().map(Member::required);
        Some(Type::object(names().cloned().zip(members)))
    }

    fn columns(self, rows: &[Vec<Type>]) -> Option<Vec<Type>> {
        (0..rows[0].len())
            .map(|column| self.unify(rows.iter().map(|row| row[column].clone()).collect()))
            .collect()
    }

    /// Makes one collection like `model` of the tuples or objects, and unifies it with the rest.
    fn with_collections(self, types: &[Type], model: &Type) -> Option<Type> {
        let (structures, mut rest): (Vec<Type>, Vec<Type>) = types
            .iter()
            .cloned()
            .partition(|ty| matches!(ty, Type::Tuple(_) | Type::Object(_)));

        // Empty ones have no element type to offer, and Terraform goes on as if it had none.
        if structures.iter().all(|ty| ty.parts().is_empty()) {
            return most_general(types);
        }

        rest.push(self.pooled(&structures, model)?);
        self.unify(rest).filter(|ty| ty.element().is_some())
    }
}

/// Comparing their parts could expand a whole schema.
fn has_different_lazy_objects(types: &[Type]) -> bool {
    let mut identities = types.iter().filter_map(Type::lazy_identity);
    let first = identities.next();
    identities.any(|identity| Some(identity) != first)
}

/// The most preferred of `types` that all of them convert to.
fn most_general(types: &[Type]) -> Option<Type> {
    let mut candidates = types.to_vec();
    candidates.sort_by_cached_key(preference);
    candidates.dedup();

    let suits_all = |wanted: &&Type| candidates.iter().all(|ty| ty.converts_to(wanted));
    candidates.iter().find(suits_all).cloned()
}

/// Sorts the more preferred type first.
fn preference(ty: &Type) -> Vec<u8> {
    let mut ranks = vec![match ty {
        Type::String => 0,
        Type::List(_) | Type::Map(_) => 1,
        Type::Number | Type::Bool | Type::Tuple(_) | Type::Object(_) => 2,
        Type::Set(_) => 3,
        Type::Any => 4,
    }];
    if ty.lazy_identity().is_none() {
        ranks.extend(ty.parts().iter().flat_map(preference));
    }
    ranks
}

/// The kinds among some types, leaving out `any`.
#[derive(Clone, Copy, PartialEq)]
struct Kinds(u8);

impl Kinds {
    const PRIMITIVE: Self = Self(1);
    const LIST: Self = Self(2);
    const SET: Self = Self(4);
    const MAP: Self = Self(8);
    const TUPLE: Self = Self(16);
    const OBJECT: Self = Self(32);
    const LIST_AND_TUPLE: Self = Self(Self::LIST.0 | Self::TUPLE.0);
    const MAP_AND_OBJECT: Self = Self(Self::MAP.0 | Self::OBJECT.0);

    fn of(types: &[Type]) -> Self {
        let mut kinds = 0;
        for ty in types {
            let kind = match ty {
                Type::Any => continue,
                Type::String | Type::Number | Type::Bool => Self::PRIMITIVE,
                Type::List(_) => Self::LIST,
                Type::Set(_) => Self::SET,
                Type::Map(_) => Self::MAP,
                Type::Tuple(_) => Self::TUPLE,
                Type::Object(_) => Self::OBJECT,
            };
            kinds |= kind.0;
        }
        Self(kinds)
    }

    fn contains(self, kind: Self) -> bool {
        self.0 & kind.0 != 0
    }
}

impl Type {
    /// Whether some value of this type converts to `wanted`.
    pub fn converts_to(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Self::Any, _) | (_, Self::Any) => true,
            _ if self == wanted => true,
            (Self::String, Self::Number | Self::Bool) => true,
            (Self::Number | Self::Bool, Self::String) => true,
            (Self::List(from) | Self::Set(from), Self::List(to) | Self::Set(to))
            | (Self::Map(from), Self::Map(to)) => from.converts_to(to),
            (Self::Tuple(_), Self::List(to) | Self::Set(to)) | (Self::Object(_), Self::Map(to)) => {
                match **to {
                    Self::Any => unify(self.parts()).is_some(),
                    _ => self.parts().iter().all(|part| part.converts_to(to)),
                }
            }
            (Self::Tuple(from), Self::Tuple(to)) => {
                let mut pairs = from.iter().zip(to.iter());
                from.len() == to.len() && pairs.all(|(from, to)| from.converts_to(to))
            }
            (Self::Map(from), Self::Object(to)) => to
                .values()
                .all(|member| member.default.is_some() || from.converts_to(&member.ty)),
            (Self::Object(from), Self::Object(to)) => {
                let are_lazy = from.identity().is_some() && to.identity().is_some();
                are_lazy
                    || to.iter().all(|(name, member)| match from.get(name) {
                        Some(found) => found.ty.converts_to(&member.ty),
                        None => member.default.is_some(),
                    })
            }
            _ => false,
        }
    }

    /// The type of a null or unknown value of this type once it is converted to `wanted`.
    pub(crate) fn converted(&self, wanted: &Type) -> Type {
        if *self == Self::Any || !wanted.has_any() {
            return wanted.without_optionals();
        }

        match (self, wanted) {
            (_, Self::Any) => self.clone(),
            (_, Self::List(element) | Self::Set(element) | Self::Map(element)) => {
                let common = unify(self.parts()).unwrap_or(Self::Any);
                wanted.with_element(common.converted(element))
            }
            (Self::Tuple(from), Self::Tuple(to)) => Self::tuple(
                from.iter()
                    .zip(to.iter())
                    .map(|(from, to)| from.converted(to)),
            ),
            (_, Self::Object(members)) => Self::object(members.iter().map(|(name, member)| {
                let found = self.attribute(name).unwrap_or(&Self::Any);
                (name.clone(), Member::required(found.converted(&member.ty)))
            })),
            _ => wanted.without_optionals(),
        }
    }

    /// The type of `.name` on an object or map.
    pub fn attribute(&self, name: &str) -> Option<&Type> {
        match self {
            Self::Map(element) => Some(element),
            _ => self.members()?.get(name).map(|member| &member.ty),
        }
    }
}
