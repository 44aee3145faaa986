//! Functions of strings and paths.

use super::{count, format, patterns, string_list, texts};
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::size_limit::afford;
use std::collections::HashSet;
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let text = |index: usize| arguments[index].to_text();
    Ok(Some(match name {
        "basename" => Value::string(base_name(&text(0)?)),
        "chomp" => Value::string(text(0)?.trim_end_matches(['\r', '\n'])),
        "dirname" => Value::string(folder_name(&text(0)?)),
        "endswith" => Value::Bool(text(0)?.ends_with(&*text(1)?)),
        "format" => Value::string(format::format(&text(0)?, &arguments[1..])?),
        "formatlist" => format::format_list(&text(0)?, &arguments[1..])?,
        "indent" => Value::string(indent(count(&arguments[0])?, &text(1)?)?),
        "join" => Value::string(join(&text(0)?, &arguments[1..])?),
        "lower" => Value::string(text(0)?.chars().map(lower).collect::<String>()),
        // Only the home folder differs from one run to another.
        "pathexpand" if !text(0)?.starts_with('~') => Value::string(text(0)?),
        "regex" => patterns::first_match(&text(0)?, &text(1)?)?,
        "regexall" => patterns::all_matches(&text(0)?, &text(1)?)?,
        "replace" => Value::string(replace(&text(0)?, &text(1)?, &text(2)?)?),
        "split" if text(0)?.is_empty() => string_list(text(1)?.chars().map(String::from)),
        "split" => string_list(text(1)?.split(&*text(0)?)),
        "startswith" => Value::Bool(text(0)?.starts_with(&*text(1)?)),
        "strcontains" => Value::Bool(text(0)?.contains(&*text(1)?)),
        "strrev" => Value::string(text(0)?.graphemes(true).rev().collect::<String>()),
        "substr" => {
            let (offset, length) = (arguments[1].to_integer()?, arguments[2].to_integer()?);
            Value::string(substring(&text(0)?, offset, length))
        }
        "title" => Value::string(title(&text(0)?)?),
        "trim" => {
            let unwanted: HashSet<char> = text(1)?.chars().collect();
            Value::string(text(0)?.trim_matches(|character| unwanted.contains(&character)))
        }
        "trimprefix" => {
            let whole = text(0)?;
            Value::string(whole.strip_prefix(&*text(1)?).unwrap_or(&whole))
        }
        "trimspace" => Value::string(text(0)?.trim()),
        "trimsuffix" => {
            let whole = text(0)?;
            Value::string(whole.strip_suffix(&*text(1)?).unwrap_or(&whole))
        }
        "upper" => Value::string(text(0)?.chars().map(upper).collect::<String>()),
        _ => return Ok(None),
    }))
}

fn indent(width: usize, text: &str) -> Outcome<String> {
    afford(width)?;
    replace_all(text, "\n", &format!("\n{}", " ".repeat(width)))
}

fn join(separator: &str, lists: &[Value]) -> Outcome<String> {
    require(!lists.is_empty(), "there is nothing to join")?;
    let mut parts = Vec::new();
    for list in lists {
        parts.extend(texts(list)?);
    }

    afford(parts.len() * separator.len() / 16)?;
    Ok(parts.join(separator))
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// One character for one: `ß` stays as it is.
fn upper(character: char) -> char {
    // A Greek letter with an iota below has a capital of its own, beside the one of two letters.
    let distance = match character {
        '\u{1f80}'..='\u{1f87}' | '\u{1f90}'..='\u{1f97}' | '\u{1fa0}'..='\u{1fa7}' => 8,
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => 9,
        _ => 0,
    };
    if distance > 0 {
        return char::from_u32(u32::from(character) + distance).unwrap_or(character);
    }
    let mut upper = character.to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(only), None) => only,
        _ => character,
    }
}

fn title(text: &str) -> Outcome<String> {
    let mut result = String::new();
    let mut starts_word = true;
    for character in text.chars() {
        // These digraphs have a title case that is not their upper case.
        if matches!(character, '\u{1c4}'..='\u{1cc}' | '\u{1f1}'..='\u{1f3}') {
            return Err(Stop::not_computed("title"));
        }

        result.push(if starts_word {
            upper(character)
        } else {
            character
        });
        starts_word = if character.is_ascii() {
            !character.is_alphanumeric() && character != '_'
        } else {
            character.is_whitespace()
        };
    }
    Ok(result)
}

fn substring(text: &str, mut offset: i64, mut length: i64) -> String {
    if offset < 0 {
        offset += text.graphemes(true).count() as i64;
        // Terraform's own quirk: after a negative offset, a length of 0 takes the rest.
        if length == 0 {
            length = -1;
        }
    }

    let rest = text.graphemes(true).skip(offset.max(0) as usize);
    rest.take(usize::try_from(length).unwrap_or(usize::MAX))
        .collect()
}

fn base_name(path: &str) -> &str {
    let last = path.rsplit('/').find(|part| !part.is_empty());
    last.unwrap_or(if path.is_empty() { "." } else { "/" })
}

fn folder_name(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);

    let mut parts = Vec::new();
    for part in folder.split('/') {
        match part {
            "" | "." => {}
            ".." if is_absolute || parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }

    if is_absolute {
        format!("/{}", parts.join("/"))
    } else if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}

fn replace(text: &str, pattern: &str, replacement: &str) -> Outcome<String> {
    match patterns::between_slashes(pattern) {
        Some(pattern) => patterns::replace(text, pattern, replacement),
        None => replace_all(text, pattern, replacement),
    }
}

fn replace_all(text: &str, pattern: &str, replacement: &str) -> Outcome<String> {
    afford(text.matches(pattern).count() * replacement.len() / 16)?;
    Ok(text.replace(pattern, replacement))
}
