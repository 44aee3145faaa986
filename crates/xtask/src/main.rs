//! Tasks for developers: generated files, benchmarks and comparisons with the real tools.

mod bench;
#[allow(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../../../tests/e2e/client.rs"]
mod client;
mod differential;
mod dist;
mod edits;
mod expressions;
mod generate;
mod mock_cloud;
mod mutants;
mod process;
// It talks to providers over Unix sockets.
#[cfg(unix)]
mod providers;
mod random_configuration;
mod rule_pages;

use clap::Parser;
use std::path::PathBuf;

/// Generated files, benchmarks and comparisons with the real tools.
#[derive(Parser)]
enum Task {
    /// Regenerate the embedded facts about providers, from their releases and their source
    #[cfg(unix)]
    Providers(providers::Options),
    /// One step of `providers`, which runs it without a network
    #[command(hide = true)]
    #[cfg(unix)]
    Probe(providers::probe::Options),
    /// Regenerate docs/rules
    Docs,
    /// Build the release binary and pack it into target/dist
    Dist,
    /// Compare `iac-ls target` with real plans of random configurations
    Differential(differential::Options),
    /// Compare `iac-ls preview` with real plans of random edits
    Edits(edits::Options),
    /// Compare the evaluator with `terraform console` on random expressions
    Expressions(expressions::Options),
    /// Plant mistakes in real modules, and compare `iac-ls --check` with `terraform validate`
    Mutants(mutants::Options),
    /// Compare `iac-ls --check` with `terraform validate` on random blocks, for given provider releases
    #[cfg(unix)]
    Verdicts(providers::verdicts::Options),
    /// Time iac-ls beside other tools
    Bench(bench::Options),
    /// Write a workspace of any size
    Generate {
        /// The direction in which the workspace grows
        shape: generate::Shape,
        /// How many resources, keys or entries it has
        size: usize,
        /// Where to write it
        folder: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        #[cfg(unix)]
        Task::Providers(options) => providers::regenerate(&options),
        #[cfg(unix)]
        Task::Probe(options) => providers::probe::run(&options),
        Task::Docs => rule_pages::regenerate(),
        Task::Dist => dist::build(),
        Task::Differential(options) => differential::run(&options),
        Task::Edits(options) => edits::run(&options),
        Task::Expressions(options) => expressions::run(&options),
        Task::Mutants(options) => mutants::run(&options),
        #[cfg(unix)]
        Task::Verdicts(options) => providers::verdicts::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Generate {
            shape,
            size,
            folder,
        } => generate::workspace(shape, size, &folder),
    }
}
