//! Regenerates the embedded facts about providers. docs/development.md describes the method.

mod assemble;
mod carry;
mod catalogue;
mod conda;
mod facts;
mod gather;
mod plugin;
pub(crate) mod probe;
mod source;
pub(crate) mod verdicts;

use crate::process::repository;
use anyhow::Result;
use catalogue::PROVIDERS;
use gather::WorkFolder;
use iac_schema::History;
use std::path::PathBuf;

/// Needs Linux, `micromamba`, `curl`, `git`, `ip` and `terraform`.
#[derive(clap::Args)]
pub(crate) struct Options {
    /// Where each release's answers are kept, so that a second run asks only for what is missing
    #[arg(long, default_value = "target/providers")]
    work: PathBuf,
    /// The folder with clones of terraform-provider-azurerm, -google and -google-beta
    #[arg(long)]
    sources: PathBuf,
    /// Only gather the answers of these providers, and write nothing to the repository
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    gather: Vec<String>,
}

pub(crate) fn regenerate(options: &Options) -> Result<()> {
    let work = WorkFolder(std::path::absolute(&options.work)?);
    let mut history = History::default();

    for entry in &PROVIDERS {
        let is_wanted = options.gather.iter().any(|name| name == entry.name());
        if !options.gather.is_empty() && !is_wanted {
            continue;
        }

        let picks = entry.pick(conda::packages(entry.name())?);

        // A fault in probing should show at once, and not after a hundred downloads.
        let mut in_order: Vec<_> = picks.iter().rev().collect();
        in_order.sort_by_key(|pick| !pick.is_probed);
        for pick in in_order {
            work.gather(entry, pick)?;
        }

        if options.gather.is_empty() {
            assemble::add(&mut history, entry, &picks, &work, &options.sources)?;
        }
    }
    if !options.gather.is_empty() {
        return Ok(());
    }

    assemble::add_built_in(&mut history)?;
    let bytes = history.finish();
    println!("{} bytes", bytes.len());

    let destination = repository().join("crates/iac-schema/data/providers.bin");
    Ok(std::fs::write(destination, bytes)?)
}
