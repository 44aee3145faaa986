use crate::reference::{Collector, Reference};
use crate::{Address, FileKind, Kind};
use iac_syntax::{Attribute, Block, Body, Expr, Item, Span};
use std::sync::Arc;

/// What one file says of one declaration: a top-level block, a local value, or a data source in a `check`.
#[derive(Debug)]
pub struct Definition {
    pub address: Address,
    pub name_span: Span,
    pub block: Arc<Block>,
    /// For a local value, its place in the `locals` block.
    local: Option<u32>,
    pub references: Box<[Reference]>,
    /// The place in `references` of its `provider` argument.
    pub(crate) provider: Option<u32>,
}

impl Definition {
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

    pub fn span(&self) -> Span {
        self.local()
            .map_or_else(|| self.block.span(), Attribute::span)
    }

    /// The block's keyword and labels, or the local's name.
    pub fn header_span(&self) -> Span {
        match self.block.labels.last() {
            Some(last) if last.span != self.block.kind.span => {
                // Takes in the closing quote or the space after the last label.
                Span {
                    start: self.block.kind.span.start,
                    end: (last.span.end + 1).min(self.block.body.span.start),
                }
            }
            _ => self.name_span,
        }
    }

    /// The block's arguments and nested blocks, with those of its `_` escape block in place of that.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.body().items.iter().flat_map(|item| match item {
            Item::Block(escape) if escape.kind.text == "_" => &escape.body.items[..],
            _ => std::slice::from_ref(item),
        })
    }
}

pub(crate) fn definitions(file: &Body, file_kind: FileKind) -> Vec<Definition> {
    let mut definitions = Vec::new();
    if !matches!(file_kind, FileKind::Configuration | FileKind::Test) {
        return definitions;
    }
    let mut collector = Collector::new(file_kind == FileKind::Test);
    for block in file.blocks() {
        if block.kind.text == "locals" {
            for (index, item) in block.body.items.iter().enumerate() {
                let Item::Attribute(local) = item else {
                    continue;
                };
                let address = Address::named(Kind::Local, local.name.text.clone());
                let (references, name_span) = (collector.local(local), local.name.span);
                definitions.push(Definition {
                    address,
                    name_span,
                    block: block.clone(),
                    local: Some(index as u32),
                    references,
                    provider: None,
                });
            }
            continue;
        }
        let scoped = block
            .body
            .blocks_of("data")
            .filter(|_| block.kind.text == "check");
        for block in std::iter::once(block).chain(scoped) {
            let (address, name_span) = identity(block);
            let references = collector.block(block, address.kind);
            let provider = references
                .iter()
                .position(|each| each.role == crate::Role::Provider)
                .map(|place| place as u32);
            definitions.push(Definition {
                address,
                name_span,
                block: block.clone(),
                local: None,
                references,
                provider,
            });
        }
    }
    definitions.shrink_to_fit();
    definitions
}

fn identity(block: &Block) -> (Address, Span) {
    match (Kind::from_keyword(&block.kind.text), &block.labels[..]) {
        (Some(kind), [ty, name, ..]) if kind.is_typed() => (
            Address::new(kind, ty.text.clone(), name.text.clone()),
            name.span,
        ),
        (Some(Kind::Provider), [name, ..]) => {
            let alias = block
                .body
                .value("alias")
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
