//! Values, and what can be said of one without looking inside it.
//!
//! A value can carry [`Marks`], which say why it must not be shown, and it can be *loose*: the
//! content is right, but the type may differ, because Terraform converts the value to suit another whose type
//! we do not know. A loose `1` may really be `"1"`, and a loose tuple a list. On an unknown value,
//! it says that the type is an approximation. The parts of a known collection have their own marks.

mod access;
mod choice;
mod convert;
mod digest;
mod equality;
pub(crate) mod fault;
pub(crate) mod marks;
mod measure;
mod mismatch;
pub(crate) mod number;
pub(crate) mod outcome;
pub(crate) mod reconcile;
mod render;
pub(crate) mod sameness;
mod set;
pub(crate) mod size_limit;
pub(crate) mod term;
pub(crate) mod text_term;
pub(crate) mod types;

use iac_syntax::MAX_NESTING;
use marks::Marks;
use measure::Measure;
use number::Number;
use outcome::Cause;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use term::Term;
use types::{Member, Type};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A type of more nodes than this is not kept for an unknown value.
const MAX_UNKNOWN_TYPE_NODES: usize = 10_000;

/// The attributes of an object, or the elements of a map.
pub type Entries = BTreeMap<SmolStr, Value>;

/// A value, which may be unknown in whole or in part. Cheap to clone.
///
/// Make and read values through the methods, which keep track of marks. `==` compares what is
/// stored, and is not the language's operator.
#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown(Arc<Unknown>),
    Null(Type),
    Bool(bool),
    Number(Number),
    String(SmolStr),
    Sequence(Arc<Sequence>),
    Mapping(Arc<Mapping>),
    /// Never directly around another `Sensitive`.
    Sensitive(Marks, Arc<Value>),
    /// Never directly around another mark.
    Loose(Arc<Value>),
}

/// What is known of an unknown value.
#[derive(PartialEq)]
pub struct Unknown {
    ty: Type,
    cause: Cause,
    term: Option<Arc<Term>>,
}

/// A tuple, list or set.
pub struct Sequence {
    items: Vec<Value>,
    /// A tuple's is worked out on first use.
    ty: OnceLock<Type>,
    measure: Measure,
    learnt: Learnt,
}

/// An object or map.
pub struct Mapping {
    entries: Entries,
    /// An object's is worked out on first use.
    ty: OnceLock<Type>,
    /// Set on a partial object: why its other attributes are unknown.
    rest: Option<Cause>,
    measure: Measure,
    learnt: Learnt,
}

/// What walks over a collection have found. Large settings are asked the same again and again.
#[derive(Default)]
struct Learnt {
    digest: OnceLock<u64>,
    /// An unknown value that stands for every element.
    element: OnceLock<Box<Value>>,
}

impl Value {
    /// A value of which only the type is known.
    pub fn unknown(ty: Type, cause: Cause) -> Self {
        // Types can double at each step by sharing, with no value growing to stop them.
        let summary = ty.summary();
        let ty = if summary.nodes > MAX_UNKNOWN_TYPE_NODES || summary.depth > MAX_NESTING {
            Type::Any
        } else {
            ty.without_optionals()
        };
        Self::Unknown(Arc::new(Unknown {
            ty,
            cause,
            term: None,
        }))
    }

    /// A null of this type. The literal `null` is of type `Any`.
    pub fn null(ty: Type) -> Self {
        Self::Null(ty.without_optionals())
    }

    /// A number such as a count or an index.
    pub fn integer(value: i64) -> Self {
        Self::Number(Number::integer(value))
    }

