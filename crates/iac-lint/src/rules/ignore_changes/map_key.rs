//! The verdict on what follows a map in an entry.

use super::key_index::KeyIndex;
use super::notation::{Step, is_odd_literal, split_step, with_key};
use super::verdict::Verdict;
use super::{computed, count_key, dotted_key, index, key_case, pattern};
use crate::rule::Severity;
use iac_syntax::is_identifier;

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// A map that an entry has reached.
pub(super) struct Map<'m> {
    pub(super) path: &'m str,
    /// Those that the resource sets.
    pub(super) keys: &'m KeyIndex,
    pub(super) elements: Elements,
}

/// What is known of a map's values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Elements {
    /// They have nothing inside them.
    Primitive,
    Unknown,
}

/// How a key is written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// In brackets and quotes.
    Exact,
    /// As it might be for Terraform 0.11, where an entry matched every key that began with it.
    Loose,
}

impl Map<'_> {
    /// `text` is all that follows the map, and is not empty.
    pub(super) fn judge(&self, text: &str) -> Verdict {
        let map = self.path;
        let Some((step, rest)) = split_step(text) else {
            return computed::verdict();
        };

        match (step, rest) {
            (Step::Size, "") => count_key::verdict(map, text, Severity::Error),
            (Step::Splat, "") => pattern::everything(map, Severity::Error),
            (Step::Key(key), "") => self.judge_key(&key, Style::Exact),
            (Step::Key(key), _) if self.is_flat() => index::into_map_value(map, &key),
            (Step::Key(_), _) => Verdict::fine(format!("{map}{text}")),
            (Step::Number(number), "") => index::number_on_map(map, number),
            (Step::Other(key), "") if is_odd_literal(key) => index::odd_literal(map, key),
            _ if let Some(key) = misquoted_key(text) => self
                .judge_key(key, Style::Loose)
                .and(dotted_key::misquoted(map, key)),
            (Step::Other(key), "") => self.judge_unquoted(key),
            _ if let Some(key) = text.strip_prefix('.') => self.judge_dotted(key),
            (Step::Number(_), _) if !self.is_flat() => Verdict::fine(format!("{map}{text}")),
            _ => computed::verdict(),
        }
    }

    fn is_flat(&self) -> bool {
        self.elements == Elements::Primitive
    }

    /// `map[key]`
    fn judge_unquoted(&self, key: &str) -> Verdict {
        let is_set = self.keys.contains(key);
        if !is_set && !is_identifier(key) {
            return computed::verdict();
        }

        let verdict = self
            .judge_key(key, Style::Loose)
            .and(dotted_key::unquoted(self.path, key));
        if is_set {
            verdict
        } else {
            verdict.left_to_choice()
        }
    }

    /// `map.key`, where all that follows the dot is one key.
    fn judge_dotted(&self, key: &str) -> Verdict {
        if key.contains("${") {
            return computed::verdict();
        }
        if key.contains('[') || (key.contains(QUOTES) && !self.keys.contains(key)) {
            return dotted_key::garbled(self.path, Severity::error_if(self.is_flat()));
        }

        // To Terraform, a second dot is a step into the value.
        let severity = Severity::error_if(self.is_flat() && key.contains('.'));
        self.judge_key(key, Style::Loose)
            .and(dotted_key::dotted(self.path, key, severity))
    }

    /// The verdict on the key itself, whatever is wrong with the way that it is written.
    fn judge_key(&self, key: &str, style: Style) -> Verdict {
        let (map, keys) = (self.path, self.keys);
        if keys.contains(key) {
            return Verdict::fine(with_key(map, key));
        }
        if key == "*" {
            return pattern::everything(map, Severity::Warning);
        }
        if matches!(key, "%" | "#") {
            return count_key::verdict(map, &format!(".{key}"), Severity::Warning);
        }
        if pattern::is_pattern(key)
            || (style == Style::Loose && pattern::is_namespace_in(keys, key))
        {
            return pattern::prefix(map, key, keys);
        }

        match (keys.in_any_case(key), style) {
            (None, _) => Verdict::fine(with_key(map, key)),
            (Some(set), Style::Exact) => key_case::verdict(map, key, set),
            (Some(set), Style::Loose) => key_case::verdict_when_misspelt(map, key, set),
        }
    }
}

/// The key in `."key"`, `.["key"]`, `['key']` and the like.
fn misquoted_key(text: &str) -> Option<&str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    let in_brackets = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let key = in_brackets
        .unwrap_or(text)
        .strip_prefix(QUOTES)?
        .strip_suffix(QUOTES)?;

    if key.is_empty() || key.contains(QUOTES) || key.contains(['\\', '{']) {
        return None;
    }
    Some(key)
}
