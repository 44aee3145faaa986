use crate::{Fault, Outcome};
use smol_str::SmolStr;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

pub type Entries = BTreeMap<SmolStr, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    String(SmolStr),
    Sequence(SequenceKind, Arc<Measured<Vec<Value>>>),
    Mapping(MappingKind, Arc<Measured<Entries>>),
    Sensitive(Arc<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SequenceKind {
    Tuple,
    List,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MappingKind {
    Object,
    Map,
    /// An object that has unknown attributes beyond those listed, as a resource has.
    Partial,
}

/// A collection with what would otherwise take a deep walk to learn.
#[derive(Debug, PartialEq)]
pub struct Measured<T> {
    items: T,
    measure: Measure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Measure {
    size: usize,
    depth: u32,
    has_unknown: bool,
    has_sensitive: bool,
}

impl<T> Deref for Measured<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.items
    }
}

impl Measure {
    fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        values.map(Value::measure).fold(
            Self {
                size: 1,
                depth: 1,
                ..Self::default()
            },
            |sum, each| Self {
                size: sum.size.saturating_add(each.size),
                depth: sum.depth.max(each.depth + 1),
                has_unknown: sum.has_unknown || each.has_unknown,
                has_sensitive: sum.has_sensitive || each.has_sensitive,
            },
        )
    }
}

/// Integers up to here are exact in an `f64`.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

impl Value {
    /// Text is normalised, as Terraform does.
    pub fn string(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        Self::String(if text.is_ascii() {
            text.into()
        } else {
            text.nfc().collect()
        })
    }

    pub fn number(number: f64) -> Self {
        if number.abs() < MAX_EXACT {
            Self::Number(number)
        } else {
            Self::Unknown
        }
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::sequence(SequenceKind::Tuple, items)
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::sequence(SequenceKind::List, items)
    }

    pub(crate) fn sequence(kind: SequenceKind, items: impl IntoIterator<Item = Value>) -> Self {
        let mut items: Vec<Value> = items.into_iter().collect();
        if kind == SequenceKind::Set {
            let whole = Self::tuple(items.clone());
            if whole.has_unknown() {
                return Self::Unknown;
            }
            if whole.has_sensitive() {
                return Self::sequence(kind, items.iter().map(Self::revealed)).sensitive_if(true);
            }
            items.sort_by(set_order);
            items.dedup();
        }
        Self::Sequence(
            kind,
            Arc::new(Measured {
                measure: Measure::of(items.iter()),
                items,
            }),
        )
    }

    pub fn object(entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Self {
        Self::mapping(MappingKind::Object, entries)
    }

    pub fn mapping(kind: MappingKind, entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Self {
        let items: Entries = entries.into_iter().collect();
        let mut measure = Measure::of(items.values());
        measure.size = measure
            .size
            .saturating_add(items.keys().map(|key| key.len() / 16).sum());
        measure.has_unknown |= kind == MappingKind::Partial;
        Self::Mapping(kind, Arc::new(Measured { items, measure }))
    }

    fn measure(&self) -> Measure {
        match self {
            Self::Sequence(_, items) => items.measure,
            Self::Mapping(_, entries) => entries.measure,
            Self::Sensitive(inner) => Measure {
                has_sensitive: true,
                ..inner.measure()
            },
            Self::String(text) => Measure {
                size: 1 + text.len() / 16,
                ..Measure::default()
            },
            _ => Measure {
                size: 1,
                has_unknown: *self == Self::Unknown,
                ..Measure::default()
            },
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.measure().size
    }

    pub(crate) fn depth(&self) -> u32 {
        self.measure().depth
    }

    pub fn has_unknown(&self) -> bool {
        self.measure().has_unknown
    }

    pub fn has_sensitive(&self) -> bool {
        self.measure().has_sensitive
    }

    pub fn sensitive_if(self, is_sensitive: bool) -> Self {
        if is_sensitive && !matches!(self, Self::Sensitive(_)) {
            Self::Sensitive(Arc::new(self))
        } else {
            self
        }
    }

    /// The value under an outer sensitive mark, and whether there was one.
    pub fn unmarked(&self) -> (&Value, bool) {
        if let Self::Sensitive(inner) = self {
            (inner, true)
        } else {
            (self, false)
        }
    }

    /// The value with no sensitive mark at any depth.
    pub(crate) fn revealed(&self) -> Value {
        match self {
            _ if !self.has_sensitive() => self.clone(),
            Self::Sequence(kind, items) => Self::sequence(*kind, items.iter().map(Self::revealed)),
            Self::Mapping(kind, entries) => Self::mapping(
                *kind,
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), value.revealed())),
            ),
            _ => self.unmarked().0.revealed(),
        }
    }

    /// Why this is not the kind of value that was wanted.
    pub(crate) fn mismatch(&self) -> Fault {
        match self {
            Self::Unknown | Self::Sensitive(_) | Self::Mapping(MappingKind::Partial, _) => {
                Fault::Unknown
            }
            _ => Fault::Invalid,
        }
    }

