//! The memory and CPU that a running process uses, from `/proc`.

use anyhow::{Context, Result};
use std::time::Duration;

/// The most memory that has been resident at once.
pub(super) fn peak_megabytes(process: u32) -> Result<f64> {
    megabytes(process, "VmHWM:")
}

/// The memory that is resident now.
pub(super) fn resident_megabytes(process: u32) -> Result<f64> {
    megabytes(process, "VmRSS:")
}

/// Waits for a second, and gives the clock ticks of CPU that the process used in it.
pub(super) fn ticks_in_a_second(process: u32) -> Result<u64> {
    let before = ticks(process)?;
    std::thread::sleep(Duration::from_secs(1));

    Ok(ticks(process)? - before)
}

fn megabytes(process: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let amount = status
        .lines()
        .find_map(|line| line.strip_prefix(field))
        .with_context(|| format!("the status of the process has no `{field}`"))?;

    let kibibytes: f64 = amount.trim().trim_end_matches(" kB").parse()?;
    Ok(kibibytes * 1024.0 / 1e6)
}

fn ticks(process: u32) -> Result<u64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;

    // The program's name may hold spaces, so fields are counted from the parenthesis after it.
    let after_name = stat.rsplit(") ").next().unwrap_or_default();
    let user_and_system = after_name.split(' ').skip(11).take(2);

    Ok(user_and_system
        .filter_map(|field| field.parse::<u64>().ok())
        .sum())
}
