//! Reading messages from the client, so that one bad frame costs only itself.

use serde_json::{Value, json};
use std::io::{BufRead, Read};
use tower_lsp::jsonrpc::{Request, Response};

/// Stands in for a message that could not be understood, so that it gets an error for an answer.
pub(super) const MALFORMED: &str = "iac-ls/malformed";

const MAX_HEADER_LINE: u64 = 1 << 16;
const MAX_BODY: u64 = 256 << 20;

/// The next message, in a form that tower-lsp accepts. `None` at the end of the input.
pub(super) fn next_message(input: &mut impl BufRead) -> Option<Value> {
    let length = content_length(input)?;
    let mut body = Vec::new();
    if length > MAX_BODY {
        std::io::copy(&mut input.take(length), &mut std::io::sink()).ok()?;
    } else if input.take(length).read_to_end(&mut body).ok()? as u64 != length {
        return None;
    }
    let text = String::from_utf8_lossy(&body);
    let parsed = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)));
    Some(vetted(parsed.unwrap_or(Value::Null)))
}

/// Skips whatever comes before a header with a length, such as the rest of a frame whose length was wrong.
fn content_length(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input
            .take(MAX_HEADER_LINE)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.trim().is_empty() && length.is_some() => return length,
            None => {}
        }
    }
}

/// An editor's text may hold half a pair. U+FFFD is as long in UTF-16, so positions hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (kept, length) = match unit(rest) {
            Some(0xd800..=0xdbff) if matches!(unit(&rest[6..]), Some(0xdc00..=0xdfff)) => {
                (&rest[..12], 12)
            }
            Some(0xd800..=0xdfff) => ("\\ufffd", 6),
            _ => (
                &rest[..rest.ceil_char_boundary(2)],
                rest.ceil_char_boundary(2),
            ),
        };
        mended += kept;
        rest = &rest[length..];
    }
    mended + rest
}

fn vetted(mut message: Value) -> Value {
    if let Some(members) = message.as_object_mut() {
        let is_shutdown = members
            .get("method")
            .is_some_and(|method| method == "shutdown");
        members.retain(|name, value| {
            !((name == "params" || name == "error") && (value.is_null() || is_shutdown))
        });
        if members.contains_key("id")
            && !members.contains_key("method")
            && !members.contains_key("error")
        {
            members.entry("result").or_insert(Value::Null);
        }
    }
    // lsp-types 0.94 looks for this capability under the wrong name.
    if let Some(workspace) = message
        .pointer_mut("/params/capabilities/workspace")
        .and_then(Value::as_object_mut)
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".to_owned(), diagnostics);
    }
    let is_valid = match message.get("method") {
        Some(method) => {
            method.is_string() && <Request as serde::Deserialize>::deserialize(&message).is_ok()
        }
        None => <Response as serde::Deserialize>::deserialize(&message).is_ok(),
    };
    let id = message
        .get("id")
        .filter(|id| message.get("method").is_some() && (id.is_i64() || id.is_string()));
    if is_valid {
        message
    } else {
        json!({ "jsonrpc": "2.0", "id": id, "method": MALFORMED })
    }
}
