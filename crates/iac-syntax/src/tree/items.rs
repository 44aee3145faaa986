//! Looking things up in bodies, blocks and arguments.

use super::{Attribute, Block, Body, Expr, Item, Name};
use crate::span::Span;
use std::sync::Arc;

impl Body {
    /// The arguments, in source order.
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.items.iter().filter_map(Item::as_attribute)
    }

    /// The blocks directly in this body, in source order.
    pub fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.items.iter().filter_map(Item::as_block)
    }

    /// The blocks of one type, not counting those that a `dynamic` block makes.
    pub fn blocks_of<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks().filter(move |block| block.kind.text == kind)
    }

    /// The first argument of this name.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes()
            .find(|attribute| attribute.name.text == name)
    }

    /// The value of the first argument of this name.
    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// The first block of this type.
    pub fn block(&self, kind: &str) -> Option<&Arc<Block>> {
        self.blocks_of(kind).next()
    }
}

impl Item {
    /// The name of the argument, or the type of the block.
    pub fn name(&self) -> &Name {
        match self {
            Item::Attribute(attribute) => &attribute.name,
            Item::Block(block) => &block.kind,
        }
    }

    /// The whole argument or block.
    pub fn span(&self) -> Span {
        match self {
            Item::Attribute(attribute) => attribute.span(),
            Item::Block(block) => block.span(),
        }
    }

    /// The name of the argument or block, or of the blocks that a `dynamic` block makes.
    pub fn effective_name(&self) -> &Name {
        if let Item::Block(block) = self
            && let Some((kind, _)) = block.generated()
        {
            return kind;
        }
        self.name()
    }

    /// The argument, if this is one.
    pub fn as_attribute(&self) -> Option<&Attribute> {
        match self {
            Item::Attribute(attribute) => Some(attribute),
            Item::Block(_) => None,
        }
    }

    /// The block, if this is one.
    pub fn as_block(&self) -> Option<&Arc<Block>> {
        match self {
            Item::Attribute(_) => None,
            Item::Block(block) => Some(block),
        }
    }
}

impl Attribute {
    /// From the name to the end of the value.
    pub fn span(&self) -> Span {
        self.name.span.to(self.value.span)
    }
}

impl Block {
    /// From the type to the closing brace. In JSON, where blocks share their type and first labels,
    /// this starts at the last label.
    pub fn span(&self) -> Span {
        self.kind.span.to(self.body.span)
    }

    /// The text of a label, counted from 0.
    pub fn label(&self, index: usize) -> Option<&str> {
        self.labels.get(index).map(|label| label.text.as_str())
    }

    /// The type of block that this is or, as a `dynamic` block, makes, and the body that holds its
    /// arguments.
    pub fn generated(&self) -> Option<(&Name, Option<&Body>)> {
        if self.kind.text != "dynamic" {
            return Some((&self.kind, Some(&self.body)));
        }

        let kind = self.labels.first()?;
        let body = self.body.block("content").map(|content| &content.body);
        Some((kind, body))
    }

    /// The name that a `dynamic` block binds in its content.
    pub fn iterator(&self) -> Option<&Name> {
        if self.kind.text != "dynamic" {
            return None;
        }

        match self.body.value("iterator").and_then(Expr::as_path) {
            Some((name, _)) => Some(name),
            None => self.labels.first(),
        }
    }
}
