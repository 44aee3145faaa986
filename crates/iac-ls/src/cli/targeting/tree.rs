//! A targeting answer as text: each block under the one that pulls it in.

use super::findings::Findings;
use super::remarks::{self, without_backticks};
use crate::cli::terminal::{ALERT, BOLD, DIM, PLAIN, Terminal};
use anstyle::{AnsiColor, Style};
use iac_graph::{Affected, Mode};
use iac_model::Kind;
use iac_wording::{drift_warning, headline, instance_summary, why_unknown};
use std::io::{Result, Write};

/// Deeper levels are not indented further, so that the output stays in proportion to the answer.
const MAX_DEPTH: usize = 12;
const MAX_INSTANCES_NAMED: usize = 8;

const BRANCH: &str = "├─ ";
const LAST_BRANCH: &str = "└─ ";
const TRUNK: &str = "│  ";
const NO_TRUNK: &str = "   ";

/// A block that is yet to be printed.
struct Row {
    place: usize,
    indent: String,
    /// Empty at the top.
    branch: &'static str,
}

pub(super) fn print(findings: &Findings, terminal: &mut Terminal) -> Result<()> {
    let impact = &findings.impact;
    if impact.targets.is_empty() {
        let verdict = if impact.incomplete.is_empty() {
            "No block's meaning has changed."
        } else {
            "No block's meaning has changed, as far as can be seen."
        };
        terminal.line(&[(BOLD, verdict)])?;
        return remarks::print(impact, terminal);
    }

    terminal.line(&[(BOLD, &without_backticks(&headline(impact)))])?;
    writeln!(terminal.out)?;
    print_blocks(impact.explained(), impact.mode, terminal)?;
    for address in findings.removed.iter().flatten() {
        terminal.line(&[(BOLD, address), (DIM, "  removed from the configuration")])?;
    }

    if impact.mode == Mode::Exclude {
        terminal.paragraph(&[(BOLD, "Still planned:")])?;
        print_blocks(&impact.resources, impact.mode, terminal)?;
    }
    if !impact.outputs.is_empty() {
        let outputs = format!("Outputs that change: {}", impact.outputs.join(", "));
        terminal.paragraph(&[(PLAIN, &outputs)])?;
    }
    remarks::print(impact, terminal)?;

    if impact.has_command() {
        terminal.line(&[(BOLD, &findings.command)])?;
    }
    if let Some(warning) = drift_warning(impact) {
        terminal.line(&[(DIM, &without_backticks(warning))])?;
    }
    Ok(())
}

/// A chain may be thousands of blocks long, so this keeps a stack of its own.
fn print_blocks(blocks: &[Affected], mode: Mode, terminal: &mut Terminal) -> Result<()> {
    let mut by_kind: Vec<usize> = (0..blocks.len()).collect();
    by_kind.sort_by_key(|&place| blocks[place].kind);

    let mut pending = Vec::new();
    let mut children_last_first = vec![Vec::new(); blocks.len()];
    for place in by_kind.into_iter().rev() {
        match blocks[place].parent {
            Some(parent) => children_last_first[parent].push(place),
            None => pending.push(Row {
                place,
                indent: String::new(),
                branch: "",
            }),
        }
    }

    while let Some(row) = pending.pop() {
        let block = &blocks[row.place];
        let children = &children_last_first[row.place];
        let inner = row.inner_indent();

        print_block(block, &row, mode, terminal)?;
        if let Some(detail) = instance_detail(block) {
            let trunk = if children.is_empty() { NO_TRUNK } else { TRUNK };
            terminal.line(&[(DIM, &inner), (DIM, trunk), (DIM, &detail)])?;
        }

        for (from_last, &place) in children.iter().enumerate() {
            pending.push(Row {
                place,
                indent: inner.clone(),
                branch: if from_last == 0 { LAST_BRANCH } else { BRANCH },
            });
        }
    }
    Ok(())
}

impl Row {
    fn is_at_limit(&self) -> bool {
        self.indent.chars().count() >= MAX_DEPTH * NO_TRUNK.len()
    }

    /// The indent of what is below it.
    fn inner_indent(&self) -> String {
        let added = if self.is_at_limit() || self.branch.is_empty() {
            ""
        } else if self.branch == LAST_BRANCH {
            NO_TRUNK
        } else {
            TRUNK
        };
        format!("{}{added}", self.indent)
    }
}

fn print_block(block: &Affected, row: &Row, mode: Mode, terminal: &mut Terminal) -> Result<()> {
    let mut details = String::new();
    if let Some(summary) = instance_summary(block) {
        details += &format!(" ({summary})");
    }

    let is_under_parent = block.parent.is_some() && !row.is_at_limit();
    if !is_under_parent && let Some(previous) = &block.pulled_by {
        details += &format!(" from {previous}");
    }
    details += &through(block, mode);

    let place = format!("  {}", terminal.folder.describe(&block.location));
    terminal.line(&[
        (DIM, &row.indent),
        (DIM, row.branch),
        (style(block), &block.address),
        (PLAIN, &details),
        (DIM, &place),
    ])
}

fn style(block: &Affected) -> Style {
    if block.is_empty() {
        DIM
    } else if block.pulled_by.is_none() {
        BOLD
    } else if block.kind == Kind::Data {
        AnsiColor::Cyan.on_default()
    } else {
        ALERT
    }
}

/// " through vpc_id → local.vpc", or nothing for a requested block.
pub(super) fn through(block: &Affected, mode: Mode) -> String {
    let names = block.through(mode);
    if names.is_empty() {
        return String::new();
    }

    let doubt = if block.is_uncertain { " possibly" } else { "" };
    format!("{doubt} through {}", names.join(" → "))
}

/// The first few instances, or why they are unknown.
fn instance_detail(block: &Affected) -> Option<String> {
    let instances = match &block.instances {
        Ok(instances) => instances,
        Err(reason) => return Some(format!("unknown because {}", why_unknown(reason))),
    };
    if instances.is_empty() || instances[..] == [block.address.as_str()] {
        return None;
    }

    let mut names = Vec::new();
    for instance in instances.iter().take(MAX_INSTANCES_NAMED) {
        names.push(instance.strip_prefix(&block.address).unwrap_or(instance));
    }
    if instances.len() > names.len() {
        names.push("…");
    }
    Some(names.join(" "))
}
