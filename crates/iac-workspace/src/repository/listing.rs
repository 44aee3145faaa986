//! The roots and units of a repository, each after those that it reads.

use crate::ties::Tie;
use crate::workspace::Workspace;
use crate::workspace::terragrunt::Unplanned;
use iac_model::Location;
use iac_sema::States;
use iac_terragrunt::UnitConfig;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// A folder in which one runs a plan.
pub struct ListedRoot {
    pub folder: PathBuf,
    /// Whether Terragrunt runs it.
    pub is_unit: bool,
    pub unplanned: Option<Unplanned>,
    /// The stack that makes it.
    pub stack: Option<PathBuf>,
    /// The direct ones, in order.
    pub dependencies: Vec<PathBuf>,
    /// The others whose states it may read.
    pub possible_dependencies: Vec<PathBuf>,
    /// One more than the highest of its dependencies, or 0. Roots of one level can run side by side.
    pub level: usize,
    pub doubts: Vec<(Location, Doubt)>,
}

/// Why the dependencies of a root may be others than those listed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("{}", iac_graph::MissingSource::UnknownPart)]
    UnknownPart,
    #[error("the path of a dependency cannot be worked out")]
    UnknownPath,
    #[error("it cannot be worked out whether this dependency is enabled")]
    UnknownSwitch,
    #[error("the root that writes this state is not certain; it may be any of {0}")]
    AmbiguousState(usize),
    #[error("a file of the root does not parse or cannot be read")]
    Damage,
    #[error("the units that this block makes cannot be worked out, and are not listed")]
    UnknownComponent,
    #[error("it is on a cycle of dependencies, so no order is right")]
    Cycle,
}

/// The roots among `folders`, which are all those of a repository that have files of ours. The
/// second list is of the stacks' blocks that could not be followed.
pub fn list_roots(
    workspace: &Workspace,
    folders: &[PathBuf],
) -> (Vec<ListedRoot>, Vec<(Location, Doubt)>) {
    let drafts: Vec<Option<ListedRoot>> = folders
        .par_iter()
        .map(|folder| draft(workspace, folder))
        .collect();

    let mut roots = Vec::new();
    let mut others = Vec::new();
    let mut doubts = Vec::new();
    for (folder, draft) in folders.iter().zip(drafts) {
        match draft {
            Some(root) if !is_part_of_stack(workspace, folder) => roots.push(root),
            _ => {
                others.push(folder.clone());
                add_made(workspace, folder, &mut others, &mut doubts);
            }
        }
    }

    others.sort();
    others.dedup();
    roots.par_extend(
        others
            .par_iter()
            .filter_map(|folder| describe(workspace, folder)),
    );

    roots
        .par_iter_mut()
        .for_each(|root| settle_dependencies(workspace, root));
    roots.par_sort_by(|one, other| one.folder.cmp(&other.folder));
    set_levels(workspace, &mut roots);
    roots.sort_by_key(|root| root.level);
    (roots, doubts)
}

/// Indexes a folder. Most units can be described before any other is known, and are then freed:
/// thousands of them would not fit into memory.
fn draft(workspace: &Workspace, folder: &Path) -> Option<ListedRoot> {
    workspace.index(folder);

    let config = workspace.unit_config(folder)?;
    let is_surely_planned = config.has_includes() && !config.lacks_values && !config.is_excluded;
    if !is_surely_planned
        || may_read_states(workspace, &config)
        || workspace.stack_config(folder).is_some()
    {
        return None;
    }

    let root = ListedRoot::of_unit(&config);
    workspace.release(folder);
    Some(root)
}

fn is_part_of_stack(workspace: &Workspace, folder: &Path) -> bool {
    workspace.first_tied_to(Tie::Copies, folder).is_some()
        || workspace.stack_that_makes(folder).is_some()
}

fn add_made(
    workspace: &Workspace,
    folder: &Path,
    all: &mut Vec<PathBuf>,
    doubts: &mut Vec<(Location, Doubt)>,
) {
    let Some(stack) = workspace.stack_config(folder) else {
        return;
    };

    if stack.lacks_values || !workspace.tied_to(Tie::Copies, folder).is_empty() {
        return;
    }

    for component in stack.components {
        match component.folder {
            Some(made) if component.source.folder.is_some() => {
                add_made(workspace, &made, all, doubts);
                all.push(made);
            }
            _ => doubts.push((component.location, Doubt::UnknownComponent)),
        }
    }
}

fn describe(workspace: &Workspace, folder: &Path) -> Option<ListedRoot> {
    let config = workspace.unit_config(folder);
    let mut root = match &config {
        Some(config) => ListedRoot {
            unplanned: workspace.why_unplanned(config),
            stack: workspace.stack_that_makes(folder),
            ..ListedRoot::of_unit(config)
        },
        None if is_plain_root(workspace, folder) => ListedRoot::new(folder),
        None => return None,
    };

    if !root.is_planned() {
        root.doubts.clear();
    } else if config.is_none_or(|config| may_read_states(workspace, &config)) {
        add_states(workspace, &mut root);
    }

    Some(root)
}

fn settle_dependencies(workspace: &Workspace, root: &mut ListedRoot) {
    let named = std::mem::take(&mut root.dependencies);
    for folder in named {
        root.dependencies.extend(units_at(workspace, &folder));
    }

    // Where a template's relative paths lead is up to the stack that copies it.
    if root.unplanned == Some(Unplanned::Template) {
        root.dependencies
            .retain(|folder| workspace.is_unit_or_stack(folder));
    }

    for list in [&mut root.dependencies, &mut root.possible_dependencies] {
        list.sort();
        list.dedup();
    }

    root.possible_dependencies
        .retain(|other| *other != root.folder && !root.dependencies.contains(other));
}

