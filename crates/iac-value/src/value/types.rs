//! The one kind of type: of values, of constraints and of schemas.
//!
//! Types share their parts, and a schema's can expand to millions of nodes. So each tuple and
//! object keeps a `Summary`, and nothing walks a lazy object further than another type leads it.

mod unify;

pub(crate) use unify::{unify, unify_in_doubt};

use super::Value;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

/// A type constraint, or the type of a value. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Any,
    String,
    Number,
    Bool,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<TupleType>),
    Object(Arc<ObjectType>),
}

/// The attributes of an object type.
pub type Members = BTreeMap<SmolStr, Member>;

/// An attribute of an object type.
#[derive(Clone, Debug)]
pub struct Member {
    pub ty: Type,
    /// Present, if only as null, when the attribute is optional.
    pub default: Option<Value>,
    /// Like what follows, no part of equality.
    pub description: SmolStr,
    /// Whether a provider holds it sensitive.
    pub is_sensitive: bool,
    /// Whether only a provider sets it.
    pub is_read_only: bool,
}

/// The element types of a tuple, as a slice.
#[derive(Debug)]
pub struct TupleType {
    elements: Vec<Type>,
    summary: Summary,
}

/// The [`Members`] of an object.
pub struct ObjectType(ObjectForm);

enum ObjectForm {
    Listed {
        members: Members,
        summary: Summary,
        without_optionals: OnceLock<Type>,
    },
    Lazy {
        identity: u64,
        members: LazyLock<Members, Box<dyn FnOnce() -> Members + Send>>,
    },
}

/// What would otherwise take a deep walk to learn. A lazy object counts as a leaf.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub(crate) nodes: usize,
    pub(crate) depth: u32,
    pub(crate) has_any: bool,
    pub(crate) has_lazy: bool,
    pub(crate) has_optional: bool,
    /// Some optional attribute has a default other than null.
    pub(crate) has_default: bool,
}

impl Type {
    /// `list(element)`.
    pub fn list(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    /// `set(element)`.
    pub fn set(element: Type) -> Self {
        Self::Set(Arc::new(element))
    }

    /// `map(element)`.
    pub fn map(element: Type) -> Self {
        Self::Map(Arc::new(element))
    }

    /// A tuple of these elements.
    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        let elements: Vec<Type> = elements.into_iter().collect();
        let summary = Summary::around(&elements);
        Self::Tuple(Arc::new(TupleType { elements, summary }))
    }

    /// An object with these attributes.
    pub fn object(members: impl IntoIterator<Item = (SmolStr, Member)>) -> Self {
        Self::listed(members.into_iter().collect())
    }

    /// Not generic, so that the sort behind the map is compiled once.
    fn listed(members: Vec<(SmolStr, Member)>) -> Self {
        let members: Members = members.into_iter().collect();

        let mut summary = Summary::around(members.values().map(|member| &member.ty));
        for default in members
            .values()
            .filter_map(|member| member.default.as_ref())
        {
            summary.has_optional = true;
            summary.has_default |= !default.is_null();
        }

        Self::Object(Arc::new(ObjectType(ObjectForm::Listed {
            members,
            summary,
            without_optionals: OnceLock::new(),
        })))
    }

    /// An object that is expanded one level, on first use. Two lazy objects are equal exactly
    /// when their `identity` is, so comparing them expands neither.
    pub fn lazy_object(identity: u64, expand: impl FnOnce() -> Members + Send + 'static) -> Self {
        Self::Object(Arc::new(ObjectType(ObjectForm::Lazy {
            identity,
            members: LazyLock::new(Box::new(expand)),
        })))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The attributes of an object.
    pub fn members(&self) -> Option<&Members> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether this is `string`, `number` or `bool`.
    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    /// Whether this is a list, set or tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// Whether `any` appears in it, outside lazy objects.
    pub fn has_any(&self) -> bool {
        self.summary().has_any
    }

    /// The types one level down.
    pub(crate) fn parts(&self) -> Vec<Type> {
        match self {
            Self::Tuple(elements) => elements.to_vec(),
            Self::Object(members) => members.values().map(|member| member.ty.clone()).collect(),
            _ => self.element().into_iter().cloned().collect(),
        }
    }

    /// A list, set or map like this one, of other elements.
    pub(crate) fn with_element(&self, element: Type) -> Type {
        match self {
            Self::Set(_) => Self::set(element),
            Self::Map(_) => Self::map(element),
            _ => Self::list(element),
        }
    }

    #[inline]
    pub(crate) fn summary(&self) -> Summary {
        match self {
            Self::Any => Summary {
                has_any: true,
                ..Summary::default()
            },
            Self::String | Self::Number | Self::Bool => Summary::default(),
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                Summary::around([&**element])
            }
            Self::Tuple(tuple) => tuple.summary,
            Self::Object(object) => match &object.0 {
                ObjectForm::Listed { summary, .. } => *summary,
                ObjectForm::Lazy { .. } => Summary {
                    has_lazy: true,
                    ..Summary::default()
                },
            },
        }
    }

