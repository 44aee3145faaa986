//! Applying safe fixes until none is left.

use crate::{Diagnostic, FileEdit, Memory};
use iac_model::Source;
use iac_syntax::{Edit, apply_edits};
use iac_workspace::Workspace;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Far more than any chain of our fixes needs.
const MAX_ROUNDS: usize = 32;

/// A file as it was, and its new text.
type Rewritten = (Arc<Source>, Arc<str>);

/// Applies, in memory, the safe fixes that stay within the files that `is_wanted` picks.
/// Gives each changed file with its new text, and the findings that are left.
pub fn settle(
    workspace: &Workspace,
    folder: &Path,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> (Vec<Rewritten>, Vec<Diagnostic>) {
    let (mut workspace, mut memory) = (workspace.clone(), Memory::default());
    let mut changed: BTreeMap<PathBuf, Rewritten> = BTreeMap::new();
    let mut found = memory.check(&workspace, folder);
    for _ in 0..MAX_ROUNDS {
        let mut next = workspace.clone();
        let edited: Vec<Rewritten> = compatible_edits(&found, is_wanted)
            .into_values()
            .map(|(source, edits)| (source.clone(), apply_edits(&source.text, edits).into()))
            .collect();
        let errors = |workspace: &Workspace, path: &Path| {
            workspace
                .file(path)
                .map_or(0, |file| file.tree.errors.len())
        };
        let before: Vec<usize> = edited
            .iter()
            .map(|(source, _)| errors(&workspace, &source.path))
            .collect();
        edited
            .iter()
            .for_each(|(source, text)| next.open(&source.path, text.clone()));
        // A file is never left with more syntax errors than it had.
        if edited.is_empty()
            || edited
                .iter()
                .zip(before)
                .any(|((source, _), before)| errors(&next, &source.path) > before)
        {
            break;
        }
        for (source, text) in edited {
            changed
                .entry(source.path.clone())
                .or_insert((source, text.clone()))
                .1 = text.clone();
        }
        workspace = next;
        found = memory.check(&workspace, folder);
    }
    (changed.into_values().collect(), found)
}

type EditsByFile<'a> = BTreeMap<&'a Path, (&'a Arc<Source>, BTreeSet<&'a Edit>)>;

/// A fix that meets an earlier one waits for the next round.
fn compatible_edits<'a>(
    found: &'a [Diagnostic],
    is_wanted: &dyn Fn(&Path) -> bool,
) -> EditsByFile<'a> {
    let mut chosen = EditsByFile::new();
    let fixes = found
        .iter()
        .filter(|each| is_wanted(each.location.path()))
        .filter_map(|each| each.fixes.iter().find(|fix| fix.is_safe));
    for fix in fixes {
        let is_free = |FileEdit { source, edit }: &FileEdit| {
            let neighbours = chosen.get(&*source.path).map(|(_, taken)| {
                [
                    taken.range::<&Edit, _>(..edit).next_back(),
                    taken.range::<&Edit, _>(edit..).next(),
                ]
            });
            is_wanted(&source.path)
                && neighbours
                    .into_iter()
                    .flatten()
                    .flatten()
                    .all(|taken| !taken.span.meets(edit.span))
        };
        if fix.edits.iter().all(is_free) {
            for FileEdit { source, edit } in &fix.edits {
                chosen
                    .entry(&source.path)
                    .or_insert((source, BTreeSet::new()))
                    .1
                    .insert(edit);
            }
        }
    }
    chosen
}
