//! Encodings and hashes.

use super::{json, yaml};
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::types::{Member, Type};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::Digest;
use smol_str::SmolStr;
use std::collections::BTreeSet;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let [argument] = arguments else {
        return Ok(None);
    };

    let text = || argument.to_text();
    Ok(Some(match name {
        "base64encode" => Value::string(BASE64_STANDARD.encode(&*text()?)),
        "base64decode" => Value::string(decode_base64(&text()?)?),
        "csvdecode" => decode_csv(&text()?)?,
        "jsondecode" => json::decode(&text()?)?,
        "jsonencode" => Value::string(json::encode(argument)?),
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

fn decode_base64(text: &str) -> Outcome<String> {
    let bytes = match BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
        Ok(bytes) => bytes,
        // Terraform overlooks stray bits at the end.
        Err(base64::DecodeError::InvalidLastSymbol(..)) => {
            return Err(Stop::not_computed("base64decode"));
        }
        Err(_) => return Err(Stop::bad_argument("the text is not Base64")),
    };
    String::from_utf8(bytes).map_err(|_| Stop::bad_argument("the decoded text is not UTF-8"))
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
