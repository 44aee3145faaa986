//! The parts of a unit that a change can reach: one of the inputs, or of some declarations.

use iac_model::{Builtin, Declaration, DeclarationId, Kind, Slot};
use iac_sema::{ModuleTree, ScopeId};

/// It errs only by including too much.
pub(crate) struct Readers<'a> {
    tree: &'a ModuleTree,
    /// By the root's declarations, whether the value of a reference to one can differ.
    differs: Vec<bool>,
}

impl<'a> Readers<'a> {
    /// Those of the root's variables, and of the workspace if that is known.
    pub(crate) fn of_inputs(tree: &'a ModuleTree, knows_workspace: bool) -> Self {
        Self::of(tree, |block| {
            // A called module may read the workspace by itself.
            let reads_workspace = || {
                let mut references = block.references();
                block.kind() == Kind::Module
                    || references.any(|reference| {
                        reference.node.target.builtin() == Some(Builtin::Workspace)
                    })
            };

            block.kind() == Kind::Variable || (knows_workspace && reads_workspace())
        })
    }

    /// The root's declarations that have changed, and all that read them.
    pub(crate) fn of(tree: &'a ModuleTree, has_changed: impl Fn(Declaration) -> bool) -> Self {
        let root = tree.root();
        let count = root.declarations().len();

        let mut readers_of = vec![Vec::new(); count];
        let mut pending = Vec::new();
        for block in root.declarations() {
            if has_changed(block) {
                pending.push(block.id);
                continue;
            }

            for reference in block.references() {
                if shapes_value(block, reference.node.place.slot)
                    && let Some(read) = reference.declaration()
                {
                    readers_of[read.id.0 as usize].push(block.id);
                }
            }
        }

        let mut differs = vec![false; count];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut differs[id.0 as usize], true) {
                pending.extend(&readers_of[id.0 as usize]);
            }
        }
        Self { tree, differs }
    }

    /// Whether the value that a reference to one of the root's declarations has can differ.
    pub(crate) fn has_value_of(&self, id: DeclarationId) -> bool {
        self.differs[id.0 as usize]
    }

    /// Whether anything that a block evaluates can differ.
    pub(crate) fn has_block(&self, scope: ScopeId, block: Declaration) -> bool {
        let calls = self
            .tree
            .ancestry(scope)
            .filter_map(|scope| self.tree.call(scope));
        if let Some(outermost) = calls.last() {
            return self.has_value_of(outermost.block.id);
        }
        if self.has_value_of(block.id) {
            return true;
        }

        let mut read = block
            .references()
            .filter_map(|reference| reference.declaration());
        block.kind() == Kind::Data && read.any(|read| self.has_value_of(read.id))
    }
}

/// What a data source gives is unknown, whatever it is asked. Only its instances can be told.
fn shapes_value(block: Declaration, slot: Slot) -> bool {
    block.kind() != Kind::Data || slot.is_repetition()
}
