//! Checking the files of a Stack and query files, with those rules that hold for them.

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use iac_model::{FileKind, Module};
use iac_sema::Values;
use iac_workspace::{Folder, Settings, Workspace};
use std::sync::Arc;

/// The rules that mean the same for these files. The others rest on what only a module has, such as
/// a state of its own, or a caller that passes providers in.
const SHARED_RULES: [&str; 22] = [
    "dependency-cycle",
    "deprecated",
    "dropped-key",
    "duplicate-declaration",
    "duplicate-key",
    "failed-condition",
    "invalid-call",
    "invalid-count",
    "invalid-for-each",
    "invalid-function-argument",
    "invalid-index",
    "invalid-reference",
    "invalid-variable",
    "missing-module-input",
    "module-not-found",
    "not-analysed",
    "type-mismatch",
    "undeclared-reference",
    "unknown-argument",
    "unknown-attribute",
    "unknown-module-input",
    "unknown-module-output",
];

/// The findings for a module from [`Workspace::side_modules`]. `run` runs every check.
pub(crate) fn findings(
    workspace: &Workspace,
    folder: &Arc<Folder>,
    settings: &Settings,
    module: &Module,
    run: impl FnOnce(&mut Context) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let unit = workspace.unit_of_module(module);
    let values = Values::new(&unit);
    let mut found = run(&mut Context::new(
        workspace, folder, settings, &unit, &values,
    ));

    // What the files beside these have is found by their own check.
    found.retain(|finding| {
        let mut places = std::iter::once(&finding.location)
            .chain(&finding.origin)
            .chain(finding.related.iter().map(|(place, _)| place));
        SHARED_RULES.contains(&finding.rule.code)
            && !finding.assumes_root
            && places.any(|place| FileKind::of(place.path()) == Some(module.file_kind))
    });

    found
}

#[cfg(test)]
mod tests;
