//! The roots of a repository as JSON or a picture, which `roots` prints and the editors request.

use crate::escapes::{escape_dot, escape_mermaid};
use iac_model::Location;
use iac_workspace::{Doubt, Effects, ListedRoot, Reach, Unplanned};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

#[derive(Serialize)]
pub(crate) struct Overview {
    pub(crate) roots: Vec<Row>,
    pub(crate) removed: Vec<String>,
    pub(crate) incomplete: Vec<DoubtRow>,
    /// How many roots could be planned, affected or not.
    #[serde(skip)]
    pub(crate) total: usize,
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) path: String,
    kind: &'static str,
    pub(crate) dependencies: Vec<String>,
    level: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    affected: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) because: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unplanned: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
    #[serde(skip)]
    pub(crate) reach: Option<Reach>,
}

#[derive(Serialize)]
pub(crate) struct DoubtRow {
    /// `None` for a block of a stack.
    root: Option<String>,
    pub(crate) path: String,
    pub(crate) line: u32,
    pub(crate) reason: String,
}

/// One box of a picture: its name, the name of its look, and its colour.
type Node<'a> = (&'a str, &'static str, &'static str);

impl Overview {
    /// With `effects`, only the affected roots are kept. `name` spells a path.
    pub(crate) fn new(
        roots: &[&ListedRoot],
        effects: Option<&Effects>,
        doubts: &[(Location, Doubt)],
        folder: &Path,
        name: &dyn Fn(&Path) -> String,
    ) -> Self {
        let doubt_row = |root: Option<&Path>, (location, doubt): &(Location, Doubt)| DoubtRow {
            root: root.map(name),
            path: name(location.path()),
            line: location.line(),
            reason: doubt.to_string(),
        };

        let removed = effects.into_iter().flat_map(|effects| &effects.removed);
        let mut overview = Self {
            roots: Vec::new(),
            removed: removed
                .filter(|root| root.starts_with(folder))
                .map(|root| name(root))
                .collect(),
            incomplete: doubts.iter().map(|doubt| doubt_row(None, doubt)).collect(),
            total: roots.iter().filter(|root| root.is_planned()).count(),
        };

        for root in roots {
            overview.incomplete.extend(
                root.doubts
                    .iter()
                    .map(|doubt| doubt_row(Some(&root.folder), doubt)),
            );

            let affected = effects.and_then(|effects| effects.affected.get(&root.folder));
            if effects.is_some() && affected.is_none() {
                continue;
            }

            overview.roots.push(Row {
                path: name(&root.folder),
                kind: if root.is_unit {
                    "terragrunt"
                } else {
                    "terraform"
                },
                dependencies: root
                    .dependencies
                    .iter()
                    .map(|folder| name(folder))
                    .collect(),
                level: root.level,
                affected: affected.map(|affected| match affected.reach {
                    Reach::Changed => "changed",
                    Reach::Dependent => "dependent",
                }),
                because: affected.map(|affected| name(&affected.because)),
                unplanned: root.unplanned.map(|why| match why {
                    Unplanned::Included => "included",
                    Unplanned::Template => "template",
                    Unplanned::Excluded => "excluded",
                }),
                stack: root.stack.as_deref().map(name),
                reach: affected.map(|affected| affected.reach),
            });
        }

        overview
    }

    /// A picture for Graphviz. An arrow leads from a root to one that it needs.
    pub(crate) fn dot(&self) -> String {
        let (nodes, arrows) = self.picture();

        let mut text = format!(
            "digraph {{\n  graph [rankdir=LR, fontname=Helvetica, label=\"{}\"]\n",
            self.caption()
        );
        text += "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n";

        for (place, (name, _, fill)) in nodes.iter().enumerate() {
            let _ = writeln!(
                text,
                "  n{place} [label=\"{}\", fillcolor=\"{fill}\"]",
                escape_dot(name)
            );
        }

        for (from, to) in arrows {
            let _ = writeln!(text, "  n{from} -> n{to}");
        }

        text + "}\n"
    }

    /// The same as a Mermaid flowchart.
    pub(crate) fn mermaid(&self) -> String {
        let (nodes, arrows) = self.picture();
        let mut text = "flowchart LR\n".to_owned();

        for (place, (name, look, _)) in nodes.iter().enumerate() {
            let _ = writeln!(text, "  n{place}[\"{}\"]:::{look}", escape_mermaid(name));
        }

        for (from, to) in arrows {
            let _ = writeln!(text, "  n{from} --> n{to}");
        }

        if !self.incomplete.is_empty() {
            let _ = writeln!(text, "  incomplete>\"{}\"]", self.caption());
        }

        let looks: BTreeMap<&str, &str> =
            nodes.iter().map(|&(_, look, fill)| (look, fill)).collect();
        for (look, fill) in looks {
            let _ = writeln!(text, "  classDef {look} fill:{fill},color:#000");
        }

        text
    }

    fn caption(&self) -> &'static str {
        if self.incomplete.is_empty() {
            ""
        } else {
            "This may be incomplete"
        }
    }

    /// A dependency that is not listed gets a grey box.
    fn picture(&self) -> (Vec<Node<'_>>, Vec<(usize, usize)>) {
        let mut nodes: Vec<Node> = self.roots.iter().map(Row::node).collect();
        let mut places: BTreeMap<&str, usize> = nodes
            .iter()
            .enumerate()
            .map(|(place, node)| (node.0, place))
            .collect();

        let mut arrows = Vec::new();
        for (from, row) in self.roots.iter().enumerate() {
            for needed in &row.dependencies {
                let to = *places.entry(needed).or_insert_with(|| {
                    nodes.push((needed, "other", "#eeeeee"));
                    nodes.len() - 1
                });
                arrows.push((from, to));
            }
        }

        (nodes, arrows)
    }
}

impl Row {
    fn node(&self) -> Node<'_> {
        match (self.reach, self.unplanned) {
            (Some(Reach::Changed), _) => (&self.path, "changed", "#ffe3b3"),
            (None, Some(_)) => (&self.path, "other", "#eeeeee"),
            _ => (&self.path, "root", "#b6d7ff"),
        }
    }
}
