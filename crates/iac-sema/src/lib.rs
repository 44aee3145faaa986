//! A unit with its modules: which schemas they have, and the types, values and instances of all
//! that they declare.
//!
//! One evaluator serves every feature. With unknown inputs it sees what `validate` does, and with a
//! root's values what `plan` does. Modules and files come through [`Loader`] and [`Files`]; this
//! crate reads nothing itself, and words nothing for people but its errors.

mod files;
mod narrowing;
mod origins;
mod paths;
mod providers;
mod states;
mod tree;
mod unit;
mod values;

pub use files::{Files, NoFiles};
pub use narrowing::{Keep, Narrowing};
pub use origins::{MapEntry, MapOrigins, Referent, Written};
pub use paths::{normalize_path, relative_path, with_slashes};
pub use providers::{
    Basis, Candidate, Limit as ProviderLimit, ModuleSchemas, ProviderLimits, ProviderSetup,
    Releases, Trust, Witness, known_releases, provider_name, schema_of,
};
pub use states::{StateRead, StateUse, States, state_uses};
pub use tree::{
    Call, Loader, MAX_MODULE_CALLS, MAX_MODULE_DEPTH, ModuleTree, Scope, ScopeId, Unavailable,
};
pub use unit::{Assumptions, Inputs, Unit, WorkspaceOrigin};
pub use values::{
    Breach, BreachKind, DroppedKey, FileRead, Frame, Instance, InstanceId, Limit, MAX_INSTANCES,
    Reason, Refusal, Stage, Symbols, Unexpanded, Values, Vantage, dropped_keys, written_part,
};
