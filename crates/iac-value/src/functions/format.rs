//! `format` and `formatlist`.

use super::{json, string_list};
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::size_limit::afford;
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;
use unicode_segmentation::UnicodeSegmentation;

static VERB: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z])")
        .expect("the pattern is valid")
});

pub(super) fn format(mut pattern: &str, arguments: &[Value]) -> Outcome<String> {
    let mut result = String::new();
    let (mut position, mut highest) = (0, 0);
    while let Some(start) = pattern.find('%') {
        result += &pattern[..start];
        pattern = &pattern[start..];
        if let Some(rest) = pattern.strip_prefix("%%") {
            result.push('%');
            pattern = rest;
            continue;
        }

        let Some(captures) = VERB.captures(pattern) else {
            return Err(Stop::bad_argument("the format is malformed"));
        };
        let verb = Verb::new(&captures);
        afford(result.len() / 16 + verb.width + verb.precision.unwrap_or(0) * 100)?;

        position = verb.position.unwrap_or(position + 1);
        highest = highest.max(position);
        let Some(argument) = arguments.get(position.wrapping_sub(1)) else {
            return Err(Stop::bad_argument("the format needs more arguments"));
        };
        result += &verb.apply(argument)?;
        pattern = &pattern[captures[0].len()..];
    }

    require(
        highest == arguments.len(),
        "the format leaves arguments unused",
    )?;
    Ok(result + pattern)
}

pub(super) fn format_list(pattern: &str, arguments: &[Value]) -> Outcome {
    let lists = arguments
        .iter()
        .filter_map(|argument| argument.items().ok());
    let lengths: Vec<usize> = lists.map(<[_]>::len).collect();
    require(
        lengths.windows(2).all(|pair| pair[0] == pair[1]),
        "the lists differ in length",
    )?;

    let mut lines = Vec::new();
    let mut size = 0;
    for index in 0..lengths.first().copied().unwrap_or(1) {
        let pick = |argument: &Value| {
            argument
                .items()
                .map_or(argument, |items| &items[index])
                .clone()
        };
        let line = format(pattern, &arguments.iter().map(pick).collect::<Vec<_>>())?;
        size += line.len() / 16;
        afford(size)?;
        lines.push(line);
    }
    Ok(string_list(lines))
}

/// One `%` sequence.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Which argument it takes, counted from 1, if not the next.
    position: Option<usize>,
    letter: &'a str,
}

impl<'a> Verb<'a> {
    fn new(captures: &'a Captures) -> Self {
        let number = |group: usize| match captures.get(group)?.as_str() {
            "" => Some(0),
            digits => Some(digits.parse().unwrap_or(u32::MAX) as usize),
        };
        Self {
            flags: &captures[1],
            width: number(2).unwrap_or(0),
            precision: number(3),
            position: number(4),
            letter: &captures[5],
        }
    }

    fn apply(&self, argument: &Value) -> Outcome<String> {
        match self.letter {
            "v" => Ok(self.pad_text(self.as_it_is(argument)?)),
            // Terraform does not pad a bool.
            "t" => Ok(argument.to_bool()?.to_string()),
            "s" => Ok(self.pad_text(self.shortened(argument)?)),
            "q" => Ok(self.pad_text(json::encode_string(&self.shortened(argument)?))),
            "d" | "b" | "o" | "x" | "X" => self.integer(argument),
            "f" | "e" | "E" | "g" | "G" => self.float(argument),
            _ => Err(Stop::bad_argument("the format has an unknown verb")),
        }
    }

    fn as_it_is(&self, argument: &Value) -> Outcome<String> {
        match argument {
            Value::String(text) if !self.flags.contains('#') => Ok(text.to_string()),
            Value::Number(number) if !self.flags.contains('#') => Ok(number.to_general(None)),
            _ => json::encode(argument),
        }
    }

    fn shortened(&self, argument: &Value) -> Outcome<String> {
        let text = argument.to_text()?;
        Ok(match self.precision {
            Some(limit @ 1..) => text.graphemes(true).take(limit).collect(),
            _ => text.into(),
        })
    }

    fn float(&self, argument: &Value) -> Outcome<String> {
        let number = argument.to_number()?;
        let decimals = self.precision.unwrap_or(6);
        let mut digits = match self.letter {
            "f" => number.to_fixed(decimals),
            "e" | "E" => number.to_scientific(decimals),
            _ => number
                .absolute()
                .to_general(self.precision.map(|digits| digits.max(1))),
        };

        if matches!(self.letter, "E" | "G") {
            digits.make_ascii_uppercase();
        }
        Ok(self.pad_number(self.sign(number.has_minus()), &digits))
    }

    fn integer(&self, argument: &Value) -> Outcome<String> {
        let number = argument.to_number()?;
        let magnitude = number.absolute().to_big_integer()?;
        let digits = match self.letter {
            "b" => format!("{magnitude:b}"),
            "o" => format!("{magnitude:o}"),
            "x" => format!("{magnitude:x}"),
            "X" => format!("{magnitude:X}"),
            _ => magnitude.to_string(),
        };

        let prefix = match self.letter {
            _ if !self.flags.contains('#') => "",
            "b" => "0b",
            "o" => "0",
            "x" => "0x",
            "X" => "0X",
            _ => "",
        };
        let sign = &format!(
            "{}{prefix}",
            self.sign(number.has_minus() && !number.is_zero())
        );
        match self.precision {
            None => Ok(self.pad_number(sign, &digits)),
            Some(0) if number.is_zero() => Ok(String::new()),
            Some(least) => {
                let zeros = "0".repeat(least.saturating_sub(digits.len()));
                Ok(self.pad(format!("{sign}{zeros}{digits}"), " "))
            }
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            return "-";
        }
        ["+", " "]
            .into_iter()
            .find(|sign| self.flags.contains(sign))
            .unwrap_or("")
    }

    fn pad_number(&self, sign: &str, digits: &str) -> String {
        if !self.flags.contains('0') {
            return self.pad(format!("{sign}{digits}"), " ");
        }
        // For a float, zeros win over `-`.
        if self.flags.contains('-') && !"feEgG".contains(self.letter) {
            return self.pad(format!("{sign}{digits}"), " ");
        }
        let zeros = "0".repeat(self.width.saturating_sub(sign.len() + digits.len()));
        format!("{sign}{zeros}{digits}")
    }

    fn pad_text(&self, text: String) -> String {
        self.pad(text, if self.flags.contains('0') { "0" } else { " " })
    }

    fn pad(&self, text: String, filler: &str) -> String {
        if self.width == 0 {
            return text;
        }
        let padding = filler.repeat(self.width.saturating_sub(text.graphemes(true).count()));
        if self.flags.contains('-') {
            text + &padding
        } else {
            padding + &text
        }
    }
}