    pub fn to_text(&self) -> Outcome<SmolStr> {
        match self {
            Self::String(text) => Ok(text.clone()),
            Self::Bool(value) => Ok(value.to_string().into()),
            // Terraform would print far more digits of a fraction such as a third.
            Self::Number(number) if number.fract() != 0.0 && tidy(*number) != Some(*number) => {
                Err(Fault::Unknown)
            }
            Self::Number(number) => Ok(number.to_string().into()),
            _ => Err(self.mismatch()),
        }
    }

    pub(crate) fn to_number(&self) -> Outcome<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::String(text) if !text.eq_ignore_ascii_case("nan") => {
                let number = text.parse().map_err(|_| Fault::Invalid)?;
                if let Self::Number(number) = Self::number(number) {
                    Ok(number)
                } else {
                    Err(Fault::Unknown)
                }
            }
            _ => Err(self.mismatch()),
        }
    }

    pub fn to_integer(&self) -> Outcome<i64> {
        let number = self.to_number()?;
        crate::require(number.fract() == 0.0).map(|()| number as i64)
    }

    pub fn to_bool(&self) -> Outcome<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            Self::String(text) if matches!(text.as_str(), "true" | "1") => Ok(true),
            Self::String(text) if matches!(text.as_str(), "false" | "0") => Ok(false),
            _ => Err(self.mismatch()),
        }
    }

    pub fn items(&self) -> Outcome<&[Value]> {
        if let Self::Sequence(_, items) = self {
            Ok(items)
        } else {
            Err(self.mismatch())
        }
    }

    pub fn entries(&self) -> Outcome<&Entries> {
        match self {
            Self::Mapping(MappingKind::Object | MappingKind::Map, entries) => Ok(entries),
            _ => Err(self.mismatch()),
        }
    }

    /// Keys and values, as a `for` sees them.
    pub(crate) fn pairs(&self) -> Outcome<Vec<(Value, Value)>> {
        Ok(match self {
            Self::Sequence(SequenceKind::Set, items) => items
                .iter()
                .map(|item| (item.clone(), item.clone()))
                .collect(),
            Self::Sequence(_, items) => (0..)
                .map(|index| Self::Number(index.into()))
                .zip(items.iter().cloned())
                .collect(),
            _ => self
                .entries()?
                .iter()
                .map(|(key, value)| (Self::String(key.clone()), value.clone()))
                .collect(),
        })
    }

    pub fn attribute(&self, name: &str) -> Outcome {
        match self {
            Self::Sensitive(inner) => Ok(inner.attribute(name)?.sensitive_if(true)),
            Self::Mapping(_, entries) => entries.get(name).cloned().ok_or(self.mismatch()),
            _ => Err(self.mismatch()),
        }
    }

    pub(crate) fn index(&self, key: &Value) -> Outcome {
        let ((collection, hidden), (key, hidden_key)) = (self.unmarked(), key.unmarked());
        let found = match collection {
            Self::Sequence(SequenceKind::Tuple | SequenceKind::List, items) => {
                usize::try_from(key.to_integer()?)
                    .ok()
                    .and_then(|index| items.get(index))
                    .cloned()
                    .ok_or(Fault::Invalid)?
            }
            Self::Mapping(..) => collection.attribute(&key.to_text()?)?,
            _ => return Err(collection.mismatch()),
        };
        Ok(found.sensitive_if(hidden || hidden_key))
    }
}

/// The short decimal that `number` is within rounding error of, if there is one.
pub(crate) fn tidy(number: f64) -> Option<f64> {
    let rounded: f64 = format!("{number:.11e}").parse().ok()?;
    ((rounded - number).abs() <= number.abs() * 1e-15).then_some(rounded)
}

fn set_order(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Number(left), Value::Number(right)) => left.total_cmp(right),
        (Value::Null, _) | (_, Value::Null) => (*left == Value::Null).cmp(&(*right == Value::Null)),
        _ => sort_key(left).cmp(&sort_key(right)),
    }
}

/// Text whose order is the one in which Terraform lists a set of collections.
fn sort_key(value: &Value) -> String {
    let joined = |values: &mut dyn Iterator<Item = &Value>| {
        values.map(|each| sort_key(each) + ";").collect::<String>()
    };
    match value {
        Value::Bool(value) => if *value { "T" } else { "F" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("{text:?}"),
        Value::Sequence(SequenceKind::Tuple, items) => format!("<{}>", joined(&mut items.iter())),
        Value::Sequence(_, items) => format!("[{}]", joined(&mut items.iter())),
        Value::Mapping(MappingKind::Map, entries) => {
            let pairs: String = entries
                .iter()
                .map(|(key, value)| format!("{key:?}:{};", sort_key(value)))
                .collect();
            format!("{{{pairs}}}")
        }
        Value::Mapping(_, entries) => format!("<{}>", joined(&mut entries.values())),
        _ => "~".to_owned(),
    }
}
