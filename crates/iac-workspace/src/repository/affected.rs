//! The roots that a change reaches: directly, and then through the outputs that they read.

use super::changed::Change;
use super::listing::{Doubt, ListedRoot, units_at};
use crate::earlier::EarlierVersion;
use crate::workspace::Workspace;
use iac_graph::{Version, changed_outputs};
use iac_model::{DeclarationId, Kind};
use iac_sema::{ScopeId, States, Unit, Values, state_uses};
use iac_terragrunt::UnitConfig;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What a change does to a repository.
#[derive(Default)]
pub struct Effects {
    pub affected: BTreeMap<PathBuf, Affected>,
    /// The roots that only the earlier version has. Nothing will destroy what they made.
    pub removed: Vec<PathBuf>,
}

/// Why a root has to be planned.
pub struct Affected {
    pub reach: Reach,
    /// A file that changed or reads one, or else the root whose outputs may change.
    pub because: PathBuf,
}

/// How a change gets to a root.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Changed,
    /// It reads an output that may change.
    Dependent,
}

/// By root, the outputs that may change. `None` stands for all.
type Outputs = FxHashMap<PathBuf, Option<BTreeSet<SmolStr>>>;

/// What changed outputs do to one of their readers.
#[derive(Default)]
struct Taint {
    /// One root whose outputs it reads, and that may change.
    cause: Option<PathBuf>,
    blocks: Vec<(ScopeId, DeclarationId)>,
    /// Whether they may change more than those blocks.
    is_boundless: bool,
}

struct Spread<'a> {
    change: Change<'a>,
    outputs: Outputs,
}

impl Effects {
    /// `roots` are all those of the repository, in order.
    pub fn of(earlier: &EarlierVersion, present: &Workspace, roots: &[ListedRoot]) -> Self {
        if earlier.changed_paths().next().is_none() {
            return Self::default();
        }

        let mut spread = Spread {
            change: Change::new(earlier, present, roots),
            outputs: Outputs::default(),
        };
        let planned: Vec<&ListedRoot> = roots.iter().filter(|root| root.is_planned()).collect();

        let changed = |root: &&ListedRoot| {
            let because = spread.change.reaching(root)?;
            Some((
                root.folder.clone(),
                Affected {
                    reach: Reach::Changed,
                    because,
                },
            ))
        };

        let mut effects = Self {
            affected: planned.par_iter().filter_map(changed).collect(),
            removed: earlier.removed_roots(present),
        };
        spread
            .outputs
            .extend(effects.removed.iter().map(|folder| (folder.clone(), None)));
        spread.follow(&planned, &mut effects.affected);
        effects
    }
}

