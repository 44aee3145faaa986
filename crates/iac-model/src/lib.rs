//! One module: its files, declarations, overrides and references. Pure: it reads no file and calls no module.

mod address;
mod declaration;
mod definition;
mod file;
mod module;
mod module_source;
mod module_version;
mod providers;
mod reference;
mod spelling;
mod version;

pub use address::{Address, Kind};
pub use declaration::{Declaration, DeclarationId, Located};
pub use definition::Definition;
pub use file::{FileKind, Location, Source, SourceFile};
pub use module::{Module, ReferenceId};
pub use module_source::{ModuleSource, RegistryAddress};
pub use module_version::ModuleConstraint;
pub use providers::Requirement;
pub use reference::{Reference, Role};
use serde::{Deserialize, Serialize};
pub use spelling::{closest, plural};
pub use version::{Constraint, Version};

/// A module call could not pass variables with these names.
pub const RESERVED_VARIABLES: [&str; 8] = [
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Terraform,
    Tofu,
}

impl Engine {
    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::Tofu => "tofu",
        }
    }
}
