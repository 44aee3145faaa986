//! Which parts of a declaration its overrides leave in force.

use super::{Declaration, DefinitionId};
use crate::body::{BodyItem, Meaning};
use crate::definition::Definition;
use crate::file::Located;
use crate::section::Section;
use crate::slot::Slot;
use crate::walk::Place;
use iac_syntax::{Attribute, Expr};

impl<'a> Declaration<'a> {
    /// The definition that overrides build on.
    pub fn base(self) -> Located<'a, Definition> {
        self.module.definition(self.base_id())
    }

    /// The base and then each override.
    pub fn definitions(self) -> impl DoubleEndedIterator<Item = Located<'a, Definition>> + use<'a> {
        self.definition_ids()
            .map(move |id| self.module.definition(id))
    }

    /// The argument in force in a slot that the language names, here or in `lifecycle`.
    pub fn get(self, slot: Slot) -> Option<Located<'a, Attribute>> {
        let base = self.base();
        let mut in_force = base.node.get(slot).map(|attribute| base.with(attribute));

        for &id in self.override_ids() {
            let later = self.module.definition(id);
            let Some(attribute) = later.node.get(slot) else {
                continue;
            };

            // Once every change is ignored, no list narrows that again.
            let ignores_all = slot == Slot::IgnoreChanges
                && in_force.is_some_and(|earlier| {
                    earlier.node.value.or_unquoted().as_keyword() == Some("all")
                });
            if takes_effect(slot, &attribute.value) && !ignores_all {
                in_force = Some(later.with(attribute));
            }
        }
        in_force
    }

    /// The arguments and nested blocks that are in force, with those of a `_` block in place of that.
    /// Each definition's `lifecycle` is among them, since those are merged.
    pub fn items(self) -> impl Iterator<Item = BodyItem<'a>> + use<'a> {
        let has_overrides = self.has_overrides();

        self.definitions()
            .enumerate()
            .flat_map(move |(position, definition)| {
                definition
                    .items()
                    .filter(move |&item| !has_overrides || self.is_item_in_force(position, item))
            })
    }

    fn is_item_in_force(self, position: usize, item: BodyItem) -> bool {
        match item.meaning {
            Meaning::Block(Section::Lifecycle) => true,
            Meaning::Block(section) if section.is_condition() => position == 0,
            Meaning::Argument(slot) if !slot.keyword().is_empty() => self.sets_slot(position, slot),
            _ => !self.is_replaced(position, &item.name().text),
        }
    }

    /// Whether what the definition at this position writes at `place` is in force.
    pub(super) fn is_in_force(self, position: usize, place: &Place) -> bool {
        let is_nested = place.within != self.section();

        if place.slot == Slot::Local {
            position == self.override_ids().len()
        } else if is_nested && place.within.is_condition() {
            position == 0
        } else if is_nested && place.is_in_lifecycle {
            !self.is_replaced_in_lifecycle(position, place.within)
        } else if !is_nested && !place.slot.keyword().is_empty() {
            self.sets_slot(position, place.slot)
        } else {
            !self.is_replaced(position, &place.name)
        }
    }

    /// Whether the definition at this position is the one whose argument fills a slot.
    fn sets_slot(self, position: usize, slot: Slot) -> bool {
        let own = self
            .definitions()
            .nth(position)
            .and_then(|definition| definition.node.get(slot));

        match (own, self.get(slot)) {
            (Some(own), Some(in_force)) => std::ptr::eq(own, in_force.node),
            _ => false,
        }
    }

    /// Whether a later definition has an argument or block of this name that is no meta-argument.
    fn is_replaced(self, position: usize, name: &str) -> bool {
        let replaces = |item: BodyItem| {
            let is_meta_argument =
                matches!(item.meaning, Meaning::Argument(slot) if !slot.keyword().is_empty());
            !is_meta_argument && item.name().text == name
        };
        self.definitions()
            .skip(position + 1)
            .any(|later| later.items().any(replaces))
    }

    fn is_replaced_in_lifecycle(self, position: usize, section: Section) -> bool {
        self.definitions()
            .skip(position + 1)
            .flat_map(|later| later.nested().sections(Section::Lifecycle))
            .any(|lifecycle| lifecycle.sections(section).next().is_some())
    }

    pub(super) fn has_overrides(self) -> bool {
        !self.override_ids().is_empty()
    }

    pub(super) fn definition_ids(self) -> impl DoubleEndedIterator<Item = DefinitionId> + use<'a> {
        std::iter::once(self.base_id()).chain(self.override_ids().iter().copied())
    }

    pub(super) fn base_id(self) -> DefinitionId {
        self.module.bases[self.id.0 as usize]
    }

    fn override_ids(self) -> &'a [DefinitionId] {
        self.module
            .overrides
            .get(&self.id)
            .map_or(&[], Vec::as_slice)
    }
}

/// Whether an argument of an override replaces the earlier one. Terraform cannot tell some empty
/// values from absent ones, and never merges `replace_triggered_by`.
fn takes_effect(slot: Slot, value: &Expr) -> bool {
    match slot {
        Slot::ReplaceTriggeredBy => false,
        Slot::DependsOn | Slot::IgnoreChanges => !value.as_tuple().is_some_and(<[_]>::is_empty),
        Slot::Providers => !value.as_object().is_some_and(<[_]>::is_empty),
        _ => true,
    }
}
