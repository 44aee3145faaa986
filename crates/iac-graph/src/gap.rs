//! What could be hiding more from an answer.

use iac_model::Address;
use iac_sema::{Blind, Limit, Unavailable};
use std::path::PathBuf;

/// Something that makes an answer incomplete.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub subject: GapSubject,
    pub reason: GapReason,
}

/// What could not be looked into.
#[derive(Clone, Debug, PartialEq)]
pub enum GapSubject {
    /// A block or module call, by its address from the root.
    Block(String),
    File(PathBuf),
    RootModule,
    Instances,
    /// Those beyond the most that an answer lists.
    Others,
}

/// Why it could not.
#[derive(Clone, Debug, PartialEq)]
pub enum GapReason {
    Module(Unavailable),
    /// With the system's message.
    Unreadable(String),
    /// With the reason why we cannot tell what Terragrunt supplies.
    UnknownFile(String),
    /// The module of a unit is not at hand: with the reason, or else in the earlier version.
    UnknownSource(Option<&'static str>),
    SyntaxError {
        line: u32,
    },
    ParserLimit {
        line: u32,
    },
    /// A comment runs on past a lone carriage return.
    HiddenByComment {
        line: u32,
    },
    Duplicate(Address),
    OverridesNothing(Address),
    Undeclared(Address),
    Limit(Limit),
    /// This many gaps are not listed.
    More(usize),

    /// The module's earlier version does not parse.
    EarlierDamage,
    /// Its present version does not.
    PresentDamage,
    /// The file's earlier version is not known.
    Untracked(Blind),
    /// The block reads a file whose earlier version is not known.
    ReadsUntracked {
        file: PathBuf,
        why: Blind,
    },
    /// The block reads a file that we cannot name, and some files changed.
    ReadsUnknownFile,
    /// The block runs a program, and some files changed.
    RunsProgram,
    /// Provider versions or the backend changed, which may bear on any block.
    SettingsChanged,

    /// The module that the earlier version calls is not at hand.
    EarlierModule,
    /// Nothing is known of what its provider does with a change.
    NoProviderFacts,
    /// Both versions have this error, although the old one is taken to have been applied.
    StandingError {
        line: u32,
        message: String,
    },

    /// The plan that is explained ended in an error.
    PlanFailed,
    /// That plan put off this many changes.
    PlanDeferred(usize),
}

impl GapSubject {
    /// The module with this address, which is empty for the root.
    pub(crate) fn module(address: &str) -> Self {
        if address.is_empty() {
            Self::RootModule
        } else {
            Self::Block(address.to_owned())
        }
    }
}
