//! What the edits since a commit would destroy, at the lines that bring it about.

mod fixes;
mod hover;
mod places;
mod refusals;
mod rekeying;

pub use fixes::actions;
pub use hover::hover;
pub use places::Places;
pub use refusals::{Errors, Refusal, errors};

use crate::document::Document;
use iac_graph::GapReason;
use iac_graph::preview::{Change, Extent, Preview};
use iac_lint::Severity;
use iac_syntax::{Span, line_span};
use iac_workspace::{EarlierVersion, Root, Workspace};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The preview of one of the roots that reach a file.
pub struct RootPreview {
    pub root: Arc<Root>,
    pub preview: Preview,
    /// The workspace and variable files that it is for, as a sentence.
    pub assumed: String,
}

/// A line whose edit deletes or replaces something, or may.
pub struct Marker<'a> {
    /// The line, without its ending.
    pub span: Span,
    /// The gravest first.
    pub changes: Vec<(&'a RootPreview, &'a Change)>,
}

impl RootPreview {
    /// Compares `root` with its earlier self.
    pub fn new(
        workspace: &Workspace,
        earlier: &EarlierVersion,
        root: Arc<Root>,
        extent: Extent,
    ) -> Self {
        let unit = workspace.unit(&root, &[]).unit;

        Self {
            preview: earlier.preview(workspace, &root, &unit, &[], None, extent),
            assumed: iac_wording::describe_assumptions(&unit.inputs().assumed, root.folder()),
            root,
        }
    }

    /// What its errors mean for it. That takes a check, which markers do without.
    pub fn errors(&self, workspace: &Workspace, earlier: &EarlierVersion) -> Errors {
        let unit = workspace.unit(&self.root, &[]).unit;
        errors(workspace, earlier, &unit, &[], &self.preview)
    }

    /// Whether a file does not parse, so that what seems to be gone may only be half typed.
    pub fn is_half_typed(&self) -> bool {
        let mut gaps = self.preview.incomplete.iter();
        gaps.any(|gap| matches!(gap.reason, GapReason::PresentDamage))
    }
}

impl Marker<'_> {
    /// "replaces `aws_db_instance.main`, and 3 more"
    pub fn text(&self) -> String {
        let changes: Vec<&Change> = self.changes.iter().map(|(_, change)| *change).collect();
        iac_wording::marker_text(&changes)
    }

    /// Whether anything is destroyed for certain.
    pub fn is_certain(&self) -> bool {
        self.changes
            .iter()
            .any(|(_, change)| change.doubt.is_none())
    }
}

/// Whether a file differs from its earlier version. One that does not has no markers.
pub fn is_edited(document: Document, earlier: &EarlierVersion) -> bool {
    let old = earlier.workspace.file(document.file.path());
    old.is_none_or(|old| old.text() != document.file.text())
}

/// The markers of a file, in order.
pub fn markers<'a>(
    document: Document,
    earlier: &EarlierVersion,
    previews: &'a [Arc<RootPreview>],
) -> Vec<Marker<'a>> {
    let mut found = Vec::new();
    for preview in previews.iter().filter(|preview| !preview.is_half_typed()) {
        for change in &preview.preview.changes {
            if let Some(edit) = change.because.last()
                && change.action.destroys()
                && edit.location.path() == document.file.path()
            {
                found.push((&**preview, change, edit));
            }
        }
    }

    // A doubt that leads to no edited line, such as one about a file that is not there, is no news.
    let has_doubts = found.iter().any(|(_, change, _)| change.doubt.is_some());
    if has_doubts && let Some(old) = earlier.workspace.file(document.file.path()) {
        let source = &document.file.source;
        let edited = places::edited_lines(&old.source, source);

        found.retain(|(_, change, edit)| {
            if change.doubt.is_none() || edit.is_earlier {
                return true;
            }

            let span = edit.location.span;
            let (first, last) = (
                source.lines().line(span.start),
                source.lines().line(span.end),
            );
            edited
                .iter()
                .any(|lines| lines.start <= last && first < lines.end)
        });
    }

    // A name that is being typed stands for nothing yet, which would put all its readers in doubt.
    if found.iter().any(|(_, change, _)| change.doubt.is_some()) && has_mistake(document) {
        found.retain(|(_, change, _)| change.doubt.is_none());
    }

    // Of equally grave changes, the one nearest to the edit names the marker.
    found.sort_by_key(|(_, change, _)| {
        let is_harmless = !change.loses_data();
        (change.doubt.is_some(), is_harmless, change.because.len())
    });

    let mut places = Places::new(document.workspace);
    let mut by_line: BTreeMap<u32, Marker> = BTreeMap::new();
    for (preview, change, edit) in found {
        let Some(place) = places.now(&edit.location) else {
            continue;
        };

        let text = document.file.text();
        let line = line_span(text, place.span.start);
        let span = Span {
            start: line.start,
            end: line.start + text[line].trim_end_matches(['\r', '\n']).len() as u32,
        };
        let marker = by_line.entry(span.start).or_insert(Marker {
            span,
            changes: Vec::new(),
        });
        marker.changes.push((preview, change));
    }
    by_line.into_values().collect()
}

fn has_mistake(document: Document) -> bool {
    let path = document.file.path();
    let Some(folder) = path.parent() else {
        return false;
    };

    let found = iac_lint::structure_errors(document.workspace, folder);
    found
        .iter()
        .any(|finding| finding.severity == Severity::Error && finding.location.path() == path)
}
