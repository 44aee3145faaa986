//! Any module can be checked, with its types and values, without a panic.

#![no_main]

use iac_workspace::{Environment, Workspace};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let folder = Path::new("/(fuzz)/a/root");
    let mut workspace = Workspace::new(Environment::default());

    // What follows a NUL is a module that the first part may call.
    let (root, called) = text.split_once('\0').unwrap_or((text, ""));
    workspace.open(&folder.join("main.tf"), root.into());
    workspace.open(&folder.join("m/main.tf"), called.into());

    for finding in iac_lint::check(&workspace, folder) {
        let location = finding.location;
        assert!(location.source.text.get(location.span.range()).is_some());
    }
});
