/// The candidate that `word` is most likely a slip for, if any is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = if word.len() < 6 { 1 } else { 2 };
    let near = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance && word.len() < 200);
    let scored = near.map(|candidate| {
        (
            if candidate.eq_ignore_ascii_case(word) {
                0
            } else {
                strsim::osa_distance(word, candidate)
            },
            candidate,
        )
    });
    scored
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// "1 resource", "2 resources".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
