//! Keeping the user's text as text in a picture.

use iac_syntax::printable;

pub(crate) fn escape_dot(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}

pub(crate) fn escape_mermaid(text: &str) -> String {
    let text = printable(text);

    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        // Markdown takes an underscore for emphasis unless it is inside a word.
        let is_inner_underscore = character == '_'
            && text[..offset].ends_with(char::is_alphanumeric)
            && text[offset + 1..].starts_with(char::is_alphanumeric);

        if character.is_alphanumeric() || " .-".contains(character) || is_inner_underscore {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
