use super::{count, format, texts};
use crate::{Fault, Outcome, Value, afford, require};
use regex_lite::{Captures, Regex};
use unicode_segmentation::UnicodeSegmentation;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    let text = |index: usize| arguments[index].to_text();
    Ok(Some(match (name, arguments.len()) {
        ("chomp", 1) => Value::string(text(0)?.trim_end_matches(['\r', '\n'])),
        ("startswith", 2) => Value::Bool(text(0)?.starts_with(&*text(1)?)),
        ("endswith", 2) => Value::Bool(text(0)?.ends_with(&*text(1)?)),
        ("strcontains", 2) => Value::Bool(text(0)?.contains(&*text(1)?)),
        ("format", 1..) => Value::string(format::format(&text(0)?, &arguments[1..])?),
        ("formatlist", 1..) => format::format_list(&text(0)?, &arguments[1..])?,
        ("indent", 2) => {
            afford(count(&arguments[0])?)?;
            Value::string(replace_all(
                &text(1)?,
                "\n",
                &format!("\n{}", " ".repeat(count(&arguments[0])?)),
            )?)
        }
        ("join", 2..) => {
            let parts = arguments[1..]
                .iter()
                .map(texts)
                .collect::<Outcome<Vec<_>>>()?
                .concat();
            afford(parts.len() * text(0)?.len() / 16)?;
            Value::string(parts.join(&*text(0)?))
        }
        ("lower", 1) => Value::string(
            text(0)?
                .chars()
                .map(|each| each.to_lowercase().next().unwrap_or(each))
                .collect::<String>(),
        ),
        ("upper", 1) => Value::string(text(0)?.chars().map(upper).collect::<String>()),
        ("title", 1) => Value::string(title(&text(0)?)?),
        ("regex", 2) => {
            let regex = capturing_regex(&text(0)?)?;
            captured(&regex, &regex.captures(&text(1)?).ok_or(Fault::Invalid)?)
        }
        ("regexall", 2) => {
            let regex = capturing_regex(&text(0)?)?;
            Value::list(
                regex
                    .captures_iter(&text(1)?)
                    .map(|found| captured(&regex, &found)),
            )
        }
        ("replace", 3) => Value::string(replace(&text(0)?, &text(1)?, &text(2)?)?),
        ("split", 2) if text(0)?.is_empty() => {
            Value::list(text(1)?.chars().map(|each| Value::string(each.to_string())))
        }
        ("split", 2) => Value::list(text(1)?.split(&*text(0)?).map(Value::string)),
        ("strrev", 1) => Value::string(text(0)?.graphemes(true).rev().collect::<String>()),
        ("substr", 3) => Value::string(substring(
            &text(0)?,
            arguments[1].to_integer()?,
            arguments[2].to_integer()?,
        )),
        ("trim", 2) => {
            Value::string(text(0)?.trim_matches(&text(1)?.chars().collect::<Vec<_>>()[..]))
        }
        ("trimprefix", 2) => text(0)?
            .strip_prefix(&*text(1)?)
            .map_or(Value::String(text(0)?), Value::string),
        ("trimsuffix", 2) => text(0)?
            .strip_suffix(&*text(1)?)
            .map_or(Value::String(text(0)?), Value::string),
        ("trimspace", 1) => Value::string(text(0)?.trim()),
        ("basename", 1) => Value::string(base_name(&text(0)?)),
        ("dirname", 1) => Value::string(folder_name(&text(0)?)),
        _ => return Ok(None),
    }))
}

/// One character for one: `ß` stays as it is.
fn upper(character: char) -> char {
    let mut upper = character.to_uppercase();
    if upper.len() == 1 {
        upper.next().unwrap_or(character)
    } else {
        character
    }
}

fn title(text: &str) -> Outcome<String> {
    // These digraphs have a title case that is not their upper case.
    if text.contains(|each| matches!(each, '\u{1c4}'..='\u{1cc}' | '\u{1f1}'..='\u{1f3}')) {
        return Err(Fault::Unknown);
    }
    let separates = |each: char| {
        if each.is_ascii() {
            !each.is_alphanumeric() && each != '_'
        } else {
            each.is_whitespace()
        }
    };
    let previous = std::iter::once(' ').chain(text.chars());
    Ok(previous
        .zip(text.chars())
        .map(|(previous, each)| {
            if separates(previous) {
                upper(each)
            } else {
                each
            }
        })
        .collect())
}

fn substring(text: &str, offset: i64, length: i64) -> String {
    // Terraform's own quirk: after a negative offset, a length of 0 takes the rest.
    let length = if offset < 0 && length == 0 {
        -1
    } else {
        length
    };
    let offset = if offset < 0 {
        offset + text.graphemes(true).count() as i64
    } else {
        offset
    };
    text.graphemes(true)
        .skip(offset.max(0) as usize)
        .take(usize::try_from(length).unwrap_or(usize::MAX))
        .collect()
}

fn base_name(path: &str) -> &str {
    path.rsplit('/')
        .find(|part| !part.is_empty())
        .unwrap_or(if path.is_empty() { "." } else { "/" })
}

fn folder_name(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut parts = Vec::new();
    for part in path
        .rsplit_once('/')
        .map_or("", |(folder, _)| folder)
        .split('/')
    {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") || !root.is_empty() => {
                _ = parts.pop()
            }
            _ => parts.push(part),
        }
    }
    if parts.is_empty() && root.is_empty() {
        ".".to_owned()
    } else {
        format!("{root}{}", parts.join("/"))
    }
}

/// A pattern that we cannot compile may still be one that Go can. Case folding here is ASCII only.
fn regex(pattern: &str) -> Outcome<Regex> {
    let folds_unicode = pattern.contains("(?i") && !pattern.is_ascii();
    Regex::new(pattern)
        .ok()
        .filter(|_| !folds_unicode)
        .ok_or(Fault::Unknown)
}

fn capturing_regex(pattern: &str) -> Outcome<Regex> {
    let regex = regex(pattern)?;
    let named = regex.capture_names().flatten().count();
    require(named == 0 || named + 1 == regex.captures_len()).map(|()| regex)
}

fn captured(regex: &Regex, found: &Captures) -> Value {
    let groups = found
        .iter()
        .skip(1)
        .map(|group| group.map_or(Value::Null, |group| Value::string(group.as_str())));
    match regex.capture_names().nth(1) {
        None => Value::string(&found[0]),
        Some(None) => Value::tuple(groups),
        Some(Some(_)) => Value::object(regex.capture_names().flatten().map(Into::into).zip(groups)),
    }
}

fn replace(text: &str, pattern: &str, replacement: &str) -> Outcome<String> {
    let Some(pattern) = pattern
        .strip_prefix('/')
        .and_then(|rest| rest.strip_suffix('/'))
    else {
        return replace_all(text, pattern, replacement);
    };
    let regex = regex(pattern)?;
    afford(
        (regex.find_iter(text).count() * replacement.len()
            + replacement.matches('$').count() * text.len())
            / 16,
    )?;
    Ok(regex.replace_all(text, replacement).into_owned())
}

fn replace_all(text: &str, pattern: &str, replacement: &str) -> Outcome<String> {
    afford(text.matches(pattern).count() * replacement.len() / 16)
        .map(|()| text.replace(pattern, replacement))
}