    /// The type that values have once they meet this constraint: no attribute is optional.
    pub(crate) fn without_optionals(&self) -> Type {
        if !self.summary().has_optional {
            return self.clone();
        }

        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                self.with_element(element.without_optionals())
            }
            Self::Tuple(elements) => Self::tuple(elements.iter().map(Self::without_optionals)),
            Self::Object(object) => match &object.0 {
                ObjectForm::Listed {
                    members,
                    without_optionals,
                    ..
                } => without_optionals
                    .get_or_init(|| all_required(members))
                    .clone(),
                ObjectForm::Lazy { .. } => self.clone(),
            },
            _ => self.clone(),
        }
    }

    /// Whether it is the type of a provider's block, or of an object in one.
    pub fn is_of_schema(&self) -> bool {
        self.lazy_identity().is_some()
    }

    fn lazy_identity(&self) -> Option<u64> {
        match self {
            Self::Object(object) => object.identity(),
            _ => None,
        }
    }
}

fn all_required(members: &Members) -> Type {
    Type::object(members.iter().map(|(name, member)| {
        let required = Member {
            ty: member.ty.without_optionals(),
            default: None,
            ..member.clone()
        };
        (name.clone(), required)
    }))
}

impl Member {
    /// An attribute that must be given, without a description.
    pub fn required(ty: Type) -> Self {
        Self {
            ty,
            default: None,
            description: SmolStr::default(),
            is_sensitive: false,
            is_read_only: false,
        }
    }
}

impl Summary {
    #[inline(never)]
    fn around<'a>(parts: impl IntoIterator<Item = &'a Type>) -> Self {
        let mut whole = Self::default();
        for part in parts.into_iter().map(Type::summary) {
            whole.nodes = whole.nodes.saturating_add(part.nodes).saturating_add(1);
            whole.depth = whole.depth.max(part.depth + 1);
            whole.has_any |= part.has_any;
            whole.has_lazy |= part.has_lazy;
            whole.has_optional |= part.has_optional;
            whole.has_default |= part.has_default;
        }
        whole
    }
}

impl ObjectType {
    fn identity(&self) -> Option<u64> {
        match self.0 {
            ObjectForm::Listed { .. } => None,
            ObjectForm::Lazy { identity, .. } => Some(identity),
        }
    }
}

impl Deref for TupleType {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        &self.elements
    }
}

impl Deref for ObjectType {
    type Target = Members;

    fn deref(&self) -> &Members {
        match &self.0 {
            ObjectForm::Listed { members, .. } => members,
            ObjectForm::Lazy { members, .. } => members,
        }
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && self.default == other.default
    }
}

impl PartialEq for TupleType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.elements == other.elements
    }
}

impl PartialEq for ObjectType {
    fn eq(&self, other: &Self) -> bool {
        match (self.identity(), other.identity()) {
            (Some(left), Some(right)) => left == right,
            _ => std::ptr::eq(self, other) || **self == **other,
        }
    }
}

impl fmt::Debug for ObjectType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            ObjectForm::Listed { members, .. } => members.fmt(out),
            ObjectForm::Lazy { identity, .. } => write!(out, "lazy {identity}"),
        }
    }
}

/// Shows the outer levels only, to stay short.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Any => out.write_str("any"),
            Self::String => out.write_str("string"),
            Self::Number => out.write_str("number"),
            Self::Bool => out.write_str("bool"),
            Self::List(element) => write!(out, "list({element})"),
            Self::Set(element) => write!(out, "set({element})"),
            Self::Map(element) => write!(out, "map({element})"),
            Self::Tuple(_) => out.write_str("tuple"),
            Self::Object(_) => out.write_str("object"),
        }
    }
}
