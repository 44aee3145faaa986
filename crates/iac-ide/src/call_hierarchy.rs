//! The dependency graph as a tree: outgoing is what a block needs, and incoming what needs it.

use crate::Document;
use crate::occurrences::symbol_at;
use iac_graph::Direction;
use iac_model::{Declaration, Kind, Location};
use iac_syntax::Span;
use std::collections::BTreeMap;

pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// The name.
    pub location: Location,
    pub span: Span,
}

fn item(declaration: Declaration) -> Item {
    Item {
        name: declaration.address().to_string(),
        kind: declaration.kind(),
        location: declaration.location(),
        span: declaration.base().node.span(),
    }
}

/// What the cursor names, or else what it is inside.
pub fn prepare(document: Document, offset: u32) -> Option<Item> {
    let named = symbol_at(document, offset)
        .and_then(|(_, symbol)| symbol.module.get(&symbol.address).map(item));
    named.or_else(|| {
        document
            .module()?
            .get(&document.file.definition_at(offset)?.address)
            .map(item)
    })
}

/// Each neighbour of the declaration at `offset`, with the references in the needing side's file.
pub fn calls(document: Document, offset: u32, direction: Direction) -> Vec<(Item, Vec<Span>)> {
    let (Some(definition), Some(folder)) = (
        document.file.definition_at(offset),
        document.file.path().parent(),
    ) else {
        return Vec::new();
    };
    let mut found: BTreeMap<_, (Item, Vec<Span>)> = BTreeMap::new();
    for (root, scope) in document.workspace.usages(folder) {
        let Some(own) = root
            .tree
            .module(scope)
            .and_then(|module| module.get(&definition.address))
        else {
            continue;
        };
        for (neighbour, hop) in root
            .graph()
            .neighbours(root.graph().node(scope, own.id), direction)
        {
            let location = neighbour.location();
            let needing = if direction == Direction::Outgoing {
                document.file.path()
            } else {
                location.path()
            };
            let span = hop
                .filter(|hop| hop.location.path() == needing)
                .map(|hop| hop.location.span);
            let spans = &mut found
                .entry((location.path().to_owned(), location.span))
                .or_insert_with(|| (item(neighbour), Vec::new()))
                .1;
            spans.extend(span.filter(|span| !spans.contains(span)));
        }
    }
    found.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_graph_is_walked_both_ways_and_into_modules() {
        let fixture = crate::testing::Fixture::new(
            "#- main.tf\nresource \"t_a\" \"$0a\" { x = module.n.id }\nlocals { b = t_a.a.id }\nmodule \"n\" { source = \"./n\" }\n#- n/main.tf\noutput \"id\" { value = 1 }\n",
        );
        let names = |direction| {
            calls(fixture.document(), fixture.offset, direction)
                .into_iter()
                .map(|(item, spans)| (item.name, spans.len()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            prepare(fixture.document(), fixture.offset).unwrap().name,
            "t_a.a"
        );
        assert_eq!(
            (names(Direction::Outgoing), names(Direction::Incoming)),
            (
                vec![("output.id".to_owned(), 1)],
                vec![("local.b".to_owned(), 1)]
            )
        );
    }
}
