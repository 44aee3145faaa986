//! What Terragrunt changes about the findings of a folder.
//!
//! A unit is checked as a root whose files lie in several folders, or nowhere. The module that it
//! runs is checked too, without being a root.

use crate::diagnostic::Diagnostic;
use crate::rule::{Reach, Severity};
use crate::rules::terragrunt::is_about_terragrunt;
use iac_model::{FileKind, Location, Module};
use iac_terragrunt::{STACK_FOLDER, UnitConfig};
use iac_workspace::{Tie, Workspace};
use std::path::Path;

/// Places or drops each finding of the check of `folder`, whose module is `module`.
pub(crate) fn adjust(
    workspace: &Workspace,
    folder: &Path,
    module: &Module,
    found: &mut Vec<Diagnostic>,
) {
    if found.is_empty() {
        return;
    }

    for finding in found.iter_mut() {
        point_into_written_text(finding);
    }

    if module.unit_folder.is_none() {
        adjust_for_module(workspace, module, found);
    }

    if let Some(unit) = workspace.unit_config(folder) {
        found.retain_mut(|finding| place_for_unit(workspace, &unit, finding));
    } else if let Some(file) = workspace.stack_config(folder).and_then(|stack| stack.file) {
        for finding in found {
            lead_from(&file.at(Default::default()), folder, finding);
        }
    }
}

/// Has a finding outside `folder` start from a place in it.
pub(crate) fn lead_from(origin: &Location, folder: &Path, finding: &mut Diagnostic) {
    if is_in(&finding.location, folder) {
        return;
    }

    if !finding
        .origin
        .as_ref()
        .is_some_and(|origin| is_in(origin, folder))
    {
        finding.origin = Some(origin.clone());
    }

    // Other units may rely on the file as it is.
    finding.fixes.clear();
}

/// Tells whether the finding stays.
fn place_for_unit(workspace: &Workspace, unit: &UnitConfig, finding: &mut Diagnostic) -> bool {
    let path = finding.location.path();
    let is_in_module_file = FileKind::of(path) == Some(FileKind::Configuration);

    // A stack overwrites what it made earlier.
    if path.iter().any(|name| name == STACK_FOLDER) && unit.made_by.is_some() {
        return false;
    }

    let covers = |outer: &Location| outer.path() == path && outer.span.meets(finding.location.span);
    for generated in &unit.generated {
        // What stands in for an unknown value is no mistake of the user's.
        if generated.holes.iter().any(covers) && !is_about_terragrunt(finding) {
            return false;
        }

        // A fix for a module's file does not know the escapes of the text around this one.
        if generated.written().is_some_and(|written| covers(&written))
            && !is_about_terragrunt(finding)
        {
            finding.fixes.clear();
        }
    }

    let is_own = is_in(&finding.location, &unit.folder);
    if finding.severity == Severity::Hint && !(is_own && is_in_module_file) {
        return false;
    }

    if !is_own && is_in_module_file {
        let rests_on_unit = finding.assumes_root
            || (finding.rule.reach == Reach::Unit && !workspace.is_installed(path));
        if finding.severity < Severity::Error && !rests_on_unit {
            return false;
        }
    }

    if workspace.is_installed(path) && !is_own {
        let source = unit
            .source
            .as_ref()
            .map_or_else(|| unit.location(), |source| source.location.clone());
        finding.move_out_to(source);
    }

    lead_from(&unit.location(), &unit.folder, finding);
    true
}

fn adjust_for_module(workspace: &Workspace, module: &Module, found: &mut Vec<Diagnostic>) {
    let folder = &module.folder;

    // What is wrong in a file that a unit supplies is found by the check of that unit.
    if module
        .files
        .iter()
        .any(|file| file.path().parent() != Some(folder))
    {
        found.retain(|finding| is_in(finding.origin.as_ref().unwrap_or(&finding.location), folder));
    }

    if found.iter().any(|finding| finding.assumes_root)
        && !workspace.units_running(folder).is_empty()
    {
        found.retain(|finding| !finding.assumes_root);
    }

    // The same goes for a file that units copy into their modules.
    if found
        .iter()
        .any(|finding| finding.severity > Severity::Hint)
    {
        let is_copied = |path: &Path| workspace.first_tied_to(Tie::Copies, path).is_some();
        let is_no_module =
            !module.files.is_empty() && module.files.iter().all(|file| is_copied(file.path()));

        found.retain(|finding| {
            let is_about_its_variables =
                is_no_module && *finding.rule == crate::rules::undeclared_variable::RULE;
            !is_about_its_variables && !is_copied(finding.location.path())
        });
    }
}

/// A generated file exists only in memory, so nothing can show or change it.
fn point_into_written_text(finding: &mut Diagnostic) {
    let related = finding.related.iter_mut().map(|(location, _)| location);

    for location in std::iter::once(&mut finding.location)
        .chain(related)
        .chain(&mut finding.origin)
    {
        if let Some(origin) = &location.source.origin {
            *location = origin.locate(location.span);
        }
    }

    finding
        .fixes
        .retain(|fix| fix.change.sources().all(|source| source.origin.is_none()));
}

fn is_in(location: &Location, folder: &Path) -> bool {
    location.path().parent() == Some(folder) || location.path() == folder
}
