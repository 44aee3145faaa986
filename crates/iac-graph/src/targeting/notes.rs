//! The surprising things about an answer.

use super::request::Request;
use super::{Mode, Note, Outcome};
use crate::{Key, Node, ScopeId, Target};
use iac_model::{Declaration, Kind, plural};

use std::collections::BTreeSet;

/// Of each kind.
const MAX_NOTES: usize = 5;
const MAX_KEYS_SHOWN: usize = 12;

pub(super) fn notes(request: &Request, outcome: &Outcome) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut add = |code, messages: &mut dyn Iterator<Item = String>| {
        notes.extend(
            messages
                .take(MAX_NOTES)
                .map(|message| Note { code, message }),
        )
    };
    add(
        "missing-module-key",
        &mut request
            .targets
            .iter()
            .filter_map(|target| missing_module_key(request, target)),
    );
    add(
        "no-such-key",
        &mut request
            .targets
            .iter()
            .filter_map(|target| no_such_key(request, target)),
    );
    if request.mode == Mode::Target {
        add(
            "key-does-not-narrow",
            &mut key_does_not_narrow(request, outcome).into_iter(),
        );
        add(
            "whole-module",
            &mut outcome
                .reached
                .order
                .iter()
                .filter_map(|&node| whole_module(request, outcome, node)),
        );
    }
    add("pending-move", &mut pending_moves(request).into_iter());
    let workspace = request
        .values
        .inputs
        .workspace
        .as_ref()
        .filter(|_| request.values.used_workspace.get());
    add(
        "workspace",
        &mut workspace.iter().map(|name| {
            format!("Instances are those of the selected workspace, `{name}`; `TF_WORKSPACE` picks another.")
        }),
    );
    notes
}

fn deepest_scope(request: &Request, target: &Target) -> Option<ScopeId> {
    request
        .graph
        .locate(ScopeId::ROOT, target)
        .map(|node| request.graph.scope(node))
}

fn missing_module_key(request: &Request, target: &Target) -> Option<String> {
    let calls = request.graph.tree.calls_to(deepest_scope(request, target)?);
    let depth = (0..calls.len()).find(|&depth| request.lacks_key(target, depth, calls[depth].1))?;
    let (scope, call) = calls[depth];
    let instances = request.values.module_instances(scope).unwrap_or_default();
    let mut meant = target.clone();
    let placeholder = if call.attribute("count").is_some() {
        Key::Index(0)
    } else {
        Key::Name("KEY".into())
    };
    meant.modules[depth].1 = instances
        .first()
        .and_then(|&first| request.values.repetition(first).key)
        .or(Some(placeholder));
    Some(format!(
        "`{target}` selects nothing, because `{}` is repeated and needs a key here, as in `{meant}`.",
        call.address()
    ))
}

fn no_such_key(request: &Request, target: &Target) -> Option<String> {
    let graph = request.graph;
    let node = graph
        .locate(ScopeId::ROOT, target)
        .filter(|_| target.has_keys())?;
    let calls = graph.tree.calls_to(graph.scope(node));
    let modules = calls
        .iter()
        .zip(&target.modules)
        .filter_map(|(&(scope, call), (_, key))| {
            Some((graph.tree.scope(scope).parent?.0, call, key))
        });
    let resource = graph
        .declaration(node)
        .zip(target.resource.as_ref())
        .map(|(block, (_, key))| (graph.scope(node), block, key));
    modules
        .chain(resource)
        .find_map(|(scope, block, key)| absent_key(request, target, scope, block, key.as_ref()?))
}

fn absent_key(
    request: &Request,
    target: &Target,
    scope: ScopeId,
    block: Declaration,
    key: &Key,
) -> Option<String> {
    let modules = request
        .selected_modules(scope, target)
        .ok()
        .filter(|modules| !modules.is_empty())?;
    let expansions = modules
        .iter()
        .map(|&module| request.values.expansion(module, block).ok())
        .collect::<Option<Vec<_>>>()?;
    if expansions.iter().any(|all| {
        all.binary_search_by(|each| each.key.as_ref().cmp(&Some(key)))
            .is_ok()
    }) {
        return None;
    }
    let keys: BTreeSet<&Key> = expansions
        .iter()
        .flat_map(|all| all.iter())
        .filter_map(|each| each.key.as_ref())
        .collect();
    let shown: Vec<String> = keys
        .iter()
        .take(MAX_KEYS_SHOWN)
        .map(|key| format!("`{}{key}`", block.address()))
        .collect();
    let existing = match keys.len() {
        0 if block.is_repeated() => "It has no instances".to_owned(),
        0 => "It takes no key".to_owned(),
        count if count > shown.len() => format!(
            "It has {} and {} more",
            shown.join(", "),
            count - shown.len()
        ),
        _ => format!("It has {}", shown.join(", ")),
    };
    Some(format!(
        "`{target}` selects nothing: `{}` has no key `{key}`. {existing}.",
        block.address()
    ))
}

