//! The nodes that differ between two versions by themselves, before any change is followed.

use super::files;
use super::meaning::{Identity, Meaning, Version, meanings};
use crate::gap::GapReason;
use crate::graph::{Graph, Node};
use crate::history::History;
use iac_model::{Kind, Target};
use iac_sema::{Limit, Values};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(super) struct Edits {
    /// Of the new version.
    pub(super) seeds: Vec<Node>,
    /// Those that read a file which may have changed.
    pub(super) doubts: Vec<(Node, GapReason)>,
    /// Of the old version.
    pub(super) gone: BTreeSet<Node>,
    pub(super) passed_limit: Option<Limit>,
}

impl Edits {
    pub(super) fn between(old: Version, new: Version, history: &dyn History) -> Self {
        let graph = new.graph;
        let mut before: FxHashMap<Identity, (Node, Meaning)> = meanings(old)
            .into_iter()
            .map(|(node, meaning)| (Identity::of(old.graph, node), (node, meaning)))
            .collect();

        // Looking for paths evaluates far more than targeting does, so it has a budget of its own.
        let file_values = Values::new(new.values.unit);
        let files = files::Readers {
            graph,
            values: &file_values,
            earlier_files: old.values.unit.files(),
            history,
        };

        let mut seeds = Vec::new();
        let mut doubts = Vec::new();
        for (node, meaning) in meanings(new) {
            let earlier = before.remove(&Identity::of(graph, node));
            let is_same = earlier.is_some_and(|(_, earlier)| earlier == meaning);
            if !is_same {
                seeds.push(node);
                continue;
            }

            match files.verdict(node) {
                files::Verdict::Same => {}
                files::Verdict::Unknown(reason) => doubts.push((node, reason)),
                files::Verdict::Changed => seeds.push(node),
            }
        }

        let gone: BTreeSet<Node> = before.into_values().map(|(node, _)| node).collect();
        seeds.extend(
            gone.iter()
                .filter_map(|&node| call_that_lost_output(old.graph, node, graph)),
        );

        Self {
            seeds,
            doubts,
            gone,
            passed_limit: file_values.passed_limit(),
        }
    }
}

/// Whatever reads a module whole sees that an output is gone.
fn call_that_lost_output(old: &Graph, gone: Node, new: &Graph) -> Option<Node> {
    if old.kind(gone) != Some(Kind::Output) {
        return None;
    }

    let module = old
        .tree
        .target_from_root(old.scope(gone), Target::default());
    let entry = new.locate(iac_sema::ScopeId::ROOT, &module)?;
    let call = new.tree.call(new.scope(entry))?;
    Some(new.node(call.caller, call.block.id))
}
