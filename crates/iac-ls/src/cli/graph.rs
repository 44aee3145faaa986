//! `iac-ls graph`. There may be far more edges than blocks, so none is kept once it is printed.

use super::arguments::{AnswerFormat, GraphOptions};
use super::pictures::Picture;
use super::root::ChosenRoot;
use super::status::Status;
use super::streamed::Streamed;
use super::terminal::{Terminal, complain};
use crate::answer::{Assumed, Closed, Place, Resource, describe_gaps};
use crate::drawing::Arrow;
use anyhow::Result;
use clap::ArgMatches;
use iac_graph::{Affected, Graph, Mode, WholeGraph, dependencies_among, whole_graph};
use iac_model::Location;
use iac_sema::Values;
use iac_syntax::printable;
use iac_wording::{GapText, describe_assumptions};
use serde::Serialize;
use std::io::Write;

#[derive(Serialize)]
struct Json<'a, Resources, Edges> {
    resources: Resources,
    edges: Edges,
    incomplete: &'a [GapText],
    closed_modules: Vec<Closed<'a, Place>>,
    assumed: Assumed<'a>,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
}

/// Prints every resource of a root, and what each needs.
pub(super) fn run(
    options: &GraphOptions,
    matches: &ArgMatches,
    terminal: &mut Terminal,
) -> Result<Status> {
    let chosen = ChosenRoot::load(
        &options.root,
        options.root.engine,
        matches,
        &terminal.folder,
    )?;
    let graph = chosen.root.graph();
    let whole = whole_graph(graph, &Values::new(&chosen.planned.unit));

    let blocks = &whole.resources;
    let gaps = describe_gaps(&whole.incomplete, chosen.root.folder());
    let assumed = &chosen.planned.unit.inputs().assumed;
    let picture = Picture {
        resources: blocks,
        closed: &whole.closed,
        gaps: &gaps,
        assumptions: describe_assumptions(assumed, chosen.root.folder()),
    };
    let mut arrows = dependencies_among(graph, picture.blocks()).map(|(from, to)| Arrow {
        from,
        to,
        label: "",
    });

    match options.format {
        AnswerFormat::Text => print_text(graph, blocks, terminal)?,
        AnswerFormat::Json => print_json(&chosen, &whole, &gaps, terminal)?,
        AnswerFormat::Dot => picture
            .drawing()
            .print_dot(&mut arrows, &mut terminal.out)?,
        AnswerFormat::Mermaid => picture
            .drawing()
            .print_mermaid(&mut arrows, &mut terminal.out)?,
    }

    terminal.out.flush()?;
    for GapText { address, reason } in &gaps {
        complain(format!("the graph may be incomplete: {address}: {reason}"));
    }
    Ok(Status::Clean)
}

fn print_text(graph: &Graph, blocks: &[Affected], terminal: &mut Terminal) -> Result<()> {
    let names: Vec<_> = blocks
        .iter()
        .map(|block| printable(&block.address))
        .collect();

    for (from, to) in dependencies_among(graph, blocks) {
        writeln!(terminal.out, "{} -> {}", names[from], names[to])?;
    }
    Ok(())
}

fn print_json(
    chosen: &ChosenRoot,
    whole: &WholeGraph,
    gaps: &[GapText],
    terminal: &mut Terminal,
) -> Result<()> {
    let (graph, blocks) = (chosen.root.graph(), &whole.resources);
    let place = |location: &Location| terminal.folder.place(location);
    let resources = || {
        blocks
            .iter()
            .map(|block| Resource::new(block, Mode::Target, &place))
    };
    let edges = || {
        dependencies_among(graph, blocks).map(|(from, to)| Edge {
            from: &blocks[from].address,
            to: &blocks[to].address,
        })
    };

    let engine = chosen.root.tree.root().engine;
    let closed = whole
        .closed
        .iter()
        .map(|module| Closed::new(module, Mode::Target, engine, &place));

    let json = Json {
        closed_modules: closed.collect(),
        assumed: Assumed::new(&chosen.planned.unit.inputs().assumed, chosen.root.folder()),
        resources: Streamed(resources),
        edges: Streamed(edges),
        incomplete: gaps,
    };
    serde_json::to_writer(&mut terminal.out, &json)?;
    writeln!(terminal.out)?;
    Ok(())
}
