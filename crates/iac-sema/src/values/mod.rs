//! The values of a unit's variables, locals, outputs and resources, in each instance of each
//! module. Everything is computed on demand, and remembered for one answer.

mod blocks;
mod evaluation;
mod frame;
mod instances;
mod named_values;
mod names;
mod other_states;
mod refusals;
mod symbolic;
mod vantage;

pub use frame::Frame;
pub use instances::{Instance, MAX_INSTANCES, Unexpanded};
pub use names::FileRead;
pub use refusals::{Breach, BreachKind, DroppedKey, Reason, Refusal, dropped_keys, written_part};
pub use symbolic::Symbols;
pub use vantage::{Stage, Vantage};

use crate::narrowing::Narrowing;
use crate::tree::{ModuleTree, ScopeId};
use crate::unit::Unit;
use iac_model::{Declaration, DeclarationId, Kind, Slot};
use iac_syntax::Expr;
use iac_value::{Budget, Cause, Inspection, Marks, Type, Value};
use instances::{Expansion, ModuleInstance};
use named_values::Shared;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const MAX_STEPS: usize = 10_000_000;

/// An instance of a module, in one [`Values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceId(u32);

/// A limit that left something unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// On steps, or on the size of a value.
    Evaluation,
    Instances,
}

/// Which run the values are those of.
#[derive(Clone, Copy)]
enum View<'a> {
    Whole,
    Targeted(&'a Narrowing),
    Types,
    Checking(Vantage),
    Symbolic(&'a dyn Symbols),
}

type Memo<T> = RefCell<FxHashMap<(InstanceId, DeclarationId), T>>;

/// The evaluator of one unit.
pub struct Values<'a> {
    pub unit: &'a Unit,
    pub tree: &'a ModuleTree,
    view: View<'a>,
    budget: Budget,
    instances: RefCell<Vec<ModuleInstance>>,
    values: Memo<Value>,
    expansions: Memo<Expansion>,
    children: Memo<Rc<[InstanceId]>>,
    /// The value of each `for_each`.
    collections: Memo<Value>,
    /// Of locals and outputs, while checking.
    inspections: Memo<Rc<Inspection>>,
    visits: RefCell<FxHashMap<ScopeId, Rc<[refusals::Visit]>>>,

    /// For the declarations that were asked about a refusal, whether each of theirs is sure.
    sureness: RefCell<FxHashMap<(ScopeId, DeclarationId), FxHashMap<refusals::Mistake, bool>>>,
    /// By the caller's instance and the called scope.
    stand_ins: RefCell<FxHashMap<(InstanceId, ScopeId), InstanceId>>,
    shared: RefCell<FxHashMap<(ScopeId, DeclarationId), Shared>>,
    /// By the address of the module, which many scopes may share.
    declared_types: RefCell<FxHashMap<(usize, DeclarationId), Option<Type>>>,
    instances_left: Cell<usize>,
    passed_limit: Cell<Option<Limit>>,
    used_workspace: Cell<bool>,
    used_module_path: Cell<bool>,
    used_other_state: Cell<bool>,
    was_narrowed: Cell<bool>,
}

impl InstanceId {
    /// The one instance of the root module.
    pub const ROOT: Self = Self(0);
}

impl<'a> Values<'a> {
    /// The values of a plan of the whole unit.
    pub fn new(unit: &'a Unit) -> Self {
        Self::with_view(unit, View::Whole)
    }

    /// The values of a targeted plan from an empty state, in which a resource has only the instances
    /// that are planned.
    pub fn targeted(unit: &'a Unit, narrowing: &'a Narrowing) -> Self {
        Self::with_view(unit, View::Targeted(narrowing))
    }

    /// Values that tell only types: repeated blocks and typed variables are unknown. They have the
    /// members that an empty list, a null or `count = 0` would hide.
    pub fn types_only(unit: &'a Unit) -> Self {
        Self::with_view(unit, View::Types)
    }

    /// The values that [`Self::refusals`] judges by.
    pub fn checking(unit: &'a Unit, vantage: Vantage) -> Self {
        Self::with_view(unit, View::Checking(vantage))
    }

    fn with_view(unit: &'a Unit, view: View<'a>) -> Self {
        Self {
            unit,
            tree: unit.tree(),
            view,
            budget: Budget::new(MAX_STEPS),
            instances: RefCell::new(vec![ModuleInstance::root()]),
            values: Memo::default(),
            expansions: Memo::default(),
            children: Memo::default(),
            collections: Memo::default(),
            inspections: Memo::default(),
            visits: RefCell::default(),
            sureness: RefCell::default(),
            stand_ins: RefCell::default(),
            shared: RefCell::default(),
            declared_types: RefCell::default(),
            instances_left: Cell::new(10 * MAX_INSTANCES),
            passed_limit: Cell::default(),
            used_workspace: Cell::default(),
            used_module_path: Cell::default(),
            used_other_state: Cell::default(),
            was_narrowed: Cell::default(),
        }
    }