impl Spread<'_> {
    fn follow(&mut self, roots: &[&ListedRoot], affected: &mut BTreeMap<PathBuf, Affected>) {
        let sources: Vec<Vec<PathBuf>> = roots
            .par_iter()
            .map(|root| self.sources_of(root, roots))
            .collect();
        let positions: FxHashMap<&Path, usize> = roots
            .iter()
            .enumerate()
            .map(|(position, root)| (root.folder.as_path(), position))
            .collect();

        let mut readers: Vec<Vec<usize>> = vec![Vec::new(); roots.len()];
        for (reader, own) in sources.iter().enumerate() {
            for &source in own
                .iter()
                .filter_map(|folder| positions.get(folder.as_path()))
            {
                readers[source].push(reader);
            }
        }

        // Comparing two versions of a root is the costly part, and only matters above an unchanged one.
        let mut matters = FxHashSet::default();
        let mut below: Vec<usize> = (0..roots.len())
            .filter(|&position| !affected.contains_key(&roots[position].folder))
            .collect();
        while let Some(reader) = below.pop() {
            let above = sources[reader]
                .iter()
                .filter_map(|folder| positions.get(folder.as_path()));
            below.extend(above.filter(|&&source| matters.insert(source)));
        }

        let mut pending: BTreeSet<usize> = (0..roots.len()).collect();
        while let Some(position) = pending.pop_first() {
            let folder = &roots[position].folder;

            let mut taint = Taint::default();
            if sources[position]
                .iter()
                .any(|source| self.may_change(source, None))
            {
                taint = self.taint_of(folder);
            }

            if let Some(because) = taint.cause.clone() {
                affected.entry(folder.clone()).or_insert(Affected {
                    reach: Reach::Dependent,
                    because,
                });
            }

            if affected.contains_key(folder) && matters.contains(&position) {
                let outputs = self.outputs_of(folder, taint);
                if self.outputs.insert(folder.clone(), outputs.clone()) != Some(outputs) {
                    pending.extend(&readers[position]);
                }
            }
        }
    }

    /// Every root whose outputs this one may read, now or before the change.
    fn sources_of(&self, root: &ListedRoot, all: &[&ListedRoot]) -> Vec<PathBuf> {
        let mut sources = [&root.dependencies[..], &root.possible_dependencies[..]].concat();

        if root
            .doubts
            .iter()
            .any(|(_, doubt)| matches!(doubt, Doubt::UnknownPath | Doubt::UnknownPart))
        {
            sources.extend(
                all.iter()
                    .filter(|other| other.is_unit)
                    .map(|other| other.folder.clone()),
            );
        }

        // A root that moved its state, or is gone, no longer shows as the writer.
        if self.change.present.tree(&root.folder).reads_other_states() {
            let old = self.change.earlier.workspace.module_unit(&root.folder);
            sources.extend(
                old.states()
                    .into_iter()
                    .flat_map(States::reads)
                    .flat_map(|read| read.candidates.clone()),
            );
        }

        sources.retain(|source| *source != root.folder);
        sources
    }

    /// Whether an output of a root, or else any, may change.
    fn may_change(&self, root: &Path, output: Option<&str>) -> bool {
        match (self.outputs.get(root), output) {
            (None, _) => false,
            (Some(None), _) => true,
            (Some(Some(names)), Some(name)) => names.contains(name),
            (Some(Some(names)), None) => !names.is_empty(),
        }
    }

    fn taint_of(&self, folder: &Path) -> Taint {
        let (present, earlier) = (self.change.present, &self.change.earlier.workspace);
        let unit = present.module_unit(folder);

        let mut taint = Taint::default();
        self.add_state_taint(&unit, &mut taint);

        if taint.cause.is_none() && unit.states().is_some() {
            self.add_state_taint(&earlier.module_unit(folder), &mut taint);
            taint.is_boundless = taint.cause.is_some();
        }

        if let Some(config) = present.unit_config(folder) {
            self.add_dependency_taint(&config, &unit, &mut taint);

            // The part that is unknown may read any output of any unit.
            if config.has_unknown_part {
                let others = self
                    .outputs
                    .keys()
                    .filter(|&other| other != folder && self.may_change(other, None));
                taint.cause = taint.cause.or(others.min().cloned());
                taint.is_boundless = true;
            }
        }

        taint
    }

    fn add_state_taint(&self, unit: &Unit, taint: &mut Taint) {
        let reads = unit.states().map(States::reads).unwrap_or_default();

        for (scope, module) in unit.tree().modules() {
            for used in state_uses(module) {
                let block = used.reference.declaration().map(|block| block.id);
                let output = used.output.and_then(|step| step.name());

                let of_block = reads
                    .iter()
                    .filter(|read| read.scope == scope && Some(read.block) == block);
                let mut writers = of_block.flat_map(|read| &read.candidates);

                if let Some(writer) = writers.find(|&writer| {
                    writer != unit.root().run_folder() && self.may_change(writer, output)
                }) {
                    taint.cause = Some(writer.clone());

                    // What a call is given has no node of its own that leads into the module.
                    let owner = used.reference.owner;
                    taint.blocks.extend(
                        if owner.kind() == Kind::Module {
                            block
                        } else {
                            Some(owner.id)
                        }
                        .map(|id| (scope, id)),
                    );
                }
            }
        }
    }

    fn add_dependency_taint(&self, config: &UnitConfig, unit: &Unit, taint: &mut Taint) {
        let present = self.change.present;

        for read in &config.output_reads {
            let is_meant = |name: &Option<SmolStr>| {
                name.is_some() && (read.dependency.is_none() || *name == read.dependency)
            };

            for dependency in config.dependencies.iter().filter(|dependency| {
                is_meant(&dependency.name) && dependency.is_enabled != Some(false)
            }) {
                let units = match &dependency.folder {
                    Some(folder) => units_at(present, folder),
                    None => self
                        .outputs
                        .keys()
                        .filter(|&other| *other != config.folder)
                        .cloned()
                        .collect(),
                };

                // Of a stack, the name after `outputs` is that of a unit.
                let is_direct = units.first() == dependency.folder.as_ref();
                let output = if is_direct {
                    read.output.as_deref()
                } else {
                    None
                };

                if let Some(source) = units
                    .into_iter()
                    .filter(|source| self.may_change(source, output))
                    .min()
                {
                    taint.cause = Some(source);
                    taint.is_boundless |= !is_direct;
                }
            }
        }

        let Some(after) = present.unit_config_after(&config.folder, &|root, output| {
            self.may_change(root, output)
        }) else {
            return;
        };

        let mut differs = all_but_inputs(config) != all_but_inputs(&after);
        taint.is_boundless |= differs;

        for variable in unit.root().of_kind(Kind::Variable) {
            let [usual, changed] = [config, &after].map(|version| {
                version
                    .inputs
                    .value(variable.name())
                    .map(|value| value.digest())
            });
            if usual != changed {
                taint.blocks.push((ScopeId::ROOT, variable.id));
                differs = true;
            }
        }

        // A file that it reads may take outputs on its behalf.
        if taint.cause.is_none() && (differs || !unit.root().unknown_files.is_empty()) {
            taint.cause = config
                .indirect_dependencies
                .iter()
                .find(|source| self.may_change(source, None))
                .cloned();
        }
    }

    fn outputs_of(&self, folder: &Path, taint: Taint) -> Option<BTreeSet<SmolStr>> {
        let (present, earlier) = (self.change.present, &self.change.earlier.workspace);
        let [old_config, config] = [earlier, present].map(|version| version.unit_config(folder));

        let is_other_unit =
            old_config.as_deref().map(all_but_inputs) != config.as_deref().map(all_but_inputs);
        let has_other_files = config.is_some_and(|config| {
            self.change.in_unit_folder(&config).is_some() || config.reads.has_unknown
        });
        if taint.is_boundless || is_other_unit || has_other_files {
            return None;
        }

        let [old_root, root] = [earlier, present].map(|version| version.root(folder));
        let (old_unit, unit) = (
            earlier.unit(&old_root, &[]).unit,
            present.unit(&root, &[]).unit,
        );
        let module = unit.root();

        let mut tainted = taint.blocks;
        let from_files = self.change.changed_variables(module);

        for variable in module.of_kind(Kind::Variable) {
            let [old, new] = [&old_unit, &unit].map(|unit| {
                unit.inputs()
                    .variables
                    .get(variable.name())
                    .map(|value| value.digest())
            });
            if old != new || from_files.contains(&variable.name()) {
                tainted.push((ScopeId::ROOT, variable.id));
            }
        }

        let old = Version {
            graph: old_root.graph(),
            values: &Values::new(&old_unit),
        };
        let new = Version {
            graph: root.graph(),
            values: &Values::new(&unit),
        };
        changed_outputs(old, new, self.change.earlier, &tainted)
    }
}

/// A digest of what a unit gives its module that no comparison of the two modules sees.
fn all_but_inputs(config: &UnitConfig) -> u64 {
    let backend = config
        .backend
        .as_ref()
        .map(|backend| (&backend.kind, backend.config.digest()));
    let generated: Vec<_> = config
        .generated
        .iter()
        .map(|file| (&file.path, file.file.as_ref().map(|file| file.text())))
        .collect();
    let arguments: Vec<_> = config
        .extra_arguments
        .iter()
        .map(|extra| (extra.arguments.digest(), extra.environment.digest()))
        .collect();

    iac_value::hash_of((backend, generated, arguments))
}
