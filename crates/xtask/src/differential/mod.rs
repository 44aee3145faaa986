//! `iac-ls target` against real plans.
//!
//! Only `terraform_data` is used, so nothing outside a temporary folder is touched.

mod answer;
mod query;

use crate::process::{command, output, release_binary, write};
use crate::random_configuration::Configuration;
use answer::Verdict;
use anyhow::{Result, ensure};
use fastrand::Rng;
use query::{Mode, Query};
use std::path::{Path, PathBuf};

/// What to compare, and how much.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// Stop after the configuration that brings the number of compared plans to this
    #[arg(long, default_value_t = 1000)]
    queries: usize,
    /// The seed of the first configuration; each later one takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The tool that plans: `terraform` or `tofu`, on PATH
    #[arg(long, default_value = "terraform")]
    engine: String,
    /// The iac-ls to compare, instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const QUERIES_PER_MODE: usize = 10;

#[derive(Default)]
struct Tally {
    agreed: usize,
    unknown: usize,
    wrong: usize,
    /// Queries that the real tool would not plan, so that there was nothing to compare.
    refused: usize,
}

impl Tally {
    fn compared(&self) -> usize {
        self.agreed + self.unknown + self.wrong
    }
}

/// Prints each answer that differs from the real plan, then the totals, and fails if there was one.
pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;
    let engine = &options.engine;

    let mut tally = Tally::default();
    let mut seed = options.seed;
    while tally.compared() < options.queries {
        compare_configuration(&binary, engine, seed, &mut tally)?;
        seed += 1;
        ensure!(
            tally.compared() > 0 || seed - options.seed < 20,
            "{engine} refuses every configuration"
        );
    }

    println!(
        "{} agreed, {} wrong, {} unknown; {engine} refused {} more",
        tally.agreed, tally.wrong, tally.unknown, tally.refused
    );
    // These configurations read nothing from outside, so every answer can be known.
    ensure!(
        tally.agreed == tally.compared(),
        "keep each disagreement as a case in fixtures/target"
    );
    Ok(())
}

/// Compares queries on the configuration of `seed`. Its folder is kept if any answer differs.
fn compare_configuration(binary: &Path, engine: &str, seed: u64, tally: &mut Tally) -> Result<()> {
    let mut rng = Rng::with_seed(seed);
    let configuration = Configuration::random(&mut rng);

    let mut temporary = tempfile::tempdir()?;
    let folder = temporary.path().to_owned();
    for file in &configuration.files {
        write(&folder.join(&file.path), &file.text)?;
    }
    output(command(engine, &folder).args(["init", "-input=false"]))?;

    for &mode in Mode::all_of(engine) {
        if mode == Mode::Destroy {
            output(command(engine, &folder).args(["apply", "-auto-approve"]))?;
        }

        for _ in 0..QUERIES_PER_MODE.min(configuration.max_queries()) {
            let query = Query {
                engine,
                folder: &folder,
                mode,
                addresses: configuration.random_targets(&mut rng),
            };
            let Some(real) = query.plan() else {
                tally.refused += 1;
                continue;
            };
            let ours = query.predict(binary)?;

            let verdict = ours.verdict(&real);
            match verdict {
                Verdict::Agreed => tally.agreed += 1,
                Verdict::Unknown => tally.unknown += 1,
                Verdict::Wrong => tally.wrong += 1,
            }

            if verdict != Verdict::Agreed {
                temporary.disable_cleanup(true);
                println!("{verdict:?}: seed {seed}, {query}");
                ours.print_differences(&real);
            }
        }
    }
    Ok(())
}
