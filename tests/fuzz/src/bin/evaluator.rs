//! Any expression can be evaluated and shown without a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (expression, _errors) = iac_syntax::parse_expression(text);
    iac_value::constant(&expression).render(100);
});
