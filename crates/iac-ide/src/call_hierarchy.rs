//! The dependency graph as a tree: outgoing is what a block needs, and incoming what needs it.

use crate::document::Document;
use crate::occurrences::symbol_at;
use iac_graph::Direction;
use iac_model::{Declaration, Kind, Location};
use iac_syntax::Span;
use std::collections::BTreeMap;

/// A declaration in the tree.
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// Of its name.
    pub location: Location,
    /// Of the whole block or local value.
    pub span: Span,
}

/// A direct neighbour of a declaration.
pub struct Call {
    pub item: Item,
    /// The references that join the two, in the file of the one that needs the other.
    pub spans: Vec<Span>,
}

/// What the cursor names, or else what it is inside.
pub fn prepare(document: Document, offset: u32) -> Option<Item> {
    if let Some((_, symbol)) = symbol_at(document, offset)
        && let Some(named) = symbol.module.get(&symbol.address)
    {
        return Some(item(named));
    }

    let module = document.module()?;
    let around = document.file.definition_at(offset)?;
    Some(item(module.get(&around.address)?))
}

/// The neighbours of the declaration at `offset`, in every root that reaches it.
pub fn calls(document: Document, offset: u32, direction: Direction) -> Vec<Call> {
    let file = document.file;
    let (Some(definition), Some(folder)) = (file.definition_at(offset), file.path().parent())
    else {
        return Vec::new();
    };

    let mut calls = BTreeMap::new();
    for (root, scope) in document.workspace.usages(folder) {
        let module = root.tree.module(scope);
        let Some(own) = module.and_then(|module| module.get(&definition.address)) else {
            continue;
        };

        let graph = root.graph();
        for (neighbour, hop) in graph.neighbours(graph.node(scope, own.id), direction) {
            let location = neighbour.location();
            let key = (location.path().to_owned(), location.span);
            let call = calls.entry(key).or_insert_with(|| Call {
                item: item(neighbour),
                spans: Vec::new(),
            });

            let needing_file = match direction {
                Direction::Outgoing => file.path(),
                Direction::Incoming => location.path(),
            };
            if let Some(hop) = hop
                && hop.location.path() == needing_file
                && !call.spans.contains(&hop.location.span)
            {
                call.spans.push(hop.location.span);
            }
        }
    }
    calls.into_values().collect()
}

fn item(declaration: Declaration) -> Item {
    Item {
        name: declaration.address().to_string(),
        kind: declaration.kind(),
        location: declaration.location(),
        span: declaration.base().node.span(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn the_graph_is_walked_both_ways_and_into_modules() {
        let fixture = Fixture::new(
            r#"
resource "t_a" "$0a" { x = module.n.id }
locals { b = t_a.a.id }
module "n" { source = "./n" }
#- n/main.tf
output "id" { value = 1 }
"#,
        );
        let (document, offset) = (fixture.document(), fixture.offset);
        let neighbours = |direction| -> Vec<String> {
            let found = calls(document, offset, direction).into_iter();
            found
                .map(|call| format!("{} {}", call.item.name, call.spans.len()))
                .collect()
        };

        assert_eq!(prepare(document, offset).unwrap().name, "t_a.a");
        assert_eq!(neighbours(Direction::Outgoing), ["output.id 1"]);
        assert_eq!(neighbours(Direction::Incoming), ["local.b 1"]);
    }
}
