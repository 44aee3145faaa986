//! The values of a root's variables, locals, outputs and resources, in each instance of each module.
//! Everything is computed on demand and remembered for one answer.

mod instances;
mod names;

use crate::{Key, ModuleTree, ScopeId};
use iac_model::{Declaration, DeclarationId};
use iac_syntax::Expr;
use iac_value::{Budget, Fault, Outcome, Value};
pub(crate) use instances::Expansion;
pub use instances::MAX_INSTANCES;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

const STEPS: usize = 10_000_000;

/// The files that functions may read.
pub trait Files {
    /// `Invalid` if the file is certainly not there.
    fn read(&self, path: &Path) -> Outcome<String>;
    /// The files under `folder` that match, relative to it.
    fn list(&self, folder: &Path, pattern: &str) -> Outcome<Vec<String>>;
}

pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> Outcome<String> {
        Err(Fault::Unknown)
    }

    fn list(&self, _: &Path, _: &str) -> Outcome<Vec<String>> {
        Err(Fault::Unknown)
    }
}

/// What a run supplies to the root module.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub variables: FxHashMap<SmolStr, Value>,
    /// Whether a variable that is not given takes its default. If not, it is unknown.
    pub uses_defaults: bool,
    pub workspace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceId(u32);

/// What `count` and `each` mean.
#[derive(Clone, Debug)]
pub(crate) struct Repetition {
    pub(crate) key: Option<Key>,
    value: Value,
}

struct ModuleInstance {
    scope: ScopeId,
    parent: InstanceId,
    repetition: Repetition,
    prefix: Rc<str>,
}

/// Why something is unknown, in words that follow "because".
pub(crate) type Reason = Rc<str>;

type Memo<T> = RefCell<FxHashMap<(InstanceId, DeclarationId), T>>;

pub struct Values<'a> {
    pub tree: &'a ModuleTree,
    pub(crate) inputs: &'a Inputs,
    files: &'a dyn Files,
    budget: Budget,
    instances: RefCell<Vec<ModuleInstance>>,
    values: Memo<(Value, Option<Reason>)>,
    expansions: Memo<Expansion>,
    children: Memo<Result<Rc<[InstanceId]>, Reason>>,
    stand_ins: RefCell<FxHashMap<ScopeId, InstanceId>>,
    /// The first unknown thing that the evaluation under way has read.
    blame: RefCell<Option<Reason>>,
    instances_left: Cell<usize>,
    pub(crate) passed_limit: RefCell<Option<Reason>>,
    pub(crate) used_workspace: Cell<bool>,
}

impl InstanceId {
    pub const ROOT: Self = Self(0);
}

impl Repetition {
    pub(crate) const UNKNOWN: Self = Self {
        key: None,
        value: Value::Unknown,
    };
}

impl<'a> Values<'a> {
    pub fn new(tree: &'a ModuleTree, inputs: &'a Inputs, files: &'a dyn Files) -> Self {
        let root = ModuleInstance {
            scope: ScopeId::ROOT,
            parent: InstanceId::ROOT,
            repetition: Repetition::UNKNOWN,
            prefix: "".into(),
        };
        Self {
            tree,
            inputs,
            files,
            budget: Budget::new(STEPS),
            instances: RefCell::new(vec![root]),
            values: Memo::default(),
            expansions: Memo::default(),
            children: Memo::default(),
            stand_ins: RefCell::default(),
            blame: RefCell::default(),
            instances_left: Cell::new(10 * MAX_INSTANCES),
            passed_limit: RefCell::default(),
            used_workspace: Cell::default(),
        }
    }

    /// The value of an expression in a module instance, with `count` and `each` unknown.
    pub fn evaluate(&self, instance: InstanceId, expr: &Expr) -> Value {
        self.evaluate_with(instance, &Repetition::UNKNOWN, expr)
    }

    /// The value that a reference to this declaration has.
    pub fn declaration(&self, instance: InstanceId, declaration: Declaration) -> Value {
        let key = (instance, declaration.id);
        let known = self.values.borrow().get(&key).cloned();
        let (value, reason) = known.unwrap_or_else(|| {
            self.values
                .borrow_mut()
                .insert(key, (Value::Unknown, Some("it depends on itself".into())));
            let computed = self.blaming(|| self.compute(instance, declaration));
            self.values.borrow_mut().insert(key, computed.clone());
            computed
        });
        if let Some(reason) = reason.filter(|_| value.has_unknown()) {
            self.blame.borrow_mut().get_or_insert(reason);
        }
        value
    }

    fn evaluate_with(&self, instance: InstanceId, repetition: &Repetition, expr: &Expr) -> Value {
        let names = names::Names {
            values: self,
            instance,
            repetition,
        };
        iac_value::evaluate(expr, &names, &self.budget).unwrap_or_else(|fault| match fault {
            Fault::OverBudget => {
                let reason = self.pass_limit(
                    "evaluating it passes the limit on steps or on the size of a value".into(),
                );
                self.unknown(|| reason.to_string())
            }
            _ => self.unknown(|| "evaluating it gives an error".to_owned()),
        })
    }

    /// Runs `work`, and gives the first reason for an unknown value that it met.
    fn blaming<T>(&self, work: impl FnOnce() -> T) -> (T, Option<Reason>) {
        let outer = self.blame.take();
        let result = work();
        (result, self.blame.replace(outer))
    }

    fn unknown(&self, reason: impl FnOnce() -> String) -> Value {
        self.blame
            .borrow_mut()
            .get_or_insert_with(|| reason().into());
        Value::Unknown
    }

    fn pass_limit(&self, reason: Reason) -> Reason {
        self.passed_limit.borrow_mut().get_or_insert(reason.clone());
        reason
    }

    pub fn scope(&self, instance: InstanceId) -> ScopeId {
        self.instances.borrow()[instance.0 as usize].scope
    }

    pub(crate) fn parent(&self, instance: InstanceId) -> InstanceId {
        self.instances.borrow()[instance.0 as usize].parent
    }

    /// `module.a["x"].module.b.`
    pub(crate) fn prefix(&self, instance: InstanceId) -> Rc<str> {
        self.instances.borrow()[instance.0 as usize].prefix.clone()
    }

    pub(crate) fn repetition(&self, instance: InstanceId) -> Repetition {
        self.instances.borrow()[instance.0 as usize]
            .repetition
            .clone()
    }
}
