use crate::{MappingKind, SequenceKind, Value, constant};
use iac_syntax::{Expr, ExprKind};
use smol_str::SmolStr;
use std::collections::BTreeMap;
use std::fmt;

/// A type constraint, or the type of a value. Null and unknown values are of type `Any`.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Any,
    String,
    Number,
    Bool,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(BTreeMap<SmolStr, Member>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub ty: Type,
    /// Present, if only as null, when the attribute is optional.
    pub default: Option<Value>,
}

impl Type {
    /// Reads the `type` of a variable.
    pub fn parse(expr: &Expr) -> Option<Self> {
        let ExprKind::Call(call) = &expr.kind else {
            return match expr.as_keyword()? {
                "any" => Some(Self::Any),
                "string" => Some(Self::String),
                "number" => Some(Self::Number),
                "bool" => Some(Self::Bool),
                "list" => Some(Self::List(Self::Any.into())),
                "map" => Some(Self::Map(Self::Any.into())),
                _ => None,
            };
        };
        let [inner] = &call.arguments[..] else {
            return None;
        };
        match call.name.text.as_str() {
            "list" => Some(Self::List(Self::parse(inner)?.into())),
            "set" => Some(Self::Set(Self::parse(inner)?.into())),
            "map" => Some(Self::Map(Self::parse(inner)?.into())),
            "tuple" => inner
                .as_tuple()?
                .iter()
                .map(Self::parse)
                .collect::<Option<_>>()
                .map(Self::Tuple),
            "object" => {
                let member = |(key, value): &(Expr, Expr)| {
                    Some((
                        key.as_str().or(key.as_keyword())?.into(),
                        Member::parse(value)?,
                    ))
                };
                inner
                    .as_object()?
                    .iter()
                    .map(member)
                    .collect::<Option<_>>()
                    .map(Self::Object)
            }
            _ => None,
        }
    }

    pub fn of(value: &Value) -> Self {
        let common = |values: &mut dyn Iterator<Item = &Value>| {
            Box::new(Self::unify(values.map(Self::of).collect()).unwrap_or(Self::Any))
        };
        match value {
            Value::Unknown | Value::Null | Value::Mapping(MappingKind::Partial, _) => Self::Any,
            Value::Sensitive(inner) => Self::of(inner),
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Sequence(SequenceKind::Tuple, items) => {
                Self::Tuple(items.iter().map(Self::of).collect())
            }
            Value::Sequence(SequenceKind::List, items) => Self::List(common(&mut items.iter())),
            Value::Sequence(SequenceKind::Set, items) => Self::Set(common(&mut items.iter())),
            Value::Mapping(MappingKind::Map, entries) => Self::Map(common(&mut entries.values())),
            Value::Mapping(MappingKind::Object, entries) => Self::Object(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), Member::required(Self::of(value))))
                    .collect(),
            ),
        }
    }

    /// The one type that values of all of these convert to.
    pub(crate) fn unify(mut types: Vec<Type>) -> Option<Type> {
        types.retain(|ty| *ty != Self::Any);
        types.dedup();
        if types.len() <= 1 {
            return Some(types.pop().unwrap_or(Self::Any));
        }
        let all = |test: fn(&Type) -> bool| types.iter().all(test);
        let any = |test: fn(&Type) -> bool| types.iter().any(test);
        let elements =
            || Self::unify(types.iter().flat_map(Self::parts).cloned().collect()).map(Box::new);
        let columns = || {
            let rows: Vec<Vec<&Type>> = types.iter().map(Self::parts).collect();
            (0..rows[0].len())
                .map(|at| Self::unify(rows.iter().map(|row| row[at].clone()).collect()))
                .collect::<Option<Vec<_>>>()
        };
        match &types[0] {
            _ if all(|ty| matches!(ty, Self::String | Self::Number | Self::Bool)) => {
                any(|ty| *ty == Self::String).then_some(Self::String)
            }
            Self::Tuple(first)
                if types
                    .iter()
                    .all(|ty| matches!(ty, Self::Tuple(each) if each.len() == first.len())) =>
            {
                columns().map(Self::Tuple)
            }
            Self::Object(first)
                if types
                    .iter()
                    .all(|ty| matches!(ty, Self::Object(each) if each.keys().eq(first.keys()))) =>
            {
                Some(Self::Object(
                    first
                        .keys()
                        .cloned()
                        .zip(columns()?.into_iter().map(Member::required))
                        .collect(),
                ))
            }
            _ if all(|ty| matches!(ty, Self::Map(_) | Self::Object(_))) => {
                elements().map(Self::Map)
            }
            _ if !all(|ty| matches!(ty, Self::List(_) | Self::Set(_) | Self::Tuple(_))) => None,
            _ if any(|ty| matches!(ty, Self::Set(_))) && !any(|ty| matches!(ty, Self::List(_))) => {
                elements().map(Self::Set)
            }
            _ => elements().map(Self::List),
        }
    }

    pub(crate) fn parts(&self) -> Vec<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => vec![element],
            Self::Tuple(elements) => elements.iter().collect(),
            Self::Object(members) => members.values().map(|member| &member.ty).collect(),
            _ => Vec::new(),
        }
    }
}

impl Member {
    fn required(ty: Type) -> Self {
        Self { ty, default: None }
    }

    fn parse(expr: &Expr) -> Option<Self> {
        let Some(optional) = expr.as_call().filter(|call| call.name.text == "optional") else {
            return Type::parse(expr).map(Self::required);
        };
        let default = optional.arguments.get(1).map_or(Value::Null, constant);
        Some(Self {
            ty: Type::parse(optional.arguments.first()?)?,
            default: Some(default),
        })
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
