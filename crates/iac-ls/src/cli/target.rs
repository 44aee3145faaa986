//! `iac-ls target` and `iac-ls graph`.

use super::arguments::{AnswerFormat, GraphOptions, TargetOptions};
use super::pictures::Picture;
use super::selection::Setup;
use super::{Status, Terminal, complain, tree};
use crate::answer::{Answer, Place, Resource};
use anyhow::{Context, Result};
use iac_graph::{
    Affected, Impact, Mode, PlannedChange, Shell, Unmatched, Values, explain_plan, impact,
    whole_graph,
};
use iac_model::{Location, plural};
use iac_workspace::{Disk, read_text};
use serde_json::{Value, json};
use std::io::Write;

#[derive(serde::Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    answer: Answer<'a, Place>,
    #[serde(flatten)]
    extras: serde_json::Map<String, Value>,
}

pub(super) fn run(
    options: &TargetOptions,
    matches: &clap::ArgMatches,
    terminal: &mut Terminal,
) -> Result<Status> {
    let setup = Setup::new(&options.root, options.exclude, matches, terminal)?;
    let values = Values::new(&setup.root.tree, &setup.inputs, &Disk);
    let selection = setup.select(options, &values, terminal)?;
    let mode = if options.destroy {
        Mode::Destroy
    } else if options.exclude {
        Mode::Exclude
    } else {
        Mode::Target
    };
    let mut impact = iac_graph::impact(setup.root.graph(), &values, mode, &selection.targets);
    let removed: Vec<String> = selection
        .changes
        .iter()
        .flat_map(|changes| changes.removed.iter().cloned())
        .collect();
    impact
        .unmatched
        .retain(|each| removed.binary_search(&each.address).is_err());
    impact.incomplete.extend(
        selection
            .changes
            .into_iter()
            .flat_map(|changes| changes.incomplete),
    );
    let (why, unknown) = options
        .why
        .as_deref()
        .map(|address| explanation(&setup, &values, &impact, address))
        .transpose()?
        .unzip();
    let plan = options.plan.as_ref().map(|path| {
        let json = read_text(path).with_context(|| {
            format!(
                "cannot read {} as text; give the output of `terraform show -json PLAN`",
                path.display()
            )
        })?;
        explain_plan(&json, &impact).with_context(|| {
            format!(
                "{} is not the output of `terraform show -json PLAN`",
                path.display()
            )
        })
    });
    let plan = plan.transpose()?;
    let command = iac_ide::targeting::command(
        &setup.workspace,
        &setup.root,
        &impact,
        options.shell.unwrap_or_else(Shell::from_environment),
        &setup.variable_flags(),
    );
    match (options.format, &why, &plan) {
        (AnswerFormat::Json, ..) => {
            let place = |location: &Location| Place {
                path: terminal.relative(location.path()),
                line: location.line(),
            };
            let mut extras = serde_json::Map::new();
            extras.extend(
                options
                    .changed_since
                    .as_ref()
                    .map(|_| ("removed".to_owned(), json!(removed))),
            );
            extras.extend(why.iter().map(|(_, chain)| {
                (
                    "why".to_owned(),
                    json!(
                        chain
                            .iter()
                            .map(|link| Resource::new(link, mode, &place))
                            .collect::<Vec<_>>()
                    ),
                )
            }));
            extras.extend(plan.iter().map(|changes| {
                (
                    "changes".to_owned(),
                    changes
                        .iter()
                        .map(|change| change_json(&impact, change))
                        .collect(),
                )
            }));
            let output = Output {
                answer: Answer::new(&impact, &command, &place),
                extras,
            };
            serde_json::to_writer(&mut terminal.out, &output)?;
            writeln!(terminal.out)?;
        }
        (AnswerFormat::Text, Some((address, chain)), _) => {
            tree::why(terminal, &impact, address, chain)?
        }
        (AnswerFormat::Text, _, Some(changes)) => tree::plan(terminal, &impact, changes)?,
        (AnswerFormat::Text, ..)
            if impact.unmatched.len() == impact.targets.len()
                && (!impact.targets.is_empty() || selection.has_miss)
                && mode != Mode::Exclude =>
        {
            tree::remarks(terminal, &impact)?
        }
        (AnswerFormat::Text, ..) => tree::answer(terminal, &impact, &removed, &command)?,
        (format, ..) => {
            Picture::of_impact(setup.root.graph(), &impact).print(format, &mut terminal.out)?
        }
    }
    terminal.out.flush()?;
    let unmatched: Vec<&Unmatched> = impact
        .unmatched
        .iter()
        .chain(unknown.iter().flatten())
        .collect();
    for Unmatched {
        address,
        suggestions,
    } in &unmatched
    {
        let hint = if suggestions.is_empty() {
            String::new()
        } else {
            format!("; did you mean `{}`?", suggestions.join("` or `"))
        };
        complain(format!(
            "`{address}` names no block of this configuration{hint}"
        ));
    }
    let breach = options
        .strict
        .then(|| strict_breach(&impact, plan.as_deref()))
        .flatten()
        .inspect(|reason| complain(format!("--strict: {reason}")));
    Ok(Status::findings_if(
        !unmatched.is_empty() || selection.has_miss || breach.is_some(),
    ))
}

