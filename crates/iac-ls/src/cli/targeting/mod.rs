//! `iac-ls target`.

mod chain;
mod findings;
mod json;
mod plan;
mod remarks;
mod selection;
mod strict;
mod tree;

use super::arguments::{AnswerFormat, TargetOptions};
use super::pictures::Picture;
use super::root::ChosenRoot;
use super::status::Status;
use super::terminal::{Terminal, complain};
use crate::answer::describe_gaps;
use crate::drawing::Arrow;
use anyhow::{Result, bail};
use clap::ArgMatches;
use findings::Findings;
use iac_graph::{Affected, Graph, Impact, Mode, Unmatched, dependencies_among};
use iac_model::Engine;
use iac_wording::describe_assumptions;
use std::io::Write;

/// Answers what a targeted plan would take.
pub(super) fn run(
    options: &TargetOptions,
    matches: &ArgMatches,
    terminal: &mut Terminal,
) -> Result<Status> {
    let chosen = ChosenRoot::load(&options.root, engine(options)?, matches, &terminal.folder)?;
    let findings = Findings::gather(&chosen, options, &terminal.folder)?;

    match options.format {
        AnswerFormat::Text => print_text(&findings, terminal)?,
        AnswerFormat::Json => json::print(&findings, terminal)?,
        format => print_picture(chosen.root.graph(), &findings.impact, format, terminal)?,
    }
    terminal.out.flush()?;

    let mut is_faulty = findings.has_empty_selector;
    for unmatched in findings.unmatched() {
        complain(describe_unmatched(unmatched));
        is_faulty = true;
    }
    if options.strict
        && let Some(reason) = strict::breach(&findings)
    {
        complain(format!("--strict: {reason}"));
        is_faulty = true;
    }
    // The process is about to end, and freeing every tree first would only take time.
    drop(findings);
    std::mem::forget(chosen);
    Ok(Status::findings_if(is_faulty))
}

/// The engine that the flags ask for, if they do.
fn engine(options: &TargetOptions) -> Result<Option<Engine>> {
    if !options.exclude {
        return Ok(options.root.engine);
    }

    if options.root.engine == Some(Engine::Terraform) {
        bail!("only OpenTofu has `-exclude`; use `--engine tofu`");
    }
    Ok(Some(Engine::Tofu))
}

fn print_text(findings: &Findings, terminal: &mut Terminal) -> Result<()> {
    if let Some(why) = &findings.why {
        chain::print(findings, why, terminal)?;
    } else if let Some(changes) = &findings.changes {
        plan::print(&findings.impact, changes, terminal)?;
    } else if findings.has_answer() {
        tree::print(findings, terminal)?;
    } else {
        remarks::print(&findings.impact, terminal)?;
    }
    Ok(())
}

/// Arrows lead away from the targets, and those on a shortest chain name their argument.
fn print_picture(
    graph: &Graph,
    impact: &Impact,
    format: AnswerFormat,
    terminal: &mut Terminal,
) -> Result<()> {
    let picture = Picture {
        resources: impact.explained(),
        closed: &impact.closed,
        gaps: &describe_gaps(&impact.incomplete, &impact.root),
        assumptions: describe_assumptions(&impact.assumed, &impact.root),
    };

    let blocks: Vec<&Affected> = picture.blocks().collect();
    let mut arrows = dependencies_among(graph, picture.blocks()).map(|(needing, needed)| {
        let (from, to) = match impact.mode {
            Mode::Target => (needing, needed),
            Mode::Destroy | Mode::Exclude => (needed, needing),
        };

        let mut label = "";
        if blocks[to].parent == Some(from)
            && let Some(argument) = blocks[to].through(impact.mode).first()
        {
            label = argument;
        }
        Arrow { from, to, label }
    });

    if format == AnswerFormat::Dot {
        picture
            .drawing()
            .print_dot(&mut arrows, &mut terminal.out)?;
    } else {
        picture
            .drawing()
            .print_mermaid(&mut arrows, &mut terminal.out)?;
    }
    Ok(())
}

fn describe_unmatched(unmatched: &Unmatched) -> String {
    let complaint = format!(
        "`{}` names no block of this configuration",
        unmatched.address
    );
    if unmatched.suggestions.is_empty() {
        return complaint;
    }

    let suggestions = unmatched.suggestions.join("` or `");
    format!("{complaint}; did you mean `{suggestions}`?")
}