    /// A string. Its text is normalised, as Terraform does.
    pub fn string(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        Self::String(
            if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
                text.into()
            } else {
                text.nfc().collect()
            },
        )
    }

    /// A tuple of these items.
    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::sequence(None, items.into_iter().collect())
    }

    /// An object with these attributes.
    pub fn object(entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Self {
        Self::mapping(None, sorted(entries.into_iter().collect()), None)
    }

    /// The same, without the copy.
    pub(crate) fn of_entries(entries: Entries) -> Self {
        Self::mapping(None, entries, None)
    }

    /// An object that exists, of which only `known` is known, such as a resource instance. Any
    /// other attribute is unknown for `cause`, and never a fault. `ty` may be `Any`.
    pub fn partial(
        ty: Type,
        known: impl IntoIterator<Item = (SmolStr, Value)>,
        cause: Cause,
    ) -> Self {
        Self::mapping(Some(ty), sorted(known.into_iter().collect()), Some(cause))
    }

    /// The items must be of type `element`.
    pub(crate) fn list(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        Self::sequence(Some(Type::list(element)), items.into_iter().collect())
    }

    /// The values must be of type `element`.
    pub(crate) fn map(element: Type, entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Self {
        Self::mapping(
            Some(Type::map(element)),
            sorted(entries.into_iter().collect()),
            None,
        )
    }

    fn sequence(ty: Option<Type>, items: Vec<Value>) -> Self {
        let measure = match &ty {
            Some(ty) if items.is_empty() => Measure::of_type(ty),
            _ => Measure::around(&items),
        };
        let ty = ty.map(OnceLock::from).unwrap_or_default();
        Self::Sequence(Arc::new(Sequence {
            items,
            ty,
            measure,
            learnt: Learnt::default(),
        }))
    }

    fn mapping(ty: Option<Type>, entries: Entries, rest: Option<Cause>) -> Self {
        let mut measure = match &ty {
            Some(ty) if entries.is_empty() => Measure::of_type(ty),
            _ => Measure::around(entries.values()),
        };
        let key_size = entries.keys().map(|key| key.len() / 16).sum();
        measure.size = measure.size.saturating_add(key_size);

        if rest.is_some() {
            measure.has_unknown = true;
            measure.has_unnamed = true;
            measure.has_open_type = ty.as_ref().is_none_or(Type::has_any);
        }

        let ty = ty.map(OnceLock::from).unwrap_or_default();
        Self::Mapping(Arc::new(Mapping {
            entries,
            ty,
            rest,
            measure,
            learnt: Learnt::default(),
        }))
    }

    /// Its type, which a collection remembers.
    pub fn ty(&self) -> Type {
        match self {
            Self::Unknown(unknown) => unknown.ty.clone(),
            Self::Null(ty) => ty.clone(),
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Sequence(sequence) => sequence.ty().clone(),
            Self::Mapping(mapping) => mapping.ty().clone(),
            Self::Sensitive(_, inner) | Self::Loose(inner) => inner.ty(),
        }
    }

    /// Whether the value as a whole is unknown. A partial object is not.
    pub fn is_unknown(&self) -> bool {
        matches!(self.unmarked(), Self::Unknown(_))
    }

    /// Whether it is known to be null.
    pub fn is_null(&self) -> bool {
        matches!(self.unmarked(), Self::Null(_))
    }

    /// Whether it is a known collection without elements or attributes.
    pub fn is_empty_collection(&self) -> bool {
        self.items().is_ok_and(<[_]>::is_empty) || self.entries().is_ok_and(Entries::is_empty)
    }

    /// Whether it is a known set.
    pub fn is_set(&self) -> bool {
        matches!(self.collection_type(), Some(Type::Set(_)))
    }

    /// Whether its type in Terraform may differ from [`Self::ty`].
    pub fn is_loose(&self) -> bool {
        matches!(self.disclosed(), Self::Loose(_))
    }

    /// Whether any part is unknown.
    #[inline]
    pub fn has_unknown(&self) -> bool {
        self.measure().has_unknown
    }

    /// Why the first unknown part is unknown.
    pub fn cause(&self) -> Option<&Cause> {
        if !self.has_unknown() {
            return None;
        }
        match self.unmarked() {
            Self::Unknown(unknown) => Some(&unknown.cause),
            Self::Sequence(sequence) => sequence.items.iter().find_map(Self::cause),
            Self::Mapping(mapping) => {
                let rest = mapping.rest.as_ref();
                rest.or_else(|| mapping.entries.values().find_map(Self::cause))
            }
            _ => None,
        }
    }

    /// The address of a shared collection, by which work on it can be remembered while it lives.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::Sequence(sequence) => Some(Arc::as_ptr(sequence).addr()),
            Self::Mapping(mapping) => Some(Arc::as_ptr(mapping).addr()),
            Self::Sensitive(_, inner) | Self::Loose(inner) => {
                inner.identity().map(|_| Arc::as_ptr(inner).addr())
            }
            _ => None,
        }
    }

    /// Marks it loose, though not its parts.
    pub fn loose_if(self, is_loose: bool) -> Self {
        if !is_loose {
            return self;
        }
        match &self {
            // Nothing that a string is unified with changes its type.
            Self::Loose(_) | Self::String(_) => self,
            Self::Unknown(unknown) if unknown.ty == Type::Any => self,
            Self::Sensitive(marks, inner) => Self::clone(inner).loose_if(true).marked(*marks),
            _ => Self::Loose(Arc::new(self)),
        }
    }

    /// The value under its outer marks.
    #[inline]
    pub fn unmarked(&self) -> &Value {
        self.disclosed().firm()
    }

    /// The value under an outer loose mark, unless it is sensitive.
    pub(crate) fn firm(&self) -> &Value {
        match self {
            Self::Loose(inner) => inner,
            _ => self,
        }
    }

    /// The value with a loose mark at every depth.
    pub(crate) fn loosened(&self) -> Value {
        let loosened = self.unmarked().map_parts(Self::loosened).loose_if(true);
        loosened.marked(self.marks())
    }

    /// A copy of a collection, with its parts changed in a way that keeps their types.
    fn map_parts(&self, change: impl Fn(&Value) -> Value) -> Value {
        match self {
            Self::Sequence(sequence) => {
                let items = sequence.items.iter().map(change).collect();
                Self::sequence(sequence.ty.get().cloned(), items)
            }
            Self::Mapping(mapping) => {
                let keys = mapping.entries.keys().cloned();
                let entries = sorted(keys.zip(mapping.entries.values().map(change)).collect());
                Self::mapping(mapping.ty.get().cloned(), entries, mapping.rest.clone())
            }
            _ => self.clone(),
        }
    }

    /// The type of a known list, set or map.
    pub(crate) fn collection_type(&self) -> Option<&Type> {
        let ty = match self.unmarked() {
            Self::Sequence(sequence) => sequence.ty.get(),
            Self::Mapping(mapping) => mapping.ty.get(),
            _ => None,
        };
        ty.filter(|ty| ty.element().is_some())
    }

    /// Whether it is the literal `null`, which has no type.
    pub(crate) fn is_bare_null(&self) -> bool {
        matches!(self.disclosed(), Self::Null(Type::Any))
    }

    /// Whether it was made by [`Self::partial`].
    pub fn is_partial(&self) -> bool {
        matches!(self.unmarked(), Self::Mapping(mapping) if mapping.rest.is_some())
    }

    /// Whether the type of any part is only an approximation.
    pub fn has_loose(&self) -> bool {
        self.measure().has_loose
    }

    /// Whether any part may have another type in Terraform than it has here.
    pub fn has_doubtful_type(&self) -> bool {
        let measure = self.measure();
        measure.has_loose || measure.has_open_type
    }

    /// How many items or known entries it has.
    pub(crate) fn part_count(&self) -> usize {
        match self.unmarked() {
            Self::Sequence(sequence) => sequence.items.len(),
            Self::Mapping(mapping) => mapping.entries.len(),
            _ => 0,
        }
    }

    fn learnt(&self) -> Option<&Learnt> {
        match self.unmarked() {
            Self::Sequence(sequence) => Some(&sequence.learnt),
            Self::Mapping(mapping) => Some(&mapping.learnt),
            _ => None,
        }
    }

    /// In elements, and pieces of text of 16 bytes. What it shares counts each time.
    pub fn size(&self) -> usize {
        self.measure().size
    }

    pub(crate) fn depth(&self) -> u32 {
        self.measure().depth
    }
}

/// Collecting into the map itself would compile a whole sort for each kind of iterator.
#[inline(never)]
fn sorted(pairs: Vec<(SmolStr, Value)>) -> Entries {
    pairs.into_iter().collect()
}

impl Sequence {
    fn ty(&self) -> &Type {
        self.ty
            .get_or_init(|| Type::tuple(self.items.iter().map(Value::ty)))
    }
}

impl Mapping {
    fn ty(&self) -> &Type {
        self.ty.get_or_init(|| {
            let members = self
                .entries
                .values()
                .map(|value| Member::required(value.ty()));
            Type::object(self.entries.keys().cloned().zip(members))
        })
    }
}

impl PartialEq for Sequence {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.items == other.items && self.ty() == other.ty())
    }
}

impl PartialEq for Mapping {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.entries == other.entries && self.rest == other.rest && self.ty() == other.ty())
    }
}
