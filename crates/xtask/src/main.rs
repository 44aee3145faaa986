//! Tasks for developers: generated files, benchmarks and comparisons with the real tools.

mod bench;
#[allow(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../../../tests/e2e/client.rs"]
mod client;
mod differential;
mod dist;
mod expressions;
mod generate;
mod mutants;
mod process;
mod random_configuration;
mod rule_pages;
mod schemas;

use clap::Parser;
use std::path::PathBuf;

/// Generated files, benchmarks and comparisons with the real tools.
#[derive(Parser)]
enum Task {
    /// Regenerate the embedded provider schemas, from the providers that `terraform init` installs
    Schemas {
        /// The program that installs the providers and prints their schemas
        #[arg(long, default_value = "terraform")]
        terraform: String,
    },
    /// Regenerate docs/rules
    Docs,
    /// Build the release binary and pack it into target/dist
    Dist,
    /// Compare `iac-ls target` with real plans of random configurations
    Differential(differential::Options),
    /// Compare the evaluator with `terraform console` on random expressions
    Expressions(expressions::Options),
    /// Plant mistakes in real modules, and compare `iac-ls --check` with `terraform validate`
    Mutants(mutants::Options),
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
        Task::Schemas { terraform } => schemas::regenerate(&terraform),
        Task::Docs => rule_pages::regenerate(),
        Task::Dist => dist::build(),
        Task::Differential(options) => differential::run(&options),
        Task::Expressions(options) => expressions::run(&options),
        Task::Mutants(options) => mutants::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Generate {
            shape,
            size,
            folder,
        } => generate::workspace(shape, size, &folder),
    }
}
