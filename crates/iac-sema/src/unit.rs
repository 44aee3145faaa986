//! What gets planned.

use crate::files::Files;
use crate::providers::{ModuleSchemas, ProviderLimits, ProviderSetup, UnitProviders};
use crate::states::States;
use crate::tree::{ModuleTree, ScopeId};
use iac_model::{Module, Nested};
use iac_value::{CallMemory, Value};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A module with its called modules, inputs, workspace, backend and providers, and the files that
/// its functions read.
pub struct Unit {
    tree: Arc<ModuleTree>,
    inputs: Inputs,
    providers: Arc<UnitProviders>,
    files: Arc<dyn Files>,
    states: Option<Arc<dyn States>>,
    call_memory: Arc<CallMemory>,
    /// By scope. The units that are made from this one share them.
    schemas: Arc<[OnceLock<Box<ModuleSchemas>>]>,
}

/// What a run supplies to the root module. By default all of it is unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub variables: FxHashMap<SmolStr, Value>,
    /// Whether a variable that is not given takes its default. If not, it is unknown.
    pub uses_defaults: bool,
    /// Where the values are written that come from no variable file.
    pub places: FxHashMap<SmolStr, iac_model::Location>,
    pub assumed: Assumptions,
}

/// The choices that a run is taken to be made with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// `None` if it is not known.
    pub workspace: Option<String>,
    pub workspace_origin: WorkspaceOrigin,
    /// The files that the variables come from, readable or not, in order.
    pub variable_files: Vec<PathBuf>,
    /// Whether Terragrunt runs it.
    pub is_terragrunt: bool,
}

/// Who named the workspace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WorkspaceOrigin {
    /// Our own flag or setting, of which the real tool knows nothing.
    Chosen,
    /// `TF_WORKSPACE`.
    Environment,
    /// `workspace select`, or `init`.
    Selected,
    /// Nobody.
    #[default]
    Default,
}

impl Unit {
    /// Nothing is worked out until it is asked for.
    pub fn new(
        tree: Arc<ModuleTree>,
        inputs: Inputs,
        providers: ProviderSetup,
        files: Arc<dyn Files>,
    ) -> Self {
        let providers = Arc::new(UnitProviders::new(&tree, providers));
        let schemas = tree.ids().map(|_| OnceLock::new()).collect();
        Self {
            tree,
            inputs,
            providers,
            files,
            states: None,
            call_memory: Arc::default(),
            schemas,
        }
    }

    /// The same modules and providers, with other inputs and files.
    pub fn with(&self, inputs: Inputs, files: Arc<dyn Files>) -> Self {
        Self {
            tree: self.tree.clone(),
            inputs,
            providers: self.providers.clone(),
            files,
            states: self.states.clone(),
            call_memory: Arc::default(),
            schemas: self.schemas.clone(),
        }
    }

    /// The same, knowing which roots write the states that it reads.
    pub fn with_states(self, states: Arc<dyn States>) -> Self {
        Self {
            states: Some(states),
            ..self
        }
    }

    /// `None` unless it reads another state.
    pub fn states(&self) -> Option<&dyn States> {
        self.states.as_deref()
    }

    /// The same, with other inputs.
    pub fn with_inputs(&self, inputs: Inputs) -> Self {
        Self {
            call_memory: self.call_memory.clone(),
            ..self.with(inputs, self.files.clone())
        }
    }

    pub(crate) fn call_memory(&self) -> &CallMemory {
        &self.call_memory
    }

    /// Its modules.
    pub fn tree(&self) -> &Arc<ModuleTree> {
        &self.tree
    }

    /// Its root module.
    pub fn root(&self) -> &Arc<Module> {
        self.tree.root()
    }

    /// Its variables and workspace.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The block that says where its state is kept. Only the root module's counts.
    pub fn backend(&self) -> Option<Nested<'_>> {
        self.root().backend()
    }

    /// Its exact schemas and lock file.
    pub fn providers(&self) -> &ProviderSetup {
        &self.providers.setup
    }

    /// The versions that its modules, its callers and its lock file leave to each provider.
    pub fn provider_limits(&self) -> &ProviderLimits {
        &self.providers.limits
    }

    /// The schemas of one of its modules. One that is unavailable gets the root's.
    pub fn schemas(&self, scope: ScopeId) -> &ModuleSchemas {
        let Ok(module) = &self.tree.scope(scope).module else {
            return self.schemas(ScopeId::ROOT);
        };

        self.schemas[scope.index()]
            .get_or_init(|| Box::new(ModuleSchemas::new(module.clone(), self.providers.clone())))
    }

    /// The files that its functions read.
    pub fn files(&self) -> &dyn Files {
        &*self.files
    }
}
