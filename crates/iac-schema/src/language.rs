//! The blocks of the language itself, as either engine accepts them.

use crate::encode::encode;
use crate::json::read_language;
use crate::view::{Block, Encoded, Field};
use std::sync::LazyLock;

static LANGUAGE: LazyLock<Encoded> = LazyLock::new(|| {
    let files = read_language(include_str!("../data/language.json"))
        .expect("language.json is checked by this crate's tests");
    Encoded::Shared(encode(&files).into())
});

/// The body of a `.tf` file.
pub fn configuration_file() -> Block<'static> {
    language_file("configuration")
}

/// The body of a test file.
pub fn test_file() -> Block<'static> {
    language_file("test")
}

/// Each built-in provisioner, as a block with its arguments.
pub fn provisioners() -> Block<'static> {
    language_file("provisioners")
}

/// What the language itself allows in a top-level block of a `.tf` file.
pub fn language_block(keyword: &str) -> Option<Block<'static>> {
    configuration_file().field(keyword)?.block()
}

/// The body of a kind of file, by its name in `language.json`.
pub fn language_file(name: &str) -> Block<'static> {
    LANGUAGE
        .root()
        .field(name)
        .and_then(Field::block)
        .expect("language.json describes every kind of file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_file_are_described() {
        assert_eq!(language_block("resource").unwrap().labels().count(), 2);
        assert!(test_file().field("run").is_some());
    }
}
