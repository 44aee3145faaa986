//! Timings as ratios within one run. Linux only, since the server's figures come from `/proc`.

mod cost;
mod server;
mod usage;

use crate::generate::{self, Shape};
use crate::process::{command, release_binary};
use anyhow::{Context, Result};
use cost::{Cost, measure};
use std::path::{Path, PathBuf};

/// Which benchmarks to run, and on what.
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
    /// A root module with uncommitted edits, to preview beside its check
    #[arg(long, value_name = "FOLDER")]
    preview: Option<PathBuf>,
    /// A Terragrunt repository to list, beside `terragrunt find`, which runs its `run_cmd` calls
    #[arg(long, value_name = "FOLDER")]
    roots: Option<PathBuf>,

    /// Compare generated workspaces of this size with ones ten times as large
    #[arg(long, value_name = "SIZE")]
    scaling: Option<usize>,
    /// The iac-ls to time, instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const OUR_RUNS: usize = 11;
const SCALING_RUNS: usize = 7;

/// Runs the benchmarks that `options` asks for, and prints their figures.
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
            editing(&binary, folder, file)?;
        }
    }

    if let [folder, address] = options.target.as_slice() {
        targeting(&binary, Path::new(folder), address)?;
    }

    if let Some(folder) = &options.preview {
        previewing(&binary, folder)?;
    }

    if let Some(folder) = &options.roots {
        let ours = measure(
            command(&binary, folder).args(["roots", "--format", "json"]),
            OUR_RUNS,
        )?;
        println!("roots: {ours}");
        compare(
            ours,
            folder,
            "terragrunt",
            &["find", "--dependencies", "--json"],
        )?;
    }
    if let Some(size) = options.scaling {
        scaling(&binary, size)?;
    }
    Ok(())
}

fn editing(binary: &Path, folder: &Path, file: &Path) -> Result<()> {
    let workspace = folder.canonicalize()?;
    let file = folder.join(file).canonicalize()?;
    let module = file.parent().context("the file has a folder")?;

    let cold = measure(command(binary, module).arg("--check").arg(&file), OUR_RUNS)?;
    println!("cold check of its module: {cold}");

    server::run(binary, &workspace, &file, cold.seconds)
}

fn targeting(binary: &Path, folder: &Path, address: &str) -> Result<()> {
    let ours = measure(command(binary, folder).args(["target", address]), OUR_RUNS)?;
    println!("target: {ours}");

    compare(ours, folder, "terraform", &["graph"])
}

fn previewing(binary: &Path, folder: &Path) -> Result<()> {
    let check = measure(command(binary, folder).arg("--check"), OUR_RUNS)?;
    let preview = measure(command(binary, folder).arg("preview"), OUR_RUNS)?;

    let ratio = preview.seconds / check.seconds;
    println!("preview: {preview}; {ratio:.1} times its check of {check}");
    Ok(())
}

fn scaling(binary: &Path, size: usize) -> Result<()> {
    const CHECK: &[&str] = &["--check"];
    const TARGET: &[&str] = &["target", "terraform_data.r0"];

    for (shape, arguments) in [
        (Shape::Workspace, CHECK),
        (Shape::Module, CHECK),
        (Shape::File, CHECK),
        (Shape::Object, TARGET),
        (Shape::Chain, CHECK),
        (Shape::Chain, TARGET),
        (Shape::IgnoreChanges, CHECK),
        (Shape::SharedInput, &["target", "module.m"]),
    ] {
        let small = measure_generated(binary, arguments, shape, size)?;
        let large = measure_generated(binary, arguments, shape, 10 * size)?;

        let time = large.seconds / small.seconds;
        let memory = large.megabytes / small.megabytes;
        println!(
            "{shape:?} {}: {small} to {large}; \
             {time:.1} times the time, {memory:.1} times the memory",
            arguments[0]
        );
    }
    Ok(())
}

fn measure_generated(binary: &Path, arguments: &[&str], shape: Shape, size: usize) -> Result<Cost> {
    let folder = tempfile::tempdir()?;
    generate::workspace(shape, size, folder.path())?;

    measure(command(binary, folder.path()).args(arguments), SCALING_RUNS)
}

/// Runs another tool once, and prints its cost beside ours.
fn compare(ours: Cost, folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let theirs = measure(command(program, folder).args(arguments), 1)?;

    println!(
        "  {program} {}: {theirs}; {:.0} times ours",
        arguments.join(" "),
        theirs.seconds / ours.seconds
    );
    Ok(())
}
