//! The rules for Terragrunt's own files, and for the joins between a unit and what is around it.

mod dependency_outputs;
mod faults;
mod invalid_terragrunt;
mod missing_path;
mod missing_unit_input;
mod mistyped_unit_input;
mod mock_mismatch;
#[cfg(test)]
mod tests;
mod unit_cycle;
mod unknown_unit_input;

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use iac_model::FileKind;
use iac_terragrunt::UnitConfig;
use iac_workspace::{Tie, Unplanned};
use std::path::Path;

register!(check: Check::Unit(check));

fn check(cx: &mut Context) {
    let (workspace, folder) = (cx.workspace, cx.folder);

    if let Some(unit) = workspace.typed_unit_config(&folder.path) {
        for finding in judge_unit(cx, &unit) {
            cx.add(finding);
        }
    }

    if let Some(stack) = workspace.stack_config(&folder.path) {
        let found = cx.apart(|cx| {
            invalid_terragrunt::check(cx, &stack.files, &stack.problems);
            missing_path::check_stack(cx, &stack);
        });

        let is_template =
            || stack.lacks_values || !workspace.tied_to(Tie::Copies, &folder.path).is_empty();
        if !found.is_empty() && is_template() {
            invalid_terragrunt::check_template(cx, &stack.files, &stack.problems);
        } else {
            for finding in found {
                cx.add(finding);
            }
        }
    }

    for file in &folder.files {
        if file.kind == FileKind::Generic
            || (file.kind == FileKind::Terragrunt && cx.module.unit_folder.is_none())
        {
            check_shared_file(cx, file.path());
        }
    }
}

/// A file that is only a part of other units means little on its own.
fn judge_unit(cx: &mut Context, unit: &UnitConfig) -> Vec<Diagnostic> {
    let found = cx.apart(|cx| check_unit(cx, unit));
    if found.is_empty() {
        return found;
    }

    match cx.workspace.why_unplanned(unit) {
        Some(Unplanned::Included) => Vec::new(),
        Some(Unplanned::Template) => {
            cx.apart(|cx| invalid_terragrunt::check_template(cx, &unit.files, &unit.problems))
        }
        Some(Unplanned::Excluded) | None => found,
    }
}

fn check_unit(cx: &mut Context, unit: &UnitConfig) {
    invalid_terragrunt::check(cx, &unit.files, &unit.problems);
    missing_path::check_unit(cx, unit);
    unit_cycle::check(cx, unit);
    dependency_outputs::check(cx, unit);
    mock_mismatch::check(cx, unit);

    if cx.module.unit_folder.is_some() {
        let inputs = cx.workspace.input_sets(cx.module).swap_remove(0);
        unknown_unit_input::check(cx, unit);
        missing_unit_input::check(cx, unit, &inputs);
        mistyped_unit_input::check(cx, unit, &inputs);
    }
}

/// Judges a file that units include or read as the first of them sees it, in case none is checked.
fn check_shared_file(cx: &mut Context, path: &Path) {
    let first = cx.workspace.first_tied_to(Tie::Reads, path);
    let Some(reader) = first.and_then(|folder| cx.workspace.unit_config(&folder)) else {
        return;
    };

    for finding in
        cx.apart(|cx| invalid_terragrunt::check_template(cx, &reader.files, &reader.problems))
    {
        if finding.location.path() == path {
            cx.add(finding);
        }
    }
}

/// Whether a finding inside a `generate` block is about its expressions, and not about their result.
pub(crate) fn is_about_terragrunt(finding: &Diagnostic) -> bool {
    [
        &invalid_terragrunt::RULE,
        &missing_path::RULE,
        &dependency_outputs::RULE,
        &mock_mismatch::RULE,
    ]
    .contains(&finding.rule)
}
