//! What ten times the input costs.

use super::cost::{Cost, measure};
use crate::generate::{self, Shape};
use crate::process::command;
use anyhow::Result;
use std::path::Path;

const RUNS: usize = 5;

const CHECK: &[&str] = &["--check"];
const TARGET: &[&str] = &["target", "terraform_data.r0"];

/// Each with the smaller of its two sizes.
const CASES: &[(Shape, usize, &[&str])] = &[
    (Shape::Roots, 300, CHECK),
    (Shape::Roots, 300, &["roots"]),
    (Shape::Units, 300, CHECK),
    (Shape::Units, 300, &["roots"]),
    (Shape::Instances, 5000, CHECK),
    (Shape::Claims, 2000, CHECK),
    (Shape::Findings, 2000, CHECK),
    (Shape::ChangedFiles, 300, &["preview"]),
    (
        Shape::ChangedFiles,
        300,
        &["roots", "--changed-since", "HEAD"],
    ),
    (Shape::TypeDepth, 8, CHECK),
    (Shape::Workspace, 2000, CHECK),
    (Shape::Module, 2000, CHECK),
    (Shape::File, 2000, CHECK),
    (Shape::Object, 5000, TARGET),
    (Shape::Chain, 2000, CHECK),
    (Shape::Chain, 2000, TARGET),
    (Shape::IgnoreChanges, 2000, CHECK),
    (Shape::SharedInput, 5000, &["target", "module.m"]),
];

pub(super) fn run(binary: &Path) -> Result<()> {
    for &(shape, size, arguments) in CASES {
        let small = measure_generated(binary, arguments, shape, size)?;
        let large = measure_generated(binary, arguments, shape, 10 * size)?;

        let time = large.seconds / small.seconds;
        let memory = large.megabytes / small.megabytes;
        println!(
            "{shape:?} {size} {}: {small} to {large}; {time:.1} times the time, {memory:.1} times the memory",
            arguments[0]
        );
    }
    Ok(())
}

fn measure_generated(binary: &Path, arguments: &[&str], shape: Shape, size: usize) -> Result<Cost> {
    let folder = tempfile::tempdir()?;
    generate::workspace(shape, size, folder.path())?;

    measure(command(binary, folder.path()).args(arguments), RUNS)
}
