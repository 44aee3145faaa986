//! Values as text for people. Sensitive parts never appear.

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
            Self::Sensitive(_) => text.push_str("(sensitive)"),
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
        if is_identifier(key) {
            text.push_str(key);
        } else {
            text.push_str(&quote(key));
        }
        text.push_str(" = ");
        value.write(text, limit);
    }
    text.push_str(" }");
}

/// Hides sensitive parts, as everything else does.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.render(1000), self.ty())
    }
}
