//! `yamldecode`. Terraform reads plain scalars much as YAML 1.1 does, so they are resolved here,
//! not by the library.

use crate::value::number::Number;
use crate::value::outcome::{Outcome, Stop};
use crate::value::size_limit::afford;
use crate::value::types::Type;
use crate::value::{Entries, Value};
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat};
use iac_syntax::MAX_NESTING;
use std::collections::HashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// Parsers differ on what is malformed, so a failure is unknown, not an error for `try` to catch.
pub(super) fn decode(text: &str) -> Outcome {
    let mut decoder = Decoder {
        parser: Parser::new_from_str(text.trim_start_matches('\u{feff}')),
        anchors: HashMap::new(),
        merged_entries: 0,
    };
    let (Event::StreamStart, Event::DocumentStart) = (decoder.next()?, decoder.next()?) else {
        return Err(inexact());
    };

    let first = decoder.next()?;
    let value = decoder.node(first, 0)?;
    if (decoder.next()?, decoder.next()?) != (Event::DocumentEnd, Event::StreamEnd) {
        return Err(Stop::bad_argument("the text has more than one document"));
    }
    Ok(value)
}

struct Decoder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Value>,
    /// An alias shares its value, but `<<` copies it.
    merged_entries: usize,
}

impl Decoder<'_> {
    fn next(&mut self) -> Outcome<Event> {
        let (event, _) = self.parser.next_token().map_err(|_| inexact())?;
        Ok(event)
    }

    fn node(&mut self, event: Event, depth: u32) -> Outcome {
        if depth > MAX_NESTING {
            return Err(Stop::OverBudget);
        }

        let (value, anchor) = match event {
            Event::Alias(anchor) => return self.anchors.get(&anchor).cloned().ok_or_else(inexact),
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain_scalar(&text), anchor),
            Event::Scalar(text, _, anchor, None) => (Value::string(text), anchor),
            Event::Scalar(text, _, anchor, Some(tag)) if tag.suffix == "str" => {
                (Value::string(text), anchor)
            }
            Event::SequenceStart(anchor, None) => (self.sequence(depth)?, anchor),
            Event::MappingStart(anchor, None) => (self.mapping(depth)?, anchor),
            _ => return Err(inexact()),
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
            let event = self.next()?;
            if event == Event::MappingEnd {
                return Ok(Value::of_entries(entries));
            }

            let is_merge =
                matches!(&event, Event::Scalar(text, TScalarStyle::Plain, ..) if text == "<<");
            let key = self.node(event, depth + 1)?;
            let event = self.next()?;
            let value = self.node(event, depth + 1)?;

            if is_merge {
                let merged = value.entries().map_err(|_| inexact())?;
                self.merged_entries += merged.len();
                afford(self.merged_entries)?;

                entries.extend(merged.clone());
            } else {
                entries.insert(key.to_text()?, value);
            }
        }
    }
}

fn plain_scalar(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::null(Type::Any),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ => number_or_string(text).unwrap_or_else(|stop| Value::unknown(Type::Any, stop.cause())),
    }
}

fn number_or_string(text: &str) -> Outcome {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Ok(Value::string(text));
    }

    if let Some(moment) = timestamp(text) {
        return Ok(Value::string(
            moment.to_rfc3339_opts(SecondsFormat::Secs, true),
        ));
    }

    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix)
            && !digits.is_empty()
            && digits.chars().all(|digit| digit.is_digit(radix))
        {
            return i64::from_str_radix(digits, radix)
                .map(Value::integer)
                .map_err(|_| inexact());
        }
    }

    if [".inf", ".nan"].contains(&unsigned.to_lowercase().as_str()) {
        return Err(inexact());
    }

    if text.parse::<f64>().is_err() {
        return Ok(Value::string(text));
    }
    Number::parse(text).map(Value::Number)
}

/// A date, perhaps with a time. Terraform writes it anew, to the second.
fn timestamp(text: &str) -> Option<DateTime<FixedOffset>> {
    let (year, _) = text.split_once('-')?;
    if year.len() != 4 || !year.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }

    if let Ok(date) = NaiveDate::parse_from_str(text, "%Y-%m-%d") {
        return Some(date.and_time(NaiveTime::MIN).and_utc().fixed_offset());
    }
    if let Ok(moment) = NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f")
        && text.contains(' ')
    {
        return Some(moment.and_utc().fixed_offset());
    }

    let zoned = text.replace('t', "T").replace('Z', "+00:00");
    let has_colon_in_zone = zoned.rsplit(['+', '-']).next()?.contains(':');
    if !has_colon_in_zone || text.contains(' ') {
        return None;
    }
    DateTime::parse_from_str(&zoned, "%Y-%m-%dT%H:%M:%S%.f%:z").ok()
}

fn inexact() -> Stop {
    Stop::not_computed("yamldecode")
}
