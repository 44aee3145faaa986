//! The addresses in `moved`, `removed` and `import` blocks.

use super::{Declaration, Module};
use crate::section::Section;
use crate::slot::Slot;
use crate::target::Target;

/// A `moved` block whose two ends can be read. They are relative to its module.
pub struct Move<'a> {
    pub block: Declaration<'a>,
    pub from: Target,
    pub to: Target,
}

impl Module {
    /// Its `moved` and `removed` blocks, each with the address that it says is gone.
    pub fn old_addresses(&self) -> impl Iterator<Item = (Declaration<'_>, Target)> {
        let blocks = self
            .unnamed(Section::Moved)
            .chain(self.unnamed(Section::Removed));
        blocks.filter_map(|block| Some((block, block.target(Slot::From)?)))
    }

    /// Its `moved` blocks, in order.
    pub fn moves(&self) -> impl Iterator<Item = Move<'_>> {
        self.unnamed(Section::Moved).filter_map(|block| {
            Some(Move {
                block,
                from: block.target(Slot::From)?,
                to: block.target(Slot::To)?,
            })
        })
    }
}

impl Declaration<'_> {
    /// The address in its `from` or `to`. A computed key counts as none.
    pub fn target(self, slot: Slot) -> Option<Target> {
        Target::from_expression(self.expression(slot)?)
    }

    /// For an `import` block, what it imports into.
    pub fn imported(self) -> Option<Target> {
        if self.section() == Section::Import {
            self.target(Slot::To)
        } else {
            None
        }
    }
}
