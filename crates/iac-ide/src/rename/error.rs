//! Why a rename is refused.

use iac_edit::EditError;
use iac_model::{Address, Kind, Location, NAME_RULE, ReservedName};
use std::path::PathBuf;

/// Why a rename is refused. Its text is for the user.
#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    #[error(
        "Put the cursor on the name of a resource, data source, module call, local value, \
         variable or output"
    )]
    NoName,
    #[error("A {} cannot be renamed", .0.noun())]
    UnsupportedKind(Kind),
    #[error("`{0}` belongs to an installed module, which the next `init` would overwrite")]
    Installed(Address),
    #[error("Terragrunt adds `{address}` to the module from {}, and perhaps to others", .place.describe())]
    Supplied { address: Address, place: Location },
    #[error("Under a new name, all that `{0}` has made would be left behind")]
    Component(Address),
    #[error("`{0}` is not declared")]
    Undeclared(Address),
    #[error("{}", NAME_RULE)]
    InvalidName,
    #[error(transparent)]
    Reserved(#[from] ReservedName),
    #[error("`{address}` already exists, in {}", .place.describe())]
    Taken { address: Address, place: Location },
    #[error("{0} is a link to a file that other modules may share")]
    Linked(String),
    #[error("{} cannot be read, and may use `{name}`", .path.display())]
    Unreadable { path: PathBuf, name: String },
    #[error(
        "The name cannot be edited safely in {}, because of escapes or the file's encoding",
        .0.describe()
    )]
    OddSpelling(Location),
    #[error("A syntax error may be hiding a use of `{name}` in {}", .place.describe())]
    HiddenUse { name: String, place: Location },
    #[error("{} is a link to {name}, so the rename would change its module too", .link.display())]
    Shared { name: String, link: PathBuf },
    #[error(
        "The `{keyword}` block in {} says that `{address}` no longer exists",
        .place.describe()
    )]
    Retired {
        keyword: &'static str,
        address: Address,
        place: Location,
    },
    #[error("The block has a syntax error, so there is no safe place for its `moved` block")]
    DamagedBlock,
    #[error("The rename cannot be made safely: {0}")]
    Edit(#[from] EditError),
}