fn key_does_not_narrow(request: &Request, outcome: &Outcome) -> Option<String> {
    request.targets.iter().find(|target| target.has_keys())?;
    let counts = outcome
        .resources
        .iter()
        .filter(|each| !each.requested)
        .filter_map(|each| Some((each, each.instances.as_ref().ok()?.len())));
    let (widest, count) = counts
        .filter(|&(_, count)| count > 1)
        .min_by_key(|&(each, _)| each.kind)?;
    Some(format!(
        "A key narrows the target, but not its dependencies: all {count} instances of `{}` are planned.",
        widest.address
    ))
}

/// Rule 14.
fn whole_module(request: &Request, outcome: &Outcome, node: Node) -> Option<String> {
    let graph = request.graph;
    let call = graph
        .declaration(node)
        .filter(|call| call.kind() == Kind::Module)?;
    let child = graph.tree.child(graph.scope(node), call.id)?;
    let (_, edge) = outcome.reached.arrivals[&node].from?;
    let found = graph.reference(graph.edges[edge])?;
    let module = graph.tree.module(child)?;
    let inside = super::request::resources_under(graph, child).len();
    if inside == 0 {
        return None;
    }
    let line = &found.file.text()[found.node.span.end as usize
        ..iac_syntax::line_span(found.file.text(), found.node.span.end).end as usize];
    let mut words = line.split(|each: char| !each.is_alphanumeric() && !"_-".contains(each));
    let output = words
        .find(|word| module.named(Kind::Output, word).is_some())
        .unwrap_or("OUTPUT");
    let key = if call.attribute("count").is_some() {
        "[0]"
    } else if call.is_repeated() {
        "[\"KEY\"]"
    } else {
        ""
    };
    Some(format!(
        "The reference to `{}` in `{}` ({}:{}) takes the whole module, with its {}. `{}{key}.{output}` would take only what that output needs.",
        graph.address(node),
        found.node.argument,
        crate::relative_path(&graph.tree.root().folder, found.file.path()),
        found.file.at(found.node.span).line(),
        plural(inside, "resource"),
        call.address(),
    ))
}

/// Only the state knows whether a move has been applied, so this can only say "if".
fn pending_moves(request: &Request) -> Option<String> {
    let tree = &request.graph.tree;
    let mut at_risk = Vec::new();
    for (scope, module) in tree.modules() {
        for block in module.unnamed("moved") {
            let [Some(from), Some(to)] =
                ["from", "to"].map(|end| block.expression(end).and_then(Target::from_expression))
            else {
                continue;
            };
            let outer: Vec<_> = request
                .graph
                .tree
                .calls_to(scope)
                .iter()
                .map(|(_, call)| (call.name().into(), None))
                .collect();
            let [from, to] = [from, to].map(|end| Target {
                modules: [outer.clone(), end.modules].concat(),
                ..end
            });
            let is_covered =
                |end: &Target| request.targets.iter().any(|target| target.contains(end));
            let is_safe = if request.mode == Mode::Exclude {
                !is_covered(&from) && !is_covered(&to)
            } else {
                is_covered(&from) && is_covered(&to)
            };
            at_risk.extend((!is_safe).then(|| (from, to, block.location())));
        }
    }
    let (from, to, location) = at_risk.first()?;
    let place = format!(
        "{}:{}",
        crate::relative_path(&tree.root().folder, location.path()),
        location.line()
    );
    let condition = if request.mode == Mode::Exclude {
        "neither is excluded"
    } else {
        "both are targeted"
    };
    let others = if at_risk.len() > 1 {
        format!(
            " The same goes for {}.",
            plural(at_risk.len() - 1, "other `moved` block")
        )
    } else {
        String::new()
    };
    Some(format!(
        "If the `moved` block from `{from}` to `{to}` ({place}) is not yet applied, the plan fails unless {condition}.{others}"
    ))
}
