//! Encodings.

use super::{charsets, digest, json, yaml, yaml_writer};
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::size_limit::MAX_VALUE_SIZE;
use crate::value::types::{Member, Type};
use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::io::Read;
use uuid::Uuid;

/// Terraform overlooks stray bits at the end.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let text = |index: usize| arguments[index].to_text();
    let bytes = || decode_base64(&text(0)?);

    Ok(Some(match name {
        "base64decode" => utf8(bytes()?)?,
        "base64gunzip" => utf8(gunzip(&bytes()?)?)?,
        "csvdecode" => decode_csv(&text(0)?)?,
        "jsondecode" => json::decode(&text(0)?)?,
        "jsonencode" => Value::string(json::encode(&arguments[0])?),
        "textdecodebase64" => Value::string(charsets::decode(&bytes()?, &text(1)?)?),
        "textencodebase64" => Value::string(BASE64.encode(charsets::encode(&text(0)?, &text(1)?)?)),
        "urldecode" => decode_url(&text(0)?)?,
        "urlencode" => {
            let encoded: String = form_urlencoded::byte_serialize(text(0)?.as_bytes()).collect();
            Value::string(encoded.replace('*', "%2A").replace("%7E", "~"))
        }
        "uuidv5" => {
            let uuid = Uuid::new_v5(&namespace(&text(0)?)?, text(1)?.as_bytes());
            Value::string(uuid.to_string())
        }
        "yamldecode" => yaml::decode(&text(0)?)?,
        "yamlencode" => Value::string(yaml_writer::encode(&arguments[0])?),
        _ => match digest(name) {
            Some(digest) => Value::string(digest(text(0)?.as_bytes())),
            None => return Ok(None),
        },
    }))
}

fn decode_base64(text: &str) -> Outcome<Vec<u8>> {
    let outcome = BASE64.decode(text.replace(['\r', '\n'], ""));
    outcome.map_err(|_| Stop::bad_argument("the text is not Base64"))
}

fn utf8(bytes: Vec<u8>) -> Outcome {
    let text = String::from_utf8(bytes).map(Value::string);
    text.map_err(|_| Stop::bad_argument("the decoded text is not UTF-8"))
}

fn gunzip(bytes: &[u8]) -> Outcome<Vec<u8>> {
    // What is cut off here is too large for a value anyway.
    let limit = 16 * (MAX_VALUE_SIZE as u64 + 1);
    let mut unpacked = Vec::new();

    let mut decoder = flate2::read::MultiGzDecoder::new(bytes).take(limit);
    match decoder.read_to_end(&mut unpacked) {
        Ok(length) if length as u64 == limit => Err(Stop::OverBudget),
        Ok(_) if !bytes.is_empty() => Ok(unpacked),
        _ => Err(Stop::bad_argument("the bytes are not gzip")),
    }
}

fn decode_url(text: &str) -> Outcome {
    let is_escape = |rest: &str| {
        rest.get(..2)
            .is_some_and(|digits| hex::decode(digits).is_ok())
    };
    require(
        text.split('%').skip(1).all(is_escape),
        "a `%` is not followed by two hexadecimal digits",
    )?;

    let spaced = text.replace('+', " ");
    let decoded = percent_encoding::percent_decode_str(&spaced).decode_utf8();
    decoded
        .map(Value::string)
        .map_err(|_| Stop::not_computed("urldecode"))
}

fn namespace(name: &str) -> Outcome<Uuid> {
    match name {
        "dns" => Ok(Uuid::NAMESPACE_DNS),
        "url" => Ok(Uuid::NAMESPACE_URL),
        "oid" => Ok(Uuid::NAMESPACE_OID),
        "x500" => Ok(Uuid::NAMESPACE_X500),
        _ => Uuid::parse_str(name).map_err(|_| {
            Stop::bad_argument("the namespace must be `dns`, `url`, `oid`, `x500` or a UUID")
        }),
    }
}

fn decode_csv(text: &str) -> Outcome {
    // Terraform keeps a byte order mark and a lone carriage return, and refuses stray quotes. The
    // library does none of that.
    let text = text.replace("\r\n", "\n");
    if text.starts_with('\u{feff}') || text.contains('\r') || has_stray_quote(&text) {
        return Err(Stop::not_computed("csvdecode"));
    }

    let malformed = |_| Stop::bad_argument("the text is not CSV");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names: Vec<SmolStr> = reader
        .headers()
        .map_err(malformed)?
        .iter()
        .map(Into::into)
        .collect();
    require(!names.is_empty(), "there is no header line")?;
    require(
        BTreeSet::from_iter(&names).len() == names.len(),
        "two columns have the same name",
    )?;

    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(malformed)?;
        rows.push(Value::object(
            names.iter().cloned().zip(record.iter().map(Value::string)),
        ));
    }

    let members = names
        .into_iter()
        .map(|name| (name, Member::required(Type::String)));
    Ok(Value::list(Type::object(members), rows))
}

/// Whether some quote neither opens a field, closes one, nor is doubled within one.
fn has_stray_quote(text: &str) -> bool {
    let pieces: Vec<&str> = text.split('"').collect();
    let last = pieces.len() - 1;
    let is_stray = |(index, unquoted): (usize, &&str)| {
        let follows_field = index == 0 || unquoted.starts_with([',', '\n']);
        let precedes_field = index == last || unquoted.ends_with([',', '\n']);
        !(unquoted.is_empty() || (follows_field && precedes_field))
    };
    last % 2 == 1 || pieces.iter().enumerate().step_by(2).any(is_stray)
}
