#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    iac_value::constant(&iac_syntax::parse_expression(text).0).render(100);
});
