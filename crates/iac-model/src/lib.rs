//! One module: its files and declarations, each expression in its slot, and its references.
//!
//! This is the only crate that knows the words of the language. It says what kind of body a block
//! has ([`Section`]) and what an argument is there ([`Slot`]), so that nothing above compares a name
//! with a keyword. It reads no file and calls no module.

mod address;
mod body;
mod builtin;
mod definition;
mod engine;
mod file;
mod file_kind;
mod guards;
mod kind;
mod lowering;
mod module;
mod module_source;
mod module_version;
mod package;
mod reference;
mod releases;
mod requirement;
mod section;
mod site;
mod slot;
mod source;
mod spelling;
mod target;
mod target_syntax;
mod version;
pub mod vocabulary;
mod walk;

pub use address::{Address, Dialect, PathStart};
pub use body::{BodyItem, Meaning, Nested, module_override};
pub use builtin::{Builtin, Namespace};
pub use definition::Definition;
pub use engine::Engine;
pub use file::{Located, SourceFile, json_dialect};
pub use file_kind::{AutomaticVariables, FileKind};
pub use guards::{Exposure, Guards, walk_expression};
pub use kind::Kind;
pub use module::{
    Declaration, DeclarationId, Module, ModuleRead, Move, ReferenceId, Repetition, Resolved,
    UnreadableFile,
};
pub use module_source::registry_host;
pub use module_source::{ModuleSource, RegistryAddress};
pub use module_version::ModuleConstraint;
pub use package::{GIT_SCHEMES, Package, Transport, without_credentials};
pub use reference::{Access, AccessKind, Reference, Role};
pub use releases::{Feature, Since, Syntax};
pub use requirement::{Pin, Requirement};
pub use section::Section;
pub use site::{Enclosing, Site};
pub use slot::{Reading, Slot};
pub use source::{Location, Origin, Source, Stretch};
pub use spelling::{NAME_RULE, ReservedName, check_variable_name, closest, plural};
pub use target::{Key, ModuleStep, ResourceStep, Target};
pub use target_syntax::TargetError;
pub use version::{Constraint, Version};
pub use walk::{Argument, Binding, BindingKind, Place};
