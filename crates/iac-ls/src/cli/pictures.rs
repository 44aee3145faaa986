//! Blocks and their dependencies as DOT or Mermaid, grouped by module.

use crate::escapes::{escape_dot, escape_mermaid};
use iac_graph::{Affected, ClosedModule};
use iac_model::Kind;
use iac_wording::{GapText, instance_summary};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

const MAX_GAPS_SHOWN: usize = 10;

/// The boxes of a picture. Its arrows are given as it is printed, since there may be millions.
pub(super) struct Picture<'a> {
    pub(super) resources: &'a [Affected],
    pub(super) closed: &'a [ClosedModule],
    pub(super) gaps: &'a [GapText],
    pub(super) assumptions: String,
}

/// One box.
struct Node<'a> {
    place: usize,
    block: &'a Affected,
    lines: Vec<String>,
}

/// An arrow between two places in the list of blocks.
pub(super) struct Arrow<'a> {
    pub(super) from: usize,
    pub(super) to: usize,
    /// Empty for none.
    pub(super) label: &'a str,
}

/// How a kind of block looks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    name: &'static str,
    fill: &'static str,
}

impl<'a> Picture<'a> {
    /// Prints it for Graphviz.
    pub(super) fn print_dot(
        &self,
        arrows: impl Iterator<Item = Arrow<'a>>,
        out: &mut impl Write,
    ) -> Result<()> {
        let mut caption = self.warning();
        caption.push(self.assumptions.clone());
        let caption = join(&caption, escape_dot, "\\n");
        writeln!(out, "digraph {{")?;
        writeln!(
            out,
            "  graph [rankdir=LR, fontname=Helvetica, label=\"{caption}\"]"
        )?;
        writeln!(
            out,
            "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]"
        )?;
        writeln!(out, "  edge [fontname=Helvetica, fontsize=10]")?;

        for (number, (module, nodes)) in self.modules().into_iter().enumerate() {
            if !module.is_empty() {
                writeln!(out, "  subgraph cluster_{number} {{")?;
                writeln!(out, "  label=\"{}\"", escape_dot(module))?;
            }
            for Node {
                place,
                block,
                lines,
            } in nodes
            {
                let label = join(&lines, escape_dot, "\\n");
                let tooltip = escape_dot(&block.address);
                let fill = class(block).fill;
                writeln!(
                    out,
                    "  n{place} [label=\"{label}\", tooltip=\"{tooltip}\", fillcolor=\"{fill}\"]"
                )?;
            }
            if !module.is_empty() {
                writeln!(out, "  }}")?;
            }
        }

        for Arrow { from, to, label } in arrows {
            writeln!(out, "  n{from} -> n{to} [label=\"{}\"]", escape_dot(label))?;
        }
        writeln!(out, "}}")
    }

    /// Prints it as a Mermaid flowchart.
    pub(super) fn print_mermaid(
        &self,
        arrows: impl Iterator<Item = Arrow<'a>>,
        out: &mut impl Write,
    ) -> Result<()> {
        writeln!(out, "flowchart LR")?;

        for (number, (module, nodes)) in self.modules().into_iter().enumerate() {
            if !module.is_empty() {
                writeln!(out, "  subgraph m{number}[\"{}\"]", escape_mermaid(module))?;
            }
            for Node {
                place,
                block,
                lines,
            } in nodes
            {
                let label = join(&lines, escape_mermaid, "<br>");
                writeln!(out, "  n{place}[\"{label}\"]:::{}", class(block).name)?;
            }
            if !module.is_empty() {
                writeln!(out, "  end")?;
            }
        }

        for Arrow { from, to, label } in arrows {
            if label.is_empty() {
                writeln!(out, "  n{from} --> n{to}")?;
            } else {
                writeln!(out, "  n{from} -->|\"{}\"| n{to}", escape_mermaid(label))?;
            }
        }

        if !self.gaps.is_empty() {
            let warning = join(&self.warning(), escape_mermaid, "<br>");
            writeln!(out, "  incomplete>\"{warning}\"]")?;
        }

        writeln!(out, "  assumed>\"{}\"]", escape_mermaid(&self.assumptions))?;

        let classes: BTreeSet<Class> = self.blocks().map(class).collect();
        for Class { name, fill } in classes {
            writeln!(out, "  classDef {name} fill:{fill},color:#000")?;
        }
        Ok(())
    }

    /// The blocks that have a box, in the order that arrows count them in.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &'a Affected> + use<'a> {
        let calls = self.closed.iter().map(|module| &module.call);
        self.resources.iter().chain(calls)
    }

    /// The boxes, by the address of their module.
    fn modules(&self) -> BTreeMap<&str, Vec<Node<'a>>> {
        let mut modules: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        for (place, block) in self.blocks().enumerate() {
            let detail = match place.checked_sub(self.resources.len()) {
                Some(index) => Some(format!("closed: {}", self.closed[index].reason)),
                None => instance_summary(block),
            };

            let name = block.address[block.module.len()..].trim_start_matches('.');
            let mut lines = vec![name.to_owned()];
            lines.extend(detail);

            let in_module = modules.entry(&block.module).or_default();
            in_module.push(Node {
                place,
                block,
                lines,
            });
        }
        modules
    }

    /// The lines that say what may be missing. There are none if nothing may.
    fn warning(&self) -> Vec<String> {
        if self.gaps.is_empty() {
            return Vec::new();
        }

        let mut lines = vec!["This may be incomplete".to_owned()];
        for GapText { address, reason } in self.gaps.iter().take(MAX_GAPS_SHOWN) {
            lines.push(format!("{address}: {reason}"));
        }
        lines
    }
}

fn class(block: &Affected) -> Class {
    let (name, fill) = if block.kind == Kind::Module {
        ("closed", "#cccccc")
    } else if block.is_empty() {
        ("empty", "#eeeeee")
    } else if block.requested {
        ("requested", "#b6d7ff")
    } else if block.kind == Kind::Data {
        ("data", "#d5f0e3")
    } else {
        ("managed", "#ffe3b3")
    };
    Class { name, fill }
}

fn join(lines: &[String], escape: fn(&str) -> String, line_break: &str) -> String {
    let escaped: Vec<String> = lines.iter().map(|line| escape(line)).collect();
    escaped.join(line_break)
}
