//! `--plan` as text: the changes that were asked for, and those that were pulled in.

use super::remarks;
use super::tree::through;
use crate::cli::terminal::{BOLD, DIM, PLAIN, Terminal};
use anstyle::AnsiColor;
use iac_graph::{Drift, Impact, PlannedChange};
use iac_model::plural;
use std::io::Result;

/// Each change repeats its chain, so whole ones would grow with the square of the plan.
const MAX_LINKS_PER_CHANGE: usize = 6;

pub(super) fn print(
    impact: &Impact,
    changes: &[PlannedChange],
    terminal: &mut Terminal,
) -> Result<()> {
    let (asked, pulled): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.requested);

    print_count("Asked for", asked.len(), terminal)?;
    for change in asked {
        print_change(change, terminal)?;
    }

    print_count("Pulled in", pulled.len(), terminal)?;
    for change in pulled {
        print_change(change, terminal)?;
        print_origin(change, impact, terminal)?;
    }
    remarks::print(impact, terminal)
}

pub(super) fn print_count(title: &str, count: usize, terminal: &mut Terminal) -> Result<()> {
    terminal.line(&[(BOLD, &format!("{title}: {}", plural(count, "change")))])
}

pub(super) fn print_change(change: &PlannedChange, terminal: &mut Terminal) -> Result<()> {
    let mut line = format!("  {:<7} {}", actions(change).join("+"), change.address);
    if let Some(previous) = &change.previous_address {
        line += &format!(" (from {previous})");
    }
    if let Some(key) = &change.deposed {
        line += &format!(" (deposed object {key})");
    }

    let drift = match &change.reverts {
        None => String::new(),
        Some(Drift::Deleted) => "  reverts drift: it was deleted outside Terraform".to_owned(),
        Some(Drift::Changed(names)) => format!("  reverts drift in {}", names.join(", ")),
    };
    terminal.line(&[(PLAIN, &line), (AnsiColor::Red.on_default(), &drift)])
}

fn actions(change: &PlannedChange) -> Vec<&str> {
    let mut actions = Vec::new();
    if change.previous_address.is_some() {
        actions.push("move");
    }
    if change.is_import {
        actions.push("import");
    }
    if !change.is_no_op() {
        actions.extend(change.actions.iter().map(String::as_str));
    }
    actions
}

/// The chain from a change back towards the targets.
fn print_origin(change: &PlannedChange, impact: &Impact, terminal: &mut Terminal) -> Result<()> {
    let Some(place) = change.block else {
        let line = "    no chain: these targets do not reach it in this configuration";
        return terminal.line(&[(DIM, line)]);
    };

    let blocks = impact.explained();
    let links = std::iter::successors(blocks.get(place), |link| blocks.get(link.parent?));
    for (shown, link) in links.enumerate() {
        let (Some(previous), Some(hop)) = (&link.pulled_by, link.via.first()) else {
            continue;
        };
        if shown == MAX_LINKS_PER_CHANGE {
            let line = "    and so on; add --why with this address for the whole chain";
            return terminal.line(&[(DIM, line)]);
        }

        let line = format!(
            "    from {previous}{}  {}",
            through(link, impact.mode),
            terminal.folder.describe(&hop.location)
        );
        terminal.line(&[(DIM, &line)])?;
    }
    Ok(())
}
