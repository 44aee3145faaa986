//! Sets, and the order in which Terraform lists their elements.

use super::Value;
use super::marks::deep_marks;
use super::outcome::Cause;
use super::types::Type;
use std::collections::BTreeMap;

impl Value {
    /// A set of items of type `element`. It is unknown if which of them are the same is, and
    /// sensitive as a whole if any of them is.
    pub(crate) fn set(element: Type, items: Vec<Value>) -> Self {
        let ty = Type::set(element);
        let marks = deep_marks(&items);

        let set = if let Some(cause) = items.iter().find_map(Self::cause) {
            Self::unknown(ty, cause.clone())
        } else if items.iter().any(Self::has_doubtful_identity) {
            Self::unknown(ty, Cause::NotComputed("toset".into()))
        } else {
            let items = in_set_order(items.iter().map(Self::revealed).collect(), &ty);
            Self::sequence(Some(ty), items)
        };
        set.marked(marks)
    }

    /// Whether we cannot tell which elements a set takes this to be the same as. Terraform keeps
    /// both zeros in a set, though they are equal.
    fn has_doubtful_identity(&self) -> bool {
        match self.unmarked() {
            Self::Number(number) if number.is_zero() && number.has_minus() => true,
            _ => self.has_loose(),
        }
    }

    /// Text that equal values of one type share. Its order is that of a set of collections.
    pub(crate) fn set_key(&self) -> String {
        let mut key = String::new();
        self.write_set_key(&mut key);
        key
    }

    fn write_set_key(&self, key: &mut String) {
        let is_collection = self.collection_type().is_some();
        match self.unmarked() {
            Self::Bool(value) => key.push(if *value { 'T' } else { 'F' }),
            Self::Number(number) => key.push_str(&number.to_general(Some(10))),
            Self::String(text) => write_quoted(text, key),
            Self::Sequence(sequence) => {
                key.push(if is_collection { '[' } else { '<' });
                for item in &sequence.items {
                    item.write_set_key(key);
                    key.push(';');
                }
                key.push(if is_collection { ']' } else { '>' });
            }
            Self::Mapping(mapping) => {
                key.push(if is_collection { '{' } else { '<' });
                for (name, value) in &mapping.entries {
                    if is_collection {
                        write_quoted(name, key);
                        key.push(':');
                    }
                    value.write_set_key(key);
                    key.push(';');
                }
                key.push(if is_collection { '}' } else { '>' });
            }
            _ => key.push('~'),
        }
    }
}

/// Sorts the items of a set of type `ty`, and drops repeats.
fn in_set_order(mut items: Vec<Value>, ty: &Type) -> Vec<Value> {
    if ty.element().is_some_and(Type::is_primitive) {
        items.sort_by(|left, right| match (left, right) {
            (Value::String(left), Value::String(right)) => left.cmp(right),
            (Value::Number(left), Value::Number(right)) => left.compare(right),
            (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
            _ => left.is_null().cmp(&right.is_null()),
        });
        items.dedup();
        return items;
    }

    let mut groups: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for item in items {
        let group = groups.entry(item.set_key()).or_default();
        let is_same = |other: &Value| other.digest() == item.digest() && *other == item;
        if !group.iter().any(is_same) {
            group.push(item);
        }
    }
    groups.into_values().flatten().collect()
}

/// Quotes as Go does, since the escapes take part in the order.
fn write_quoted(text: &str, key: &mut String) {
    key.push('"');
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => key.extend(character.escape_default()),
            '\x07' => key.push_str("\\a"),
            '\x08' => key.push_str("\\b"),
            '\x0b' => key.push_str("\\v"),
            '\x0c' => key.push_str("\\f"),
            _ if character.is_ascii_control() => key.push_str(&format!("\\x{code:02x}")),
            _ if character.is_control() || (character.is_whitespace() && character != ' ') => {
                key.push_str(&format!("\\u{code:04x}"));
            }
            _ => key.push(character),
        }
    }
    key.push('"');
}
