//! What a targeted plan takes. The rules are in `fixtures/target/README.md`; comments cite them by number.

mod chains;
mod destroy;
mod gaps;
mod modes;
mod notes;
mod request;
mod suggestions;

use crate::{Graph, Hop, Node, Shell, Target, Values};
pub use chains::{dependencies_among, whole_graph};
use iac_model::{Engine, Kind, Location};
use request::Request;
use serde::{Deserialize, Serialize};
pub use suggestions::matching_targets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Target,
    Destroy,
    Exclude,
}

#[derive(Debug)]
pub struct Impact {
    pub mode: Mode,
    pub engine: Engine,
    pub targets: Vec<Target>,
    /// What the plan takes. Each block comes after the one that pulls it in.
    pub resources: Vec<Affected>,
    /// For [`Mode::Exclude`], what the plan leaves out.
    pub excluded: Vec<Affected>,
    pub outputs: Vec<String>,
    pub incomplete: Vec<Gap>,
    pub notes: Vec<Note>,
    pub unmatched: Vec<Unmatched>,
}

#[derive(Debug)]
pub struct Affected {
    pub address: String,
    /// Empty in the root module.
    pub module: String,
    pub kind: Kind,
    pub location: Location,
    pub requested: bool,
    /// Reached only through the inputs of a module that we cannot see into.
    pub is_uncertain: bool,
    /// The error says why the configuration cannot tell.
    pub instances: Result<Vec<String>, String>,
    pub pulled_by: Option<String>,
    /// The place of `pulled_by` in the same list, if it is there.
    pub parent: Option<usize>,
    pub via: Vec<Hop>,
    pub(crate) node: Node,
}

/// Something that could hide more.
#[derive(Debug, PartialEq)]
pub struct Gap {
    pub address: String,
    pub reason: String,
}

/// Something that people do not expect. Code in the message is between backticks.
#[derive(Debug)]
pub struct Note {
    pub code: &'static str,
    pub message: String,
}

/// An address that names no block.
#[derive(Debug)]
pub struct Unmatched {
    pub address: String,
    pub suggestions: Vec<String>,
}

pub fn impact(graph: &Graph, values: &Values, mode: Mode, targets: &[Target]) -> Impact {
    let request = Request::new(graph, values, mode, targets);
    let outcome = match mode {
        Mode::Target => modes::target(&request),
        Mode::Destroy => destroy::destroy(&request),
        Mode::Exclude => modes::exclude(&request),
    };
    Impact {
        mode,
        engine: graph.tree.root().engine,
        targets: targets.to_vec(),
        notes: notes::notes(&request, &outcome),
        incomplete: gaps::gaps(graph, values, mode, &outcome.reached),
        unmatched: request
            .unmatched
            .iter()
            .map(|target| suggestions::unmatched(graph, target, request.unmatched.len()))
            .collect(),
        resources: outcome.resources,
        excluded: outcome.excluded,
        outputs: outcome.outputs,
    }
}

/// What a mode works out.
struct Outcome {
    reached: chains::Reached,
    resources: Vec<Affected>,
    excluded: Vec<Affected>,
    outputs: Vec<String>,
}

impl Affected {
    /// It is in the graph, but has nothing to plan.
    pub fn is_empty(&self) -> bool {
        self.instances.as_ref().is_ok_and(Vec::is_empty)
    }

    /// A managed resource that may change although nobody asked for it.
    pub fn is_surprise(&self) -> bool {
        !self.requested && self.kind == Kind::Resource && !self.is_empty()
    }

    /// "3 instances", or nothing for the usual single one.
    pub fn instance_summary(&self) -> Option<String> {
        match &self.instances {
            Ok(instances) if instances.is_empty() => Some("no instances".to_owned()),
            Ok(instances) if instances[..] == [self.address.as_str()] => None,
            Ok(instances) => Some(iac_model::plural(instances.len(), "instance")),
            Err(_) => Some("instances unknown".to_owned()),
        }
    }

    /// The names that bring it in, from `pulled_by` on: an argument, then any locals, variables and outputs.
    pub fn through(&self, mode: Mode) -> Vec<&str> {
        let mut hops: Vec<&Hop> = self.via.iter().collect();
        if mode != Mode::Target {
            hops.reverse();
        }
        let Some((last, between)) = hops.split_last() else {
            return Vec::new();
        };
        let is_direct =
            last.address == self.address || Some(&last.address) == self.pulled_by.as_ref();
        let names = between
            .iter()
            .chain((!is_direct).then_some(last))
            .map(|hop| hop.address.as_str());
        std::iter::once(hops[0].argument.as_str())
            .chain(names)
            .collect()
    }
}

impl Impact {
    /// `options` are further flags, each with its value.
    pub fn command(&self, shell: Shell, options: &[(&str, String)]) -> String {
        let mut words = vec![
            if self.mode == Mode::Exclude {
                Engine::Tofu
            } else {
                self.engine
            }
            .program()
            .to_owned(),
            "plan".to_owned(),
        ];
        words.extend((self.mode == Mode::Destroy).then(|| "-destroy".to_owned()));
        words.extend(
            options
                .iter()
                .map(|(flag, value)| shell.option(flag, value)),
        );
        let flag = if self.mode == Mode::Exclude {
            "-exclude"
        } else {
            "-target"
        };
        words.extend(
            self.targets
                .iter()
                .map(|target| shell.option(flag, &target.to_string())),
        );
        // With no target the command would plan everything.
        if self.targets.is_empty() {
            String::new()
        } else {
            words.join(" ")
        }
    }

    /// The blocks that come along and have something to plan.
    pub fn unasked(&self) -> impl Iterator<Item = &Affected> {
        self.explained()
            .iter()
            .filter(|each| !each.requested && !each.is_empty())
    }

    /// "3 other resources", or "4 others: 3 resources and 1 data source".
    pub fn unasked_summary(&self) -> String {
        use iac_model::plural;
        let (all, managed) = (
            self.unasked().count(),
            self.unasked()
                .filter(|each| each.kind == Kind::Resource)
                .count(),
        );
        match (managed, all - managed) {
            (0, 0) if self.incomplete.is_empty() => "nothing else".to_owned(),
            (0, 0) => "nothing else that can be seen".to_owned(),
            (managed, 0) => plural(managed, "other resource"),
            (0, data) => plural(data, "data source"),
            (managed, data) => {
                format!(
                    "{all} others: {} and {}",
                    plural(managed, "resource"),
                    plural(data, "data source")
                )
            }
        }
    }

    /// The list whose entries have chains.
    pub fn explained(&self) -> &[Affected] {
        if self.mode == Mode::Exclude {
            &self.excluded
        } else {
            &self.resources
        }
    }

    /// The chain from a requested block to the entry of [`Self::explained`] at `index`.
    pub fn chain(&self, index: usize) -> Vec<&Affected> {
        let list = self.explained();
        let mut chain: Vec<_> =
            std::iter::successors(list.get(index), |link| list.get(link.parent?)).collect();
        chain.reverse();
        chain
    }
}
