//! Blocks and their dependencies as DOT or Mermaid, grouped by module.

use super::arguments::AnswerFormat;
use iac_graph::{Affected, Gap, Graph, Impact, Mode, dependencies_among};
use iac_model::Kind;
use iac_syntax::printable;
use std::collections::BTreeMap;
use std::io::{Result, Write};

const MAX_GAPS_SHOWN: usize = 10;

pub(super) struct Picture<'a> {
    pub(super) blocks: &'a [Affected],
    pub(super) edges: Vec<(usize, usize, &'a str)>,
    pub(super) gaps: &'a [Gap],
}

/// A block's class, with its fill.
fn class(block: &Affected) -> (&'static str, &'static str) {
    match block.kind {
        _ if block.is_empty() => ("empty", "#eeeeee"),
        _ if block.requested => ("requested", "#b6d7ff"),
        Kind::Data => ("data", "#d5f0e3"),
        _ => ("managed", "#ffe3b3"),
    }
}

fn label(block: &Affected) -> Vec<String> {
    let name = block.address[block.module.len()..].trim_start_matches('.');
    [name.to_owned()]
        .into_iter()
        .chain(block.instance_summary())
        .collect()
}

impl<'a> Picture<'a> {
    /// Arrows lead away from the targets, and those on a shortest chain name their argument.
    pub(super) fn of_impact(graph: &Graph, impact: &'a Impact) -> Self {
        let blocks = impact.explained();
        let edge = |(needing, needed)| {
            let (from, to): (usize, usize) = if impact.mode == Mode::Target {
                (needing, needed)
            } else {
                (needed, needing)
            };
            let argument = blocks[to]
                .through(impact.mode)
                .first()
                .copied()
                .filter(|_| blocks[to].parent == Some(from));
            (from, to, argument.unwrap_or_default())
        };
        Self {
            blocks,
            edges: dependencies_among(graph, blocks)
                .into_iter()
                .map(edge)
                .collect(),
            gaps: &impact.incomplete,
        }
    }

    pub(super) fn print(&self, format: AnswerFormat, out: &mut impl Write) -> Result<()> {
        let mut modules: BTreeMap<&str, Vec<(usize, &Affected)>> = BTreeMap::new();
        self.blocks.iter().enumerate().for_each(|(place, block)| {
            modules
                .entry(&block.module)
                .or_default()
                .push((place, block))
        });
        let gaps = self
            .gaps
            .iter()
            .take(MAX_GAPS_SHOWN)
            .map(|gap| format!("{}: {}", gap.address, gap.reason));
        let warning: Vec<String> = (!self.gaps.is_empty())
            .then(|| "This may be incomplete".to_owned())
            .into_iter()
            .chain(gaps)
            .collect();
        if format == AnswerFormat::Dot {
            self.dot(&modules, &warning, out)
        } else {
            self.mermaid(&modules, &warning, out)
        }
    }

    fn dot(
        &self,
        modules: &BTreeMap<&str, Vec<(usize, &Affected)>>,
        warning: &[String],
        out: &mut impl Write,
    ) -> Result<()> {
        let escape = |line: &str| {
            printable(line)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        };
        let quoted = |lines: &[String]| {
            format!(
                "\"{}\"",
                lines
                    .iter()
                    .map(|line| escape(line))
                    .collect::<Vec<_>>()
                    .join("\\n")
            )
        };
        writeln!(
            out,
            "digraph {{\n  graph [rankdir=LR, fontname=Helvetica, label={}]",
            quoted(warning)
        )?;
        writeln!(
            out,
            "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=10]"
        )?;
        for (number, (module, blocks)) in modules.iter().enumerate() {
            if !module.is_empty() {
                writeln!(
                    out,
                    "  subgraph cluster_{number} {{\n  label=\"{}\"",
                    escape(module)
                )?;
            }
            for (place, block) in blocks {
                writeln!(
                    out,
                    "  n{place} [label={}, tooltip=\"{}\", fillcolor=\"{}\"]",
                    quoted(&label(block)),
                    escape(&block.address),
                    class(block).1
                )?;
            }
            write!(out, "{}", if module.is_empty() { "" } else { "  }\n" })?;
        }
        self.edges.iter().try_for_each(|(from, to, label)| {
            writeln!(out, "  n{from} -> n{to} [label=\"{}\"]", escape(label))
        })?;
        writeln!(out, "}}")
    }

    fn mermaid(
        &self,
        modules: &BTreeMap<&str, Vec<(usize, &Affected)>>,
        warning: &[String],
        out: &mut impl Write,
    ) -> Result<()> {
        let escape = |line: &str| {
            let text: Vec<char> = printable(line).chars().collect();
            // Markdown takes an underscore for emphasis unless it is inside a word.
            let is_inside = |at: usize| {
                at > 0
                    && text[at - 1].is_alphanumeric()
                    && text.get(at + 1).is_some_and(|next| next.is_alphanumeric())
            };
            let is_plain = |at: usize| {
                text[at].is_alphanumeric()
                    || " .-".contains(text[at])
                    || (text[at] == '_' && is_inside(at))
            };
            (0..text.len())
                .map(|at| {
                    if is_plain(at) {
                        text[at].to_string()
                    } else {
                        format!("#{};", text[at] as u32)
                    }
                })
                .collect::<String>()
        };
        let quoted = |lines: &[String]| {
            format!(
                "\"{}\"",
                lines
                    .iter()
                    .map(|line| escape(line))
                    .collect::<Vec<_>>()
                    .join("<br>")
            )
        };
        writeln!(out, "flowchart LR")?;
        for (number, (module, blocks)) in modules.iter().enumerate() {
            if !module.is_empty() {
                writeln!(out, "  subgraph m{number}[\"{}\"]", escape(module))?;
            }
            blocks.iter().try_for_each(|(place, block)| {
                writeln!(
                    out,
                    "  n{place}[{}]:::{}",
                    quoted(&label(block)),
                    class(block).0
                )
            })?;
            write!(out, "{}", if module.is_empty() { "" } else { "  end\n" })?;
        }
        for (from, to, label) in &self.edges {
            writeln!(
                out,
                "  n{from} -->{} n{to}",
                if label.is_empty() {
                    String::new()
                } else {
                    format!("|\"{}\"|", escape(label))
                }
            )?;
        }
        if !warning.is_empty() {
            writeln!(out, "  incomplete>{}]", quoted(warning))?;
        }
        let classes: BTreeMap<_, _> = self.blocks.iter().map(class).collect();
        classes
            .iter()
            .try_for_each(|(name, fill)| writeln!(out, "  classDef {name} fill:{fill},color:#000"))
    }
}
