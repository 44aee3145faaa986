//! Matching names with what has been typed.

/// Fewer characters than this match only at the start of a name.
const MIN_INNER_MATCH: usize = 3;

/// Whether the label holds the typed letters in order, as a search for symbols has it.
pub(crate) fn has_letters(typed: &str, label: &str) -> bool {
    let mut letters = label.chars();
    typed
        .chars()
        .filter(|character| character.is_alphanumeric())
        .all(|wanted| letters.any(|letter| letter.to_lowercase().eq(wanted.to_lowercase())))
}

/// Whether the label starts with the typed text, in any case.
pub(crate) fn starts_with(label: &str, typed: &str) -> bool {
    let start = label.get(..typed.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(typed))
}

/// Whether each typed word starts a word of the label, in order. So `cidr_b` finds
/// `ipv6_cidr_block`, and `tags.N` finds `tags["Name"]`.
pub(crate) fn starts_words(typed: &str, label: &str) -> bool {
    if starts_with(label, typed) {
        return true;
    }

    let mut in_label = words(label);
    typed.len() >= MIN_INNER_MATCH
        && words(typed).all(|wanted| in_label.any(|word| starts_with(word, wanted)))
}

/// A key that sorts labels which start with the typed text first, then those that contain it.
pub(crate) fn closeness(typed: &str, label: &str) -> impl Ord + use<> {
    (!label.starts_with(typed), !label.contains(typed))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_is_ignored_in_any_script() {
        assert!(has_letters("übergabe", "var.Übergabe"));
    }
}
