//! The roots of a repository as JSON or a picture, which `roots` prints and the editors request.

use crate::drawing::{Arrow, Drawing, INCOMPLETE, Look, Node};
use iac_model::Location;
use iac_workspace::{Doubt, Effects, ListedRoot, Reach, Unplanned};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{Result, Write};
use std::path::Path;

const OTHER: Look = Look {
    name: "other",
    fill: "#eeeeee",
};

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
    pub(crate) fn print_dot(&self, out: &mut dyn Write) -> Result<()> {
        let (drawing, arrows) = self.picture();
        drawing.print_dot(&mut arrows.into_iter(), out)
    }

    /// The same as a Mermaid flowchart.
    pub(crate) fn print_mermaid(&self, out: &mut dyn Write) -> Result<()> {
        let (drawing, arrows) = self.picture();
        drawing.print_mermaid(&mut arrows.into_iter(), out)
    }

    /// A dependency that is not listed gets a grey box.
    fn picture(&self) -> (Drawing<'_>, Vec<Arrow<'static>>) {
        let mut nodes = Vec::new();
        let mut places = BTreeMap::new();
        for row in &self.roots {
            places.insert(&row.path, nodes.len());
            nodes.push(node(nodes.len(), &row.path, row.look()));
        }

        let mut arrows = Vec::new();
        for (from, row) in self.roots.iter().enumerate() {
            for needed in &row.dependencies {
                let to = *places.entry(needed).or_insert(nodes.len());
                if to == nodes.len() {
                    nodes.push(node(to, needed, OTHER));
                }
                arrows.push(Arrow {
                    from,
                    to,
                    label: "",
                });
            }
        }

        let mut drawing = Drawing::default();
        drawing.groups.insert("", nodes);
        if !self.incomplete.is_empty() {
            drawing.warning.push(INCOMPLETE.to_owned());
        }
        (drawing, arrows)
    }
}

impl Row {
    fn look(&self) -> Look {
        match (self.reach, self.unplanned) {
            (Some(Reach::Changed), _) => Look {
                name: "changed",
                fill: "#ffe3b3",
            },
            (None, Some(_)) => OTHER,
            _ => Look {
                name: "root",
                fill: "#b6d7ff",
            },
        }
    }
}

fn node(place: usize, path: &str, look: Look) -> Node<'_> {
    Node {
        place,
        lines: vec![path.to_owned()],
        full_name: path,
        look,
    }
}
