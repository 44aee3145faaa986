use iac_model::{Declaration, DeclarationId, Kind, Module};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const MAX_MODULE_DEPTH: usize = 64;
/// Counted over every path from the root, since each path has its own resources.
pub const MAX_MODULE_CALLS: usize = 20_000;
const MAX_DECLARATIONS: usize = 2_000_000;

pub trait Loader {
    /// The module that `call` loads. `key` is the names of the calls from the root, joined by dots.
    fn load(&self, root: &Module, call: Declaration, key: &str)
    -> Result<Arc<Module>, Unavailable>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unavailable {
    NotInstalled,
    /// Installed from another source or at another version than the call now asks for.
    Outdated,
    Missing,
    ComputedSource,
    Recursive,
    TooDeep,
    TooMany,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(pub(crate) u32);

/// A module as one path of calls reaches it, whatever its instances.
#[derive(Debug)]
pub struct Scope {
    pub module: Result<Arc<Module>, Unavailable>,
    /// `module.a.module.b.`, or empty for the root.
    pub prefix: String,
    pub parent: Option<(ScopeId, DeclarationId)>,
}

/// Scopes are numbered so that a parent comes before its children.
#[derive(Debug)]
pub struct ModuleTree {
    root: Arc<Module>,
    scopes: Vec<Scope>,
    children: FxHashMap<(ScopeId, DeclarationId), ScopeId>,
}

impl std::fmt::Display for Unavailable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NotInstalled => {
                out.write_str("the module is not installed; `init` or `get` installs it")
            }
            Self::Outdated => out.write_str(
                "the installed module is of another source or version; run `init` again",
            ),
            Self::Missing => out.write_str("the module's folder does not exist or cannot be read"),
            Self::ComputedSource => {
                out.write_str("the module's source is not a plain string, and it is not installed")
            }
            Self::Recursive => out.write_str("the module calls itself"),
            Self::TooDeep => write!(
                out,
                "modules are nested deeper than the limit of {MAX_MODULE_DEPTH}"
            ),
            Self::TooMany => write!(
                out,
                "the modules expand beyond the limit of {MAX_MODULE_CALLS} calls or {MAX_DECLARATIONS} blocks"
            ),
        }
    }
}

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

impl Scope {
    /// `module.a.module.b`
    pub fn address(&self) -> &str {
        self.prefix.trim_end_matches('.')
    }
}

impl ModuleTree {
    pub fn build(root: Arc<Module>, loader: &dyn Loader) -> Self {
        let scopes = vec![Scope {
            module: Ok(root.clone()),
            prefix: String::new(),
            parent: None,
        }];
        let mut tree = Self {
            root,
            scopes,
            children: FxHashMap::default(),
        };
        let mut declarations = 0;
        let mut keys = vec![String::new()];
        let mut next = 0;
        while let Some(scope) = tree.scopes.get(next) {
            let (id, prefix, module) = (
                ScopeId(next as u32),
                scope.prefix.clone(),
                scope.module.clone(),
            );
            for call in module
                .iter()
                .flat_map(|module| module.of_kind(Kind::Module))
            {
                let key = if next == 0 {
                    call.name().to_owned()
                } else {
                    format!("{}.{}", keys[next], call.name())
                };
                let module =
                    match tree.scopes.len() > MAX_MODULE_CALLS || declarations > MAX_DECLARATIONS {
                        true => Err(Unavailable::TooMany),
                        false => loader
                            .load(&tree.root, call, &key)
                            .and_then(|module| tree.admit(id, module)),
                    };
                declarations += module
                    .as_ref()
                    .map_or(0, |module| module.declarations().len());
                tree.children
                    .insert((id, call.id), ScopeId(tree.scopes.len() as u32));
                tree.scopes.push(Scope {
                    module,
                    prefix: format!("{prefix}{}.", call.address()),
                    parent: Some((id, call.id)),
                });
                keys.push(key);
            }
            next += 1;
        }
        tree
    }

