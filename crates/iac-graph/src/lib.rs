//! The dependency graph of a unit: what a targeted plan takes, what has changed, what a plan would do
//! about that, and what a real plan means.
//!
//! Answers are data. Putting them into words and commands is left to `iac-wording`.

mod changes;
mod cycles;
mod gap;
mod graph;
mod history;
mod json_size;
mod plan;
pub mod preview;
mod targeting;

pub use changes::{Changes, FileReach, Version, changed_outputs, changed_targets, file_reach};
pub use cycles::{Cycle, cycles};
pub use gap::{Gap, GapReason, GapSubject, MissingSource};
pub use graph::{Graph, Hop, Node};
pub use history::{Blind, Difference, DifferenceKind, History, Unchanged};
pub use json_size::TooLarge;
pub use petgraph::Direction;
pub use plan::{Drift, ExplainedPlan, PlanError, PlannedChange, explain_plan};
pub use targeting::{
    Affected, BlockTargets, ClosedModule, Impact, Mode, Note, Unaddressed, UnknownInstances,
    Unmatched, WholeGraph, Widening, dependencies_among, impact, matching_targets, targets_for,
    whole_graph,
};
