//! The rules, each with its documentation and fixes. The editor and `--check` both run [`Memory::check`].
//!
//! An error is only for what Terraform itself refuses, and damage in one place never causes one elsewhere.

mod add_arguments;
mod context;
mod diagnostic;
mod fix;
mod rules;
mod suppression;
mod tags;

use context::Context;
pub use diagnostic::{Diagnostic, FileEdit, Fix, Rule, Severity};
pub use fix::settle;
use iac_workspace::{Level, Settings, Workspace};
pub use rules::{INVALID_SETTINGS, RULES, UNREADABLE_FILE, rule, unreadable};
use std::path::Path;
pub use suppression::suppression;
pub use tags::{ProviderTags, add_ignore_entry, ignoring_entry, is_tag_map};

/// The findings in the files of one folder, in order of file and place.
pub fn check(workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
    Memory::default().check(workspace, folder)
}

/// What the last check of a folder found file by file, so that the next can skip the files that are the same.
#[derive(Default)]
pub struct Memory(rules::FileFindings);

impl Memory {
    pub fn check(&mut self, workspace: &Workspace, folder: &Path) -> Vec<Diagnostic> {
        let (files, tree, settings) = (
            workspace.folder(folder),
            workspace.tree(folder),
            workspace.settings(folder),
        );
        let inputs = iac_graph::Inputs::default();
        let values = iac_graph::Values::new(&tree, &inputs, &iac_graph::NoFiles);
        let schemas = workspace.schemas(tree.root());
        let mut cx = Context::new(workspace, &files, &tree, &values, &schemas);
        rules::run(&mut cx, &mut self.0);
        let mut found = cx.into_findings();
        suppression::apply(&files, &mut found);
        found.retain_mut(|diagnostic| apply_level(&settings, diagnostic));
        found.extend(rules::settings_problems(&settings));
        found.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
        found.dedup_by(|left, right| left.sort_key() == right.sort_key());
        found
    }
}

/// Says whether the finding stays.
fn apply_level(settings: &Settings, diagnostic: &mut Diagnostic) -> bool {
    diagnostic.severity = match settings
        .rules
        .get(diagnostic.rule.code)
        .filter(|_| diagnostic.rule.can_be_silenced())
    {
        None => diagnostic.severity,
        Some((Level::Off, _)) => return false,
        Some((Level::Hint, _)) => Severity::Hint,
        Some((Level::Warning, _)) => Severity::Warning,
        Some((Level::Error, _)) => Severity::Error,
    };
    true
}
