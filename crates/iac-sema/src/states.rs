//! The other roots whose states a unit reads.

use crate::tree::ScopeId;
use iac_model::{Access, Declaration, DeclarationId, Key, Module, Resolved, Slot};
use iac_value::Type;
use std::path::{Path, PathBuf};

/// Tells where the `terraform_remote_state` blocks of one unit lead.
pub trait States: Send + Sync {
    /// One for each instance, in each set of inputs that the unit is likely to be planned with.
    fn reads(&self) -> &[StateRead];

    /// An object with the type of each output of a root.
    fn outputs(&self, root: &Path) -> Option<Type>;

    /// The roots that a block reads, or one instance of it. `None` unless all of them are known.
    fn writers(
        &self,
        scope: ScopeId,
        block: DeclarationId,
        key: Option<&Key>,
    ) -> Option<Vec<&Path>> {
        let mut writers = Vec::new();
        for read in self.reads() {
            if read.scope == scope && read.block == block && read.may_be(key) {
                writers.push(read.writer.as_deref()?);
            }
        }

        writers.sort();
        writers.dedup();
        if writers.is_empty() {
            None
        } else {
            Some(writers)
        }
    }
}

/// One instance of a `terraform_remote_state`.
#[derive(Clone, Debug, PartialEq)]
pub struct StateRead {
    pub scope: ScopeId,
    pub block: DeclarationId,
    pub key: Option<Key>,
    /// The folder of the root that writes the state, if there is no doubt about it.
    pub writer: Option<PathBuf>,
    /// Every root that may.
    pub candidates: Vec<PathBuf>,
}

impl StateRead {
    /// Whether it may be the instance with this key. Without one, any is meant.
    pub fn may_be(&self, key: Option<&Key>) -> bool {
        key.is_none() || self.key.is_none() || self.key.as_ref() == key
    }
}

/// A reference to a `terraform_remote_state`.
pub struct StateUse<'a> {
    pub reference: Resolved<'a>,
    /// The instance that it picks, if its key is written out.
    pub key: Option<Key>,
    /// The step that names an output. `None` if any may be meant.
    pub output: Option<&'a Access>,
}

impl StateUse<'_> {
    /// Of the output's name, without brackets or quotes, or else of the reference.
    pub fn location(&self) -> iac_model::Location {
        let Some(step) = self.output else {
            return self.reference.location();
        };

        let (file, name) = (self.reference.file, step.name().unwrap_or_default());
        let start = file.text()[step.span]
            .find(name)
            .map(|offset| step.span.start as usize + offset);
        file.at(start.map_or(step.span, |start| {
            iac_syntax::Span::new(start, start + name.len())
        }))
    }
}

/// The references in a module that may read an output of another state.
pub fn state_uses(module: &Module) -> Vec<StateUse<'_>> {
    let mut uses = Vec::new();

    for reference in module.declarations().flat_map(Declaration::references) {
        let Some(block) = reference
            .declaration()
            .filter(|block| block.is_remote_state())
        else {
            continue;
        };

        let mut steps = &reference.node.steps[..];
        let mut key = None;
        if block.is_repeated()
            && let [first, rest @ ..] = steps
        {
            key = first.name().map(|name| Key::Name(name.into()));
            steps = rest;
        }

        let is_of_outputs = steps.first().and_then(Access::name) == Some("outputs");
        let output = steps
            .get(1)
            .filter(|step| is_of_outputs && step.name().is_some());

        if reference.node.place.slot != Slot::DependsOn {
            uses.push(StateUse {
                reference,
                key,
                output,
            });
        }
    }

    uses
}
