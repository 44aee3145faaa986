//! What Terragrunt makes of a unit's configuration: its module, inputs, dependencies and generated
//! files. This is the only crate that knows Terragrunt's words.
//!
//! It runs nothing, and reads only through a [`Host`]. What a program, a decryption or a cloud would
//! give is unknown. Evaluation is symbolic, so that two versions of an unknown input can be compared.

mod blocks;
mod config;
mod document;
mod entries;
mod evaluation;
mod generate;
mod host;
mod mentions;
mod merging;
mod problem;
mod signatures;
mod source;
mod template;

pub use blocks::schema_of;
pub use config::{ExtraArguments, StackConfig, UnitConfig};
pub use document::{Component, Dependency, Document, Written};
pub use entries::{Entries, Entry};
pub use evaluation::{Evaluation, Reads};
pub use generate::{Backend, Generated};
pub use host::Host;
pub use mentions::{FIRST_WORDS, OutputRead, Role, role_at};
pub use problem::{Problem, ProblemKind};
pub use signatures::{function, functions};
pub use source::{ModuleSource, Source};

/// The folder in which Terragrunt makes the units of a stack.
pub const STACK_FOLDER: &str = ".terragrunt-stack";

/// The names of a unit's file, in the order in which Terragrunt looks for them.
pub const UNIT_FILES: [&str; 2] = ["terragrunt.hcl.json", "terragrunt.hcl"];

/// The name of a stack's file.
pub const STACK_FILE: &str = "terragrunt.stack.hcl";

/// How deep files may read one another, and stacks may hold one another.
pub const MAX_DEPTH: usize = 32;
