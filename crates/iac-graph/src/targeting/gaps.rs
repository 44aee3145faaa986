//! Finding what could be hiding more from a targeting answer.

use super::answer::Mode;
use super::chains::Reached;
use crate::gap::{Gap, GapReason, GapSubject};
use crate::graph::Graph;
use iac_model::{Kind, Module};
use iac_sema::{ScopeId, Values};
use std::collections::BTreeSet;
use std::path::Path;

const MAX_GAPS: usize = 200;

pub(super) fn gaps(graph: &Graph, values: &Values, mode: Mode, reached: &Reached) -> Vec<Gap> {
    let mut gaps = Vec::new();
    add_modules(graph, mode, reached, &mut gaps);
    if mode == Mode::Target {
        add_undeclared(graph, reached, &mut gaps);
    }
    if let Some(limit) = values.passed_limit() {
        gaps.push(Gap {
            subject: GapSubject::Instances,
            reason: GapReason::Limit(limit),
        });
    }

    gaps.dedup();
    if gaps.len() > MAX_GAPS {
        let reason = GapReason::More(gaps.len() - MAX_GAPS);
        gaps.truncate(MAX_GAPS);
        gaps.push(Gap {
            subject: GapSubject::Others,
            reason,
        });
    }
    gaps
}

fn add_modules(graph: &Graph, mode: Mode, reached: &Reached, gaps: &mut Vec<Gap>) {
    let tree = &graph.tree;
    let mut touched: BTreeSet<ScopeId> = reached
        .order
        .iter()
        .map(|&node| graph.scope(node))
        .collect();
    touched.insert(ScopeId::ROOT);

    // An unseen module may inherit a provider that depends on what is destroyed.
    let is_provider_reached = tree
        .root()
        .of_kind(Kind::Provider)
        .any(|provider| reached.contains(graph.node(ScopeId::ROOT, provider.id)));
    let any_unseen_matters =
        mode == Mode::Exclude || (mode == Mode::Destroy && is_provider_reached);
    // A dependent could be in any damaged file, but a dependency only in a module on the way.
    let any_damage_matters = mode != Mode::Target;

    let mut seen_folders = BTreeSet::new();
    for id in tree.ids() {
        let scope = tree.scope(id);
        let is_touched = touched.contains(&id);

        match &scope.module {
            Err(reason) if is_touched || any_unseen_matters => {
                gaps.push(Gap {
                    subject: GapSubject::module(scope.address()),
                    reason: GapReason::Module(reason.clone()),
                });
            }
            Ok(module)
                if (is_touched || any_damage_matters)
                    && seen_folders.insert(module.folder.as_os_str()) =>
            {
                add_damage(module, gaps)
            }
            _ => {}
        }
    }
}

fn add_damage(module: &Module, gaps: &mut Vec<Gap>) {
    let mut add = |path: &Path, reason| {
        gaps.push(Gap {
            subject: GapSubject::File(path.to_owned()),
            reason,
        })
    };

    for file in &module.unreadable {
        add(&file.path, GapReason::Unreadable(file.reason.clone()));
    }

    for file in &module.unknown_files {
        add(&file.path, GapReason::UnknownFile(file.reason.clone()));
    }

    for file in &module.files {
        if let Some(error) = file.tree.errors.first() {
            let line = file.at(error.span).line();
            add(
                file.path(),
                if error.is_limit {
                    GapReason::ParserLimit { line }
                } else {
                    GapReason::SyntaxError { line }
                },
            );
        }
        if let Some(&comment) = file.comments_that_hide_code().first() {
            let line = file.at(comment).line();
            add(file.path(), GapReason::HiddenByComment { line });
        }
    }

    for rejected in module.rejected() {
        let address = rejected.node.address.clone();
        let reason = if rejected.file.is_override {
            GapReason::OverridesNothing(address)
        } else {
            GapReason::Duplicate(address)
        };
        add(rejected.file.path(), reason);
    }
}

fn add_undeclared(graph: &Graph, reached: &Reached, gaps: &mut Vec<Gap>) {
    for &(node, link) in &graph.dangling {
        if reached.contains(node)
            && let Some(reference) = graph.reference(link)
            && !reference.node.is_doubtful()
        {
            gaps.push(Gap {
                subject: GapSubject::Block(graph.address(node)),
                reason: GapReason::Undeclared(reference.node.target.clone()),
            });
        }
    }
}
