//! The blocks whose meaning differs between two versions of a root.

mod fingerprint;

use crate::graph::Link;
use crate::{Gap, Graph, InstanceId, Node, ScopeId, Target, Values};
use fingerprint::Fingerprint;
use iac_model::{Declaration, Kind};
use iac_syntax::{Expr, Item};
use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Changes {
    pub targets: Vec<Target>,
    /// The addresses of blocks that exist only in the old version.
    pub removed: BTreeSet<String>,
    pub incomplete: Vec<Gap>,
}

/// References that order or guard a block without giving it a value.
const WITHOUT_VALUE: [&str; 4] = ["depends_on", "validation", "precondition", "postcondition"];

/// `other_files` are the changed files that are not configuration, which functions may read.
pub fn changed_targets(
    old: (&Graph, &Values),
    new: (&Graph, &Values),
    other_files: &[PathBuf],
) -> Changes {
    let (graph, values) = new;
    let mut before: FxHashMap<(String, bool), (Node, u64)> = meanings(old.0, old.1)
        .map(|(node, meaning)| (identity(old.0, node), (node, meaning)))
        .collect();
    let mut changes = Changes {
        targets: Vec::new(),
        removed: BTreeSet::new(),
        incomplete: Vec::new(),
    };
    let mut pending = Vec::new();
    for (node, meaning) in meanings(graph, values) {
        let is_same = before
            .remove(&identity(graph, node))
            .is_some_and(|(_, old)| old == meaning);
        match reads_any(graph, values, node, other_files) {
            Some(false) if is_same => {}
            None if is_same => {
                let reason =
                    "it reads a file whose path is unknown, and files other than configuration changed".to_owned();
                changes.incomplete.push(Gap {
                    address: graph.address(node),
                    reason,
                });
            }
            _ => pending.push(node),
        }
    }
    let changed = spread(graph, pending);

    changes.targets.extend(
        changed
            .into_iter()
            .filter(|&node| graph.is_unseen(node) || graph.is_resource(node))
            .flat_map(|node| targets(graph, values, node)),
    );
    let gone: BTreeSet<Node> = before.into_values().map(|(node, _)| node).collect();
    for node in gone
        .into_iter()
        .filter(|&node| old.0.is_unseen(node) || old.0.kind(node) == Some(Kind::Resource))
    {
        let removed = targets(old.0, old.1, node);
        changes
            .removed
            .extend(removed.iter().map(Target::to_string));
        changes.targets.extend(removed);
    }
    let damaged = old
        .0
        .tree
        .modules()
        .filter(|(_, module)| module.is_damaged());
    changes.incomplete.extend(damaged.map(|(scope, _)| {
        Gap {
            address: Some(old.0.tree.scope(scope).address())
                .filter(|address| !address.is_empty())
                .unwrap_or("the root module")
                .to_owned(),
            reason: "its earlier version does not parse".to_owned(),
        }
    }));
    changes
}

/// An entry has the address of its call.
fn identity(graph: &Graph, node: Node) -> (String, bool) {
    (graph.address(node), graph.declaration(node).is_some())
}

fn targets(graph: &Graph, values: &Values, node: Node) -> Vec<Target> {
    let block = graph
        .declaration(node)
        .map(|block| (graph.scope(node), block))
        .or_else(|| graph.tree.call(graph.scope(node)));
    block
        .map(|(scope, block)| graph.targets_for(values, scope, block))
        .unwrap_or_default()
}

/// Follows changed values to what reads them. A managed resource is the end: its readers mean what they did.
fn spread(graph: &Graph, mut pending: Vec<Node>) -> BTreeSet<Node> {
    let mut changed: BTreeSet<Node> = pending.iter().copied().collect();
    while let Some(node) = pending.pop() {
        let kind = graph.kind(node);
        let carries_value = |link: Link| match graph
            .reference(link)
            .map(|found| found.node.argument.as_str())
        {
            // A block that is repeated like this resource follows its instances.
            Some(argument) if kind == Some(Kind::Resource) => {
                matches!(argument, "count" | "for_each")
            }
            Some(argument) => !WITHOUT_VALUE.contains(&argument),
            None => !matches!(link, Link::Contains) || matches!(kind, Some(Kind::Output) | None),
        };
        let readers = graph
            .edges
            .edges_directed(node, Incoming)
            .filter(|edge| carries_value(*edge.weight()));
        pending.extend(
            readers
                .map(|edge| edge.source())
                .filter(|&reader| changed.insert(reader)),
        );
    }
    changed
}

