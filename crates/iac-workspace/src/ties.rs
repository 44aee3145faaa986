//! What the folders of a repository have to do with one another, so that it can be asked backwards:
//! which units run a module, which include a file, and which root writes a state.

use crate::state_address::StateAddress;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a Terragrunt unit or stack does with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tie {
    /// Its module is in that folder.
    Runs,
    /// It may be, in another environment. The empty path stands for any.
    MayRun,
    Includes,
    /// It includes that file, or reads it as a configuration.
    Reads,
    /// It runs after that unit.
    Needs,
    /// A stack takes that folder as a template, or a unit generates a file from that one.
    Copies,
    /// A stack makes that folder.
    Makes,
}

/// The ties of one folder, in order.
pub(crate) type Record = Vec<(Tie, PathBuf)>;

/// The units that all wait for one another.
pub(crate) type Knot = Arc<BTreeSet<PathBuf>>;

/// Each record is as its folder was when it was last indexed or checked.
#[derive(Default)]
pub(crate) struct Ties {
    records: FxHashMap<OsString, Record>,
    /// Sorted as text, which is far quicker than by their parts.
    sources: FxHashMap<(Tie, OsString), BTreeSet<OsString>>,
    /// Every folder with a configuration, with the states that a run there may write.
    pub(crate) writers: BTreeMap<PathBuf, Vec<StateAddress>>,
    writers_by_key: FxHashMap<StateAddress, BTreeSet<PathBuf>>,
    writers_by_place: FxHashMap<StateAddress, BTreeSet<PathBuf>>,
    /// For the units of which it is worked out, the cycle that each is on.
    pub(crate) knots: FxHashMap<PathBuf, Option<Knot>>,
    /// Advances when an answer that was given may no longer hold.
    pub(crate) epoch: u64,
    /// Until a survey has ended, no answer rests on a record being absent.
    pub(crate) are_units_surveyed: bool,
    pub(crate) are_states_surveyed: bool,
}

impl Ties {
    pub(crate) fn has_record(&self, folder: &Path) -> bool {
        self.records.contains_key(folder.as_os_str())
    }

    /// Where the ties of one kind lead from a folder.
    pub(crate) fn targets(&self, folder: &Path, tie: Tie) -> Vec<PathBuf> {
        let record = self.records.get(folder.as_os_str()).into_iter().flatten();
        let of_kind = record.filter(|(kind, _)| *kind == tie);
        of_kind.map(|(_, target)| target.clone()).collect()
    }

    /// The folders that have such a tie to a path, in order.
    pub(crate) fn sources(
        &self,
        tie: Tie,
        target: &Path,
    ) -> impl Iterator<Item = PathBuf> + use<'_> {
        let sources = self.sources.get(&(tie, target.into()));
        sources.into_iter().flatten().map(PathBuf::from)
    }

    pub(crate) fn set_record(&mut self, folder: &Path, record: Record) {
        let earlier = self.records.get(folder.as_os_str());
        if earlier == Some(&record) {
            return;
        }

        if earlier.is_some() || self.are_units_surveyed {
            self.epoch += 1;
            self.knots.clear();
        }

        for (tie, target) in self.records.remove(folder.as_os_str()).unwrap_or_default() {
            if let Some(sources) = self.sources.get_mut(&(tie, target.into())) {
                sources.remove(folder.as_os_str());
            }
        }

        for (tie, target) in &record {
            let sources = self.sources.entry((*tie, target.into())).or_default();
            sources.insert(folder.into());
        }

        self.records.insert(folder.into(), record);
    }

    /// `None` for a folder without a configuration.
    pub(crate) fn set_states(&mut self, folder: &Path, states: Option<Vec<StateAddress>>) {
        if self.writers.get(folder) == states.as_ref() {
            return;
        }

        if self.are_states_surveyed {
            self.epoch += 1;
        }

        for state in self.writers.remove(folder).unwrap_or_default() {
            let by_key = self.writers_by_key.get_mut(&state.default_state());
            let by_place = self.writers_by_place.get_mut(&state.place());
            for writers in by_key.into_iter().chain(by_place) {
                writers.remove(folder);
            }
        }

        let Some(states) = states else {
            return;
        };

        for state in &states {
            let writers = self.writers_by_key.entry(state.default_state());
            writers.or_default().insert(folder.to_owned());

            let writers = self.writers_by_place.entry(state.place());
            writers.or_default().insert(folder.to_owned());
        }

        self.writers.insert(folder.to_owned(), states);
    }

    /// The folders with a state in the same place as this one.
    pub(crate) fn writers_at(
        &self,
        state: &StateAddress,
    ) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.writers_by_place
            .get(&state.place())
            .into_iter()
            .flatten()
    }

    /// The folders with a state that has the store and the key of this one.
    pub(crate) fn writers_of_key(
        &self,
        state: &StateAddress,
    ) -> impl Iterator<Item = &PathBuf> + use<'_> {
        self.writers_by_key
            .get(&state.default_state())
            .into_iter()
            .flatten()
    }
}
