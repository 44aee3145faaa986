//! Small mistakes planted in real modules: how many of those that `terraform validate` refuses does
//! `iac-ls --check` report?
//!
//! Nothing is planned or applied. iac-ls gets no schema, as on a fresh clone.

mod mistakes;
mod validator;

use crate::process::{command, release_binary, write};
use anyhow::{Context, Result};
use clap::Args;
use fastrand::Rng;
use mistakes::Mutant;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use validator::{Validator, copy_folder};

/// Which modules, and how many mistakes.
#[derive(Args)]
pub(crate) struct Options {
    /// Modules that validate, and that call no module outside their own folder
    #[arg(required = true)]
    modules: Vec<PathBuf>,
    /// How many mistakes to plant in each, one at a time
    #[arg(long, default_value_t = 60)]
    each: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A file that keeps Terraform's verdicts, so that a second run need not ask again
    #[arg(long)]
    verdicts: Option<PathBuf>,
    /// The iac-ls to measure, instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    refused: usize,
    as_error: usize,
    as_warning: usize,
    accepted: usize,
    /// Of those that `validate` accepts. A plan may still refuse them, so they need reading.
    accepted_with_error: usize,
}

/// By module and mutant, Terraform's first complaint, if it has one.
type Verdicts = BTreeMap<String, Option<String>>;

/// Prints each mutant on which the two differ, and then the totals for each kind of mistake.
pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;
    let mut verdicts = Verdicts::new();
    if let Some(path) = options.verdicts.as_ref().filter(|path| path.exists()) {
        verdicts = serde_json::from_slice(&std::fs::read(path)?)?;
    }

    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for module in &options.modules {
        let mutants = mistakes::plant(module, options.each, &mut Rng::with_seed(options.seed))?;
        if let Err(error) = ask_terraform(module, &mutants, &mut verdicts) {
            println!(
                "Left out {}: {:.400}",
                module.display(),
                format!("{error:#}")
            );
            continue;
        }

        if let Some(path) = &options.verdicts {
            write(path, &serde_json::to_string(&verdicts)?)?;
        }
        compare(&binary, module, &mutants, &verdicts, &mut tallies)?;
    }

    println!("mistake   refused  error  warning  missed  accepted  of those, our error");
    for (kind, tally) in tallies {
        let Tally {
            refused,
            as_error,
            as_warning,
            accepted,
            accepted_with_error,
        } = tally;
        let missed = refused - as_error - as_warning;
        println!(
            "{kind:9} {refused:7} {as_error:6} {as_warning:8} {missed:7} {accepted:9} {accepted_with_error:8}"
        );
    }
    Ok(())
}

fn key(module: &Path, mutant: &Mutant) -> String {
    format!("{}/{mutant}", module.display())
}

fn ask_terraform(module: &Path, mutants: &[Mutant], verdicts: &mut Verdicts) -> Result<()> {
    let unjudged: Vec<&Mutant> = mutants
        .iter()
        .filter(|mutant| !verdicts.contains_key(&key(module, mutant)))
        .collect();
    if unjudged.is_empty() {
        return Ok(());
    }

    let complaints = Validator::new(module, &unjudged)?.complaints()?;
    for (mutant, complaint) in unjudged.into_iter().zip(complaints) {
        verdicts.insert(key(module, mutant), complaint);
    }
    Ok(())
}

fn compare(
    binary: &Path,
    module: &Path,
    mutants: &[Mutant],
    verdicts: &Verdicts,
    tallies: &mut BTreeMap<&str, Tally>,
) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path().join("module");
    copy_folder(module, &folder)?;
    let before = findings(binary, &folder)?;

    for mutant in mutants {
        let path = folder.join(&mutant.file);
        write(&path, &mutant.text())?;
        let after = findings(binary, &folder)?;
        write(&path, &mutant.original)?;

        let new: Vec<&(String, String)> = after.difference(&before).collect();
        let error = new.iter().find(|(severity, _)| severity == "error");
        let complaint = &verdicts[&key(module, mutant)];

        match (complaint, error) {
            (Some(complaint), None) if new.is_empty() => {
                println!("Missed {}\n  {complaint}", key(module, mutant))
            }
            (None, Some((_, message))) => println!("Accepted {}\n  {message}", key(module, mutant)),
            _ => {}
        }

        for kind in [mutant.kind, "~ all"] {
            let tally = tallies.entry(kind).or_default();
            if complaint.is_some() {
                tally.refused += 1;
                tally.as_error += usize::from(error.is_some());
                tally.as_warning += usize::from(error.is_none() && !new.is_empty());
            } else {
                tally.accepted += 1;
                tally.accepted_with_error += usize::from(error.is_some());
            }
        }
    }
    Ok(())
}

/// The errors and warnings in a module, each with its severity. Lines are left out, as they shift.
fn findings(binary: &Path, folder: &Path) -> Result<BTreeSet<(String, String)>> {
    let arguments = ["--check", "--engine", "terraform", "--format", "json"];
    let files = mistakes::configuration_files(folder)?;
    let printed = command(binary, folder)
        .args(arguments)
        .args(files)
        .output()?;
    let report: Value =
        serde_json::from_slice(&printed.stdout).context("iac-ls printed no report")?;

    let mut found = BTreeSet::new();
    for finding in report["diagnostics"].as_array().into_iter().flatten() {
        let text = |name: &str| finding[name].as_str().unwrap_or_default().to_owned();
        if text("severity") != "hint" {
            found.insert((
                text("severity"),
                format!("{}: {}", text("path"), text("message")),
            ));
        }
    }
    Ok(found)
}
