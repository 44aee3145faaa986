//! Reads messages from the client, so that one bad frame costs only itself.
//!
//! The fuzzer compiles this file alone, so it imports nothing from the rest of the server.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::io::{BufRead, Read};
use tower_lsp::jsonrpc::{Request, Response};

/// These stand in for a message that could not be understood, so that it gets an error for an answer.
pub(super) const NOT_JSON: &str = "iac-ls/notJson";
pub(super) const NOT_A_MESSAGE: &str = "iac-ls/notAMessage";
/// A method that we do not have.
const UNKNOWN: &str = "iac-ls/unknown";

const MAX_HEADER_LINE: u64 = 1 << 16;
const MAX_BODY: u64 = 256 << 20;
/// The length of `\uXXXX`.
const ESCAPE_LENGTH: usize = 6;

/// The next message, in a form that tower-lsp accepts. `None` at the end of the input.
pub(super) fn next_message(input: &mut impl BufRead) -> Option<Value> {
    let length = read_content_length(input)?;
    let body = read_body(input, length)?;

    let Some(mut message) = parse(&body) else {
        return Some(json!({ "jsonrpc": "2.0", "id": null, "method": NOT_JSON }));
    };
    if let Some(members) = message.as_object_mut() {
        normalize_empty_members(members);
        rename_optional_request(members);
    }
    rename_diagnostics_capability(&mut message);

    if is_valid(&message) {
        Some(message)
    } else {
        Some(stand_in_for(&message))
    }
}

/// Skips whatever comes before a header with a length, such as the rest of a frame whose length
/// was wrong.
fn read_content_length(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        let mut limited = input.take(MAX_HEADER_LINE);
        if limited.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }

        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

/// A body that is too long is skipped, and counts as empty.
fn read_body(input: &mut impl BufRead, length: u64) -> Option<Vec<u8>> {
    let mut limited = input.take(length);
    if length > MAX_BODY {
        std::io::copy(&mut limited, &mut std::io::sink()).ok()?;
        return Some(Vec::new());
    }

    let mut body = Vec::new();
    limited.read_to_end(&mut body).ok()?;
    if body.len() as u64 != length {
        return None;
    }
    Some(body)
}

fn parse(body: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(body);
    if let Ok(message) = serde_json::from_str(&text) {
        return Some(message);
    }
    serde_json::from_str(&without_lone_surrogates(&text)).ok()
}

/// An editor's text may hold half a pair. U+FFFD is as long in UTF-16, so positions hold.
fn without_lone_surrogates(json: &str) -> String {
    let mut fixed = String::new();
    let mut rest = json;

    while let Some(backslash) = rest.find('\\') {
        fixed.push_str(&rest[..backslash]);
        rest = &rest[backslash..];

        let (replacement, length) = match escaped_unit(rest) {
            Some(0xd800..=0xdbff) if starts_with_low_surrogate(&rest[ESCAPE_LENGTH..]) => {
                (&rest[..2 * ESCAPE_LENGTH], 2 * ESCAPE_LENGTH)
            }
            Some(0xd800..=0xdfff) => ("\\ufffd", ESCAPE_LENGTH),
            _ => {
                // The next character goes along, since it may be a backslash itself.
                let length = rest.ceil_char_boundary(2);
                (&rest[..length], length)
            }
        };
        fixed.push_str(replacement);
        rest = &rest[length..];
    }

    fixed + rest
}

fn starts_with_low_surrogate(text: &str) -> bool {
    matches!(escaped_unit(text), Some(0xdc00..=0xdfff))
}

/// The UTF-16 code unit of the `\uXXXX` that `text` starts with.
fn escaped_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

/// Clients say "nothing" in several ways, of which tower-lsp takes one.
fn normalize_empty_members(members: &mut Map<String, Value>) {
    let is_shutdown = members
        .get("method")
        .is_some_and(|method| method == "shutdown");
    members.retain(|name, value| {
        let is_optional = name == "params" || name == "error";
        let says_nothing = value.is_null() || is_shutdown;
        !(is_optional && says_nothing)
    });

    let is_response = members.contains_key("id") && !members.contains_key("method");
    if is_response && !members.contains_key("error") {
        members.entry("result").or_insert(Value::Null);
    }
}

/// A request whose method starts with `$/` must get `MethodNotFound`, but tower-lsp gives it nothing.
fn rename_optional_request(members: &mut Map<String, Value>) {
    let method = members.get("method").and_then(Value::as_str);
    if members.contains_key("id") && method.is_some_and(|method| method.starts_with("$/")) {
        members.insert("method".to_owned(), UNKNOWN.into());
    }
}

/// lsp-types 0.94 looks for this capability under the wrong name.
fn rename_diagnostics_capability(message: &mut Value) {
    if let Some(Value::Object(workspace)) = message.pointer_mut("/params/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".to_owned(), diagnostics);
    }
}

fn is_valid(message: &Value) -> bool {
    match message.get("method") {
        Some(method) => method.is_string() && Request::deserialize(message).is_ok(),
        None => Response::deserialize(message).is_ok(),
    }
}

/// Keeps the id of a request, so that the client can tell which one failed.
fn stand_in_for(message: &Value) -> Value {
    let id = &message["id"];
    let is_request = message.get("method").is_some() && (id.is_i64() || id.is_string());
    let id = if is_request { id } else { &Value::Null };

    json!({ "jsonrpc": "2.0", "id": id, "method": NOT_A_MESSAGE })
}
