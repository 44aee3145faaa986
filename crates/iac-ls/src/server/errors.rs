//! What can go wrong, in the words that the user sees.

use iac_ide::rename::RenameError;
use iac_model::TargetError;
use iac_workspace::{FetchError, SchemaError};
use std::path::PathBuf;

/// A problem that belongs to no request. The editor shows it as a message.
#[derive(Debug, thiserror::Error)]
pub(super) enum Warning {
    #[error("The setting `{name}` is not valid: {reason}")]
    InvalidSetting {
        name: &'static str,
        reason: serde_json::Error,
    },
    #[error("The embedded schemas are used: {0}")]
    UnusableSchemaFile(SchemaError),
    #[error(transparent)]
    SchemasNotFetched(FetchError),
    #[error("A background thread could not be started: {0}")]
    ThreadNotStarted(std::io::Error),
    #[error(
        "The system's limit on watched folders is reached, so a change on disk may go unnoticed \
         until the file is opened"
    )]
    WatchLimit,
    #[error("Checking {} failed because of a bug, so it has no diagnostics", .0.display())]
    CheckPanicked(PathBuf),
}

/// Why a request gets an error for an answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("A file with over {limit} blocks gets no outline, lenses or links")]
    TooManyBlocks { limit: usize },
    #[error(transparent)]
    CannotRename(#[from] RenameError),
    #[error("{0} Nothing was renamed.")]
    RenameInDoubt(String),
    #[error("A file was edited while the question was open, so nothing was renamed")]
    EditedMeanwhile,
    #[error("`{address}` is not a valid address: {reason}")]
    InvalidAddress {
        address: String,
        reason: TargetError,
    },
    #[error("give `textDocument` and `position`, or `root` and `addresses`")]
    NothingToTarget,
}