    /// The value of an expression in a module instance, with `count`, `each` and `self` unknown.
    pub fn evaluate(&self, instance: InstanceId, expr: &Expr) -> Value {
        self.evaluate_in(&Frame::of_module(instance), expr)
    }

    /// The value that a reference to this declaration has.
    pub fn declaration(&self, instance: InstanceId, declaration: Declaration) -> Value {
        let key = (instance, declaration.id);
        if let Some(known) = self.values.borrow().get(&key) {
            return known.clone();
        }

        // Whatever reads it while it is being computed is on a cycle.
        self.values.borrow_mut().insert(key, unknown(Cause::Cycle));
        let value = self.compute(instance, declaration);
        self.values.borrow_mut().insert(key, value.clone());
        value
    }

    fn compute(&self, instance: InstanceId, declaration: Declaration) -> Value {
        let value = match declaration.kind() {
            // Damage may be hiding a `sensitive`, a `type` or an override.
            _ if declaration.is_damaged() => self.damaged(instance, declaration),
            Kind::Variable => {
                self.name_input(instance, declaration, self.variable(instance, declaration))
            }
            Kind::Local | Kind::Output => self.local_or_output(instance, declaration),
            Kind::Module => self.module_call(instance, declaration),
            Kind::Provider | Kind::Auxiliary => unknown(Cause::RunTime(address_of(declaration))),
            _ => self.resource(instance, declaration),
        };
        value
            .marked(declared_marks(declaration))
            .sensitive_if(declaration.is_sensitive())
    }

    /// The first limit that was passed, if any.
    pub fn passed_limit(&self) -> Option<Limit> {
        self.passed_limit.get()
    }

    /// Whether the budget is spent, so that every further value is unknown.
    pub fn is_exhausted(&self) -> bool {
        self.budget.spend(0).is_err()
    }

    /// Takes the steps for work on its values that is no evaluation. Tells whether any are left.
    pub fn spend(&self, steps: usize) -> bool {
        let has_steps = self.budget.spend(steps).is_ok();
        if !has_steps {
            self.pass_limit(Limit::Evaluation);
        }
        has_steps
    }

    /// How much of the budget is gone.
    pub fn steps_spent(&self) -> usize {
        MAX_STEPS - self.budget.left()
    }

    /// The same run, with room for only so many instances in all.
    pub fn with_instances(self, count: usize) -> Self {
        self.instances_left.set(count);
        self
    }

    /// The selected workspace, if any value so far has depended on it.
    pub fn used_workspace(&self) -> Option<&'a str> {
        if self.used_workspace.get() {
            self.unit.inputs().assumed.workspace.as_deref()
        } else {
            None
        }
    }

    /// Takes over the root's values that another run of the same modules has worked out, apart
    /// from those that differ between the two.
    pub fn borrow_from(&self, other: &Values, differs: impl Fn(DeclarationId) -> bool) {
        let mut own = self.values.borrow_mut();

        for (&(instance, id), value) in other.values.borrow().iter() {
            if instance == InstanceId::ROOT && !differs(id) {
                own.insert((instance, id), value.clone());
            }
        }
    }

    /// Whether any value so far has depended on `path.module`.
    pub fn used_module_path(&self) -> bool {
        self.used_module_path.get()
    }

    /// The variables of the root that any value so far has depended on.
    pub fn used_variables(&self) -> Vec<Declaration<'a>> {
        let root = self.tree.root();

        let mut used = Vec::new();
        for &(instance, id) in self.values.borrow().keys() {
            if instance == InstanceId::ROOT && root.declaration(id).kind() == Kind::Variable {
                used.push(root.declaration(id));
            }
        }

        used.sort_by_key(|variable| variable.id);
        used
    }

    /// Whether any value so far has lacked instances because targets leave them out.
    pub fn was_narrowed(&self) -> bool {
        self.was_narrowed.get()
    }

    fn pass_limit(&self, limit: Limit) {
        if self.passed_limit.get().is_none() {
            self.passed_limit.set(Some(limit));
        }
    }
}

/// The marks that a declaration is sure to give its value.
fn declared_marks(declaration: Declaration) -> Marks {
    let is_set = |slot| declaration.flag(slot) == Some(true);
    let is_ephemeral = declaration.kind() == Kind::Ephemeral || is_set(Slot::Ephemeral);

    let mut marks = Marks::empty();
    marks.set(Marks::SENSITIVE, is_set(Slot::Sensitive));
    marks.set(Marks::EPHEMERAL, is_ephemeral);
    marks
}

/// An unknown value whose type is unknown too.
fn unknown(cause: Cause) -> Value {
    Value::unknown(Type::Any, cause)
}

fn address_of(declaration: Declaration) -> smol_str::SmolStr {
    smol_str::ToSmolStr::to_smolstr(declaration.address())
}

#[cfg(test)]
mod tests;
