//! An address that parses is the same after it is printed and parsed again.

#![no_main]

use iac_model::{Engine, Target};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(target) = Target::parse(text, Engine::Tofu) else {
        return;
    };

    let reparsed = Target::parse(&target.to_string(), Engine::Tofu).unwrap();
    assert_eq!(reparsed, target);
});
