//! What a check looks at, and how it reports.

use crate::diagnostic::Diagnostic;
use crate::rule::{Reach, Rule, Severity};
use crate::value_history::History;
use iac_model::{Declaration, Engine, Location, Module, Version};
use iac_sema::{ModuleSchemas, ModuleTree, ScopeId, Unit, Values};
use iac_workspace::{Folder, Settings, Workspace};
use std::sync::Arc;

/// Each search for a near miss reads every name of its kind.
const MAX_SUGGESTIONS: u32 = 100;

const FIRST_UNKNOWN_RELEASE: Version = Version([1, 16, 0]);

/// One folder under check. A check must keep to what its [`Reach`] allows, or its findings go stale.
pub(crate) struct Context<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) folder: &'a Folder,
    pub(crate) settings: &'a Settings,
    /// The module as a root whose variables are unknown, since any caller may set them.
    pub(crate) unit: &'a Unit,
    pub(crate) tree: &'a Arc<ModuleTree>,
    pub(crate) module: &'a Module,
    pub(crate) schemas: &'a ModuleSchemas,
    pub(crate) values: &'a Values<'a>,
    /// What the last check of values saw, which that check replaces.
    pub(crate) value_history: Option<Arc<History>>,
    /// Whether the values are left to a check that has the inputs of one plan.
    pub(crate) skips_values: bool,
    found: Vec<Diagnostic>,
    /// That of the checks that are running.
    reach: Reach,
    suggestions: u32,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        folder: &'a Folder,
        settings: &'a Settings,
        unit: &'a Unit,
        values: &'a Values<'a>,
    ) -> Self {
        Self {
            workspace,
            folder,
            settings,
            unit,
            tree: unit.tree(),
            module: unit.root(),
            schemas: unit.schemas(ScopeId::ROOT),
            values,
            value_history: None,
            skips_values: false,
            found: Vec::new(),
            reach: Reach::File,
            suggestions: 0,
        }
    }

    /// Runs checks of one reach, and gives what they found.
    pub(crate) fn collect(&mut self, reach: Reach, run: impl FnOnce(&mut Self)) -> Vec<Diagnostic> {
        self.reach = reach;
        self.suggestions = 0;
        run(self);
        std::mem::take(&mut self.found)
    }

    /// Gives what `run` reports, instead of keeping it.
    pub(crate) fn apart(&mut self, run: impl FnOnce(&mut Self)) -> Vec<Diagnostic> {
        let start = self.found.len();
        run(self);
        self.found.split_off(start)
    }

    pub(crate) fn error(
        &mut self,
        rule: &'static Rule,
        location: Location,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        self.report(rule, Severity::Error, location, message)
    }

    pub(crate) fn warning(
        &mut self,
        rule: &'static Rule,
        location: Location,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        self.report(rule, Severity::Warning, location, message)
    }

    pub(crate) fn hint(
        &mut self,
        rule: &'static Rule,
        location: Location,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        self.report(rule, Severity::Hint, location, message)
    }

    pub(crate) fn report(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        location: Location,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        self.add(Diagnostic::new(rule, severity, location, message))
    }

    /// Reports a finding that is made already.
    pub(crate) fn add(&mut self, finding: Diagnostic) -> &mut Diagnostic {
        let rule = finding.rule;
        debug_assert!(
            finding.severity <= rule.severity,
            "{} understates its severity",
            rule.code
        );
        debug_assert!(
            self.reach <= rule.reach,
            "{} understates its reach",
            rule.code
        );
        self.found.push_mut(finding)
    }

    /// A word that we do not know may well be right in a module that asks for a newer release.
    pub(crate) fn knows_the_language(&self) -> bool {
        self.module
            .engine_pins()
            .all(|pin| pin.constraint.lowest() < FIRST_UNKNOWN_RELEASE)
    }

    /// Whether the engine was chosen, or shows in the files. Terraform is only the default.
    pub(crate) fn is_engine_known(&self) -> bool {
        self.module.engine == Engine::Tofu
            || self.workspace.chosen_engine(&self.folder.path).is_some()
    }

    /// The module that a call in this one loads, unless damage to the call leaves that in doubt.
    pub(crate) fn called_module(&self, call: Declaration) -> Option<&'a Module> {
        if call.is_damaged() {
            return None;
        }
        self.tree.module(self.tree.child(ScopeId::ROOT, call.id)?)
    }

    /// The user's own name that `word` is likely a misspelling of. It gives up after many searches,
    /// so no verdict may rest on it. For a fixed vocabulary, there is [`iac_model::closest`].
    pub(crate) fn closest<'w>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'w str>,
    ) -> Option<&'w str> {
        self.suggestions += 1;
        if self.suggestions > MAX_SUGGESTIONS {
            return None;
        }
        iac_model::closest(word, candidates)
    }
}
