//! Where a place of the earlier version is now.

use crate::line_diff::line_diff;
use iac_model::{Location, Source};
use iac_syntax::line_span;
use iac_workspace::Workspace;
use similar::{DiffOp, DiffTag};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

/// Compares each file once.
pub struct Places<'a> {
    workspace: &'a Workspace,
    differences: BTreeMap<PathBuf, Vec<DiffOp>>,
}

impl<'a> Places<'a> {
    /// For the files as `workspace` has them.
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            differences: BTreeMap::new(),
        }
    }

    /// A place of the present version as it is, and for an earlier one the line that has taken its
    /// place. `None` if its file is gone.
    pub fn now(&mut self, location: &Location) -> Option<Location> {
        let source = self.workspace.file(location.path())?.source.clone();
        if source.text == location.source.text {
            return Some(location.clone());
        }

        let steps = self
            .differences
            .entry(location.path().to_owned())
            .or_insert_with(|| line_diff(&lines(&location.source), &lines(&source)));

        let old_line = location.line() as usize - 1;
        let step = steps
            .iter()
            .find(|step| step.old_range().contains(&old_line))?;
        let (tag, old, new) = step.as_tag_tuple();
        let line = if tag == DiffTag::Equal || old.len() == new.len() {
            new.start + (old_line - old.start)
        } else {
            new.start
        };

        let start = source.lines().start(line as u32);
        let span = line_span(&source.text, start.unwrap_or(source.text.len() as u32));
        Some(Location { source, span })
    }
}

/// The lines of `new`, from 0, that `old` lacks. Where lines were only taken out, the next one.
pub(super) fn edited_lines(old: &Source, new: &Source) -> Vec<Range<u32>> {
    let mut edited = Vec::new();
    for step in line_diff(&lines(old), &lines(new)) {
        if step.tag() != DiffTag::Equal {
            let Range { start, end } = step.new_range();
            edited.push(start as u32..end.max(start + 1) as u32);
        }
    }
    edited
}

/// Without their layout, which a checkout or the formatter may have changed.
fn lines(source: &Source) -> Vec<&str> {
    source.text.lines().map(str::trim).collect()
}
