//! Regular expressions, where the library reads them as Go does.

use super::pattern_cost::PatternCost;
use crate::budget::Budget;
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use crate::value::size_limit::{MAX_VALUE_SIZE, afford};
use crate::value::types::Type;
use regex_lite::Regex;
use regex_syntax::ast::{ErrorKind, parse::Parser};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

const MAX_REMEMBERED: usize = 256;

thread_local! {
    /// A configuration uses few patterns, each in many instances.
    static COMPILED: RefCell<HashMap<String, Rc<Compiled>>> = RefCell::default();
}

struct Compiled {
    regex: Regex,
    cost: PatternCost,
}

impl std::ops::Deref for Compiled {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.regex
    }
}

/// The pattern in an argument of `replace`, if that is one.
pub(super) fn between_slashes(search: &str) -> Option<&str> {
    search.strip_prefix('/')?.strip_suffix('/')
}

/// Which matches are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    First,
    All,
}

/// Pays for a search in a text.
pub(super) fn pay(pattern: &str, text: &str, search: Search, budget: &Budget) -> Outcome<()> {
    match compile(pattern, text) {
        Ok(compiled) if search == Search::First => compiled.cost.pay_once(text, budget),
        Ok(compiled) => compiled.cost.pay_for_all(&compiled, text, budget),
        Err(Stop::OverBudget) => budget.spend(pattern.len()).and(Err(Stop::OverBudget)),
        // The call itself will say why it does not compile.
        Err(_) => Ok(()),
    }
}

/// Whether a regular expression of Go's matches somewhere in a text. `None` if that is not sure.
pub fn matches_pattern(pattern: &str, text: &str) -> Option<bool> {
    let compiled = compile(pattern, text).ok()?;
    compiled
        .cost
        .pay_once(text, &Budget::new(MAX_VALUE_SIZE))
        .ok()?;

    Some(compiled.is_match(text))
}

/// `regex`.
pub(super) fn first_match(pattern: &str, text: &str) -> Outcome {
    let regex = capturing_regex(pattern, text)?;
    match regex.captures(text) {
        Some(found) => Ok(match_value(&regex, |group| {
            Some(found.get(group)?.as_str())
        })),
        None => Err(Stop::bad_argument("the pattern does not match")),
    }
}

/// `regexall`.
pub(super) fn all_matches(pattern: &str, text: &str) -> Outcome {
    let regex = capturing_regex(pattern, text)?;
    let matches = regex.captures_iter(text);
    let values = matches.map(|found| match_value(&regex, |group| Some(found.get(group)?.as_str())));
    Ok(Value::list(result_type(pattern)?, values))
}

/// The type of each match of a pattern.
pub(super) fn result_type(pattern: &str) -> Outcome<Type> {
    let regex = capturing_regex(pattern, "")?;
    Ok(match_value(&regex, |_| None).ty())
}

/// `replace`, with a pattern that was between slashes.
pub(super) fn replace(text: &str, pattern: &str, replacement: &str) -> Outcome<String> {
    let regex = compile(pattern, text)?;
    let inserted = regex.find_iter(text).count() * replacement.len();
    let copied = replacement.matches('$').count() * text.len();

    afford((inserted + copied) / 16)?;
    Ok(regex.replace_all(text, replacement).into_owned())
}

/// A string, a tuple or an object, as the pattern has no groups, unnamed ones or named ones.
fn match_value<'a>(regex: &Regex, text_of: impl Fn(usize) -> Option<&'a str>) -> Value {
    let group = |index| text_of(index).map_or(Value::null(Type::String), Value::string);
    let groups = (1..regex.captures_len()).map(group);
    match regex.capture_names().nth(1) {
        None => group(0),
        Some(None) => Value::tuple(groups),
        Some(Some(_)) => Value::object(regex.capture_names().flatten().map(Into::into).zip(groups)),
    }
}

fn capturing_regex(pattern: &str, text: &str) -> Outcome<Rc<Compiled>> {
    let regex = compile(pattern, text)?;
    let named = regex.capture_names().flatten().count();
    require(
        named == 0 || named + 1 == regex.captures_len(),
        "the pattern mixes named and unnamed groups",
    )?;
    Ok(regex)
}

/// Compiles a pattern for use on `text`, unless Go could read it in another way.
fn compile(pattern: &str, text: &str) -> Outcome<Rc<Compiled>> {
    // Case folding here is ASCII only, and `\s` takes in the vertical tab.
    let folds_unicode = pattern.contains("(?i") && !(pattern.is_ascii() && text.is_ascii());
    let differs = ["\\<", "\\>", "\\b{", "(?x", "(?R", "\\u", "\\U", "\\Q"];
    // In Go, braces with a space between them are no repetition.
    let mut braces = pattern
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    let has_spaced_count = braces.any(|(inside, _)| {
        let is_of_count = |character: char| {
            character.is_ascii_digit() || character == ',' || character.is_whitespace()
        };
        inside.contains(char::is_whitespace) && inside.chars().all(is_of_count)
    });

    if has_spaced_count
        || folds_unicode
        || text.contains('\x0b')
        || differs.iter().any(|form| pattern.contains(form))
    {
        return Err(Stop::not_computed("regex"));
    }

    COMPILED.with_borrow_mut(|compiled| {
        if let Some(known) = compiled.get(pattern) {
            return Ok(known.clone());
        }
        let cost = PatternCost::of(pattern)?;
        let regex = Regex::new(pattern).map_err(|_| refusal(pattern))?;
        let regex = Rc::new(Compiled { regex, cost });

        if compiled.len() == MAX_REMEMBERED {
            compiled.clear();
        }
        compiled.insert(pattern.to_owned(), regex.clone());
        Ok(regex)
    })
}

/// A fault if Go too refuses a pattern that does not compile here.
fn refusal(pattern: &str) -> Stop {
    let Err(error) = Parser::new().parse(pattern) else {
        return Stop::not_computed("regex");
    };

    // In Go a `[` within a class is itself, and `\12` is a character.
    let at_fault = &pattern[error.span().start.offset..];
    let has_one_class = pattern.matches('[').count() == 1;
    let is_octal =
        at_fault.starts_with("\\0") || at_fault.as_bytes().get(2).is_some_and(u8::is_ascii_digit);
    let has_inner_bracket = pattern
        .split(']')
        .any(|piece| piece.matches('[').count() > 1);

    Stop::bad_argument(match error.kind() {
        ErrorKind::UnsupportedLookAround => "patterns cannot look ahead or behind",
        ErrorKind::UnsupportedBackreference if !is_octal => "patterns cannot refer back to a group",
        ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened if !has_inner_bracket => {
            "the parentheses in the pattern do not pair up"
        }
        ErrorKind::ClassUnclosed if has_one_class => "the `[` in the pattern is not closed",
        ErrorKind::RepetitionMissing if pattern.starts_with(['*', '+', '?']) => {
            "the pattern starts with a repetition of nothing"
        }
        _ => return Stop::not_computed("regex"),
    })
}
