//! What HCL takes for a name: a Unicode identifier that may also start with `_` and hold `-`.

/// Whether `text` can be written as a name, without quotes.
pub fn is_identifier(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(starts_identifier) && characters.all(continues_identifier)
}

/// The length in bytes of the name that `text` starts with, or 0 if there is none.
pub(crate) fn identifier_length(text: &str) -> usize {
    if !text.starts_with(starts_identifier) {
        return 0;
    }

    // Nearly every name is all ASCII, which needs no decoding and no Unicode tables.
    let ascii = text
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        .count();
    text[ascii..]
        .find(|character| !continues_identifier(character))
        .map_or(text.len(), |more| ascii + more)
}

fn starts_identifier(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

fn continues_identifier(character: char) -> bool {
    character == '-' || unicode_ident::is_xid_continue(character)
}
