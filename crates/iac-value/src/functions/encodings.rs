use super::yaml;
use crate::{Fault, Outcome, Value, require};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;
use sha2::Digest;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let [argument] = arguments else {
        return Ok(None);
    };
    let text = || argument.to_text();
    Ok(Some(match name {
        "base64encode" => Value::string(BASE64_STANDARD.encode(&*text()?)),
        "base64decode" => {
            let bytes = BASE64_STANDARD
                .decode(text()?.replace(['\r', '\n'], ""))
                .map_err(|_| Fault::Invalid)?;
            Value::string(String::from_utf8(bytes).map_err(|_| Fault::Invalid)?)
        }
        "csvdecode" => csv_rows(&text()?)?,
        "jsondecode" => match serde_json::from_str(&text()?) {
            Ok(json) => from_json(&json),
            // These are limits of serde_json, not faults of the text.
            Err(error)
                if ["recursion", "range", "escape"]
                    .iter()
                    .any(|word| error.to_string().contains(word)) =>
            {
                Value::Unknown
            }
            Err(_) => return Err(Fault::Invalid),
        },
        "jsonencode" => Value::string(json_text(argument)?),
        "yamldecode" => yaml::decode(&text()?)?,
        "urlencode" => {
            let encoded: String = form_urlencoded::byte_serialize(text()?.as_bytes()).collect();
            Value::string(encoded.replace('*', "%2A").replace("%7E", "~"))
        }
        "md5" => Value::string(hex::encode(md5::Md5::digest(&*text()?))),
        "sha1" => Value::string(hex::encode(sha1::Sha1::digest(&*text()?))),
        "sha256" => Value::string(hex::encode(sha2::Sha256::digest(&*text()?))),
        "sha512" => Value::string(hex::encode(sha2::Sha512::digest(&*text()?))),
        _ => return Ok(None),
    }))
}

fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => number.as_f64().map_or(Value::Unknown, Value::number),
        Json::String(text) => Value::string(text),
        Json::Array(items) => Value::tuple(items.iter().map(from_json)),
        Json::Object(entries) => Value::object(
            entries
                .iter()
                .map(|(key, value)| (key.into(), from_json(value))),
        ),
    }
}

/// JSON exactly as Terraform writes it, which escapes some characters for HTML.
pub(super) fn json_text(value: &Value) -> Outcome<String> {
    let string = |text: &str| {
        let escape =
            |json: String, each: char| json.replace(each, &format!("\\u{:04x}", each as u32));
        ['<', '>', '&', '\u{2028}', '\u{2029}']
            .into_iter()
            .fold(Json::from(text).to_string(), escape)
    };
    Ok(match value {
        Value::Null => "null".to_owned(),
        Value::String(text) => string(text),
        Value::Sequence(_, items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(json_text)
                    .collect::<Outcome<Vec<_>>>()?
                    .join(",")
            )
        }
        Value::Mapping(_, entries) => {
            let members = entries
                .iter()
                .map(|(key, value)| Ok(format!("{}:{}", string(key), json_text(value)?)));
            format!("{{{}}}", members.collect::<Outcome<Vec<_>>>()?.join(","))
        }
        _ => value.to_text()?.into(),
    })
}

fn csv_rows(text: &str) -> Outcome {
    // Terraform keeps a byte order mark in the first name, and refuses stray quotes; the library does neither.
    if text.starts_with('\u{feff}') || text.matches('"').count() % 2 == 1 {
        return Err(Fault::Unknown);
    }
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names = reader.headers().map_err(|_| Fault::Invalid)?.clone();
    require(
        !names.is_empty()
            && names
                .iter()
                .collect::<std::collections::BTreeSet<_>>()
                .len()
                == names.len(),
    )?;
    let rows = reader.records().map(|row| {
        let row = row.map_err(|_| Fault::Invalid)?;
        Ok(Value::object(
            names
                .iter()
                .map(Into::into)
                .zip(row.iter().map(Value::string)),
        ))
    });
    Ok(Value::list(rows.collect::<Outcome<Vec<_>>>()?))
}
