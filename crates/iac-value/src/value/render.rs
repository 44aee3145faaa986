//! Values as text for people. Sensitive parts never appear.

use super::types::Type;
use super::{Entries, Value};
use iac_syntax::{is_identifier, quote};
use std::fmt;

impl Value {
    /// The value in HCL on one line, cut after about `limit` bytes.
    pub fn render(&self, limit: usize) -> String {
        let mut text = String::new();
        self.write(&mut text, limit);

        if text.len() > limit {
            text.truncate(text.floor_char_boundary(limit));
            text.push('…');
        }
        text
    }

    fn write(&self, text: &mut String, limit: usize) {
        match self {
            Self::Unknown(_) => text.push_str("(unknown)"),
            Self::Sensitive(..) => text.push_str("(sensitive)"),
            Self::Loose(inner) => inner.write(text, limit),
            Self::Null(_) => text.push_str("null"),
            Self::Bool(value) => text.push_str(&value.to_string()),
            Self::Number(number) => text.push_str(&number.to_text()),
            Self::String(string) => {
                text.push_str(&quote(&string[..string.ceil_char_boundary(limit)]));
            }
            Self::Sequence(sequence) => write_items(&sequence.items, text, limit),
            Self::Mapping(mapping) => write_entries(&mapping.entries, text, limit),
        }
    }
}

fn write_items(items: &[Value], text: &mut String, limit: usize) {
    text.push('[');
    for (index, item) in items.iter().enumerate() {
        if text.len() > limit {
            return;
        }
        if index > 0 {
            text.push_str(", ");
        }
        item.write(text, limit);
    }
    text.push(']');
}

fn write_entries(entries: &Entries, text: &mut String, limit: usize) {
    if entries.is_empty() {
        text.push_str("{}");
        return;
    }

    for (index, (key, value)) in entries.iter().enumerate() {
        if text.len() > limit {
            return;
        }
        text.push_str(if index == 0 { "{ " } else { ", " });
        text.push_str(&label(key));
        value.write(text, limit);
    }
    text.push_str(" }");
}

impl Type {
    /// The type as a constraint on one line, cut after about `limit` bytes.
    pub fn render(&self, limit: usize) -> String {
        let mut text = String::new();
        self.write(&mut text, limit);
        text
    }

    fn write(&self, text: &mut String, limit: usize) {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                text.push_str(match self {
                    Self::List(_) => "list(",
                    Self::Set(_) => "set(",
                    _ => "map(",
                });
                element.write(text, limit);
                text.push(')');
            }
            Self::Tuple(elements) => {
                text.push_str("tuple([");
                let parts = elements.iter().map(|element| (String::new(), element));
                write_types(parts, text, limit);
                text.push_str("])");
            }
            Self::Object(members) if members.is_empty() => text.push_str("object({})"),
            Self::Object(members) => {
                text.push_str("object({ ");
                let parts = members
                    .iter()
                    .map(|(name, member)| (label(name), &member.ty));
                write_types(parts, text, limit);
                text.push_str(" })");
            }
            _ => text.push_str(&self.to_string()),
        }
    }
}

fn write_types<'a>(
    parts: impl Iterator<Item = (String, &'a Type)>,
    text: &mut String,
    limit: usize,
) {
    for (index, (label, ty)) in parts.enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        if text.len() > limit {
            text.push('…');
            return;
        }
        text.push_str(&label);
        ty.write(text, limit);
    }
}

/// `key = `
fn label(key: &str) -> String {
    if is_identifier(key) {
        format!("{key} = ")
    } else {
        format!("{} = ", quote(key))
    }
}

/// Hides sensitive parts, as everything else does.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.render(1000), self.ty())
    }
}
