//! Timings as ratios within one run. Linux only, since the server's figures come from `/proc`.

mod server;

use crate::generate::{self, Shape};
use crate::process::{command, release_binary};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A workspace to check, beside `terraform fmt -check -recursive`
    #[arg(long, value_name = "FOLDER")]
    check: Option<PathBuf>,
    /// Also run `tflint --recursive` on it, which takes minutes
    #[arg(long, requires = "check")]
    tflint: bool,
    /// A file of that workspace to edit through the server
    #[arg(long, value_name = "FILE", requires = "check")]
    edit: Option<PathBuf>,
    /// An initialised root and an address in it, to target beside `terraform graph`
    #[arg(long, num_args = 2, value_names = ["FOLDER", "ADDRESS"])]
    target: Vec<String>,
    /// Compare generated workspaces of this size with ones ten times as large
    #[arg(long, value_name = "SIZE")]
    scaling: Option<usize>,
    /// Instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const OUR_RUNS: usize = 11;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{:.1} ms, {:.0} MB",
            self.seconds * 1e3,
            self.megabytes
        )
    }
}

/// The run with the median time.
fn measure(command: &mut Command, runs: usize) -> Result<Cost> {
    let mut once = || -> Result<Cost> {
        let start = Instant::now();
        let usage = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("could not start {command:?}"))?
            .wait4()?;
        Ok(Cost {
            seconds: start.elapsed().as_secs_f64(),
            megabytes: usage.rusage.maxrss as f64 / 1e6,
        })
    };
    let mut costs = (0..runs).map(|_| once()).collect::<Result<Vec<_>>>()?;
    costs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    Ok(costs[runs / 2])
}

fn compare(ours: Cost, folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let theirs = measure(command(program, folder).args(arguments), 1)?;
    println!(
        "  {program} {}: {theirs}; {:.0} times ours",
        arguments.join(" "),
        theirs.seconds / ours.seconds
    );
    Ok(())
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;
    if let Some(folder) = &options.check {
        let ours = measure(command(&binary, folder).arg("--check"), OUR_RUNS)?;
        println!("--check: {ours}");
        compare(ours, folder, "terraform", &["fmt", "-check", "-recursive"])?;
        if options.tflint {
            compare(ours, folder, "tflint", &["--recursive"])?;
        }
        if let Some(file) = &options.edit {
            let (folder, file) = (folder.canonicalize()?, folder.join(file).canonicalize()?);
            let cold = measure(
                command(&binary, file.parent().context("the file has a folder")?)
                    .arg("--check")
                    .arg(&file),
                OUR_RUNS,
            )?;
            println!("cold check of its module: {cold}");
            server::run(&binary, &folder, &file, cold.seconds)?;
        }
    }
    if let [folder, address] = &options.target[..] {
        let ours = measure(
            command(&binary, folder.as_ref()).args(["target", address]),
            OUR_RUNS,
        )?;
        println!("target: {ours}");
        compare(ours, folder.as_ref(), "terraform", &["graph"])?;
    }
    options
        .scaling
        .map_or(Ok(()), |size| scaling(&binary, size))
}

fn scaling(binary: &Path, size: usize) -> Result<()> {
    let (check, target) = (&["--check"][..], &["target", "terraform_data.r0"][..]);
    for (shape, arguments) in [
        (Shape::Workspace, check),
        (Shape::Module, check),
        (Shape::File, check),
        (Shape::Object, target),
        (Shape::Chain, check),
        (Shape::Chain, target),
    ] {
        let cost = |size| {
            let folder = tempfile::tempdir()?;
            generate::write(shape, size, folder.path())?;
            measure(command(binary, folder.path()).args(arguments), 7)
        };
        let (small, large) = (cost(size)?, cost(10 * size)?);
        println!(
            "{shape:?} {}: {small} to {large}; {:.1} times the time, {:.1} times the memory",
            arguments[0],
            large.seconds / small.seconds,
            large.megabytes / small.megabytes
        );
    }
    Ok(())
}
