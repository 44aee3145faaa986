use crate::{Diagnostic, Rule, Severity};
use iac_graph::{ModuleTree, Values};
use iac_model::{Location, Module, Version};
use iac_workspace::{Folder, ModuleSchemas, Workspace};
use std::sync::Arc;

/// Each search for a near miss reads every name of its kind.
const MAX_SUGGESTIONS: u32 = 100;

const FIRST_UNKNOWN_RELEASE: Version = Version([1, 16, 0]);

/// What the rules look at, and what they have found.
pub(crate) struct Context<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) folder: &'a Folder,
    pub(crate) module: &'a Module,
    /// The module as a root, with what it calls.
    pub(crate) tree: &'a Arc<ModuleTree>,
    /// The module's own variables are unknown here, since any caller may set them.
    pub(crate) values: &'a Values<'a>,
    pub(crate) schemas: &'a ModuleSchemas,
    pub(crate) found: Vec<Diagnostic>,
    /// Places that a specific rule has explained, where general ones stay silent.
    pub(crate) claimed: Vec<Location>,
    suggestions: u32,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        folder: &'a Folder,
        tree: &'a Arc<ModuleTree>,
        values: &'a Values<'a>,
        schemas: &'a ModuleSchemas,
    ) -> Self {
        Self {
            workspace,
            folder,
            module: tree.root(),
            tree,
            values,
            schemas,
            found: Vec::new(),
            claimed: Vec::new(),
            suggestions: 0,
        }
    }

    pub(crate) fn report(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        location: Location,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        self.found
            .push_mut(Diagnostic::new(rule, severity, location, message))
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

    /// A word that we do not know may well be right in a module that asks for a newer release than we know.
    pub(crate) fn knows_the_language(&self) -> bool {
        self.module
            .engine_constraints()
            .all(|constraint| constraint.lowest() < FIRST_UNKNOWN_RELEASE)
    }

    pub(crate) fn closest<'w>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'w str>,
    ) -> Option<&'w str> {
        self.suggestions += 1;
        if self.suggestions > MAX_SUGGESTIONS {
            None
        } else {
            iac_model::closest(word, candidates)
        }
    }

    pub(crate) fn into_findings(mut self) -> Vec<Diagnostic> {
        let mut claims: Vec<_> = self
            .claimed
            .iter()
            .map(|claim| (claim.path().as_os_str(), claim.span))
            .collect();
        claims.sort();
        self.found.retain(|diagnostic| {
            let (path, start) = (
                diagnostic.location.path().as_os_str(),
                diagnostic.location.span.start,
            );
            let before = &claims[..claims
                .partition_point(|&(claimed, span)| (claimed, span.start) <= (path, start))];
            !crate::rules::is_general(diagnostic.rule)
                || !before
                    .last()
                    .is_some_and(|&(claimed, span)| claimed == path && start < span.end)
        });
        for diagnostic in &mut self.found {
            diagnostic
                .fixes
                .retain(|fix| fix.edits.iter().all(|each| !each.source.is_lossy));
        }
        self.found
    }
}
