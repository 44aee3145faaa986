//! The addresses that `import` blocks fill.

use super::super::inventory::without_unknown_keys;
use iac_model::{Module, Section, Slot, Target};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Imports {
    instances: FxHashSet<Target>,
    /// Without keys, for the blocks that compute theirs.
    blocks: FxHashSet<Target>,
}

impl Imports {
    pub(super) fn of(root: &Module) -> Self {
        let mut imports = Self::default();

        for block in root.unnamed(Section::Import) {
            let Some(to) = block.imported() else {
                continue;
            };

            let written = block.expression(Slot::To);
            if written.and_then(Target::from_fixed_expression).is_some() {
                imports.instances.insert(to);
            } else {
                imports.blocks.insert(to.without_keys());
            }
        }
        imports
    }

    pub(super) fn has(&self, address: &Target) -> bool {
        self.instances.contains(&without_unknown_keys(address))
            || self.blocks.contains(&address.without_keys())
    }
}
