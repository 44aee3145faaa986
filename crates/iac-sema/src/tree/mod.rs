//! A root module with every module that it calls.

mod providers;

use iac_model::{Declaration, DeclarationId, Kind, Module, ModuleStep, Target};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How deep module calls may nest.
pub const MAX_MODULE_DEPTH: usize = 64;

/// Counted over every path from the root, since each path has its own resources.
pub const MAX_MODULE_CALLS: usize = 20_000;

const MAX_DECLARATIONS: usize = 2_000_000;

/// Finds the modules that calls lead to.
pub trait Loader {
    /// The module that `call` loads. `key` is the names of the calls from the root, joined by dots.
    fn load(&self, root: &Module, call: Declaration, key: &str)
    -> Result<Arc<Module>, Unavailable>;
}

/// Why we cannot see into a called module.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unavailable {
    #[error("the module is not installed; run `iac-ls fetch` or `init`")]
    NotInstalled,
    #[error("the installed module is of another source or version; run `init` again")]
    Outdated,
    #[error("the list of installed modules, `modules.json`, cannot be read; run `init` again")]
    BadManifest,
    #[error("the module's folder does not exist or cannot be read")]
    Missing,
    #[error("the module's source is not a plain string, and it is not installed")]
    ComputedSource,
    #[error("the components of this stack are not at hand")]
    NoComponents,
    #[error("the module calls itself")]
    Recursive,
    #[error("modules are nested deeper than the limit of {MAX_MODULE_DEPTH}")]
    TooDeep,
    #[error(
        "the modules expand beyond the limit of {MAX_MODULE_CALLS} calls or {MAX_DECLARATIONS} blocks"
    )]
    TooMany,
}

/// A scope's place in its tree. A parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(u32);

/// A module as one path of calls reaches it, whatever its instances.
#[derive(Debug)]
pub struct Scope {
    pub module: Result<Arc<Module>, Unavailable>,
    /// `module.a.module.b.`, or empty for the root.
    pub prefix: String,
    /// The caller's scope, and its `module` block.
    pub parent: Option<(ScopeId, DeclarationId)>,
}

/// A `module` block, between two scopes.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub caller: ScopeId,
    pub block: Declaration<'a>,
    pub callee: ScopeId,
}

/// A root module with every module that it calls.
#[derive(Debug)]
pub struct ModuleTree {
    root: Arc<Module>,
    scopes: Vec<Scope>,
    children: FxHashMap<(ScopeId, DeclarationId), ScopeId>,
}

impl Unavailable {
    /// Whether `init` would make the module available.
    pub fn can_be_installed(&self) -> bool {
        self.is_remote() || *self == Self::ComputedSource
    }

    /// Whether `init` would install the module that the call names.
    pub fn is_remote(&self) -> bool {
        matches!(
            self,
            Self::NotInstalled | Self::Outdated | Self::BadManifest
        )
    }
}

impl ScopeId {
    /// The root module's scope.
    pub const ROOT: Self = Self(0);

    /// Its place in a list that has an entry for each scope.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Scope {
    /// `module.a.module.b`
    pub fn address(&self) -> &str {
        self.prefix.trim_end_matches('.')
    }
}

impl ModuleTree {
    /// Loads all that `root` calls, nearest first, up to the limits.
    pub fn build(root: Arc<Module>, loader: &dyn Loader) -> Self {
        let top = Scope {
            module: Ok(root.clone()),
            prefix: String::new(),
            parent: None,
        };
        let mut tree = Self {
            root,
            scopes: vec![top],
            children: FxHashMap::default(),
        };
        let mut keys = vec![String::new()];
        let mut declarations = 0;

        let mut next = 0;
        while let Some(scope) = tree.scopes.get(next) {
            let caller = ScopeId(next as u32);
            next += 1;
            let Ok(module) = scope.module.clone() else {
                continue;
            };

            for call in module.of_kind(Kind::Module) {
                let key = match caller {
                    ScopeId::ROOT => call.name().to_owned(),
                    _ => format!("{}.{}", keys[caller.index()], call.name()),
                };
                let called =
                    if tree.scopes.len() > MAX_MODULE_CALLS || declarations > MAX_DECLARATIONS {
                        Err(Unavailable::TooMany)
                    } else {
                        loader
                            .load(&tree.root, call, &key)
                            .and_then(|called| tree.admit(caller, called))
                    };

                if let Ok(called) = &called {
                    declarations += called.declarations().len();
                }
                tree.add(caller, call, called);
                keys.push(key);
            }
        }

        tree
    }

