//! Functions of timestamps.

use crate::value::Value;
use crate::value::outcome::{Outcome, Stop};
use chrono::{DateTime, Datelike, FixedOffset, SecondsFormat, TimeDelta};
use regex_lite::Regex;
use std::sync::LazyLock;

type Moment = DateTime<FixedOffset>;

/// Terraform takes less than the library does: no space, lower case or leap second.
static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)$")
        .expect("the pattern is valid")
});

static DURATION_TERM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\d*)(?:\.(\d*))?(ns|us|µs|μs|ms|s|m|h)").expect("the pattern is valid")
});

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("formatdate", [format, time]) => {
            Value::string(format_date(&format.to_text()?, parse(time)?)?)
        }
        ("timeadd", [time, duration]) => {
            let sum = parse(time)? + parse_duration(&duration.to_text()?)?;
            if !(0..=9999).contains(&sum.year()) {
                return Err(Stop::not_computed(name));
            }
            Value::string(sum.to_rfc3339_opts(SecondsFormat::Secs, true))
        }
        ("timecmp", [left, right]) => Value::integer(parse(left)?.cmp(&parse(right)?) as i64),
        _ => return Ok(None),
    }))
}

fn parse(time: &Value) -> Outcome<Moment> {
    let text = time.to_text()?;
    match Moment::parse_from_rfc3339(&text) {
        Ok(moment) if TIMESTAMP.is_match(&text) => Ok(moment),
        // The functions differ on an hour of one digit, a decimal comma and an offset of a day.
        _ if text.contains(',') || text.get(12..13) == Some(":") || text.contains("24:00") => {
            Err(Stop::not_computed("timestamp"))
        }
        _ => Err(Stop::bad_argument(
            "a timestamp must be of the form `2030-01-31T12:00:00Z`",
        )),
    }
}

/// Reads terms such as `1h` and `1.5m`, one after another.
fn parse_duration(text: &str) -> Outcome<TimeDelta> {
    let malformed = || Stop::bad_argument("a duration must be of the form `1h30m`, with no days");
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Ok(TimeDelta::zero());
    }

    let mut nanoseconds: i64 = 0;
    loop {
        let term = DURATION_TERM.captures(rest).ok_or_else(malformed)?;
        let (whole, fraction) = (&term[1], term.get(2).map_or("", |digits| digits.as_str()));
        if whole.is_empty() && fraction.is_empty() {
            return Err(malformed());
        }

        // Terraform drops the digits that it has no room for, and rounds what is left.
        let too_fine = || Stop::not_computed("timeadd");
        let digits: i64 = format!("{whole}{fraction}")
            .parse()
            .map_err(|_| too_fine())?;
        let unit: i128 = match &term[3] {
            "ns" => 1,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => 1_000,
        };

        let scale = 10i128
            .checked_pow(fraction.len() as u32)
            .ok_or_else(too_fine)?;
        let sum = i128::from(nanoseconds) + i128::from(digits) * unit / scale;
        nanoseconds = i64::try_from(sum).map_err(|_| malformed())?;

        rest = &rest[term[0].len()..];
        if rest.is_empty() {
            let sign = if text.starts_with('-') { -1 } else { 1 };
            return Ok(TimeDelta::nanoseconds(sign * nanoseconds));
        }
    }
}

fn format_date(mut format: &str, moment: Moment) -> Outcome<String> {
    let mut text = String::new();
    while let Some(first) = format.chars().next() {
        let length = if format.starts_with("''") {
            text.push('\'');
            2
        } else if first == '\'' {
            copy_quoted(format, &mut text)?
        } else if first.is_ascii_alphabetic() {
            let length = format.len() - format.trim_start_matches(first).len();
            text += &field(&format[..length], moment)?;
            length
        } else {
            text.push(first);
            first.len_utf8()
        };
        format = &format[length..];
    }
    Ok(text)
}

/// Copies the text in the quotes that `format` starts with, and gives the length of all that.
fn copy_quoted(format: &str, text: &mut String) -> Outcome<usize> {
    let mut characters = format.char_indices().skip(1).peekable();
    while let Some((offset, character)) = characters.next() {
        if character == '\'' && characters.next_if(|&(_, next)| next == '\'').is_none() {
            return Ok(offset + 1);
        }
        text.push(character);
    }

    // Terraform takes a doubled quote at the very end for the closing one.
    if format.ends_with("''") {
        return Err(Stop::not_computed("formatdate"));
    }
    Err(Stop::bad_argument("a quote in the format is not closed"))
}

fn field(letters: &str, moment: Moment) -> Outcome<String> {
    let is_utc = moment.offset().local_minus_utc() == 0;
    let specifier = match letters {
        "YYYY" => "%Y",
        "YY" => "%y",
        "MMMM" => "%B",
        "MMM" => "%b",
        "MM" => "%m",
        "M" => "%-m",
        "DD" => "%d",
        "D" => "%-d",
        "EEEE" => "%A",
        "EEE" => "%a",
        "hh" => "%H",
        "h" => "%-H",
        "HH" => "%I",
        "H" => "%-I",
        "AA" => "%p",
        "aa" => "%P",
        "mm" => "%M",
        "m" => "%-M",
        "ss" => "%S",
        "s" => "%-S",
        "Z" if is_utc => "Z",
        "ZZZ" if is_utc => "UTC",
        "Z" | "ZZZZZ" => "%:z",
        "ZZZ" | "ZZZZ" => "%z",
        _ => {
            return Err(Stop::bad_argument(
                "the format has letters that mean nothing; other text goes in single quotes",
            ));
        }
    };
    Ok(moment.format(specifier).to_string())
}
