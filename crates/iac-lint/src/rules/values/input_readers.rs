//! The parts of a unit that the root's inputs can reach. Only those differ between sets of inputs.

use iac_model::{Builtin, Declaration, DeclarationId, Kind, Module};
use iac_sema::{ModuleTree, ScopeId};

/// It errs only by including too much.
pub(super) struct InputReaders<'a> {
    tree: &'a ModuleTree,
    /// By the root's declarations.
    reads: Vec<bool>,
}

impl<'a> InputReaders<'a> {
    /// The workspace counts as an input if it is known.
    pub(super) fn of(tree: &'a ModuleTree, knows_workspace: bool) -> Self {
        let root: &Module = tree.root();
        let count = root.declarations().len();

        let mut readers_of = vec![Vec::new(); count];
        let mut pending = Vec::new();
        for block in root.declarations() {
            // A called module may read the workspace by itself.
            let mut is_input =
                block.kind() == Kind::Variable || (knows_workspace && block.kind() == Kind::Module);

            for reference in block.references() {
                is_input |=
                    knows_workspace && reference.node.target.builtin() == Some(Builtin::Workspace);
                if let Some(read) = reference.declaration()
                    && shapes_value(block, reference.node.place.slot)
                {
                    readers_of[read.id.0 as usize].push(block.id);
                }
            }

            if is_input {
                pending.push(block.id);
            }
        }

        let mut reads = vec![false; count];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reads[id.0 as usize], true) {
                pending.extend(&readers_of[id.0 as usize]);
            }
        }
        Self { tree, reads }
    }

    /// Whether the value that a reference to one of the root's declarations has can differ.
    pub(super) fn has_value_of(&self, id: DeclarationId) -> bool {
        self.reads[id.0 as usize]
    }

    /// Whether anything that a block evaluates can differ.
    pub(super) fn has_block(&self, scope: ScopeId, block: Declaration) -> bool {
        if let Some(outermost) = self
            .tree
            .ancestry(scope)
            .filter_map(|scope| self.tree.call(scope))
            .last()
        {
            return self.has_value_of(outermost.block.id);
        }

        let mut read = block
            .references()
            .filter_map(|reference| reference.declaration());
        self.has_value_of(block.id) || read.any(|read| self.has_value_of(read.id))
    }
}

/// What a data source gives is unknown, whatever it is asked. Only its instances can be told.
fn shapes_value(block: Declaration, slot: iac_model::Slot) -> bool {
    block.kind() != Kind::Data || slot.is_repetition()
}
