#![no_main]

use iac_graph::Target;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(target) = Target::parse(text, iac_model::Engine::Tofu) {
        assert_eq!(
            Target::parse(&target.to_string(), iac_model::Engine::Tofu),
            Ok(target)
        );
    }
});
