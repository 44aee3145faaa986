//! Joining each `terraform_remote_state` to the root that writes its state.

use super::Workspace;
use super::backends::setting_of_value;
use super::input_sets::MAX_INPUT_SETS;
use crate::state_address::{Fit, StateAddress};
use crate::text_pattern::{self, ANY};
use crate::ties::Ties;
use iac_model::Declaration;
use iac_sema::{Frame, Inputs, InstanceId, StateRead, States, Symbols, Unit, Values};
use iac_value::{Standing, Type, Value};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The reads of one unit. They are worked out when first needed.
struct OtherStates {
    workspace: Workspace,
    /// Without these states, since they rest on it.
    unit: Unit,
    reads: OnceLock<Vec<StateRead>>,
}

/// Has all that only an apply can tell leave a hole in the text that it goes into.
struct Opaque;

impl Workspace {
    /// The roots of a repository that read the state of this one, or may, each with its unit.
    pub fn readers_of_state(&self, root: &Path) -> Vec<Unit> {
        self.survey_states(root);

        let folders: Vec<PathBuf> = self.cache.ties.lock().writers.keys().cloned().collect();
        let mut readers = Vec::new();

        for folder in folders
            .iter()
            .filter(|folder| self.writes_its_state(folder))
        {
            let unit = self.module_unit(folder);
            let mut reads = unit.states().into_iter().flat_map(States::reads);

            if reads.any(|read| read.candidates.iter().any(|candidate| candidate == root)) {
                readers.push(unit);
            }
        }

        readers
    }

    /// An object with the type of each output of a root. `None` if it has no configuration.
    pub fn output_types(&self, root: &Path) -> Option<Type> {
        self.memoized(&self.cache.output_types, root, |tracked| {
            if !tracked.is_configured(root) {
                return None;
            }

            let unit = tracked.unit_without_states(root, Arc::new(iac_sema::NoFiles));
            Some(Values::types_only(&unit).output_types())
        })
    }

    /// The same unit, knowing whose states it reads.
    pub(super) fn joined(&self, unit: Unit) -> Unit {
        if !unit.tree().reads_other_states() {
            return unit;
        }

        let states = OtherStates {
            workspace: self.clone(),
            unit: unit.with(unit.inputs().clone(), self.files_of(unit.root())),
            reads: OnceLock::new(),
        };
        unit.with_states(Arc::new(states))
    }

    /// Those of some folders that may write a state, and are in reach of its reader.
    fn fitting_writers(
        &self,
        state: &StateAddress,
        reader: &Path,
        among: impl FnOnce(&Ties) -> Vec<(&PathBuf, &Vec<StateAddress>)>,
    ) -> Vec<(Fit, PathBuf)> {
        let ties = self.cache.ties.lock();

        let mut fitting = Vec::new();
        for (folder, states) in among(&ties) {
            let fits = states.iter().filter_map(|written| written.fit(state));
            fitting.extend(fits.max().map(|best| (best, folder.clone())));
        }
        drop(ties);

        let top = self.repository_of(reader);
        fitting.retain(|(fit, folder)| {
            let is_in_reach =
                *fit == Fit::Exact || top.as_ref().is_some_and(|top| folder.starts_with(top));
            is_in_reach && self.writes_its_state(folder)
        });
        fitting
    }

    /// The root that writes a state, if there is no doubt about it, and all that may.
    fn writers_of(&self, state: &StateAddress, reader: &Path) -> (Option<PathBuf>, Vec<PathBuf>) {
        self.survey_states(reader);

        // A path leads to its root even where nothing says how far the repository reaches.
        let named_folder = state.local_path().and_then(Path::parent);
        if let Some(folder) = named_folder {
            self.untracked().ensure_states(folder);
        }

        // The index finds most writers. Only a doubt has every root compared.
        let mut fitting = self.fitting_writers(state, reader, |ties| {
            let folders = ties.writers_of_key(state);
            folders
                .map(|folder| (folder, &ties.writers[folder]))
                .collect()
        });
        if fitting.iter().all(|(fit, _)| *fit != Fit::Exact) {
            fitting = self.fitting_writers(state, reader, |ties| ties.writers.iter().collect());
        }

        let best = fitting.iter().map(|(fit, _)| *fit).max();
        let mut leaders = fitting.iter().filter(|(fit, _)| Some(*fit) == best);
        let writer = match (leaders.next(), leaders.next()) {
            (Some((fit, folder)), None) if *fit > Fit::Possible => Some(folder.clone()),
            _ => None,
        };

        if best == Some(Fit::Exact) {
            fitting.retain(|(fit, _)| *fit == Fit::Exact);
        }

        (
            writer,
            fitting.into_iter().map(|(_, folder)| folder).collect(),
        )
    }
}