    fn admit(&self, caller: ScopeId, module: Arc<Module>) -> Result<Arc<Module>, Unavailable> {
        let mut ancestors = self.ancestry(caller).filter_map(|scope| self.module(scope));
        if ancestors.any(|ancestor| {
            ancestor.folder.as_os_str() == module.folder.as_os_str()
                && ancestor.file_kind == module.file_kind
        }) {
            return Err(Unavailable::Recursive);
        }
        if self.ancestry(caller).count() > MAX_MODULE_DEPTH {
            return Err(Unavailable::TooDeep);
        }
        Ok(module)
    }

    fn add(
        &mut self,
        caller: ScopeId,
        call: Declaration,
        module: Result<Arc<Module>, Unavailable>,
    ) {
        let prefix = format!("{}{}.", self.scope(caller).prefix, call.address());

        self.children
            .insert((caller, call.id), ScopeId(self.scopes.len() as u32));
        self.scopes.push(Scope {
            module,
            prefix,
            parent: Some((caller, call.id)),
        });
    }

    /// Whether both were built from the very same modules.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_scope = |(left, right): (&Scope, &Scope)| match (&left.module, &right.module) {
            (Ok(left), Ok(right)) => Arc::ptr_eq(left, right),
            (Err(left), Err(right)) => left == right,
            _ => false,
        };
        self.scopes.len() == other.scopes.len()
            && self.scopes.iter().zip(&other.scopes).all(is_same_scope)
    }

    /// Whether any of its modules has a `terraform_remote_state`.
    pub fn reads_other_states(&self) -> bool {
        let mut sources = self
            .modules()
            .flat_map(|(_, module)| module.of_kind(Kind::Data));
        sources.any(Declaration::is_remote_state)
    }

    /// The root module.
    pub fn root(&self) -> &Arc<Module> {
        &self.root
    }

    /// Every scope, parents first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    /// The scopes whose module could be loaded.
    pub fn modules(&self) -> impl Iterator<Item = (ScopeId, &Module)> {
        self.ids().filter_map(|id| Some((id, self.module(id)?)))
    }

    /// The scope with an id from this tree.
    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }

    /// A scope's module, if it could be loaded.
    pub fn module(&self, id: ScopeId) -> Option<&Module> {
        self.scope(id).module.as_deref().ok()
    }

    /// The scope that a `module` block leads to.
    pub fn child(&self, parent: ScopeId, call: DeclarationId) -> Option<ScopeId> {
        self.children.get(&(parent, call)).copied()
    }

    /// The scope that the `module` block with this name leads to.
    pub fn child_named(&self, parent: ScopeId, name: &str) -> Option<ScopeId> {
        self.child(parent, self.module(parent)?.named(Kind::Module, name)?.id)
    }

    /// The call that leads to a scope. The root has none.
    pub fn call(&self, callee: ScopeId) -> Option<Call<'_>> {
        let (caller, block) = self.scope(callee).parent?;
        Some(Call {
            caller,
            block: self.module(caller)?.declaration(block),
            callee,
        })
    }

    /// This scope, then each of its callers up to the root.
    pub fn ancestry(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| Some(self.scope(id).parent?.0))
    }

    /// The calls from the root down to this scope.
    pub fn calls_to(&self, id: ScopeId) -> Vec<Call<'_>> {
        let mut calls: Vec<Call> = self
            .ancestry(id)
            .filter_map(|scope| self.call(scope))
            .collect();
        calls.reverse();
        calls
    }

    /// This scope and all below it, nearest first.
    pub fn descendants(&self, id: ScopeId) -> Vec<ScopeId> {
        let mut found = vec![id];

        let mut next = 0;
        while let Some(&scope) = found.get(next) {
            if let Some(module) = self.module(scope) {
                found.extend(
                    module
                        .of_kind(Kind::Module)
                        .filter_map(|call| self.child(scope, call.id)),
                );
            }
            next += 1;
        }
        found
    }

    /// A declaration's address from the root, with no keys.
    pub fn address(&self, scope: ScopeId, declaration: Declaration) -> String {
        format!("{}{}", self.scope(scope).prefix, declaration.address())
    }

    /// An address that is written in a scope, as seen from the root. The calls on the way get no keys.
    pub fn target_from_root(&self, scope: ScopeId, relative: Target) -> Target {
        let mut modules = Vec::new();
        for call in self.calls_to(scope) {
            modules.push(ModuleStep {
                name: call.block.name().into(),
                key: None,
            });
        }

        modules.extend(relative.modules);
        Target {
            modules,
            resource: relative.resource,
        }
    }
}