type Why<'a> = (String, Vec<&'a Affected>);

/// The chain to a block, which is empty if it is not in the answer, and whether the address names nothing.
fn explanation<'a>(
    setup: &Setup,
    values: &Values,
    answer: &'a Impact,
    address: &str,
) -> Result<(Why<'a>, Vec<Unmatched>)> {
    let target = setup.parse(address)?.without_keys();
    let (address, inside) = (target.to_string(), format!("{target}."));
    let place = answer
        .explained()
        .iter()
        .position(|each| each.address == address || each.address.starts_with(&inside));
    let unmatched = if place.is_some() {
        Vec::new()
    } else {
        impact(setup.root.graph(), values, Mode::Target, &[target]).unmatched
    };
    Ok((
        (
            address,
            place.map(|place| answer.chain(place)).unwrap_or_default(),
        ),
        unmatched,
    ))
}

fn change_json(impact: &Impact, change: &PlannedChange) -> Value {
    let block = change.block.map(|place| &impact.explained()[place]);
    json!({
        "address": change.address,
        "actions": change.actions,
        "requested": change.requested,
        "block": block.map(|block| &block.address),
        "pulled_by": block.and_then(|block| block.pulled_by.as_ref()),
        "reverts_drift": change.reverts.is_some(),
        "drifted_attributes": change.reverts,
    })
}

fn strict_breach(impact: &Impact, plan: Option<&[PlannedChange]>) -> Option<String> {
    let count = match plan {
        Some(changes) => changes
            .iter()
            .filter(|change| change.is_managed && !change.requested)
            .count(),
        None => impact
            .explained()
            .iter()
            .filter(|each| each.is_surprise())
            .count(),
    };
    match count {
        0 if plan.is_some() || impact.incomplete.is_empty() => None,
        0 => Some("the answer is incomplete, so more may come along".to_owned()),
        _ => Some(format!(
            "{} would come along unasked",
            plural(count, "managed resource")
        )),
    }
}

pub(super) fn graph(
    options: &GraphOptions,
    matches: &clap::ArgMatches,
    terminal: &mut Terminal,
) -> Result<Status> {
    let setup = Setup::new(&options.root, false, matches, terminal)?;
    let (blocks, gaps) = whole_graph(
        setup.root.graph(),
        &Values::new(&setup.root.tree, &setup.inputs, &Disk),
    );
    let pairs = iac_graph::dependencies_among(setup.root.graph(), &blocks);
    let names = pairs
        .iter()
        .map(|&(from, to)| (&blocks[from].address, &blocks[to].address));
    match options.format {
        AnswerFormat::Text => names.into_iter().try_for_each(|(from, to)| {
            writeln!(
                terminal.out,
                "{}",
                iac_syntax::printable(&format!("{from} -> {to}"))
            )
        })?,
        AnswerFormat::Json => {
            let place = |location: &Location| Place {
                path: terminal.relative(location.path()),
                line: location.line(),
            };
            let resources: Vec<_> = blocks
                .iter()
                .map(|block| Resource::new(block, Mode::Target, &place))
                .collect();
            let edges: Value = names
                .map(|(from, to)| json!({ "from": from, "to": to }))
                .collect();
            writeln!(
                terminal.out,
                "{}",
                json!({ "resources": resources, "edges": edges, "incomplete": crate::answer::gaps(&gaps) })
            )?;
        }
        format => Picture {
            blocks: &blocks,
            edges: pairs.iter().map(|&(from, to)| (from, to, "")).collect(),
            gaps: &gaps,
        }
        .print(format, &mut terminal.out)?,
    }
    gaps.iter().for_each(|gap| {
        complain(format!(
            "the graph may be incomplete: {}: {}",
            gap.address, gap.reason
        ))
    });
    Ok(Status::Clean)
}
