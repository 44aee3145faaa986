//! `textencodebase64` and `textdecodebase64`, without their Base64.
//!
//! Terraform takes the names of the IANA registry, and the library those of the web, where
//! `ISO-8859-1` and some others mean a wider encoding. Only the names that agree are computed.

use crate::value::outcome::{Outcome, Stop, require};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) fn encode(text: &str, name: &str) -> Outcome<Vec<u8>> {
    let lacks_character = || Stop::bad_argument("the encoding lacks a character of the text");
    let big_endian = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();

    match name.to_ascii_uppercase().as_str() {
        "UTF-16LE" => Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        "UTF-16BE" => Ok(big_endian(text)),
        "UTF-16" if !text.is_empty() => Ok(big_endian(&format!("{BYTE_ORDER_MARK}{text}"))),
        "ISO-8859-1" | "LATIN1" => {
            let bytes: Result<_, _> = text.chars().map(u8::try_from).collect();
            bytes.map_err(|_| lacks_character())
        }
        name => match same_on_the_web(name)?.encode(text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(lacks_character()),
        },
    }
}

pub(super) fn decode(bytes: &[u8], name: &str) -> Outcome<String> {
    let (encoding, bytes) = match (name.to_ascii_uppercase().as_str(), bytes) {
        ("ISO-8859-1" | "LATIN1", _) => return Ok(bytes.iter().copied().map(char::from).collect()),
        ("UTF-16", [0xff, 0xfe, rest @ ..]) => (UTF_16LE, rest),
        ("UTF-16", [0xfe, 0xff, rest @ ..]) => (UTF_16BE, rest),
        ("UTF-16" | "UTF-16BE", _) => (UTF_16BE, bytes),
        ("UTF-16LE", _) => (UTF_16LE, bytes),
        (name, _) => (same_on_the_web(name)?, bytes),
    };

    let (text, _) = encoding.decode_without_bom_handling(bytes);
    require(
        !text.contains(char::REPLACEMENT_CHARACTER),
        "the bytes are not text in this encoding",
    )?;

    // The web fills the gaps of the Windows encodings with control characters.
    if encoding.is_single_byte() && text.contains(|mark| ('\u{80}'..'\u{a0}').contains(&mark)) {
        return Err(Stop::not_computed("textdecodebase64"));
    }
    Ok(text.into_owned())
}

fn same_on_the_web(name: &str) -> Outcome<&'static Encoding> {
    if let Some(encoding) = Encoding::for_label(name.as_bytes())
        && encoding.name().eq_ignore_ascii_case(name)
        && (name == "UTF-8" || name.starts_with("WINDOWS-125") || name.starts_with("ISO-8859-"))
    {
        return Ok(encoding);
    }
    Err(Stop::not_computed("encoding"))
}
