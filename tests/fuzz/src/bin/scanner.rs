#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let earlier = &text[..text.floor_char_boundary(text.len() / 2)];
    let tree = iac_syntax::parse(text);
    assert!(tree == iac_syntax::reparse(text, earlier, &iac_syntax::parse(earlier)));
    for tree in [
        tree,
        iac_syntax::parse_json(text, iac_syntax::JsonDialect::Configuration),
    ] {
        tree.errors.iter().for_each(|error| _ = &text[error.span]);
        tree.body.walk(&mut |item| {
            _ = item
                .as_attribute()
                .map(|attribute| attribute.value.walk(&mut |expr| _ = &text[expr.span]))
        });
    }
    if let Ok(formatted) = iac_syntax::format(text) {
        assert!(iac_syntax::format(&formatted).is_ok());
    }
});
