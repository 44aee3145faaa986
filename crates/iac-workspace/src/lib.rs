//! Everything that touches the outside: files, open buffers, git, settings and the environment.
//!
//! A [`Workspace`] is a cheap, immutable snapshot of a source of files, with the open buffers and
//! the user's options. It finds modules, and puts them together into the units that the layers
//! below give a meaning to. The source is the disk or, in an [`EarlierVersion`], a git commit.
//!
//! Snapshots share one cache, in which an entry is good for as long as its folder's buffers are the
//! same and nobody has invalidated the folder. Work on one module looks at the rest of its
//! repository only to learn who runs, includes or writes something; `workspace/surveys.rs` does that.

mod assignment;
mod buffers;
mod cache;
mod comparison;
mod discovery;
mod disk;
mod earlier;
mod environment;
mod epochs;
mod folder;
mod git;
mod inputs;
mod json;
mod manifest;
mod memo;
mod module_cache;
mod options;
mod provider_schemas;
mod repository;
mod root;
mod secret_names;
mod sensitive;
mod settings;
mod source;
mod state_address;
mod survey;
#[cfg(test)]
mod testing;
mod text_pattern;
mod ties;
mod tracking;
mod workspace;

pub use assignment::Assignment;
pub use discovery::Discovery;
pub use disk::{WriteError, read_source, replace_file, subfolders};
pub use earlier::{EarlierVersion, ReferenceRecords};
pub use environment::Environment;
pub use folder::{DETACHED, Folder, Unreadable};
pub use git::{GitError, git};
pub use inputs::{InputOrigin, InputProblem, InputProblemKind};
pub use json::{JsonFileError, SchemaError, read_json, read_schemas};
pub use module_cache::{ModuleCache, Request};
pub use options::{InvalidWorkspaceName, Options, RootChoice, WorkspaceName};
pub use provider_schemas::{FetchError, FetchFailure, SCHEMA_TIMEOUT};
pub use repository::{
    Affected, Doubt, Effects, ListedRoot, LostOutput, OutputReader, Reach, list_roots,
    lost_outputs, output_readers,
};
pub use root::Root;
pub use secret_names::is_credential;
pub use sensitive::{SensitiveFinder, SensitiveSpans};
pub use settings::{Level, SETTINGS_FILE, Settings, SettingsProblem};
pub use source::{MAX_FILE_SIZE, read_within};
pub use ties::Tie;
pub use tracking::Consulted;
pub use workspace::Workspace;
pub use workspace::input_sets::MAX_INPUT_SETS;
pub use workspace::surveys::discover;
pub use workspace::terragrunt::{Unplanned, received_value};
pub use workspace::units::PlannedUnit;
