//! Any Terragrunt file can be merged with any that it includes, in each way, without a panic.

#![no_main]

use iac_workspace::{Environment, Workspace};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (parent, child) = text.split_once('\0').unwrap_or((text, text));
    let top = Path::new("/(fuzz)/a");

    for strategy in ["shallow", "deep", "no_merge"] {
        let include = format!(
            "include \"root\" {{\npath = \"../root.hcl\"\nexpose = true\nmerge_strategy = \"{strategy}\"\n}}\n"
        );

        let mut workspace = Workspace::new(Environment::default());
        workspace.open(&top.join("root.hcl"), parent.into());
        workspace.open(&top.join("unit/terragrunt.hcl"), (include + child).into());

        assert!(workspace.unit_config(&top.join("unit")).is_some());
        if strategy == "deep" {
            iac_lint::check(&workspace, &top.join("unit"));
        }
    }
});
