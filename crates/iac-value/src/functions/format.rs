//! `format` and `formatlist`.

use super::encodings::json_text;
use crate::{Fault, Outcome, Value, afford, require};
use regex_lite::Regex;
use std::sync::LazyLock;
use unicode_segmentation::UnicodeSegmentation;

static VERB: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z])")
        .expect("the pattern is valid")
});

pub(super) fn format(mut pattern: &str, arguments: &[Value]) -> Outcome<String> {
    let mut result = String::new();
    let (mut next, mut highest) = (0, 0);
    while let Some(at) = pattern.find('%') {
        result += &pattern[..at];
        pattern = &pattern[at..];
        if let Some(rest) = pattern.strip_prefix("%%") {
            result.push('%');
            pattern = rest;
            continue;
        }
        let verb = VERB.captures(pattern).ok_or(Fault::Invalid)?;
        let number = |group: usize| {
            verb.get(group)
                .map(|digits| digits.as_str().parse::<usize>().unwrap_or(0))
        };
        let (flags, width, precision) = (&verb[1], number(2).unwrap_or(0), number(3));
        afford(result.len() / 16 + width + precision.unwrap_or(0) * 100)?;
        next = number(4).unwrap_or(next + 1);
        highest = highest.max(next);
        let argument = arguments.get(next.wrapping_sub(1)).ok_or(Fault::Invalid)?;
        let text = convert(argument, &verb[5], flags, precision)?;
        result += &pad(&text, flags, width, !matches!(&verb[5], "s" | "q" | "v"));
        pattern = &pattern[verb[0].len()..];
    }
    require(highest == arguments.len()).map(|()| result + pattern)
}

fn convert(argument: &Value, verb: &str, flags: &str, precision: Option<usize>) -> Outcome<String> {
    let signed = |is_negative: bool, digits: String| {
        let sign = if is_negative {
            "-"
        } else {
            ["+", " "]
                .into_iter()
                .find(|sign| flags.contains(sign))
                .unwrap_or("")
        };
        format!("{sign}{digits}")
    };
    match (verb, argument) {
        // Large and small numbers get an exponent.
        ("v", Value::Number(number)) if *number != 0.0 && !(1e-4..1e6).contains(&number.abs()) => {
            Err(Fault::Unknown)
        }
        ("v", Value::String(_) | Value::Number(_)) if !flags.contains('#') => {
            Ok(argument.to_text()?.into())
        }
        ("v", _) => json_text(argument),
        ("t", _) => Ok(argument.to_bool()?.to_string()),
        ("s" | "q", _) => {
            let limit = precision.filter(|&limit| limit > 0).unwrap_or(usize::MAX);
            let text: String = argument.to_text()?.graphemes(true).take(limit).collect();
            if verb == "q" {
                json_text(&Value::string(text))
            } else {
                Ok(text)
            }
        }
        ("d" | "b" | "o" | "x" | "X", _) if !flags.contains('#') => {
            let number = argument.to_integer()?;
            let (size, digits) = (number.unsigned_abs(), precision.unwrap_or(0));
            let digits = match verb {
                "b" => format!("{size:0digits$b}"),
                "o" => format!("{size:0digits$o}"),
                "x" => format!("{size:0digits$x}"),
                "X" => format!("{size:0digits$X}"),
                _ => format!("{size:0digits$}"),
            };
            Ok(signed(number < 0, digits))
        }
        ("f", _) => {
            let (number, digits) = (argument.to_number()?, precision.unwrap_or(6));
            // A tie such as 2.675 falls either way, depending on the bits that it is held in.
            let is_tie = number
                .to_string()
                .split_once('.')
                .is_some_and(|(_, decimals)| {
                    decimals.len() == digits + 1 && decimals.ends_with('5')
                });
            if is_tie || digits > 9 {
                Err(Fault::Unknown)
            } else {
                Ok(signed(number < 0.0, format!("{:.digits$}", number.abs())))
            }
        }
        ("d" | "b" | "o" | "x" | "X" | "e" | "E" | "g" | "G", _) => Err(Fault::Unknown),
        _ => Err(Fault::Invalid),
    }
}

fn pad(text: &str, flags: &str, width: usize, is_number: bool) -> String {
    let missing = width.saturating_sub(text.graphemes(true).count());
    if flags.contains('-') {
        return format!(
            "{text}{}",
            if flags.contains('0') && !is_number {
                "0"
            } else {
                " "
            }
            .repeat(missing)
        );
    }
    if !flags.contains('0') {
        return " ".repeat(missing) + text;
    }
    let (sign, digits) = text.split_at(usize::from(is_number && text.starts_with(['-', '+', ' '])));
    format!("{sign}{}{digits}", "0".repeat(missing))
}

pub(super) fn format_list(pattern: &str, arguments: &[Value]) -> Outcome {
    let lengths: Vec<usize> = arguments
        .iter()
        .filter_map(|each| each.items().ok())
        .map(<[_]>::len)
        .collect();
    require(lengths.windows(2).all(|pair| pair[0] == pair[1]))?;
    let mut size = 0;
    let rows = (0..lengths.first().copied().unwrap_or(1)).map(|row| {
        let row: Vec<Value> = arguments
            .iter()
            .map(|each| each.items().map_or(each, |items| &items[row]).clone())
            .collect();
        let text = format(pattern, &row)?;
        size += text.len() / 16;
        afford(size).map(|()| Value::string(text))
    });
    Ok(Value::list(rows.collect::<Outcome<Vec<_>>>()?))
}
