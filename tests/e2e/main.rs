//! The built binary, through its command line and LSP. Some tests also need `terraform`, `git`, `zsh`, `fish` and
//! `pwsh` on PATH; they are ignored unless asked for, and `.ci/run` asks.

mod asking;
mod changes;
mod check;
mod citizen;
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod client;
mod conformance;
mod features;
mod fetch;
mod fixes;
mod freshness;
mod hostile;
mod instances;
mod layers;
mod limits;
mod new_since;
mod plans;
mod platforms;
mod preview;
mod preview_markers;
mod project;
mod properties;
mod protocol;
mod provider_versions;
#[allow(dead_code, reason = "the comparison with real plans uses the rest")]
#[path = "../../crates/xtask/src/random_configuration/mod.rs"]
mod random_configuration;
mod real_tools;
mod refactorings;
mod roots;
mod stacks;
mod structure;
mod sweep;
mod target;
mod terragrunt;
mod terragrunt_editing;
mod values;
mod web_server;
