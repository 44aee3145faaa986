//! The targets that select given blocks.

use iac_model::{Declaration, Key, ModuleStep, Target};
use iac_sema::{InstanceId, ModuleTree, ScopeId, Values};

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
) -> Vec<Target> {
    let tree = values.tree;
    let mut covered = vec![false; tree.ids().len()];
    let mut targets = Vec::new();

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
/// module instance (rule 19) or, if those are unknown, the whole of the call whose instances are.
pub fn targets_for(values: &Values, scope: ScopeId, block: Declaration) -> Vec<Target> {
    let mut widened = Vec::new();
    let mut paths: Vec<(Vec<ModuleStep>, InstanceId)> = vec![(Vec::new(), InstanceId::ROOT)];

    for call in values.tree.calls_to(scope) {
        for (path, parent) in std::mem::take(&mut paths) {
            let extended = |key: Option<Key>| {
                [
                    &path[..],
                    &[ModuleStep {
                        name: call.block.name().into(),
                        key,
                    }],
                ]
                .concat()
            };

            match values.children(parent, call.callee) {
                Ok(children) => paths.extend(
                    children
                        .iter()
                        .map(|&child| (extended(values.key(child)), child)),
                ),
                Err(_) if call.block.is_repeated() => widened.push(Target {
                    modules: extended(None),
                    resource: None,
                }),
                Err(_) => paths.push((extended(None), values.any_instance(call.callee))),
            }
        }
    }

    let mut targets = Vec::new();
    for (mut modules, _) in paths {
        let own = Target::from(block.address());
        modules.extend(own.modules);
        targets.push(Target {
            modules,
            resource: own.resource,
        });
    }

    targets.extend(widened);
    targets
}
