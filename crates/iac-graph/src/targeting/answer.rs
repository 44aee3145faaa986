//! The answer to a targeting question.

use crate::gap::Gap;
use crate::graph::{Hop, Node};
use iac_model::{Address, Engine, Key, Kind, Location, Target};
use iac_sema::{Assumptions, Unavailable, Unexpanded};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::path::PathBuf;

/// The kind of plan that is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// `plan -target`
    #[default]
    Target,
    /// `plan -destroy -target`
    Destroy,
    /// OpenTofu's `plan -exclude`
    Exclude,
}

/// What a targeted plan takes, and why.
#[derive(Debug)]
pub struct Impact {
    pub mode: Mode,
    pub engine: Engine,
    /// The root module's folder.
    pub root: PathBuf,
    pub assumed: Assumptions,
    pub targets: Vec<Target>,
    /// What the plan takes. Each block comes after the one that pulls it in.
    pub resources: Vec<Affected>,
    /// For [`Mode::Exclude`], what the plan leaves out.
    pub excluded: Vec<Affected>,
    /// The modules among [`Self::explained`] that we cannot see into.
    pub closed: Vec<ClosedModule>,
    /// The names of the root outputs that change.
    pub outputs: Vec<String>,
    pub incomplete: Vec<Gap>,
    pub notes: Vec<Note>,
    pub unmatched: Vec<Unmatched>,
}

/// A resource or data source in an answer.
#[derive(Debug)]
pub struct Affected {
    pub address: String,
    /// Empty in the root module.
    pub module: String,
    pub kind: Kind,
    pub location: Location,
    /// Whether a target names it.
    pub requested: bool,
    /// Reached only through the inputs of a module that we cannot see into.
    pub is_uncertain: bool,
    pub instances: Result<Vec<String>, UnknownInstances>,
    /// Its instances are those from an empty state, and differ once everything is applied.
    pub depends_on_state: bool,
    /// The previous resource on a shortest chain from a requested block.
    pub pulled_by: Option<String>,
    /// The place of `pulled_by` in the same list, if it is there.
    pub parent: Option<usize>,
    /// The references that lead from `pulled_by` to it.
    pub via: Vec<Hop>,
    /// The last closed module on that way, if there is one.
    pub behind: Option<String>,
    pub(crate) node: Node,
}

/// A module that an answer reaches, but that we cannot see into.
#[derive(Debug)]
pub struct ClosedModule {
    /// Its `module` block, with the chain that leads there.
    pub call: Affected,
    pub reason: Unavailable,
}

/// A block inside a repeated module whose instances are unknown. Its address needs a key (rule 19).
#[derive(Clone, Debug)]
pub struct Unaddressed {
    /// Without keys.
    pub block: Target,
    /// The narrowest address that is known to contain it.
    pub call: Target,
    /// How its address would look.
    pub example: Target,
    pub reason: Unexpanded,
}

/// Why the configuration cannot tell which instances a plan takes.
#[derive(Clone, Debug, PartialEq)]
pub enum UnknownInstances {
    Unexpanded(Unexpanded),
    /// It is destroyed only if something that it depends on has instances.
    DependsOnUnknown,
}

/// Something about an answer that people do not expect.
#[derive(Debug)]
pub enum Note {
    /// A block that was asked about has no address, so there is no command.
    NoAddress(Unaddressed),
    /// The same, and the call around it is targeted in its place.
    Widened(Unaddressed),
    /// A target has no key for a repeated call that it passes through, so it selects nothing.
    MissingModuleKey {
        target: Target,
        call: Address,
        meant: Target,
    },
    NoSuchKey {
        target: Target,
        block: Address,
        key: Key,
        existing: Vec<Key>,
        is_repeated: bool,
    },
    /// A target has a key, but this dependency is planned with all of its instances.
    KeyDoesNotNarrow { address: String, instances: usize },
    /// These blocks have other instances once the state holds what the targets leave out.
    DependsOnState { addresses: Vec<String> },
    /// A reference takes all of a module, where one output would do.
    WholeModule {
        address: String,
        argument: SmolStr,
        location: Location,
        resources: usize,
        /// The call as its own module names it.
        call: Address,
        example_key: Option<Key>,
        output: Option<SmolStr>,
    },
    /// A `moved` block that fails the plan if it is not yet applied.
    PendingMove {
        from: Target,
        to: Target,
        location: Location,
        others: usize,
    },
    /// A target names what a `moved` or `removed` block says is gone.
    OldAddress { target: Target, location: Location },
    /// The instances depend on this workspace being the selected one.
    Workspace(String),
    /// A source of variables cannot be used, for this reason.
    UnknownVariables(String),
}

/// An address that names no block.
#[derive(Debug)]
pub struct Unmatched {
    pub address: String,
    /// Real addresses that are like it.
    pub suggestions: Vec<String>,
}

impl From<Unexpanded> for UnknownInstances {
    fn from(reason: Unexpanded) -> Self {
        Self::Unexpanded(reason)
    }
}

impl Impact {
    /// The list whose entries have chains.
    pub fn explained(&self) -> &[Affected] {
        if self.mode == Mode::Exclude {
            &self.excluded
        } else {
            &self.resources
        }
    }

    /// Whether a command can select what was asked about.
    pub fn has_command(&self) -> bool {
        let lacks_address = |note: &Note| matches!(note, Note::NoAddress(_));
        !self.targets.is_empty() && !self.notes.iter().any(lacks_address)
    }

    /// The blocks that come along and have something to plan.
    pub fn unasked(&self) -> impl Iterator<Item = &Affected> {
        self.explained()
            .iter()
            .filter(|block| !block.requested && !block.is_empty())
    }

    /// The chain from a requested block to the entry of [`Self::explained`] at `index`.
    pub fn chain(&self, index: usize) -> Vec<&Affected> {
        let blocks = self.explained();
        let backwards = std::iter::successors(blocks.get(index), |block| blocks.get(block.parent?));

        let mut chain: Vec<&Affected> = backwards.collect();
        chain.reverse();
        chain
    }
}

impl Affected {
    /// Whether it is in the graph, but has nothing to plan in any state.
    pub fn is_empty(&self) -> bool {
        self.instances.as_ref().is_ok_and(Vec::is_empty) && !self.depends_on_state
    }

    /// Whether it is a managed resource that may change although nobody asked for it.
    pub fn is_surprise(&self) -> bool {
        !self.requested && self.kind == Kind::Resource && !self.is_empty()
    }

    /// The names that bring it in, from `pulled_by` on: an argument, then any locals, variables and
    /// outputs.
    pub fn through(&self, mode: Mode) -> Vec<&str> {
        let mut hops: Vec<&Hop> = self.via.iter().collect();
        if mode != Mode::Target {
            hops.reverse();
        }
        let Some((last, between)) = hops.split_last() else {
            return Vec::new();
        };

        let mut names = vec![hops[0].argument.as_str()];
        names.extend(between.iter().map(|hop| hop.address.as_str()));

        let names_an_end =
            last.address == self.address || Some(&last.address) == self.pulled_by.as_ref();
        if !names_an_end {
            names.push(&last.address);
        }
        names
    }
}
