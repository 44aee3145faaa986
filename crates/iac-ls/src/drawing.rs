//! Boxes and arrows as DOT or Mermaid, in which the user's text stays text.

use iac_syntax::printable;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

/// The first line of a warning.
pub(crate) const INCOMPLETE: &str = "This may be incomplete";

/// The boxes of a picture. Its arrows are given as it is printed, since there may be millions.
#[derive(Default)]
pub(crate) struct Drawing<'a> {
    /// By the label of the frame around them, which is empty for none.
    pub(crate) groups: BTreeMap<&'a str, Vec<Node<'a>>>,
    /// The lines that say what may be missing.
    pub(crate) warning: Vec<String>,
    pub(crate) assumptions: Option<&'a str>,
}

/// One box.
pub(crate) struct Node<'a> {
    /// By which arrows name it.
    pub(crate) place: usize,
    pub(crate) lines: Vec<String>,
    pub(crate) full_name: &'a str,
    pub(crate) look: Look,
}

/// An arrow between two places.
pub(crate) struct Arrow<'a> {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Empty for none.
    pub(crate) label: &'a str,
}

/// How a kind of box looks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    pub(crate) name: &'static str,
    pub(crate) fill: &'static str,
}

impl Drawing<'_> {
    /// Prints it for Graphviz.
    pub(crate) fn print_dot(
        &self,
        arrows: &mut dyn Iterator<Item = Arrow>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut caption = self.warning.clone();
        caption.extend(self.assumptions.map(str::to_owned));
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

        for (number, (group, nodes)) in self.groups.iter().enumerate() {
            if !group.is_empty() {
                writeln!(out, "  subgraph cluster_{number} {{")?;
                writeln!(out, "  label=\"{}\"", escape_dot(group))?;
            }

            for node in nodes {
                let (place, fill) = (node.place, node.look.fill);
                let label = join(&node.lines, escape_dot, "\\n");
                let tooltip = escape_dot(node.full_name);
                writeln!(
                    out,
                    "  n{place} [label=\"{label}\", tooltip=\"{tooltip}\", fillcolor=\"{fill}\"]"
                )?;
            }

            if !group.is_empty() {
                writeln!(out, "  }}")?;
            }
        }

        for Arrow { from, to, label } in arrows {
            writeln!(out, "  n{from} -> n{to} [label=\"{}\"]", escape_dot(label))?;
        }
        writeln!(out, "}}")
    }

    /// Prints it as a Mermaid flowchart.
    pub(crate) fn print_mermaid(
        &self,
        arrows: &mut dyn Iterator<Item = Arrow>,
        out: &mut dyn Write,
    ) -> Result<()> {
        writeln!(out, "flowchart LR")?;

        for (number, (group, nodes)) in self.groups.iter().enumerate() {
            if !group.is_empty() {
                writeln!(out, "  subgraph m{number}[\"{}\"]", escape_mermaid(group))?;
            }

            for node in nodes {
                let label = join(&node.lines, escape_mermaid, "<br>");
                writeln!(out, "  n{}[\"{label}\"]:::{}", node.place, node.look.name)?;
            }

            if !group.is_empty() {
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

        if !self.warning.is_empty() {
            let warning = join(&self.warning, escape_mermaid, "<br>");
            writeln!(out, "  incomplete>\"{warning}\"]")?;
        }
        if let Some(assumptions) = self.assumptions {
            writeln!(out, "  assumed>\"{}\"]", escape_mermaid(assumptions))?;
        }

        let nodes = self.groups.values().flatten();
        for Look { name, fill } in BTreeSet::from_iter(nodes.map(|node| &node.look)) {
            writeln!(out, "  classDef {name} fill:{fill},color:#000")?;
        }
        Ok(())
    }
}

fn join(lines: &[String], escape: fn(&str) -> String, line_break: &str) -> String {
    let escaped: Vec<String> = lines.iter().map(|line| escape(line)).collect();
    escaped.join(line_break)
}

fn escape_dot(text: &str) -> String {
    printable(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}

fn escape_mermaid(text: &str) -> String {
    let text = printable(text);

    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        // Markdown takes an underscore for emphasis unless it is inside a word.
        let is_inner_underscore = character == '_'
            && text[..offset].ends_with(char::is_alphanumeric)
            && text[offset + 1..].starts_with(char::is_alphanumeric);

        if character.is_alphanumeric() || " .-".contains(character) || is_inner_underscore {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
