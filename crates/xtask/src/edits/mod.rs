//! `iac-ls preview` against real plans of random edits.
//!
//! Only `terraform_data` and the `null` provider are used, so nothing outside a temporary folder is
//! touched.

mod editing;
mod files;
mod judging;
mod model;

use crate::process::{command, commit_all, output, release_binary, write};
use anyhow::{Result, ensure};
use fastrand::Rng;
use judging::{Change, Preview};
use model::Configuration;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What to compare, and how much.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// Stop after the configuration that brings the number of compared plans to this
    #[arg(long, default_value_t = 1000)]
    edits: usize,
    /// The seed of the first configuration; each later one takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The iac-ls to compare, instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const EDITS_PER_CONFIGURATION: usize = 8;
const WAY_OUT_FILE: &str = "way_out.tf";

#[derive(Default)]
struct Tally {
    edits: usize,
    wrong: usize,
    /// Edits that Terraform would not plan, and those of them of which we said so.
    refused: usize,
    refusals_told: usize,
    destroyed: usize,
    changes: usize,
    uncertain: usize,
    ways_out: usize,
    cycles: usize,
}

/// Prints each mistake, then the totals. Fails on a mistake, or if too much is uncertain.
pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;

    let mut tally = Tally::default();
    let mut seed = options.seed;
    while tally.edits < options.edits {
        compare_configuration(&binary, seed, &mut tally)?;
        seed += 1;
        ensure!(
            tally.edits > 0 || seed - options.seed < 20,
            "Terraform refuses every configuration"
        );
    }

    println!(
        "{} edits, {} with a mistake; the plans delete or replace {} instances",
        tally.edits, tally.wrong, tally.destroyed
    );
    println!(
        "{} changes told, {} uncertain",
        tally.changes, tally.uncertain
    );
    println!(
        "{} `moved` and `removed` blocks offered; {} plans with them met a cycle",
        tally.ways_out, tally.cycles
    );
    println!(
        "Terraform refused {} more edits, and we said so of {}",
        tally.refused, tally.refusals_told
    );

    ensure!(
        tally.wrong == 0,
        "keep each mistake as a case in fixtures/preview"
    );
    ensure!(
        10 * tally.uncertain <= tally.changes,
        "more than a tenth is uncertain"
    );
    Ok(())
}

/// Applies the configuration of `seed`, and plans edits to it. At a mistake it stops, and keeps the
/// folder.
fn compare_configuration(binary: &Path, seed: u64, tally: &mut Tally) -> Result<()> {
    let mut rng = Rng::with_seed(seed);
    let applied = Configuration::random(&mut rng);

    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    initialise(&applied, folder)?;

    // As when `replace_triggered_by` names a block without instances.
    if output(command("terraform", folder).args(["apply", "-auto-approve"])).is_err() {
        return Ok(());
    }

    for _ in 0..EDITS_PER_CONFIGURATION {
        let mut edited = applied.clone();
        for _ in 0..rng.usize(1..4) {
            editing::edit(&mut edited, &mut rng);
        }
        files::write_all(&edited, folder)?;

        let mistakes = compare_edit(binary, folder, tally)?;
        if !mistakes.is_empty() {
            tally.wrong += 1;
            println!("Seed {seed}, in {}:", temporary.keep().display());
            println!("  {}", mistakes.join("\n  "));
            return Ok(());
        }
    }
    Ok(())
}

fn initialise(configuration: &Configuration, folder: &Path) -> Result<()> {
    files::write_all(configuration, folder)?;
    write(
        &folder.join(".gitignore"),
        ".terraform*\n*.tfstate*\n*.tfplan\n",
    )?;

    // An edit may bring in the first block that needs the provider.
    let requirement =
        "terraform {\n  required_providers {\n    null = { source = \"hashicorp/null\" }\n  }\n}\n";
    write(&folder.join("versions.tf"), requirement)?;

    output(command("terraform", folder).args(["init", "-input=false"]))?;
    commit_all(folder)
}

fn compare_edit(binary: &Path, folder: &Path, tally: &mut Tally) -> Result<Vec<String>> {
    let answer = command(binary, folder)
        .args(["preview", "--format", "json"])
        .output()?;
    let ours: Preview = serde_json::from_slice(&answer.stdout)?;

    let real = match plan(folder) {
        Ok(real) => real,
        Err(reason) => {
            tally.refused += 1;
            if ours.fails.is_empty() {
                println!("Refused, and we did not say so: {reason}");
            } else {
                tally.refusals_told += 1;
            }
            return Ok(Vec::new());
        }
    };
    tally.edits += 1;
    tally.destroyed += real.iter().filter(|change| change.destroys()).count();
    tally.changes += ours.changes.len();
    tally.uncertain += ours.changes.iter().filter(|change| !change.certain).count();
    tally.ways_out += ours.ways_out.len();

    let mistakes = judging::mistakes(&ours, &real)?;
    if mistakes.is_empty() && !ours.ways_out.is_empty() {
        return try_ways_out(&ours, folder, tally);
    }
    Ok(mistakes)
}

/// Adds the offered blocks and plans again. They are taken out unless they fail to save something.
fn try_ways_out(ours: &Preview, folder: &Path, tally: &mut Tally) -> Result<Vec<String>> {
    let mut files = BTreeMap::<PathBuf, String>::new();
    for way in &ours.ways_out {
        let text = files
            .entry(folder.join(&way.folder).join(WAY_OUT_FILE))
            .or_default();
        if !text.contains(&way.block) {
            *text += &way.block;
        }
    }
    for (path, text) in &files {
        write(path, text)?;
    }

    let real = match plan(folder) {
        Ok(real) => real,
        // Terraform cannot order some plans that both forget and create before destroying.
        Err(error) if error.to_string().contains("(forget)") => {
            tally.cycles += 1;
            Vec::new()
        }
        Err(error) => return Ok(vec![format!("The way out is refused: {error}")]),
    };
    for saved in ours.ways_out.iter().flat_map(|way| &way.saves) {
        if real.iter().any(|change| change.deletes(saved)) {
            return Ok(vec![format!("The way out does not save {saved}")]);
        }
    }

    for path in files.keys() {
        std::fs::remove_file(path)?;
    }
    Ok(Vec::new())
}

fn plan(folder: &Path) -> Result<Vec<Change>> {
    output(command("terraform", folder).arg("get"))?;
    output(command("terraform", folder).args(["plan", "-no-color", "-out=edit.tfplan"]))?;

    let json = output(command("terraform", folder).args(["show", "-json", "edit.tfplan"]))?;
    Ok(judging::real_changes(&serde_json::from_str(&json)?))
}
