//! A root module with the modules that it calls: the dependency graph, instances, targeting and explanations.
//!
//! Modules and files come through [`Loader`] and [`Files`]; this crate reads nothing itself.

mod changes;
mod cycles;
mod graph;
mod origins;
mod paths;
mod plan;
mod shell;
mod target;
mod targeting;
mod tree;
mod values;

pub use changes::{Changes, changed_targets};
pub use cycles::{Cycle, cycles};
pub use graph::{Direction, Graph, Hop, Node};
pub use origins::{MapEntry, MapOrigins, Referent, Written};
pub use paths::{normalize_path, relative_path};
pub use plan::{PlannedChange, explain_plan};
pub use shell::Shell;
pub use target::{Key, Target};
pub use targeting::{
    Affected, Gap, Impact, Mode, Note, Unmatched, dependencies_among, impact, matching_targets,
    whole_graph,
};
pub use tree::{
    Loader, MAX_MODULE_CALLS, MAX_MODULE_DEPTH, ModuleTree, Scope, ScopeId, Unavailable,
};
pub use values::{Files, Inputs, InstanceId, MAX_INSTANCES, NoFiles, Values};
