//! Taking unchanged top-level items from the tree of an earlier text.
//!
//! The two texts are compared from both ends, so the edit need not be known. An item within the
//! common prefix is shared as it is, and one within the common suffix is moved by the change in
//! length.

use crate::span::Span;
use crate::tree::{Item, Reusable, Tree};

/// An earlier tree, and how its text relates to the new one.
pub(super) struct EarlierParse<'a> {
    tree: &'a Tree,
    prefix_end: usize,
    /// In the new text. It may lie before `prefix_end`, as when a line is repeated.
    suffix_start: usize,
    /// How much longer the new text is.
    growth: i32,
}

impl<'a> EarlierParse<'a> {
    pub(super) fn new(text: &str, old_text: &str, tree: &'a Tree) -> Self {
        let prefix = common_length(text.bytes(), old_text.bytes());
        let suffix = common_length(text.bytes().rev(), old_text.bytes().rev());
        Self {
            tree,
            prefix_end: prefix,
            suffix_start: text.len() - suffix,
            growth: text.len() as i32 - old_text.len() as i32,
        }
    }

    /// The unchanged item that starts at `start` in the new text, with its extent there.
    pub(super) fn item_at(&self, start: usize) -> Option<(Item, Span)> {
        let is_after_edit = start >= self.prefix_end && start >= self.suffix_start;
        let distance = if is_after_edit { self.growth } else { 0 };
        let old_start = (start as u32).checked_add_signed(-distance)?;

        let Reusable { index, mut extent } = self.reusable_at(old_start)?;
        let is_before_edit = extent.end as usize <= self.prefix_end;
        if !is_before_edit && !is_after_edit {
            return None;
        }

        let mut item = self.tree.body.items[index as usize].clone();
        if distance != 0 {
            let moved = |offset: u32| offset.wrapping_add_signed(distance);
            item.shift(&moved);
            extent.shift(&moved);
        }
        Some((item, extent))
    }

    fn reusable_at(&self, old_start: u32) -> Option<Reusable> {
        let items = &self.tree.reusable;
        let found = items.binary_search_by_key(&old_start, |item| item.extent.start);
        Some(items[found.ok()?])
    }
}

fn common_length(new: impl Iterator<Item = u8>, old: impl Iterator<Item = u8>) -> usize {
    new.zip(old).take_while(|(new, old)| new == old).count()
}
