//! The blocks of a Stack, written as those of a module that mean the same.
//!
//! A component is a module call whose inputs stand in an object, and a deployment is a call of the
//! components. The new blocks keep the spans of what they are made from.

use crate::section::Section;
use crate::slot::Slot;
use iac_syntax::{Attribute, Block, Body, Item, Name};
use std::sync::Arc;

/// The block that stands for one at the top of a file, with its section.
pub(crate) fn lowered(block: &Arc<Block>, section: Section) -> (Arc<Block>, Section) {
    match section {
        Section::Component => (
            with_items(block, block.body.items.iter().map(spread_inputs)),
            section,
        ),
        Section::StackProvider => (
            with_items(block, block.body.items.iter().flat_map(without_config)),
            Section::Provider,
        ),
        Section::RequiredProviders => (
            with_items(block, [Item::Block(block.clone())]),
            Section::Terraform,
        ),
        // What it removes is no longer declared.
        Section::Auxiliary if block.kind.text == Section::Removed.keyword() => {
            let others = block
                .body
                .items
                .iter()
                .filter(|item| item.name().text != Slot::From.keyword());
            (with_items(block, others.cloned()), section)
        }
        _ => (block.clone(), section),
    }
}

/// `inputs = { a = 1 }` becomes `_ { a = 1 }`. Inputs whose names are computed stay as they are.
fn spread_inputs(item: &Item) -> Item {
    let spread = || {
        let inputs = item
            .as_attribute()
            .filter(|argument| argument.name.text == Slot::Inputs.keyword())?;

        let mut items = Vec::new();
        for (key, value) in inputs.value.as_object()? {
            let name = Name {
                text: key.as_str()?.into(),
                span: key.name_span(),
            };
            items.push(Item::Attribute(Attribute {
                name,
                value: value.clone(),
            }));
        }

        Some(Item::Block(Arc::new(Block {
            kind: Name {
                text: Section::InputEscape.keyword().into(),
                span: inputs.name.span,
            },
            labels: Default::default(),
            body: Body {
                items,
                span: inputs.value.span,
            },
        })))
    };

    spread().unwrap_or_else(|| item.clone())
}

fn without_config(item: &Item) -> Vec<Item> {
    match item.as_block() {
        Some(config) if config.kind.text == Section::ActionConfig.keyword() => {
            config.body.items.clone()
        }
        _ => vec![item.clone()],
    }
}

fn with_items(block: &Block, items: impl IntoIterator<Item = Item>) -> Arc<Block> {
    Arc::new(Block {
        kind: block.kind.clone(),
        labels: block.labels.clone(),
        body: Body {
            items: items.into_iter().collect(),
            span: block.body.span,
        },
    })
}
