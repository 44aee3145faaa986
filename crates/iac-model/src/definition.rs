//! What one file says of one declaration.

use crate::address::{Address, Dialect};
use crate::file_kind::FileKind;
use crate::kind::Kind;
use crate::lowering::lowered;
use crate::reference::{self, Reference, Role};
use crate::section::Section;
use crate::slot::Slot;
use crate::walk::{Argument, Descent, Walker};
use iac_syntax::{Attribute, Block, Body, Expr, Item, Span};
use std::sync::Arc;

/// A top-level block, a local value, or a data source in a `check`.
#[derive(Debug)]
pub struct Definition {
    pub address: Address,
    pub name_span: Span,
    /// For a local value, its `locals` block.
    pub block: Arc<Block>,
    /// The section of `block`.
    pub section: Section,
    pub references: Box<[Reference]>,
    /// What the first words of its references mean.
    pub dialect: Dialect,
    /// Whether it is a data source in a `check`, which is then the definition before it.
    pub(crate) is_scoped: bool,
    /// The place in `references` of its `provider` argument.
    pub(crate) provider: Option<u32>,
    /// For a local value, its place in the `locals` block.
    local: Option<u32>,
}

impl Definition {
    /// For a local value, its argument of `locals`.
    pub fn local(&self) -> Option<&Attribute> {
        self.block.body.items[self.local? as usize].as_attribute()
    }

    /// The block's body. A local value has none: that of `locals` holds its siblings.
    pub fn body(&self) -> &Body {
        static EMPTY: Body = Body {
            items: Vec::new(),
            span: Span { start: 0, end: 0 },
        };

        if self.local.is_some() {
            &EMPTY
        } else {
            &self.block.body
        }
    }

    /// The whole block, or the whole local value.
    pub fn span(&self) -> Span {
        match self.local() {
            Some(local) => local.span(),
            None => self.block.span(),
        }
    }

    /// The block's keyword and labels, or the local's name.
    pub fn header_span(&self) -> Span {
        match self.block.labels.last() {
            Some(last) if last.span != self.block.kind.span => {
                // Takes in the closing quote or the space after the last label.
                let end = (last.span.end + 1).min(self.block.body.span.start);
                Span {
                    start: self.block.kind.span.start,
                    end,
                }
            }
            _ => self.name_span,
        }
    }

    /// The argument in a slot that the language names, directly in the block or in its `lifecycle`.
    pub fn get(&self, slot: Slot) -> Option<&Attribute> {
        if self.section.named_slots().contains(&slot) {
            return self.body().attribute(slot.keyword());
        }

        if Section::Lifecycle.named_slots().contains(&slot)
            && self.section.named_sections().contains(&Section::Lifecycle)
        {
            return self
                .body()
                .block(Section::Lifecycle.keyword())?
                .body
                .attribute(slot.keyword());
        }
        None
    }

    /// Visits every argument at any depth, whether or not an override replaces it.
    pub fn walk_arguments<'a>(&'a self, visit: &mut impl FnMut(&Argument<'a, '_>)) {
        let descent = Descent::start(self.section);

        match self.local() {
            Some(local) => Walker::default().argument(&descent, local, visit),
            None => Walker::default().block(&descent, &self.block, visit),
        }
    }

    /// Fills in the references. `scratch` spares each definition a growing vector.
    fn with_references(mut self, scratch: &mut Vec<Reference>) -> Self {
        self.walk_arguments(&mut |argument| reference::collect(argument, self.dialect, scratch));

        if self.section.holds_settings() {
            // Most names there are keywords; only OpenTofu's early evaluation reads any value.
            scratch
                .retain(|reference| matches!(reference.target.kind, Kind::Variable | Kind::Local));
        }

        if self.dialect == Dialect::Deployments {
            // The checks of a plan are given that plan under this name.
            scratch.retain(|reference| reference.target.ty != "context");
        }

        let provider = scratch.iter().position(|reference| {
            reference.role == Role::Provider && reference.place.slot == Slot::Provider
        });
        self.provider = provider.map(|place| place as u32);
        self.references = scratch.drain(..).collect();
        self
    }

    fn of_block(block: &Arc<Block>, section: Section, file_kind: FileKind) -> Self {
        let in_module = if section == Section::Action {
            Dialect::Action
        } else {
            Dialect::Configuration
        };
        let dialect = file_kind.dialect().unwrap_or(in_module);

        let (block, section) = lowered(block, section);
        let (address, name_span) =
            own_identity(&block, dialect).unwrap_or_else(|| identity(&block, section));
        Self {
            address,
            name_span,
            block,
            section,
            references: Box::default(),
            dialect,
            is_scoped: false,
            provider: None,
            local: None,
        }
    }
}

/// The definitions of a file, in order.
pub(crate) fn definitions(file: &Body, file_kind: FileKind) -> Vec<Definition> {
    let mut definitions = Vec::new();
    if !file_kind.declares() && !matches!(file_kind, FileKind::Test | FileKind::Mocks) {
        return definitions;
    }

    let mut scratch = Vec::new();
    let mut add =
        |definition: Definition| definitions.push(definition.with_references(&mut scratch));
    for block in file.blocks() {
        let section = file_kind.section().of_block(block);
        if section != Section::Locals {
            add(Definition::of_block(block, section, file_kind));
        }
        if !matches!(section, Section::Locals | Section::Check) {
            continue;
        }

        for (index, item) in block.body.items.iter().enumerate() {
            match item {
                Item::Attribute(local) if section == Section::Locals => add(Definition {
                    address: Address::named(Kind::Local, local.name.text.clone()),
                    name_span: local.name.span,
                    local: Some(index as u32),
                    ..Definition::of_block(block, section, file_kind)
                }),
                Item::Block(inner) if section.of_block(inner) == Section::Data => {
                    add(Definition {
                        is_scoped: true,
                        ..Definition::of_block(inner, Section::Data, file_kind)
                    });
                }
                _ => {}
            }
        }
    }

    definitions.shrink_to_fit();
    definitions
}

/// The same as [`identity`], for a block that only its dialect has.
fn own_identity(block: &Block, dialect: Dialect) -> Option<(Address, Span)> {
    dialect.own_words().first()?;

    let names: Vec<_> = block
        .labels
        .iter()
        .map(|label| label.text.clone())
        .collect();
    let address = Address::of_own_word(&block.kind.text, &names, dialect)?;
    Some((address, block.labels.last()?.span))
}

/// A block's address and the span of its name. One that lacks a label counts as unnamed.
fn identity(block: &Block, section: Section) -> (Address, Span) {
    match (section.declares(), &block.labels[..]) {
        (Some(kind), [ty, name, ..]) if kind.is_typed() => (
            Address::new(kind, ty.text.clone(), name.text.clone()),
            name.span,
        ),
        (Some(Kind::Provider), [name, ..]) => {
            let alias = block
                .body
                .value(Slot::Alias.keyword())
                .and_then(Expr::as_str)
                .unwrap_or_default();
            (
                Address::new(Kind::Provider, name.text.clone(), alias),
                name.span,
            )
        }
        (Some(kind), [name, ..]) if !kind.is_typed() => {
            (Address::named(kind, name.text.clone()), name.span)
        }
        _ => (
            Address::new(Kind::Unnamed, block.kind.text.clone(), ""),
            block.kind.span,
        ),
    }
}
