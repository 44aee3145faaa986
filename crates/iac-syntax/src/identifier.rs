//! What HCL takes for a name: a Unicode identifier that may also start with `_` and hold `-`.

/// For each byte, whether it is an ASCII character that may stand in a name.
const IS_IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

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
        .position(|byte| !IS_IN_NAME[byte as usize])
        .unwrap_or(text.len());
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
