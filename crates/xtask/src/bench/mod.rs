//! Timings as ratios within one run. Linux only, since the server's figures come from `/proc`.

mod cost;
mod plan;
mod scaling;
mod server;
mod usage;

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
    /// An initialised root and an address in it, to check beside `terraform validate` and to target
    /// beside `terraform graph`
    #[arg(long, num_args = 2, value_names = ["FOLDER", "ADDRESS"])]
    target: Vec<String>,
    /// A root module with uncommitted edits, to preview beside its check
    #[arg(long, value_name = "FOLDER")]
    preview: Option<PathBuf>,
    /// A Terragrunt repository to list, beside `terragrunt find`, which runs its `run_cmd` calls
    #[arg(long, value_name = "FOLDER")]
    roots: Option<PathBuf>,

    /// Preview an edit to 200 aws instances, beside a plan. It needs `unshare --net`, and a mirror
    /// with the provider
    #[arg(long)]
    plan: bool,

    /// Edit a module that one root calls, and one that 100 do
    #[arg(long)]
    callers: bool,

    /// Compare generated workspaces with ones ten times as large
    #[arg(long)]
    scaling: bool,
    /// The iac-ls to time, instead of a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

const OUR_RUNS: usize = 11;
const THEIR_RUNS: usize = 3;

/// For the tools that take a minute or more.
const ONCE: usize = 1;

/// Runs the benchmarks that `options` asks for, and prints their figures.
pub(crate) fn run(options: &Options) -> Result<()> {
    let binary = release_binary(options.binary.as_deref())?;

    if let Some(folder) = &options.check {
        let ours = measure(command(&binary, folder).arg("--check"), OUR_RUNS)?;
        println!("--check: {ours}");
        compare(
            ours,
            folder,
            "terraform",
            &["fmt", "-check", "-recursive"],
            THEIR_RUNS,
        )?;
        on_one_core(ours, &binary, folder)?;

        if options.tflint {
            compare(ours, folder, "tflint", &["--recursive"], ONCE)?;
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
            ONCE,
        )?;
    }
    if options.plan {
        plan::run(&binary)?;
    }
    if options.callers {
        server::run_with_callers(&binary)?;
    }
    if options.scaling {
        scaling::run(&binary)?;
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
    let ours = measure(command(binary, folder).arg("--check"), OUR_RUNS)?;
    println!("--check: {ours}");
    compare(ours, folder, "terraform", &["validate"], THEIR_RUNS)?;

    let ours = measure(command(binary, folder).args(["target", address]), OUR_RUNS)?;
    println!("target: {ours}");

    compare(ours, folder, "terraform", &["graph"], THEIR_RUNS)
}

fn previewing(binary: &Path, folder: &Path) -> Result<()> {
    let check = measure(command(binary, folder).arg("--check"), OUR_RUNS)?;
    let preview = measure(command(binary, folder).arg("preview"), OUR_RUNS)?;

    let ratio = preview.seconds / check.seconds;
    println!("preview: {preview}; {ratio:.1} times its check of {check}");
    Ok(())
}

fn on_one_core(ours: Cost, binary: &Path, folder: &Path) -> Result<()> {
    let mut pinned = command("taskset", folder);
    pinned.args(["--cpu-list", "0"]).arg(binary).arg("--check");

    let alone = measure(&mut pinned, OUR_RUNS)?;
    println!(
        "  on one core: {alone}; {:.2} times that on all",
        alone.seconds / ours.seconds
    );
    Ok(())
}

/// Runs another tool, and prints its cost beside ours.
fn compare(
    ours: Cost,
    folder: &Path,
    program: &str,
    arguments: &[&str],
    runs: usize,
) -> Result<()> {
    let theirs = measure(command(program, folder).args(arguments), runs)?;

    println!(
        "  {program} {}: {theirs}; {:.0} times ours",
        arguments.join(" "),
        theirs.seconds / ours.seconds
    );
    Ok(())
}
