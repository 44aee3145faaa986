//! Units that wait for one another.

use crate::ties::{Knot, Tie};
use crate::workspace::Workspace;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// The shortest way from `first`, which `unit` needs, back to `unit`. It has both ends.
    pub fn way_back(&self, unit: &Path, first: &Path) -> Option<Vec<PathBuf>> {
        let knot = self.knot_of(unit)?;
        if !knot.contains(first) {
            return None;
        }

        let ties = self.cache.ties.lock();
        let mut came_from: FxHashMap<PathBuf, PathBuf> = FxHashMap::default();
        let mut pending = VecDeque::from([first.to_owned()]);

        while let Some(folder) = pending.pop_front() {
            if folder == unit {
                let mut way: Vec<PathBuf> =
                    std::iter::successors(Some(&folder), |&step| came_from.get(step))
                        .cloned()
                        .collect();
                way.reverse();
                return Some(way);
            }

            for next in ties.targets(&folder, Tie::Needs) {
                if next != first && knot.contains(&next) && !came_from.contains_key(&next) {
                    came_from.insert(next.clone(), folder.clone());
                    pending.push_back(next);
                }
            }
        }

        None
    }

    /// Every unit on the way is settled too, so that a long chain is followed once.
    fn knot_of(&self, unit: &Path) -> Option<Knot> {
        self.tracker().ties();
        let untracked = self.untracked();

        let mut graph: DiGraph<PathBuf, ()> = DiGraph::new();
        let mut nodes = FxHashMap::default();
        nodes.insert(unit.to_owned(), graph.add_node(unit.to_owned()));

        let mut next = 0;
        while next < graph.node_count() {
            let node = NodeIndex::new(next);
            next += 1;

            untracked.ensure_ties(&graph[node]);
            let ties = self.cache.ties.lock();
            if let Some(known) = ties.knots.get(unit) {
                return known.clone();
            }

            for needed in ties.targets(&graph[node], Tie::Needs) {
                if !ties.knots.contains_key(&needed) {
                    let far = *nodes
                        .entry(needed.clone())
                        .or_insert_with(|| graph.add_node(needed));
                    graph.add_edge(node, far, ());
                }
            }
        }

        let mut ties = self.cache.ties.lock();
        for group in petgraph::algo::kosaraju_scc(&graph) {
            let folders: BTreeSet<PathBuf> =
                group.iter().map(|&node| graph[node].clone()).collect();
            let is_cycle = group.len() > 1 || graph.contains_edge(group[0], group[0]);
            let knot = is_cycle.then(|| Arc::new(folders));

            for node in group {
                ties.knots.insert(graph[node].clone(), knot.clone());
            }
        }

        ties.knots.get(unit).cloned().flatten()
    }
}
