//! Any module source can be read without a panic, and no subfolder leaves its package.

#![no_main]

use iac_model::{ModuleConstraint, ModuleSource, without_credentials};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = ModuleSource::parse(text);
    source.is_installed_as(text);
    source.is_bare_path();

    ModuleSource::can_be_fetched(text);
    ModuleConstraint::parse(text);
    without_credentials(text);

    if let Some(package) = iac_model::Package::parse(text) {
        package.transport();
        // The engines take a bare `..` for a source, so that is refused only by a fetch.
        assert!(!package.subfolder.starts_with("../"));
    }
});
