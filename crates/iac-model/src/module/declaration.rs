//! What a declaration says, with its overrides applied.

use super::{DeclarationId, DefinitionId, Module};
use crate::address::Address;
use crate::body::{BodyItem, Meaning, Nested};
use crate::file::{Located, SourceFile};
use crate::kind::Kind;
use crate::section::Section;
use crate::slot::Slot;
use crate::source::Location;
use crate::walk::Argument;
use iac_syntax::{Attribute, Expr, ExprKind};
use iac_value::Type;
use std::sync::Arc;

/// A block or local value with its overrides applied.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub module: &'a Module,
    pub id: DeclarationId,
}

/// What decides a block's instances.
#[derive(Clone, Copy)]
pub enum Repetition<'a> {
    Single,
    Count(Located<'a, Attribute>),
    ForEach(Located<'a, Attribute>),
    /// OpenTofu's `lifecycle { enabled }`: one instance with no key, or none.
    Enabled(Located<'a, Attribute>),
}

impl<'a> Declaration<'a> {
    /// What names it in its module.
    pub fn address(self) -> &'a Address {
        &self.base().node.address
    }

    /// The kind of its address.
    pub fn kind(self) -> Kind {
        self.module.kinds[self.id.0 as usize]
    }

    /// The section of its block.
    pub fn section(self) -> Section {
        self.base().node.section
    }

    /// The name in its address.
    pub fn name(self) -> &'a str {
        &self.address().name
    }

    /// Where its name is first written.
    pub fn location(self) -> Location {
        let base = self.base();
        base.file.at(base.node.name_span)
    }

    /// The expression in a slot that the language names.
    pub fn expression(self, slot: Slot) -> Option<&'a Expr> {
        Some(&self.get(slot)?.node.value)
    }

    /// The text in such a slot, if it is a plain string.
    pub fn text(self, slot: Slot) -> Option<&'a str> {
        self.expression(slot)?.as_str()
    }

    /// The `source` of a module call, if that is a path.
    pub fn local_source(self) -> Option<&'a str> {
        let source = self.text(Slot::Source)?;
        crate::ModuleSource::parse(source)
            .is_local()
            .then_some(source)
    }

    /// The expression of a local value or an output.
    pub fn value(self) -> Option<Located<'a, Expr>> {
        let last = self.definitions().next_back()?;

        match last.node.local() {
            Some(local) => Some(last.with(&local.value)),
            None => Some(self.get(Slot::Value)?.value()),
        }
    }

    /// The type constraint of a variable or an output, if it has a valid one.
    pub fn declared_type(self) -> Option<Type> {
        Type::parse(self.expression(Slot::Type)?)
    }

    /// Whether a variable's or output's value must not be shown. In doubt, it must not.
    pub fn is_sensitive(self) -> bool {
        let may_be_set = |slot| {
            self.expression(slot)
                .is_some_and(|flag| flag.kind != ExprKind::Bool(false))
        };
        may_be_set(Slot::Sensitive) || may_be_set(Slot::Ephemeral)
    }

    /// The value of an argument such as `sensitive`, if it is written as a constant.
    pub fn flag(self, slot: Slot) -> Option<bool> {
        iac_value::constant(self.expression(slot)?).to_bool().ok()
    }

    /// What decides its instances.
    pub fn repetition(self) -> Repetition<'a> {
        if let Some(count) = self.get(Slot::Count) {
            Repetition::Count(count)
        } else if let Some(collection) = self.get(Slot::ForEach) {
            Repetition::ForEach(collection)
        } else if let Some(flag) = self.get(Slot::Enabled) {
            Repetition::Enabled(flag)
        } else {
            Repetition::Single
        }
    }

    /// Whether its instances have keys: it has `count` or `for_each`.
    pub fn is_repeated(self) -> bool {
        self.get(Slot::Count).is_some() || self.get(Slot::ForEach).is_some()
    }

    /// Whether its `ignore_changes` is `all`, in quotes or not.
    pub fn ignores_all_changes(self) -> bool {
        self.expression(Slot::IgnoreChanges)
            .is_some_and(|value| value.or_unquoted().as_keyword() == Some("all"))
    }

    /// The provider's argument or module input with this name. It is never a meta-argument.
    pub fn argument(self, name: &str) -> Option<Located<'a, Attribute>> {
        for definition in self.definitions().rev() {
            let block = definition.nested();
            if definition.node.local().is_some() {
                return None;
            }
            if let Some(found) = block.argument(name) {
                return Some(found);
            }

            for escape in block
                .block
                .body
                .blocks_of(Section::ProviderEscape.keyword())
            {
                if let Some(found) = escape.body.attribute(name) {
                    return Some(definition.with(found));
                }
            }
        }
        None
    }

    /// The arguments and blocks that its provider's schema describes.
    pub fn provider_items(self) -> impl Iterator<Item = BodyItem<'a>> + use<'a> {
        self.items().filter(|item| item.is_providers())
    }

    /// Whether the provider's argument or block of this name is written, or generated by `dynamic`.
    pub fn sets(self, name: &str) -> bool {
        self.provider_items().any(|item| item.name().text == name)
    }

    /// The provider's blocks of one type that are written out, not generated.
    pub fn provider_blocks(self, name: &str) -> impl Iterator<Item = Nested<'a>> {
        self.sections(Section::ProviderBlock)
            .filter(move |nested| nested.block.kind.text == name)
    }

    /// The blocks of one section that are directly in it.
    pub fn sections(self, section: Section) -> impl Iterator<Item = Nested<'a>> + use<'a> {
        self.items()
            .filter(move |item| item.meaning == Meaning::Block(section))
            .filter_map(BodyItem::nested)
    }

    /// Whether a block of this section is directly in it.
    pub fn has_section(self, section: Section) -> bool {
        self.sections(section).next().is_some()
    }

    /// What a module call passes to its module.
    pub fn inputs(self) -> impl Iterator<Item = Located<'a, Attribute>> + use<'a> {
        self.items()
            .filter(|item| item.meaning == Meaning::Argument(Slot::ModuleInput))
            .filter_map(BodyItem::attribute)
    }

    /// Whether it is a component or a deployment whose inputs are not written out one by one.
    pub fn has_computed_inputs(self) -> bool {
        self.get(Slot::Inputs).is_some()
    }

    /// Visits every argument that is in force, at any depth, with its file.
    pub fn walk_arguments(self, visit: &mut impl FnMut(&'a Arc<SourceFile>, &Argument<'a, '_>)) {
        let has_overrides = self.has_overrides();
        let own_guards = self.own_guards();

        for (position, definition) in self.definitions().enumerate() {
            definition.node.walk_arguments(&mut |argument| {
                if !has_overrides || self.is_in_force(position, argument.place) {
                    visit(
                        definition.file,
                        &Argument {
                            guards: argument.guards | own_guards,
                            ..*argument
                        },
                    );
                }
            });
        }
    }

    /// The `check` block around a data source, outside which nothing may read it.
    pub fn enclosing_check(self) -> Option<Declaration<'a>> {
        let base = self.base_id();
        if !self.base().node.is_scoped {
            return None;
        }

        let earlier = (0..base.definition)
            .rev()
            .map(|definition| self.module.definition(DefinitionId { definition, ..base }));
        let check = earlier
            .into_iter()
            .find(|definition| !definition.node.is_scoped)?;
        self.module.get(&check.node.address)
    }
}
