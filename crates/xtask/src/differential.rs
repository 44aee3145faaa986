//! `iac-ls target` against real plans. Only `terraform_data` is used, so nothing outside the folder is touched.

use crate::process::{command, output, release_binary, write};
use crate::random_configuration::Configuration;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 1000)]
    queries: usize,
    /// Of the first configuration; each later one takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// `terraform` or `tofu`, on PATH
    #[arg(long, default_value = "terraform")]
    engine: String,
    /// Instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const QUERIES_PER_MODE: usize = 10;

/// Instances, and root outputs.
type Answer = (BTreeSet<String>, BTreeSet<String>);

pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;
    let (mut agreed, mut disagreed, mut refused) = (0, 0, 0);
    for seed in options.seed.. {
        if agreed + disagreed >= options.queries {
            break;
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        let (configuration, mut folder) = (Configuration::random(&mut rng), tempfile::tempdir()?);
        configuration
            .files
            .iter()
            .try_for_each(|(name, text)| write(&folder.path().join(name), text))?;
        output(command(&options.engine, folder.path()).args(["init", "-input=false"]))?;
        for mode in ["target", "exclude", "destroy"]
            .into_iter()
            .filter(|&mode| mode != "exclude" || options.engine == "tofu")
        {
            if mode == "destroy" {
                output(command(&options.engine, folder.path()).args(["apply", "-auto-approve"]))?;
            }
            for _ in 0..QUERIES_PER_MODE.min(configuration.addresses.len()) {
                let addresses: Vec<&String> = (0..1 + rng.usize(..3) / 2)
                    .filter_map(|_| rng.choice(&configuration.addresses))
                    .collect();
                let Some(real) = plan(&options.engine, folder.path(), mode, &addresses) else {
                    refused += 1;
                    continue;
                };
                let ours = predict(&binary, &options.engine, folder.path(), mode, &addresses)?;
                agreed += usize::from(ours == real);
                if ours != real {
                    disagreed += 1;
                    folder.disable_cleanup(true);
                    println!(
                        "seed {seed}, in {}: {mode} {addresses:?}",
                        folder.path().display()
                    );
                    println!(
                        "  missing {:?} {:?}, extra {:?} {:?}",
                        &real.0 - &ours.0,
                        &real.1 - &ours.1,
                        &ours.0 - &real.0,
                        &ours.1 - &real.1
                    );
                }
            }
        }
    }
    println!(
        "{agreed} agreed, {disagreed} disagreed; {} refused {refused} more",
        options.engine
    );
    ensure!(
        disagreed == 0,
        "keep each disagreement as a case in fixtures/target"
    );
    Ok(())
}

fn plan(engine: &str, folder: &Path, mode: &str, addresses: &[&String]) -> Option<Answer> {
    let flags = addresses.iter().map(|address| {
        format!(
            "-{}={address}",
            if mode == "exclude" {
                "exclude"
            } else {
                "target"
            }
        )
    });
    let log = output(
        command(engine, folder)
            .args(["plan", "-json", "-lock=false"])
            .args((mode == "destroy").then_some("-destroy"))
            .args(flags),
    )
    .ok()?;
    let mut answer = Answer::default();
    for message in log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
    {
        answer.0.extend(
            message["change"]["resource"]["addr"]
                .as_str()
                .filter(|_| message["type"] == "planned_change")
                .map(str::to_owned),
        );
        answer.1.extend(
            message["outputs"]
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(_, change)| change["action"] != "noop")
                .map(|(name, _)| name.clone()),
        );
    }
    Some(answer)
}

fn predict(
    binary: &Path,
    engine: &str,
    folder: &Path,
    mode: &str,
    addresses: &[&String],
) -> Result<Answer> {
    let flag = (mode != "target").then(|| format!("--{mode}"));
    let json: Value = serde_json::from_str(&output(
        command(binary, folder)
            .args(["target", "--format", "json", "--engine", engine])
            .args(flag)
            .args(addresses),
    )?)?;
    let texts = |list: &Value| {
        serde_json::from_value::<Vec<String>>(list.clone())
            .unwrap_or_else(|_| vec!["(unknown)".to_owned()])
    };
    let instances = json["resources"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|resource| texts(&resource["instances"]));
    Ok((
        instances.collect(),
        texts(&json["outputs"]).into_iter().collect(),
    ))
}
