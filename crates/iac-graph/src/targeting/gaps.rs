//! What could be hiding more from an answer.

use super::chains::Reached;
use super::{Gap, Mode};
use crate::{Graph, ScopeId, Values};
use iac_model::{Module, Role};
use std::collections::BTreeSet;
use std::path::Path;

const MAX_GAPS: usize = 200;

pub(super) fn gaps(graph: &Graph, values: &Values, mode: Mode, reached: &Reached) -> Vec<Gap> {
    let tree = &graph.tree;
    let touched: BTreeSet<ScopeId> = reached
        .order
        .iter()
        .map(|&node| graph.scope(node))
        .chain([ScopeId::ROOT])
        .collect();
    let mut gaps = Vec::new();
    let mut seen_folders = BTreeSet::new();
    for id in tree.ids() {
        match &tree.scope(id).module {
            // An unseen module may also inherit a provider that depends on what is destroyed.
            Err(reason)
                if mode == Mode::Exclude
                    || touched.contains(&id)
                    || (mode == Mode::Destroy && has_provider(graph, reached)) =>
            {
                gaps.push(Gap {
                    address: tree.scope(id).address().to_owned(),
                    reason: reason.to_string(),
                });
            }
            // A dependent could be anywhere, but a dependency only in a module on the way.
            Ok(module)
                if (mode != Mode::Target || touched.contains(&id))
                    && seen_folders.insert(module.folder.as_os_str()) =>
            {
                damage(module, &tree.root().folder, &mut gaps);
            }
            _ => {}
        }
    }
    for &(node, scope, id) in graph
        .dangling
        .iter()
        .filter(|(node, ..)| mode == Mode::Target && reached.contains(*node))
    {
        if let Some(found) = tree
            .module(scope)
            .map(|module| module.reference(id))
            .filter(|found| found.node.role != Role::Salvaged)
        {
            gaps.push(Gap {
                address: graph.address(node),
                reason: format!(
                    "it refers to `{}`, which is not declared",
                    found.node.target
                ),
            });
        }
    }
    gaps.extend(values.passed_limit.borrow().iter().map(|reason| Gap {
        address: "instances".to_owned(),
        reason: reason.to_string(),
    }));
    gaps.dedup();
    if gaps.len() > MAX_GAPS {
        let reason = format!("{} more could not be read either", gaps.len() - MAX_GAPS);
        gaps.splice(
            MAX_GAPS..,
            [Gap {
                address: "others".to_owned(),
                reason,
            }],
        );
    }
    gaps
}

fn has_provider(graph: &Graph, reached: &Reached) -> bool {
    graph
        .tree
        .root()
        .of_kind(iac_model::Kind::Provider)
        .any(|provider| reached.contains(graph.node(ScopeId::ROOT, provider.id)))
}

fn damage(module: &Module, root: &Path, gaps: &mut Vec<Gap>) {
    let mut add = |path: &Path, reason| {
        gaps.push(Gap {
            address: crate::relative_path(root, path),
            reason,
        })
    };
    for (path, reason) in &module.unreadable {
        add(path, format!("the file cannot be read: {reason}"));
    }
    for file in &module.files {
        if let Some(error) = file.tree.errors.first() {
            let what = if error.is_limit {
                "passes a limit of the parser"
            } else {
                "does not parse: it has a syntax error"
            };
            add(
                file.path(),
                format!("the file {what} on line {}", file.at(error.span).line()),
            );
        }
    }
    for rejected in module.rejected() {
        let fault = if rejected.file.is_override {
            "overrides nothing"
        } else {
            "is declared a second time"
        };
        add(
            rejected.file.path(),
            format!(
                "`{}` {fault} here, and that block was left out",
                rejected.node.address
            ),
        );
    }
}
