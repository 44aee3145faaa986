//! The time and memory that a command takes from start to exit.

use anyhow::{Context, Result};
use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// What one run took.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// By the wall clock.
    pub(super) seconds: f64,
    /// The peak of resident memory.
    pub(super) megabytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = self.seconds * 1e3;
        write!(out, "{milliseconds:.1} ms, {:.0} MB", self.megabytes)
    }
}

/// The cost of the run with the median time. Output is ignored, and so are findings.
pub(super) fn measure(command: &mut Command, runs: usize) -> Result<Cost> {
    let mut costs = Vec::new();
    for _ in 0..runs {
        costs.push(measure_once(command)?);
    }

    costs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    Ok(costs[runs / 2])
}

fn measure_once(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let usage = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("could not start {command:?}"))?
        .wait4()?;

    // Ours exits with 2 when it cannot do its work, which would pass for being quick.
    let is_ours = Path::new(command.get_program()).file_stem() == Some("iac-ls".as_ref());
    match usage.status.code() {
        Some(0 | 1) => {}
        _ if is_ours => anyhow::bail!("{command:?} ended with {}", usage.status),
        _ => eprintln!("{command:?} ended with {}", usage.status),
    }

    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
    })
}
