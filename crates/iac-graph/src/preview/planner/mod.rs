//! Planning each object of the new version, when it is first asked for.

mod data;
mod imports;
mod triggers;
mod verdict;

use imports::Imports;

use super::answer::{Action, Difference, Doubt};
use super::applied::{Applied, Prior, closed_outputs};
use super::focus::Version;
use super::inventory::{Object, address_of, closed_module, is_vague, may_overlap};
use super::provider_settings::ProviderSettings;
use crate::graph::Node;
use crate::history::History;
use iac_model::{Declaration, Kind, Target};
use iac_sema::{Frame, InstanceId, Symbols, Values};
use iac_value::{Standing, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

pub(super) struct Planner<'a> {
    pub(super) old: &'a Values<'a>,
    pub(super) applied: &'a Applied<'a>,
    pub(super) new: Version<'a>,
    pub(super) history: &'a dyn History,
    pub(super) priors: &'a [Prior],
    /// The place of each among `priors`, by the address that it is moved to.
    pub(super) by_address: FxHashMap<Target, usize>,
    /// The places of those whose address stands for several objects.
    vague: Vec<usize>,
    imports: Imports,
    pub(super) providers: ProviderSettings,
    /// The closed modules whose outputs are in doubt.
    pub(super) changed_modules: RefCell<FxHashSet<Target>>,
    /// Those whose outputs were read as unchanged.
    trusted_modules: RefCell<FxHashSet<Target>>,
    planned: RefCell<FxHashMap<Target, Rc<Planned>>>,
    /// Whether a data source, by its node, reads a file that has changed.
    reads_changed_file: RefCell<FxHashMap<Node, bool>>,
}

/// What the plan does with one object, or with one instance of a data source.
pub(super) struct Planned {
    /// For a data source, `Create` means that it is read only in the apply.
    pub(super) action: Option<Action>,
    pub(super) doubt: Option<Doubt>,
    /// Whether it is sure to be changed in some way, although `action` is in doubt.
    pub(super) is_sure_to_change: bool,
    pub(super) differences: Vec<Difference>,
    /// Its place among the priors.
    pub(super) prior: Option<usize>,
    /// The object whose change replaces it, or puts off its reading.
    pub(super) trigger: Option<Object>,
    pub(super) arguments: Value,
    pub(super) attributes: Value,
}

impl Planned {
    fn unchanged(attributes: Value) -> Self {
        Self {
            action: None,
            doubt: None,
            is_sure_to_change: false,
            differences: Vec::new(),
            prior: None,
            trigger: None,
            arguments: Value::object([]),
            attributes,
        }
    }
}

impl<'a> Planner<'a> {
    /// `priors` have been moved.
    pub(super) fn new(
        old: &'a Values<'a>,
        applied: &'a Applied<'a>,
        new: Version<'a>,
        history: &'a dyn History,
        priors: &'a [Prior],
        changed_modules: FxHashSet<Target>,
    ) -> Self {
        Self {
            old,
            applied,
            new,
            history,
            by_address: priors
                .iter()
                .enumerate()
                .map(|(index, prior)| (prior.moved.clone(), index))
                .collect(),
            vague: (0..priors.len())
                .filter(|&index| is_vague(&priors[index].moved))
                .collect(),
            priors,
            imports: Imports::of(new.unit.root()),
            providers: ProviderSettings::default(),
            changed_modules: RefCell::new(changed_modules),
            trusted_modules: RefCell::default(),
            planned: RefCell::default(),
            reads_changed_file: RefCell::default(),
        }
    }

    pub(super) fn plan(&self, values: &Values, object: &Object) -> Rc<Planned> {
        if let Some(known) = self.planned.borrow().get(&object.address) {
            return known.clone();
        }

        // Whatever asks for it meanwhile is on a cycle.
        let on_cycle = Planned::unchanged(Value::symbol(Type::Any, "cycle", Standing::Doubtful));
        self.planned
            .borrow_mut()
            .insert(object.address.clone(), Rc::new(on_cycle));

        let planned = Rc::new(match object.declaration(values).kind() {
            Kind::Module => self.plan_closed_module(values, object),
            Kind::Resource => self.plan_resource(values, object),
            _ => self.plan_reading(values, object),
        });
        self.planned
            .borrow_mut()
            .insert(object.address.clone(), planned.clone());
        planned
    }

    /// Finds the closed modules that change. Says whether all that was planned so far still holds.
    pub(super) fn settle_closed_modules(&self, values: &Values, objects: &[Object]) -> bool {
        for object in objects {
            if object.address.resource.is_none() && self.plan(values, object).action.is_some() {
                let address = object.address.clone();
                self.changed_modules.borrow_mut().insert(address);
            }
        }

        let trusted = self.trusted_modules.borrow();
        self.changed_modules.borrow().is_disjoint(&trusted)
    }

    pub(super) fn plan_in(
        &self,
        values: &Values,
        frame: &Frame,
        block: Declaration,
    ) -> (Object, Rc<Planned>) {
        let object = Object {
            address: address_of(values, frame, block),
            frame: frame.clone(),
            block: block.id,
        };
        let planned = self.plan(values, &object);
        (object, planned)
    }

    /// A stored object that may be the one at this address, though neither is sure to be the other.
    pub(super) fn possible_prior(&self, address: &Target) -> Option<&Prior> {
        let overlaps = |prior: &&Prior| may_overlap(&prior.moved, address);
        if is_vague(address) {
            return self.priors.iter().find(overlaps);
        }
        self.vague
            .iter()
            .map(|&index| &self.priors[index])
            .find(overlaps)
    }
}

impl Symbols for Planner<'_> {
    fn resource(&self, values: &Values, frame: &Frame, block: Declaration) -> Value {
        self.plan_in(values, frame, block).1.attributes.clone()
    }

    fn closed_module(&self, values: &Values, module: InstanceId) -> Value {
        let Some(Object { address, .. }) = closed_module(values, module) else {
            return Value::symbol(Type::Any, "root", Standing::Doubtful);
        };

        match self.by_address.get(&address) {
            Some(&index) if !self.changed_modules.borrow().contains(&address) => {
                self.trusted_modules.borrow_mut().insert(address);
                closed_outputs(&self.priors[index].address)
            }
            _ => Value::symbol(Type::Any, &address, Standing::Doubtful),
        }
    }

    fn may_files_differ(&self) -> bool {
        self.history.has_other_changes()
    }
}
