//! Finding the surprising things about an answer.

use super::answer::{Mode, Note};
use super::chains::Outcome;
use super::request::Request;
use super::selectors::example_key;
use crate::graph::Node;
use iac_model::{Declaration, Key, Kind, Module, Resolved, Target};
use iac_sema::ScopeId;
use iac_syntax::line_span;
use smol_str::SmolStr;
use std::collections::BTreeSet;

/// Of each kind.
pub(super) const MAX_NOTES: usize = 5;

pub(super) fn notes(request: &Request, outcome: &Outcome) -> Vec<Note> {
    let targets = request.targets.iter();
    let mut notes = Vec::new();

    notes.extend(
        targets
            .clone()
            .filter_map(|target| missing_module_key(request, target))
            .take(MAX_NOTES),
    );
    notes.extend(
        targets
            .filter_map(|target| no_such_key(request, target))
            .take(MAX_NOTES),
    );
    for (target, block) in request.former.iter().take(MAX_NOTES) {
        notes.push(Note::OldAddress {
            target: (*target).clone(),
            location: block.location(),
        });
    }

    if request.mode == Mode::Target {
        notes.extend(key_does_not_narrow(request, outcome));
        notes.extend(depends_on_state(outcome));

        let reached = outcome.reached.order.iter();
        notes.extend(
            reached
                .filter_map(|&node| whole_module(request, outcome, node))
                .take(MAX_NOTES),
        );
    }

    notes.extend(pending_move(request));
    if let Some(name) = request.values.used_workspace() {
        notes.push(Note::Workspace(name.to_owned()));
    }
    notes
}

/// Rule 19.
fn missing_module_key(request: &Request, target: &Target) -> Option<Note> {
    let (depth, scope) = request.missing_key(target)?;
    let call = request.graph.tree.call(scope)?.block;

    let instances = request.values.module_instances(scope).unwrap_or_default();
    let real_key = instances
        .first()
        .and_then(|&first| request.values.key(first));
    let mut meant = target.clone();
    meant.modules[depth].key = real_key.or_else(|| example_key(call));

    Some(Note::MissingModuleKey {
        target: target.clone(),
        call: call.address().clone(),
        meant,
    })
}

/// Rule 18.
fn no_such_key(request: &Request, target: &Target) -> Option<Note> {
    if !target.has_keys() {
        return None;
    }
    let graph = request.graph;
    let node = graph.locate(ScopeId::ROOT, target)?;

    for (call, step) in graph
        .tree
        .calls_to(graph.scope(node))
        .iter()
        .zip(&target.modules)
    {
        if let Some(key) = &step.key
            && let Some(note) = absent_key(request, target, call.caller, call.block, key)
        {
            return Some(note);
        }
    }
    absent_key(
        request,
        target,
        graph.scope(node),
        graph.declaration(node)?,
        target.resource_key()?,
    )
}

fn absent_key(
    request: &Request,
    target: &Target,
    scope: ScopeId,
    block: Declaration,
    key: &Key,
) -> Option<Note> {
    let modules = request.selected_modules(scope, target).ok()?;
    if modules.is_empty() {
        return None;
    }
    for &module in &modules {
        if request.has_key(module, block, key).ok()? {
            return None;
        }
    }

    let mut existing = BTreeSet::new();
    for &module in &modules {
        let instances = request.values.expansion(module, block).ok()?;
        existing.extend(instances.iter().filter_map(|instance| instance.key.clone()));
    }

    Some(Note::NoSuchKey {
        target: target.clone(),
        block: block.address().clone(),
        key: key.clone(),
        existing: existing.into_iter().collect(),
        is_repeated: block.is_repeated(),
    })
}

/// Rule 16.
fn key_does_not_narrow(request: &Request, outcome: &Outcome) -> Option<Note> {
    if !request.targets.iter().any(Target::has_keys) {
        return None;
    }

    let dependencies = outcome
        .resources
        .iter()
        .filter(|block| !block.requested && !block.depends_on_state);
    let repeated = dependencies.filter(|block| {
        block
            .instances
            .as_ref()
            .is_ok_and(|instances| instances.len() > 1)
    });
    let example = repeated.min_by_key(|block| block.kind)?;

    Some(Note::KeyDoesNotNarrow {
        address: example.address.clone(),
        instances: example.instances.as_ref().ok()?.len(),
    })
}

fn depends_on_state(outcome: &Outcome) -> Option<Note> {
    let narrowed = outcome
        .resources
        .iter()
        .filter(|block| block.depends_on_state);
    let addresses: Vec<String> = narrowed.map(|block| block.address.clone()).collect();

    if addresses.is_empty() {
        None
    } else {
        Some(Note::DependsOnState { addresses })
    }
}

/// Rule 14.
fn whole_module(request: &Request, outcome: &Outcome, node: Node) -> Option<Note> {
    let graph = request.graph;
    let call = graph.declaration(node)?;
    if call.kind() != Kind::Module {
        return None;
    }

    let child = graph.tree.child(graph.scope(node), call.id)?;
    let called = graph.tree.module(child)?;
    let (_, edge) = outcome.reached.arrivals[&node].from?;
    let reference = graph.reference(graph.edges[edge])?;

    let resources = graph.resources_under(child).len();
    if resources == 0 {
        return None;
    }

    Some(Note::WholeModule {
        address: graph.address(node),
        argument: reference.node.place.name.clone(),
        location: reference.location(),
        resources,
        call: call.address().clone(),
        example_key: example_key(call),
        output: likely_output(reference, called),
    })
}

/// An output to use as the example: the first that the rest of the line names, as it does in
/// `[for m in module.m : m.id]`.
fn likely_output(reference: Resolved, called: &Module) -> Option<SmolStr> {
    let text = reference.file.text();
    let start = reference.node.span.end;
    let rest = &text[start as usize..line_span(text, start).end as usize];

    let mut words =
        rest.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
    words
        .find(|word| called.named(Kind::Output, word).is_some())
        .map(SmolStr::from)
}

/// Only the state knows whether a move has been applied, so any of them may be pending.
fn pending_move(request: &Request) -> Option<Note> {
    let tree = &request.graph.tree;
    let is_covered = |end: &Target| request.targets.iter().any(|target| target.contains(end));
    let mut first = None;
    let mut at_risk = 0;

    for (scope, module) in tree.modules() {
        for moved in module.moves() {
            let from = tree.target_from_root(scope, moved.from);
            let to = tree.target_from_root(scope, moved.to);

            let is_safe = match request.mode {
                Mode::Exclude => !is_covered(&from) && !is_covered(&to),
                Mode::Target | Mode::Destroy => is_covered(&from) && is_covered(&to),
            };
            if !is_safe {
                at_risk += 1;
                first.get_or_insert((from, to, moved.block));
            }
        }
    }

    let (from, to, block) = first?;
    Some(Note::PendingMove {
        from,
        to,
        location: block.location(),
        others: at_risk - 1,
    })
}
