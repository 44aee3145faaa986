//! Values as text for people. Sensitive parts never appear.

use crate::Value;
use iac_syntax::{is_identifier, quote};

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
        type Member<'a> = (Option<&'a str>, &'a Value);
        let (brackets, members): (_, Box<dyn Iterator<Item = Member>>) = match self {
            Self::Unknown => return text.push_str("(unknown)"),
            Self::Sensitive(_) => return text.push_str("(sensitive)"),
            Self::Null => return text.push_str("null"),
            Self::Bool(value) => return text.push_str(&value.to_string()),
            Self::Number(number) => return text.push_str(&number.to_string()),
            Self::String(string) => {
                return text.push_str(&quote(&string[..string.ceil_char_boundary(limit)]));
            }
            Self::Sequence(_, items) => {
                (["[", "]"], Box::new(items.iter().map(|item| (None, item))))
            }
            Self::Mapping(_, entries) if entries.is_empty() => return text.push_str("{}"),
            Self::Mapping(_, entries) => (
                ["{ ", " }"],
                Box::new(
                    entries
                        .iter()
                        .map(|(key, value)| (Some(key.as_str()), value)),
                ),
            ),
        };
        text.push_str(brackets[0]);
        for (index, (key, value)) in members.enumerate() {
            if text.len() > limit {
                return;
            }
            text.push_str(if index == 0 { "" } else { ", " });
            if let Some(key) = key {
                text.push_str(&if is_identifier(key) {
                    key.to_owned()
                } else {
                    quote(key)
                });
                text.push_str(" = ");
            }
            value.write(text, limit);
        }
        text.push_str(brackets[1]);
    }
}
