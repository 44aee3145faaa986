//! Any state is refused, or can be previewed against without a panic.

#![no_main]

use iac_graph::preview::{Extent, Question, State, Version, preview};
use iac_workspace::{Environment, Workspace};
use std::path::Path;

const CONFIGURATION: &str = r#"
resource "terraform_data" "a" {
  count = 2
  input = { name = terraform_data.b["x"].output }
}
resource "terraform_data" "b" {
  for_each         = toset(["x"])
  triggers_replace = [each.key]
}
resource "aws_vpc" "c" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = terraform_data.a[0].id }
}
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(state) = State::parse(text) else {
        return;
    };

    let folder = Path::new("/(fuzz)/a/root");
    let mut workspace = Workspace::new(Environment::default());
    workspace.open(&folder.join("main.tf"), CONFIGURATION.into());

    let root = workspace.root(folder);
    let unit = workspace.unit(&root, &[]).unit;
    let version = Version {
        unit: &unit,
        graph: root.graph(),
    };

    preview(&Question {
        old: version,
        new: version,
        history: &iac_graph::Unchanged,
        state: Some(&state),
        extent: Extent::Whole,
        assigned_at: &|_| None,
    });
});
