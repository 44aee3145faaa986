//! What could be hiding more from an answer.

use crate::history::Blind;
use iac_model::Address;
use iac_sema::{Limit, Unavailable};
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
    /// The module of a unit is not at hand.
    UnknownSource(MissingSource),
    /// That of its earlier version is not.
    EarlierSource,
    /// So many objects of this type come and go that not all were compared to find renames.
    TooManyToMatch(smol_str::SmolStr),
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

/// Why the files of a Terragrunt unit's module are not at hand.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum MissingSource {
    #[error("a part of the unit's configuration is missing or cannot be worked out")]
    UnknownPart,
    #[error("the folder of the unit's source does not exist")]
    NoFolder,
    #[error("the unit's source is not at hand; run `iac-ls fetch`")]
    NotFetched,
    #[error("only Terragrunt can get the unit's source")]
    NotFetchable,
    #[error("the unit's source cannot be worked out")]
    Unknown,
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