    fn admit(&self, caller: ScopeId, module: Arc<Module>) -> Result<Arc<Module>, Unavailable> {
        if self
            .ancestry(caller)
            .filter_map(|id| self.module(id))
            .any(|ancestor| ancestor.folder.as_os_str() == module.folder.as_os_str())
        {
            return Err(Unavailable::Recursive);
        }
        if self.ancestry(caller).count() > MAX_MODULE_DEPTH {
            Err(Unavailable::TooDeep)
        } else {
            Ok(module)
        }
    }

    /// Whether both were built from the very same modules.
    pub fn is_same(&self, other: &Self) -> bool {
        let same = |(left, right): (&Scope, &Scope)| match (&left.module, &right.module) {
            (Ok(left), Ok(right)) => Arc::ptr_eq(left, right),
            (left, right) => left.as_ref().err() == right.as_ref().err(),
        };
        self.scopes.len() == other.scopes.len() && self.scopes.iter().zip(&other.scopes).all(same)
    }

    pub fn root(&self) -> &Arc<Module> {
        &self.root
    }

    pub fn ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    /// The scopes whose module could be loaded.
    pub fn modules(&self) -> impl Iterator<Item = (ScopeId, &Module)> {
        self.ids().filter_map(|id| Some((id, self.module(id)?)))
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub fn module(&self, id: ScopeId) -> Option<&Module> {
        self.scope(id).module.as_deref().ok()
    }

    pub fn child(&self, parent: ScopeId, call: DeclarationId) -> Option<ScopeId> {
        self.children.get(&(parent, call)).copied()
    }

    pub fn child_named(&self, parent: ScopeId, name: &str) -> Option<ScopeId> {
        self.child(parent, self.module(parent)?.named(Kind::Module, name)?.id)
    }

    /// The caller's scope, and its `module` block.
    pub fn call(&self, id: ScopeId) -> Option<(ScopeId, Declaration<'_>)> {
        let (parent, call) = self.scope(id).parent?;
        Some((parent, self.module(parent)?.declaration(call)))
    }

    /// This scope, then each of its callers up to the root.
    pub fn ancestry(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| {
            self.scope(id).parent.map(|(parent, _)| parent)
        })
    }

    /// Each scope from below the root down to this one, with its `module` block.
    pub fn calls_to(&self, id: ScopeId) -> Vec<(ScopeId, Declaration<'_>)> {
        let mut calls: Vec<_> = self
            .ancestry(id)
            .filter_map(|scope| Some((scope, self.call(scope)?.1)))
            .collect();
        calls.reverse();
        calls
    }

    /// This scope and all below it.
    pub(crate) fn descendants(&self, id: ScopeId) -> Vec<ScopeId> {
        let mut found = vec![id];
        let mut next = 0;
        while let Some(&scope) = found.get(next) {
            let calls = self
                .module(scope)
                .into_iter()
                .flat_map(|module| module.of_kind(Kind::Module));
            found.extend(calls.filter_map(|call| self.child(scope, call.id)));
            next += 1;
        }
        found
    }

    /// The `provider` block that configures a resource of this scope, through inheritance and `providers`.
    pub fn provider_block(
        &self,
        mut scope: ScopeId,
        mut wanted: iac_model::Address,
    ) -> Option<(ScopeId, Declaration<'_>)> {
        loop {
            let module = self.module(scope)?;
            let own = module.get(&wanted).map(|block| (scope, block));
            let Some((parent, call)) = self.call(scope) else {
                return own;
            };
            match call.passed_provider(&wanted) {
                Some(passed) => wanted = passed,
                None if own.is_some() || !wanted.name.is_empty() => return own,
                None => {
                    // The caller may know the same provider by another name.
                    let source = module.provider_source(&wanted.ty);
                    if call.module.provider_source(&wanted.ty) != source {
                        let names = call
                            .module
                            .required_providers()
                            .filter(|(_, required)| required.source == source);
                        wanted.ty = names.map(|(name, _)| name).min().unwrap_or_default().into();
                    }
                }
            }
            scope = parent;
        }
    }
}
