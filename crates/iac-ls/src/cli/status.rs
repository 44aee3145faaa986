//! How a command ended.

use std::process::ExitCode;

/// The exit codes.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Clean = 0,
    /// The job was done, and found something that the user must see to.
    Findings = 1,
    /// The job could not be done.
    Failed = 2,
}

impl Status {
    pub(super) fn findings_if(are_any: bool) -> Self {
        if are_any { Self::Findings } else { Self::Clean }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