impl ListedRoot {
    fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            is_unit: false,
            unplanned: None,
            stack: None,
            dependencies: Vec::new(),
            possible_dependencies: Vec::new(),
            level: 0,
            doubts: Vec::new(),
        }
    }

    /// With what its own configuration says.
    fn of_unit(config: &UnitConfig) -> Self {
        let mut root = Self {
            is_unit: true,
            ..Self::new(&config.folder)
        };

        add_unit_dependencies(config, &mut root);
        root
    }
    /// Whether a plan of its folder alone would work, even if a run of all units passes over it.
    pub fn is_planned(&self) -> bool {
        matches!(self.unplanned, None | Some(Unplanned::Excluded))
    }
}

fn is_plain_root(workspace: &Workspace, folder: &Path) -> bool {
    if !workspace.folder(folder).has_configuration() {
        return false;
    }

    let module = workspace.plain_module(folder);
    let mut files = module.files.iter();

    !workspace.is_library(&module)
        && (module.files.is_empty()
            || files.any(|file| workspace.tied_to(Tie::Copies, file.path()).is_empty()))
}

fn add_unit_dependencies(config: &UnitConfig, root: &mut ListedRoot) {
    if config.has_unknown_part {
        root.doubts.push((config.location(), Doubt::UnknownPart));
    }

    for dependency in config
        .dependencies
        .iter()
        .filter(|dependency| dependency.is_enabled != Some(false))
    {
        let Some(folder) = &dependency.folder else {
            root.doubts
                .push((dependency.location.clone(), Doubt::UnknownPath));
            continue;
        };

        if dependency.is_enabled.is_none() {
            root.doubts
                .push((dependency.location.clone(), Doubt::UnknownSwitch));
        }
        root.dependencies.push(folder.clone());
    }

    root.possible_dependencies
        .extend(config.indirect_dependencies.iter().cloned());
}

/// A dependency on a stack is one on each of its units.
pub(super) fn units_at(workspace: &Workspace, folder: &Path) -> Vec<PathBuf> {
    let mut made = workspace.made_by_stack(folder);
    if made.is_empty() || workspace.unit_config(folder).is_some() {
        return vec![folder.to_owned()];
    }

    made.retain(|unit| workspace.unit_config(unit).is_some());
    made
}

/// Most units whose source is not at hand need no module for this.
fn may_read_states(workspace: &Workspace, config: &UnitConfig) -> bool {
    let mut generated = config
        .generated
        .iter()
        .filter_map(|generated| generated.file.as_ref());

    config
        .source
        .as_ref()
        .is_none_or(|source| source.folder.is_some())
        || workspace.folder(config.own_folder()).has_configuration()
        || generated.any(|file| {
            file.definitions.iter().any(|block| {
                matches!(
                    block.address.kind,
                    iac_model::Kind::Data | iac_model::Kind::Module
                )
            })
        })
}

fn add_states(workspace: &Workspace, root: &mut ListedRoot) {
    let unit = workspace.module_unit(&root.folder);
    let tree = unit.tree();

    for (_, module) in tree.modules() {
        for file in module
            .files
            .iter()
            .filter(|file| !file.tree.errors.is_empty())
        {
            root.doubts
                .push((file.at(file.tree.errors[0].span), Doubt::Damage));
        }
    }

    for read in unit.states().into_iter().flat_map(States::reads) {
        // A root may well read its own state, as it was or in another workspace.
        root.dependencies
            .extend(read.writer.clone().filter(|writer| *writer != root.folder));
        root.possible_dependencies
            .extend(read.candidates.iter().cloned());

        if read.writer.is_none()
            && !read.candidates.is_empty()
            && let Some(module) = tree.module(read.scope)
        {
            let doubt = (
                module.declaration(read.block).location(),
                Doubt::AmbiguousState(read.candidates.len()),
            );
            if root.doubts.iter().all(|(place, _)| *place != doubt.0) {
                root.doubts.push(doubt);
            }
        }
    }
}

fn set_levels(workspace: &Workspace, roots: &mut [ListedRoot]) {
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    let nodes: FxHashMap<&Path, NodeIndex> = roots
        .iter()
        .map(|root| (root.folder.as_path(), graph.add_node(())))
        .collect();

    for (position, root) in roots.iter().enumerate() {
        for &needed in root
            .dependencies
            .iter()
            .filter_map(|folder| nodes.get(folder.as_path()))
        {
            graph.add_edge(NodeIndex::new(position), needed, ());
        }
    }

    // Each group comes after those that it needs.
    let mut levels: Vec<Option<usize>> = vec![None; roots.len()];
    for group in petgraph::algo::kosaraju_scc(&graph) {
        let needed = group.iter().flat_map(|&node| graph.neighbors(node));
        let level = needed
            .filter_map(|node| levels[node.index()])
            .max()
            .map_or(0, |highest| highest + 1);

        for &node in &group {
            levels[node.index()] = Some(level);

            let root = &mut roots[node.index()];
            root.level = level;

            if group.len() > 1 || graph.contains_edge(node, node) {
                let unit = workspace
                    .unit_config(&root.folder)
                    .map(|config| config.location());
                let place = unit.or_else(|| {
                    Some(
                        workspace
                            .module(&root.folder)
                            .declarations()
                            .next()?
                            .location(),
                    )
                });
                root.doubts.extend(place.map(|place| (place, Doubt::Cycle)));
            }
        }
    }
}
