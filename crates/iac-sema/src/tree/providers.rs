//! Which `provider` block configures a resource.

use super::{ModuleTree, ScopeId};
use iac_model::{Address, Declaration, Module};
use smol_str::SmolStr;

impl ModuleTree {
    /// The `provider` block behind a configuration that a scope asks for, through inheritance and
    /// `providers`.
    pub fn provider_block(
        &self,
        mut scope: ScopeId,
        mut wanted: Address,
    ) -> Option<(ScopeId, Declaration<'_>)> {
        loop {
            let module = self.module(scope)?;
            let own = module.get(&wanted).map(|block| (scope, block));
            let Some(call) = self.call(scope) else {
                return own;
            };

            let is_aliased = !wanted.name.is_empty();
            if let Some(passed) = call.block.passed_provider(&wanted) {
                wanted = passed;
            } else if own.is_some() || is_aliased {
                return own;
            } else {
                wanted.ty = name_in_caller(module, call.block.module, wanted.ty);
            }
            scope = call.caller;
        }
    }
}

/// The caller may know the same provider by another name.
fn name_in_caller(module: &Module, caller: &Module, local_name: SmolStr) -> SmolStr {
    let source = module.provider_source(&local_name);
    if caller.provider_source(&local_name) == source {
        return local_name;
    }

    let entries = caller
        .required_providers()
        .filter(|(_, requirement)| requirement.source == source);
    entries
        .map(|(name, _)| name)
        .min()
        .unwrap_or_default()
        .into()
}
