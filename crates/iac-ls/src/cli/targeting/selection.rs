//! The targets that the addresses and the flags choose.

use crate::cli::arguments::TargetOptions;
use crate::cli::root::ChosenRoot;
use crate::cli::terminal::{WorkingFolder, complain};
use anyhow::{Context, Result};
use iac_graph::{BlockTargets, Changes, Version, changed_targets, matching_targets};
use iac_sema::{Values, normalize_path};
use iac_workspace::EarlierVersion;
use std::path::Path;

#[derive(Default)]
pub(super) struct Selection {
    /// In the order given.
    pub(super) blocks: BlockTargets,
    /// With `--changed-since`.
    pub(super) changes: Option<Changes>,
    /// Whether a pattern or a file chose nothing.
    pub(super) has_empty_selector: bool,
}

pub(super) fn select(
    chosen: &ChosenRoot,
    values: &Values,
    options: &TargetOptions,
    here: &WorkingFolder,
) -> Result<Selection> {
    let mut selection = Selection::default();
    for address in &options.addresses {
        selection.blocks.targets.push(chosen.parse(address)?);
    }

    for pattern in &options.matches {
        let complaint =
            format!("no block's address matches `{pattern}`; patterns see addresses without keys");
        selection.add(matching_pattern(values, pattern)?, &complaint);
    }

    for file in &options.file {
        let complaint = format!(
            "{} holds no resource or module call of this root",
            file.display()
        );
        selection.add(declared_in(chosen, values, file, here)?, &complaint);
    }

    if let Some(reference) = &options.changed_since {
        let changes = changed_since(chosen, values, reference)?;
        selection.blocks.extend(changes.targets.clone());
        selection.changes = Some(changes);
    }

    Ok(selection)
}

impl Selection {
    fn add(&mut self, found: BlockTargets, complaint_if_none: &str) {
        if found.is_empty() {
            complain(complaint_if_none);
            self.has_empty_selector = true;
        }
        self.blocks.extend(found);
    }
}

fn matching_pattern(values: &Values, pattern: &str) -> Result<BlockTargets> {
    let glob = globset::Glob::new(pattern)
        .with_context(|| format!("`{pattern}` is not a valid pattern"))?
        .compile_matcher();

    Ok(matching_targets(values, &|address, _| {
        glob.is_match(address)
    }))
}

/// `file` is relative to the root, or else to the working directory.
fn declared_in(
    chosen: &ChosenRoot,
    values: &Values,
    file: &Path,
    here: &WorkingFolder,
) -> Result<BlockTargets> {
    let candidates = [
        normalize_path(&chosen.root.folder().join(file)),
        here.absolute(file),
    ];
    let path = candidates
        .iter()
        .find(|path| path.exists())
        .with_context(|| format!("there is no file {}", file.display()))?;

    Ok(matching_targets(values, &|_, block| {
        let mut definitions = block.definitions();
        definitions.any(|definition| definition.file.path() == path)
    }))
}

fn changed_since(chosen: &ChosenRoot, values: &Values, reference: &str) -> Result<Changes> {
    let folder = chosen.root.folder();
    let earlier = EarlierVersion::at(reference, &chosen.workspace, folder)?;
    let old_root = earlier.workspace.root(folder);
    let old_unit = earlier.workspace.unit(&old_root, &chosen.assignments).unit;

    let old = Version {
        graph: old_root.graph(),
        values: &Values::new(&old_unit),
    };
    let new = Version {
        graph: chosen.root.graph(),
        values,
    };
    Ok(changed_targets(old, new, &earlier))
}