impl States for OtherStates {
    fn reads(&self) -> &[StateRead] {
        // Working them out may wait for other threads, which must not be waiting for this cell.
        if let Some(known) = self.reads.get() {
            return known;
        }

        let mut reads = Vec::new();
        for inputs in self.input_sets() {
            for read in self.reads_with(inputs) {
                if !reads.contains(&read) {
                    reads.push(read);
                }
            }
        }

        self.reads.get_or_init(|| reads)
    }

    fn outputs(&self, root: &Path) -> Option<Type> {
        self.workspace.output_types(root)
    }
}

impl OtherStates {
    fn input_sets(&self) -> Vec<Inputs> {
        let module = self.unit.root();
        if self.unit.inputs().uses_defaults || self.workspace.is_library(module) {
            return vec![self.unit.inputs().clone()];
        }

        let mut sets = self.workspace.input_sets(module);
        if sets.len() > MAX_INPUT_SETS {
            sets = vec![Inputs::default()];
        }

        sets
    }

    fn reads_with(&self, inputs: Inputs) -> Vec<StateRead> {
        let unit = self.unit.with_inputs(inputs);
        let values = Values::symbolic(&unit, &Opaque);
        let folder = unit.root().run_folder();

        let mut reads = Vec::new();
        for (scope, module) in unit.tree().modules() {
            for block in module
                .declarations()
                .filter(|block| block.is_remote_state())
            {
                let instances = values.instances_or_any(scope).into_iter();

                for frame in instances.flat_map(|instance| values.frames(instance, block)) {
                    let state = named_state(&values, &frame, block);
                    let (writer, candidates) = self.workspace.writers_of(&state, folder);
                    let key = frame.instance().and_then(|instance| instance.key.clone());

                    reads.push(StateRead {
                        scope,
                        block: block.id,
                        key,
                        writer,
                        candidates,
                    });
                }
            }
        }

        reads
    }
}

fn named_state(values: &Values, frame: &Frame, block: Declaration) -> StateAddress {
    let argument = |name| Some(values.evaluate_in(frame, &block.argument(name)?.node.value));
    let text = |name| text_pattern::of_value(&argument(name)?);

    // Terraform 0.11 wrote the settings as a block.
    let as_block = || {
        let arguments = block
            .provider_blocks("config")
            .next()?
            .block
            .body
            .attributes();
        Some(Value::object(arguments.map(|setting| {
            (
                setting.name.text.clone(),
                values.evaluate_in(frame, &setting.value),
            )
        })))
    };
    let settings = argument("config")
        .or_else(as_block)
        .unwrap_or_else(|| Value::object([]));

    let backend = text("backend").unwrap_or(ANY.into());
    let state = StateAddress::new(
        &backend,
        &|name| setting_of_value(&settings, name),
        values.tree.root().run_folder(),
    );
    state.in_workspace(text("workspace").as_deref())
}

impl Symbols for Opaque {
    fn resource(&self, _: &Values, _: &Frame, block: Declaration) -> Value {
        Value::symbol(Type::Any, block.address(), Standing::Doubtful)
    }

    fn closed_module(&self, _: &Values, module: InstanceId) -> Value {
        Value::symbol(Type::Any, module, Standing::Doubtful)
    }

    fn may_files_differ(&self) -> bool {
        false
    }
}
