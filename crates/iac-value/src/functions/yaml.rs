//! `yamldecode`. Terraform reads plain scalars much as YAML 1.1 does, so they are resolved here, not by the library.

use crate::{Entries, Fault, Outcome, Value, afford};
use iac_syntax::MAX_NESTING;
use std::collections::HashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

struct Decoder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Value>,
}

/// Parsers differ on what is malformed, so a failure is unknown rather than an error that `try` would catch.
pub(super) fn decode(text: &str) -> Outcome {
    let parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let mut decoder = Decoder {
        parser,
        anchors: HashMap::new(),
    };
    let (Event::StreamStart, Event::DocumentStart) = (decoder.next()?, decoder.next()?) else {
        return Err(Fault::Unknown);
    };
    let first = decoder.next()?;
    let value = decoder.node(first, 0)?;
    if (decoder.next()?, decoder.next()?) == (Event::DocumentEnd, Event::StreamEnd) {
        Ok(value)
    } else {
        Err(Fault::Invalid)
    }
}

impl Decoder<'_> {
    fn next(&mut self) -> Outcome<Event> {
        self.parser
            .next_token()
            .map(|(event, _)| event)
            .map_err(|_| Fault::Unknown)
    }

    fn node(&mut self, event: Event, depth: u32) -> Outcome {
        let (value, anchor) = match event {
            _ if depth > MAX_NESTING => return Err(Fault::OverBudget),
            Event::Alias(anchor) => {
                return self.anchors.get(&anchor).cloned().ok_or(Fault::Unknown);
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain_scalar(&text), anchor),
            Event::Scalar(text, _, anchor, None) => (Value::string(text), anchor),
            Event::Scalar(text, _, anchor, Some(tag)) if tag.suffix == "str" => {
                (Value::string(text), anchor)
            }
            Event::SequenceStart(anchor, None) => (self.sequence(depth)?, anchor),
            Event::MappingStart(anchor, None) => (self.mapping(depth)?, anchor),
            _ => return Err(Fault::Unknown),
        };
        afford(value.size())?;
        self.anchors.insert(anchor, value.clone());
        Ok(value)
    }

    fn sequence(&mut self, depth: u32) -> Outcome {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: u32) -> Outcome {
        let mut entries = Entries::new();
        loop {
            let key = self.next()?;
            if key == Event::MappingEnd {
                return Ok(Value::object(entries));
            }
            let is_merge =
                matches!(&key, Event::Scalar(text, TScalarStyle::Plain, ..) if text == "<<");
            let key = self.node(key, depth + 1)?;
            let value = self.next().and_then(|event| self.node(event, depth + 1))?;
            if is_merge {
                entries.extend(value.entries().map_err(|_| Fault::Unknown)?.clone());
            } else {
                entries.insert(key.to_text()?, value);
            }
        }
    }
}

fn plain_scalar(text: &str) -> Value {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_date = text.len() >= 8
        && text.as_bytes()[4] == b'-'
        && text.bytes().take(4).all(|byte| byte.is_ascii_digit());
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            Value::string(text)
        }
        // Dates are rewritten, and the rarer spellings of numbers differ between releases.
        _ if is_date
            || ["0x", "0o", "0b", ".inf", ".nan"]
                .iter()
                .any(|form| unsigned.to_lowercase().starts_with(form)) =>
        {
            Value::Unknown
        }
        _ if text.contains('_') && text.replace('_', "").parse::<f64>().is_ok() => Value::Unknown,
        _ => text
            .parse()
            .map_or_else(|_| Value::string(text), Value::number),
    }
}
