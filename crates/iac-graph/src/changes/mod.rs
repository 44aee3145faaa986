//! The blocks whose meaning differs between two versions of a unit.

mod blind_spots;
mod edits;
mod files;
mod fingerprint;
mod meaning;
mod outputs;
mod path_arguments;
mod spread;

pub(crate) use blind_spots::gaps as blind_spots;
pub(crate) use fingerprint::first_difference;
pub use meaning::Version;
pub use outputs::changed_outputs;

use crate::gap::{Gap, GapReason, GapSubject};
use crate::graph::{Graph, Node};
use crate::history::History;
use crate::targeting::{BlockTargets, Unaddressed, targets_for};
use iac_model::{Kind, Target};
use iac_sema::{Unit, Values};
use std::collections::BTreeSet;

impl Changes {
    /// Whether an address that names no block stands for something that was removed.
    pub fn explains(&self, address: &str) -> bool {
        let is_widened = |gone: &Unaddressed| gone.call.to_string() == address;
        self.removed.contains(address) || self.targets.unaddressed.iter().any(is_widened)
    }
}

/// Whether a unit reads a file that has changed.
pub enum FileReach {
    None,
    /// It reads a file that cannot be named or compared, or runs a program.
    Possible,
    /// With the block that does.
    Changed(iac_model::Location),
}

/// What to target so that a plan takes all that has changed.
pub struct Changes {
    pub targets: BlockTargets,
    /// The addresses of blocks that exist only in the old version.
    pub removed: BTreeSet<String>,
    /// The changes that could not be followed.
    pub incomplete: Vec<Gap>,
}

/// Compares two versions.
pub fn changed_targets(old: Version, new: Version, history: &dyn History) -> Changes {
    let graph = new.graph;
    let edits::Edits {
        seeds,
        doubts,
        gone,
        passed_limit,
    } = edits::Edits::between(old, new, history);
    let changed = spread::spread(graph, seeds);

    let mut changes = Changes {
        targets: BlockTargets::default(),
        removed: BTreeSet::new(),
        incomplete: Vec::new(),
    };
    for &node in &changed {
        if graph.is_unseen(node) || graph.is_resource(node) {
            changes.targets.extend(targets(new, node));
        }
    }
    for node in gone {
        if old.graph.is_unseen(node) || old.graph.kind(node) == Some(Kind::Resource) {
            let removed = targets(old, node);
            let without_keys = removed.unaddressed.iter().map(|gone| &gone.block);
            let addresses = removed.targets.iter().chain(without_keys);
            changes.removed.extend(addresses.map(Target::to_string));
            changes.targets.extend(removed);
        }
    }

    for (node, reason) in doubts {
        if !changed.contains(&node) {
            changes.incomplete.push(Gap {
                subject: GapSubject::Block(graph.address(node)),
                reason,
            });
        }
    }
    if let Some(limit) = passed_limit.or(old.values.passed_limit()) {
        changes.incomplete.push(Gap {
            subject: GapSubject::Instances,
            reason: GapReason::Limit(limit),
        });
    }
    changes
        .incomplete
        .extend(blind_spots::gaps(old, new, history));
    changes
}

/// Looks at every file that a unit reads through its functions and its providers.
pub fn file_reach(
    graph: &Graph,
    unit: &Unit,
    earlier_files: &dyn iac_sema::Files,
    history: &dyn History,
) -> FileReach {
    let values = Values::new(unit);
    let readers = files::Readers {
        graph,
        values: &values,
        earlier_files,
        history,
    };

    let mut reach = FileReach::None;
    for node in graph.edges.node_indices() {
        let call = graph.tree.call(graph.scope(node)).map(|call| call.block);

        match (readers.verdict(node), graph.declaration(node).or(call)) {
            (files::Verdict::Same, _) => {}
            (files::Verdict::Changed, Some(block)) => return FileReach::Changed(block.location()),
            _ => reach = FileReach::Possible,
        }
    }

    reach
}

/// Whether the block at a node reads a file that has changed, or may have.
pub(crate) fn reads_changed_file(
    graph: &Graph,
    new: &Unit,
    old: &Unit,
    history: &dyn History,
    node: Node,
) -> bool {
    let readers = files::Readers {
        graph,
        values: &Values::new(new),
        earlier_files: old.files(),
        history,
    };
    !matches!(readers.verdict(node), files::Verdict::Same)
}

fn targets(version: Version, node: Node) -> BlockTargets {
    let graph = version.graph;
    let scope = graph.scope(node);

    if let Some(block) = graph.declaration(node) {
        return targets_for(version.values, scope, block);
    }
    match graph.tree.call(scope) {
        Some(call) => targets_for(version.values, call.caller, call.block),
        None => BlockTargets::default(),
    }
}
