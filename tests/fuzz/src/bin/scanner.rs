//! Any text parses, with spans that lie within it, and to the same tree after an edit as afresh.
//! What the formatter writes, it accepts.

#![no_main]

use iac_syntax::{JsonDialect, Tree, format, parse, parse_json, reparse};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = parse(text);
    let earlier = &text[..text.floor_char_boundary(text.len() / 2)];
    assert!(tree == reparse(text, earlier, &parse(earlier)));

    check_spans(text, &tree);
    check_spans(text, &parse_json(text, JsonDialect::Configuration));

    if let Ok(formatted) = format(text) {
        assert!(format(&formatted).is_ok());
    }
});

/// Slicing panics on a span that leaves the text or splits a character.
fn check_spans(text: &str, tree: &Tree) {
    for error in tree.errors.iter() {
        black_box(&text[error.span]);
    }

    tree.body.walk(&mut |item| {
        if let Some(attribute) = item.as_attribute() {
            attribute.value.walk(&mut |expression| {
                black_box(&text[expression.span]);
            });
        }
    });
}
