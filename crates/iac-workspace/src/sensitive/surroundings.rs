//! The modules and schemas that bear on one file.

use super::rule::mentions_sensitivity;
use crate::workspace::Workspace;
use iac_model::{Declaration, Definition, FileKind, Kind, Located, Module, Slot, SourceFile};
use iac_sema::{ScopeId, Unit};
use iac_syntax::ExprKind;
use std::sync::Arc;

/// What says which values of a configuration or test file are sensitive.
pub(super) struct Surroundings<'a> {
    workspace: &'a Workspace,
    /// That of the file's module, if it has one.
    unit: Option<&'a Unit>,
    /// For a test, every module that it runs, unless one of them is unknown.
    pub(super) tested: Option<Vec<Arc<Module>>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(workspace: &'a Workspace, file: &SourceFile, unit: Option<&'a Unit>) -> Self {
        let mut tested = None;
        if file.kind == FileKind::Test {
            let blocks = file.tree.body.blocks();
            tested = blocks
                .map(|block| workspace.module_under_test(file, block))
                .collect();
        }

        Self {
            workspace,
            unit,
            tested,
        }
    }

    fn declaration(&self, definition: &Definition) -> Option<Declaration<'a>> {
        self.unit?.root().get(&definition.address)
    }

    pub(super) fn called_module(&self, call: &Definition) -> Option<Arc<Module>> {
        self.workspace.called_module(self.declaration(call)?)
    }

    pub(super) fn schema(&self, definition: &Definition) -> Option<iac_schema::Block<'a>> {
        let schemas = self.unit?.schemas(ScopeId::ROOT);
        if definition.address.kind == Kind::Provider {
            // A test's provider is no declaration of the module.
            let (provider, _) = schemas.provider(&definition.address.ty)?;
            return provider.section(Kind::Provider.keyword());
        }

        let (block, _) = schemas.block(self.declaration(definition)?)?;
        Some(block)
    }

    /// Whether a variable or an output is sensitive. `text` is its block and any damage after it.
    pub(super) fn is_marked(&self, definition: Located<Definition>, text: &str) -> bool {
        let has_flag = |slot| {
            let flag = definition.node.get(slot);
            flag.is_some_and(|flag| flag.value.kind != ExprKind::Bool(false))
        };
        let may_hide_flag = !definition.file.tree.errors.is_empty() && mentions_sensitivity(text);

        has_flag(Slot::Sensitive)
            || has_flag(Slot::Ephemeral)
            || may_hide_flag
            || self
                .declaration(definition.node)
                .is_some_and(Declaration::is_sensitive)
    }
}
