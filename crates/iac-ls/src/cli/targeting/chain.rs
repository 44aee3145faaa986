//! `--why` as text: every reference on the way to one block.

use super::findings::{Findings, Why};
use super::{plan, remarks};
use crate::cli::terminal::{ALERT, BOLD, DIM, PLAIN, Terminal};
use iac_graph::Affected;
use std::io::Result;

pub(super) fn print(findings: &Findings, why: &Why, terminal: &mut Terminal) -> Result<()> {
    let chain = why.chain(&findings.impact);
    let planned = findings.changes.iter().flatten();
    let changes: Vec<_> = planned
        .filter(|change| change.is_within(&why.target))
        .collect();

    if chain.is_empty() {
        let address = why.target.without_keys().to_string();
        let verdict = if changes.is_empty() {
            " does not come along."
        } else {
            " is in the plan, but no reference leads to it from these targets."
        };
        terminal.line(&[(BOLD, &address), (PLAIN, verdict)])?;
    } else {
        print_links(&chain, terminal)?;
    }

    if findings.changes.is_some() {
        plan::print_count("In the plan", changes.len(), terminal)?;
        for change in changes {
            plan::print_change(change, terminal)?;
        }
    }
    remarks::print(&findings.impact, terminal)
}

fn print_links(chain: &[&Affected], terminal: &mut Terminal) -> Result<()> {
    let first = chain[0];
    let start = first.pulled_by.as_ref().unwrap_or(&first.address);
    terminal.line(&[(BOLD, start), (PLAIN, " is asked for")])?;

    for link in chain.iter().filter(|link| !link.requested) {
        for hop in &link.via {
            let place = format!("  {}: ", terminal.folder.describe(&hop.location));
            let reference = format!("{} refers to {}", hop.argument, hop.address);
            terminal.line(&[(DIM, &place), (PLAIN, &reference)])?;
        }

        let place = format!("  {}", terminal.folder.describe(&link.location));
        terminal.line(&[(ALERT, &link.address), (DIM, &place)])?;
    }
    Ok(())
}
