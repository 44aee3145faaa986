//! Names as people type them.

use crate::section::Section;
use crate::slot::Slot;

/// Comparing longer words would cost more than a suggestion is worth.
const MAX_COMPARED_LENGTH: usize = 200;

/// What to tell someone whose name is not an identifier.
pub const NAME_RULE: &str =
    "A name starts with a letter or `_`, and holds only letters, digits, `_` and `-`";

/// A name that a module call could not pass a value for.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` has a meaning of its own in a module call, so no variable can have that name")]
pub struct ReservedName(String);

/// Fails for a name that no variable may have.
pub fn check_variable_name(name: &str) -> Result<(), ReservedName> {
    let is_meta_argument = !matches!(
        Section::ModuleCall.slot(name),
        Slot::ModuleInput | Slot::IgnoreNestedDeprecations
    );

    if is_meta_argument || matches!(name, "lifecycle" | "locals" | "provider" | "_") {
        return Err(ReservedName(name.to_owned()));
    }
    Ok(())
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() >= MAX_COMPARED_LENGTH {
        return None;
    }

    let tolerance = if word.len() < 6 { 1 } else { 2 };
    let mut best = None;
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > tolerance {
            continue;
        }

        let distance = if candidate.eq_ignore_ascii_case(word) {
            0
        } else {
            strsim::osa_distance(word, candidate)
        };
        let is_close = distance <= tolerance && distance < word.len();
        if is_close && best.is_none_or(|best| (distance, candidate) < best) {
            best = Some((distance, candidate));
        }
    }

    best.map(|(_, candidate)| candidate)
}

/// "1 resource", "2 resources".
pub fn plural(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
