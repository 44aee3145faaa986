//! Matching names with what has been typed.

/// Whether the label holds the typed letters in order. Punctuation is left out, so that `tags.N`
/// finds `tags["Name"]`.
pub(crate) fn matches(typed: &str, label: &str) -> bool {
    let mut letters = label.chars();
    typed
        .chars()
        .filter(|character| character.is_alphanumeric())
        .all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// A key that sorts labels which start with the typed text first, then those that contain it.
pub(crate) fn closeness(typed: &str, label: &str) -> impl Ord + use<> {
    (!label.starts_with(typed), !label.contains(typed))
}
