//! `jsondecode` and `jsonencode`.

use crate::value::number::Number;
use crate::value::outcome::{Outcome, Stop};
use crate::value::types::Type;
use crate::value::{Entries, Value};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// Each level reads the text below it again.
const MAX_DEPTH: u32 = 64;

pub(super) fn decode(text: &str) -> Outcome {
    // Raw values keep the digits of numbers, which a float would lose.
    match serde_json::from_str(text) {
        Ok(raw) => decode_raw(raw, 0),
        // Terraform overlooks some text after the value.
        Err(error) if error.to_string().starts_with("trailing characters") => Err(inexact()),
        Err(_) => Err(Stop::bad_argument("the text is not JSON")),
    }
}

fn decode_raw(raw: &RawValue, depth: u32) -> Outcome {
    if depth > MAX_DEPTH {
        return Err(inexact());
    }

    let text = raw.get();
    match text.as_bytes().first() {
        Some(b'n') => Ok(Value::null(Type::Any)),
        Some(b't' | b'f') => Ok(Value::Bool(text == "true")),
        Some(b'"') => parse::<String>(text).map(Value::string),
        Some(b'[') => {
            let items = parse::<Vec<&RawValue>>(text)?.into_iter();
            let items = items.map(|item| decode_raw(item, depth + 1));
            Ok(Value::tuple(items.collect::<Outcome<Vec<_>>>()?))
        }
        Some(b'{') => {
            let mut entries = Entries::new();
            for (key, raw) in parse::<Properties>(text)?.0 {
                let value = decode_raw(raw, depth + 1)?;
                let ty = value.ty();
                // Terraform takes the last of a repeated key, but not if the types differ.
                let earlier = entries.insert(Value::string(key).to_text()?, value);
                if earlier.is_some_and(|earlier| earlier.ty() != ty) {
                    return Err(inexact());
                }
            }
            Ok(Value::of_entries(entries))
        }
        _ => Number::parse(text).map(Value::Number),
    }
}

/// The text is well formed by now, so a failure is a limit of the library.
fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Outcome<T> {
    serde_json::from_str(text).map_err(|_| inexact())
}

fn inexact() -> Stop {
    Stop::not_computed("jsondecode")
}

/// The properties of an object, repeats included.
#[derive(Default)]
struct Properties<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Properties<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Properties<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(property) = object.next_entry()? {
            self.0.push(property);
        }
        Ok(self)
    }
}

/// JSON exactly as Terraform writes it.
pub(super) fn encode(value: &Value) -> Outcome<String> {
    Ok(match value.firm() {
        Value::Null(_) => "null".to_owned(),
        Value::String(text) => encode_string(text),
        Value::Sequence(_) => {
            let items: Vec<String> = value.items()?.iter().map(encode).collect::<Outcome<_>>()?;
            format!("[{}]", items.join(","))
        }
        Value::Mapping(_) => {
            let mut properties = Vec::new();
            for (key, entry) in value.entries()? {
                properties.push(format!("{}:{}", encode_string(key), encode(entry)?));
            }
            format!("{{{}}}", properties.join(","))
        }
        // It may really be a string.
        _ if value.is_loose() => return Err(Stop::not_computed("jsonencode")),
        _ => value.to_text()?.into(),
    })
}

/// Some characters are escaped for the sake of HTML.
pub(super) fn encode_string(text: &str) -> String {
    let mut json = serde_json::Value::from(text).to_string();
    for character in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        if json.contains(character) {
            json = json.replace(character, &format!("\\u{:04x}", u32::from(character)));
        }
    }
    json
}
