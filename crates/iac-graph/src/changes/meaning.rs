//! What each node of the graph means by itself, in a form that two versions can compare.

use super::fingerprint::Fingerprint;
use crate::graph::{Graph, Node};
use iac_model::{Declaration, Kind, Section, Slot};
use iac_sema::{InstanceId, ScopeId};
use iac_value::Value;
use rustc_hash::FxHashMap;

/// One version of a unit.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub graph: &'a Graph,
    pub values: &'a iac_sema::Values<'a>,
}

/// What tells a node from the others, in any version.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity {
    address: String,
    /// An entry has the address of its call.
    is_entry: bool,
}

#[derive(PartialEq)]
pub(super) struct Meaning {
    code: u64,
    /// Of a root variable, which the run supplies.
    value: Option<Value>,
}

impl Identity {
    pub(super) fn of(graph: &Graph, node: Node) -> Self {
        Self {
            address: graph.address(node),
            is_entry: graph.declaration(node).is_none(),
        }
    }
}

pub(super) fn meanings(version: Version) -> Vec<(Node, Meaning)> {
    let graph = version.graph;
    let imports = imports(graph);
    let mut meanings = Vec::new();

    for node in graph.edges.node_indices() {
        let scope = graph.scope(node);
        let mut print = Fingerprint::default();
        let mut value = None;

        match graph.declaration(node) {
            None => add_entry(&mut print, graph, node),
            Some(block) if block.kind() == Kind::Unnamed => continue,
            Some(variable) if variable.kind() == Kind::Variable && scope == ScopeId::ROOT => {
                value = Some(version.values.declaration(InstanceId::ROOT, variable));
            }
            Some(declaration) => add_declaration(&mut print, graph, scope, declaration),
        }
        for block in imports.get(&node).into_iter().flatten() {
            print.items(block.items().map(|item| item.node));
        }

        meanings.push((
            node,
            Meaning {
                code: print.finish(),
                value,
            },
        ));
    }
    meanings
}

/// The `import` blocks that aim at each node.
fn imports(graph: &Graph) -> FxHashMap<Node, Vec<Declaration<'_>>> {
    let mut imports: FxHashMap<Node, Vec<Declaration>> = FxHashMap::default();

    for (scope, module) in graph.tree.modules() {
        for block in module.unnamed(Section::Import) {
            if let Some(node) = block
                .imported()
                .and_then(|target| graph.locate(scope, &target))
            {
                imports.entry(node).or_default().push(block);
            }
        }
    }
    imports
}

fn add_entry(print: &mut Fingerprint, graph: &Graph, entry: Node) {
    let Some(call) = graph.tree.call(graph.scope(entry)) else {
        return;
    };
    if graph.is_unseen(entry) {
        return print.items(call.block.items().map(|item| item.node));
    }

    print.slots(
        call.block,
        &[Slot::Count, Slot::ForEach, Slot::Enabled, Slot::Providers],
    );

    // What a local source changes shows in the blocks themselves.
    if call.block.local_source().is_none() {
        print.slots(call.block, &[Slot::Source, Slot::Version]);
    }
}

fn add_declaration(
    print: &mut Fingerprint,
    graph: &Graph,
    scope: ScopeId,
    declaration: Declaration,
) {
    match declaration.kind() {
        // A call means what its entry and its module's variables do.
        Kind::Module => {}
        Kind::Local => print.optional(declaration.value().map(|value| value.node)),
        Kind::Output => print.slots(declaration, &[Slot::Value, Slot::Type, Slot::Sensitive]),
        Kind::Variable => {
            let input = graph
                .tree
                .call(scope)
                .and_then(|call| call.block.argument(declaration.name()));
            print.optional(input.map(|input| &input.node.value));
            print.slots(declaration, &[Slot::Type, Slot::Nullable, Slot::Sensitive]);

            // The default also takes the place of a null that the variable refuses.
            if input.is_none() || declaration.get(Slot::Nullable).is_some() {
                print.slots(declaration, &[Slot::Default]);
            }
        }
        kind => {
            print.items(declaration.items().map(|item| item.node));

            // A `provider` block may have been removed, or its source changed.
            if kind.is_typed() {
                let wanted = declaration.provider();
                print.text(&declaration.module.provider_source(&wanted.ty));
                if let Some((owner, provider)) = graph.tree.provider_block(scope, wanted) {
                    print.text(&graph.tree.address(owner, provider));
                }
            }
        }
    }
}
