//! The targets that select given blocks.

use super::answer::{Mode, Note, Unaddressed};
use iac_model::{Declaration, Key, ModuleStep, Repetition, Target};
use iac_sema::{Call, InstanceId, ModuleTree, ScopeId, Unexpanded, Values};
use rustc_hash::FxHashSet;

/// Stands for a key that is not known. As a string, it is no key of any block with `count`.
const ANY_KEY: &str = "KEY";

/// The addresses of some blocks, as far as the configuration tells them.
#[derive(Clone, Default)]
pub struct BlockTargets {
    pub targets: Vec<Target>,
    pub unaddressed: Vec<Unaddressed>,
}

/// What to do for a block that has no address.
#[derive(Clone, Copy, PartialEq)]
pub enum Widening {
    /// Target the whole call around it, and say so. A destroy is never widened.
    Allowed,
    /// Answer for any one instance of its module, with no command.
    Refused,
}

impl BlockTargets {
    /// Adds those of other blocks.
    pub fn extend(&mut self, other: Self) {
        self.targets.extend(other.targets);
        self.unaddressed.extend(other.unaddressed);
    }

    /// Whether there is no block, or none whose module has an instance.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.unaddressed.is_empty()
    }

    /// The targets of a plan, each once, and what must be said about them.
    pub(super) fn settle(self, mode: Mode, widening: Widening) -> (Vec<Target>, Vec<Note>) {
        let mut targets = self.targets;
        let mut notes = Vec::new();

        for unaddressed in self.unaddressed {
            if mode == Mode::Exclude {
                // Only `-exclude` takes an address with no key at all for every instance.
                targets.push(unaddressed.block);
            } else if mode == Mode::Target && widening == Widening::Allowed {
                targets.push(unaddressed.call.clone());
                notes.push(Note::Widened(unaddressed));
            } else {
                targets.push(unaddressed.placeholder());
                notes.push(Note::NoAddress(unaddressed));
            }
        }

        let mut seen = FxHashSet::default();
        targets.retain(|target| seen.insert(target.clone()));
        (targets, notes)
    }
}

impl From<Vec<Target>> for BlockTargets {
    fn from(targets: Vec<Target>) -> Self {
        Self {
            targets,
            unaddressed: Vec::new(),
        }
    }
}

impl Unaddressed {
    /// An address that leads to the block, and that selects nothing real if it is copied.
    fn placeholder(&self) -> Target {
        let mut target = self.example.clone();
        target.modules[self.call.modules.len() - 1].key = Some(Key::Name(ANY_KEY.into()));
        target
    }
}

/// Every block that can be targeted.
pub(super) fn targetable_blocks(
    tree: &ModuleTree,
) -> impl Iterator<Item = (ScopeId, Declaration<'_>)> {
    tree.modules().flat_map(|(scope, module)| {
        module
            .declarations()
            .filter(|block| block.kind().is_targetable())
            .map(move |block| (scope, block))
    })
}

/// Targets for the blocks that `is_wanted` picks, given each with its address. What is inside a
/// picked module call gets none of its own.
pub fn matching_targets(
    values: &Values,
    is_wanted: &dyn Fn(&str, Declaration) -> bool,
) -> BlockTargets {
    let tree = values.tree;
    let mut covered = vec![false; tree.ids().len()];
    let mut targets = BlockTargets::default();

    for (scope, block) in targetable_blocks(tree) {
        let is_covered = covered[scope.index()];
        let is_picked = !is_covered && is_wanted(&tree.address(scope, block), block);

        if let Some(child) = tree.child(scope, block.id) {
            covered[child.index()] = is_covered || is_picked;
        }
        if is_picked {
            targets.extend(targets_for(values, scope, block));
        }
    }
    targets
}

/// Targets that select every instance of a block. Inside a repeated module that takes one for each
/// module instance (rule 19).
pub fn targets_for(values: &Values, scope: ScopeId, block: Declaration) -> BlockTargets {
    let calls = values.tree.calls_to(scope);
    let mut found = BlockTargets::default();
    let mut paths: Vec<(Vec<ModuleStep>, InstanceId)> = vec![(Vec::new(), InstanceId::ROOT)];

    for (depth, &call) in calls.iter().enumerate() {
        for (path, parent) in std::mem::take(&mut paths) {
            let extended = |key| [&path[..], &[step(call, key)]].concat();

            match values.children(parent, call.callee) {
                Ok(children) => {
                    for &child in children.iter() {
                        paths.push((extended(values.key(child)), child));
                    }
                }
                Err(reason) if call.block.is_repeated() => {
                    let unaddressed = unaddressed(&path, &calls[depth..], block, reason);
                    found.unaddressed.push(unaddressed);
                }
                Err(_) => paths.push((extended(None), values.any_instance(call.callee))),
            }
        }
    }

    for (modules, _) in paths {
        found.targets.push(within(modules, block));
    }
    found
}

/// A key of the form that a repeated block has.
pub(super) fn example_key(call: Declaration) -> Option<Key> {
    match call.repetition() {
        Repetition::Count(_) => Some(Key::Index(0)),
        Repetition::ForEach(_) => Some(Key::Name(ANY_KEY.into())),
        Repetition::Single | Repetition::Enabled(_) => None,
    }
}

/// `rest` leads from the end of `known` to the block, and starts with the unknown call.
fn unaddressed(
    known: &[ModuleStep],
    rest: &[Call],
    block: Declaration,
    reason: Unexpanded,
) -> Unaddressed {
    let mut modules = known.to_vec();
    for &call in rest {
        modules.push(step(call, example_key(call.block)));
    }
    let example = within(modules, block);

    Unaddressed {
        block: example.without_keys(),
        call: within(known.to_vec(), rest[0].block),
        example,
        reason,
    }
}

fn step(call: Call, key: Option<Key>) -> ModuleStep {
    ModuleStep {
        name: call.block.name().into(),
        key,
    }
}

fn within(mut modules: Vec<ModuleStep>, block: Declaration) -> Target {
    let own = Target::from(block.address());
    modules.extend(own.modules);

    Target {
        modules,
        resource: own.resource,
    }
}
