//! What a plan with given inputs is sure to refuse.

use super::case::Case;
use super::verdict::SURE;
use super::{placement, wording};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::rule::Severity;
use iac_sema::{Reason, Trust, Unit, Values, Vantage};
use iac_workspace::Workspace;
use std::cell::OnceCell;

/// The errors in the values of a root that has its inputs. What fails only in a first plan is
/// left out.
pub fn plan_errors(workspace: &Workspace, unit: &Unit) -> Vec<Diagnostic> {
    let path = unit.root().run_folder();
    let (folder, settings) = (workspace.folder(path), workspace.settings(path));
    let values = Values::checking(
        unit,
        Vantage {
            lowest_trust: Trust::Settled,
            ..SURE
        },
    );
    let mut cx = Context::new(workspace, &folder, &settings, unit, &values);

    let written_files = OnceCell::new();
    let mut found = Vec::new();
    for (scope, module) in unit.tree().modules() {
        for block in module.declarations() {
            for refusal in values.refusals(scope, block) {
                if !refusal.is_sure || matches!(refusal.reason, Reason::UnknownUntilApply(_)) {
                    continue;
                }

                let case = Case {
                    values: &values,
                    scope,
                    block,
                    refusal,
                    written_files: &written_files,
                };
                if let Some(mut finding) = wording::finding(&mut cx, &case)
                    .filter(|finding| finding.severity == Severity::Error)
                {
                    placement::relocate(&cx, &mut finding, &case);
                    found.push(finding);
                }
            }
        }
    }
    found
}