fn meanings<'a>(graph: &'a Graph, values: &'a Values) -> impl Iterator<Item = (Node, u64)> {
    let mut imports: FxHashMap<Node, Vec<Declaration>> = FxHashMap::default();
    for block in graph.tree.root().unnamed("import") {
        let node = block
            .expression("to")
            .and_then(Target::from_expression)
            .and_then(|target| graph.locate(ScopeId::ROOT, &target));
        node.inspect(|&node| imports.entry(node).or_default().push(block));
    }
    graph
        .edges
        .node_indices()
        .filter(|&node| graph.kind(node) != Some(Kind::Unnamed))
        .map(move |node| {
            let mut print = Fingerprint::default();
            print.items(defining_items(graph, node));
            imports
                .get(&node)
                .into_iter()
                .flatten()
                .for_each(|block| print.items(block.items().map(|item| item.node)));
            match graph.declaration(node) {
                Some(local) if local.kind() == Kind::Local => local
                    .value()
                    .iter()
                    .for_each(|value| print.expression(value.node)),
                Some(variable)
                    if variable.kind() == Kind::Variable && graph.scope(node) == ScopeId::ROOT =>
                {
                    print.text(&format!(
                        "{:?}",
                        values.declaration(InstanceId::ROOT, variable)
                    ));
                }
                _ => {}
            }
            (node, print.finish())
        })
}

/// The arguments and nested blocks that give a node its meaning.
fn defining_items(graph: &Graph, node: Node) -> Vec<&Item> {
    let call = graph.tree.call(graph.scope(node)).map(|(_, call)| call);

    match (graph.declaration(node), call) {
        (None, Some(call)) if graph.is_unseen(node) => call.items().map(|item| item.node).collect(),
        // What a local source changes shows in the blocks themselves.
        (None, Some(call))
            if call
                .text("source")
                .is_some_and(|source| source.starts_with('.')) =>
        {
            pick(call, &["count", "for_each", "providers", "lifecycle"])
        }
        (None, Some(call)) => pick(
            call,
            &[
                "count",
                "for_each",
                "providers",
                "lifecycle",
                "source",
                "version",
            ],
        ),
        (Some(variable), Some(call)) if variable.kind() == Kind::Variable => {
            match pick(call, &[variable.name()]) {
                passed if passed.is_empty() => pick(variable, &["default", "type"]),
                passed => [passed, pick(variable, &["type", "nullable"])].concat(),
            }
        }
        (Some(output), _) if output.kind() == Kind::Output => pick(output, &["value", "type"]),
        (Some(block), _) if !matches!(block.kind(), Kind::Variable | Kind::Module) => {
            block.items().map(|item| item.node).collect()
        }
        _ => Vec::new(),
    }
}

fn pick<'a>(block: Declaration<'a>, names: &[&str]) -> Vec<&'a Item> {
    block
        .items()
        .map(|item| item.node)
        .filter(|item| names.contains(&&*item.name().text))
        .collect()
}

/// Whether a node's functions read one of these files; `None` if that is unknown.
fn reads_any(graph: &Graph, values: &Values, node: Node, files: &[PathBuf]) -> Option<bool> {
    if files.is_empty() {
        return Some(false);
    }
    let declaration = graph.declaration(node);
    let is_passed = declaration.is_none_or(|each| each.kind() == Kind::Variable);
    let scope = graph
        .tree
        .scope(graph.scope(node))
        .parent
        .filter(|_| is_passed)
        .map_or(graph.scope(node), |(parent, _)| parent);
    let mut expressions: Vec<&Expr> = declaration
        .filter(|each| each.kind() == Kind::Local)
        .and_then(Declaration::value)
        .map(|value| value.node)
        .into_iter()
        .collect();
    for item in defining_items(graph, node) {
        match item {
            Item::Attribute(attribute) => expressions.push(&attribute.value),
            Item::Block(block) => block.body.walk(&mut |inner| {
                expressions.extend(inner.as_attribute().map(|attribute| &attribute.value))
            }),
        }
    }
    let mut verdicts = Vec::new();
    let mut judge = |expr: &Expr| {
        let reader = expr
            .as_call()
            .filter(|call| call.name.text.starts_with("file") || call.name.text == "templatefile");
        if let Some(path) = reader.and_then(|call| call.arguments.first()) {
            let path = values
                .evaluate(values.any_instance(scope), path)
                .to_text()
                .ok();
            verdicts.push(path.map(|path| is_among(&graph.tree.root().folder.join(&*path), files)));
        }
    };
    expressions
        .into_iter()
        .for_each(|expr| expr.walk(&mut judge));
    if verdicts.contains(&Some(true)) {
        Some(true)
    } else {
        verdicts.into_iter().try_fold(false, |_, verdict| verdict)
    }
}

fn is_among(file_or_folder: &Path, files: &[PathBuf]) -> bool {
    let read = crate::normalize_path(file_or_folder);
    files.iter().any(|file| file.starts_with(&read))
}
