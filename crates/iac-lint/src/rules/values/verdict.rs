//! What a refusal rests on, and so how grave it is. The same declaration is checked again with
//! less taken for known: what is still refused does not rest on what was taken away.

use super::case::Case;
use crate::check_budget::CheckBudget;
use crate::rule::Severity;
use iac_model::{Declaration, Location, Slot};
use iac_sema::{BreachKind, Inputs, Reason, ScopeId, Stage, Trust, Unit, Values, Vantage, Witness};
use iac_value::{Cause, Problem, Type, Value};
use iac_workspace::Workspace;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};

/// How often a declaration is checked again to find the variables behind its refusals.
const MAX_TRIALS: usize = 2000;

/// Only schemas that are sure to be the right ones.
const EXACT: Vantage = Vantage {
    lowest_trust: Trust::Settled,
    ..Vantage::FULL
};

/// One run with exact schemas for each end of the range of allowed provider versions, and for
/// the version that would be installed.
struct ExactRuns<'a>([Values<'a>; 3]);

/// For a run of which only what is sure counts.
pub(super) const SURE: Vantage = Vantage {
    includes_doubts: false,
    ..Vantage::FULL
};

/// The runs that refusals are put to.
pub(super) struct Judge<'a> {
    workspace: &'a Workspace,
    /// With every input unknown.
    unit: &'a Unit,
    open: Values<'a>,
    exact: ExactRuns<'a>,
    validate: ExactRuns<'a>,
    /// The same, with the embedded schemas too.
    validate_with_embedded: Values<'a>,
    /// With the values that every plan gets.
    automatic: OnceCell<Unit>,
    /// By the outermost call, the run in which that module's inputs are unknown.
    alone: RefCell<FxHashMap<ScopeId, Values<'a>>>,
    trials: Cell<usize>,
    pub(super) budget: CheckBudget,
}

pub(super) struct Verdict<'a> {
    pub(super) severity: Severity,
    /// It is found only with embedded schemas that may not be exact, or not in every version.
    pub(super) rests_on_embedded_schema: bool,
    pub(super) assumes_root: bool,
    /// The variables of the root whose values bring it about.
    pub(super) variables: Vec<Given<'a>>,
    pub(super) workspace: Option<&'a str>,
}

/// A variable of the root, and where its value is written.
pub(super) struct Given<'a> {
    pub(super) variable: Declaration<'a>,
    /// `None` for a value from the environment.
    pub(super) place: Option<Location>,
    pub(super) is_default: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(workspace: &'a Workspace, unit: &'a Unit) -> Self {
        let validating = Vantage {
            stage: Stage::Validate,
            ..Vantage::FULL
        };

        Self {
            workspace,
            unit,
            open: Values::checking(unit, Vantage::FULL),
            exact: ExactRuns::new(unit, Stage::Plan),
            validate: ExactRuns::new(unit, Stage::Validate),
            validate_with_embedded: Values::checking(unit, validating),
            automatic: OnceCell::new(),
            alone: RefCell::default(),
            trials: Cell::new(0),
            budget: CheckBudget::default(),
        }
    }

    /// The run in which every input is unknown.
    pub(super) fn open(&self) -> &Values<'a> {
        &self.open
    }

    /// Puts a case to exact runs that are made for it alone.
    fn meet_exactly(&self, unit: &Unit, case: &Case) -> Option<bool> {
        let runs = ExactRuns::new(unit, Stage::Plan);
        let found = runs.meet(case);

        runs.0.iter().for_each(|run| self.budget.charge(run));
        found
    }

    /// `None` if the refusal is not worth a finding in this folder.
    pub(super) fn verdict<'c>(&self, case: &Case<'c>) -> Option<Verdict<'c>> {
        let is_open = std::ptr::eq(case.values.unit, self.unit);
        let is_root = case.scope == ScopeId::ROOT;

        // These are worth a word only where they are written, or for a likely slip.
        let is_of_no_interest = match &case.refusal.reason {
            Reason::DroppedKey(key) if key.meant.is_none() => {
                !is_root || key.written_span(case.written()).is_none()
            }
            Reason::FutileComparison(_) => !is_root || !is_open,
            _ => false,
        };
        if is_of_no_interest {
            return None;
        }

        if !case.refusal.is_sure {
            if is_open && is_root {
                return self.in_doubt(case);
            }

            // `validate` tries the inputs of a call, whether or not it has instances.
            if !case.is_failed_validation() {
                return None;
            }
        }

        if !is_root && self.is_found_alone(case) {
            return None;
        }

        if is_open || case.is_met_by(&self.open) == Some(case.refusal.is_sure) {
            let exact = self.exact.meet(case);
            let is_proven = exact == Some(true) || self.validate.meet(case) == Some(true);
            return Some(Verdict::new(is_proven, exact.is_none()));
        }
        Some(self.with_inputs(case))
    }

    /// For what only some runs meet. A wrong type is wrong in each run that gets that far.
    fn in_doubt<'c>(&self, case: &Case<'c>) -> Option<Verdict<'c>> {
        if self.validate.meet(case) == Some(true) {
            return Some(Verdict::new(true, false));
        }

        // Instances that are unknown have the type of a list or a map, though they make a tuple or an
        // object. `validate` gives them none, so it has the last word where that matters.
        let is_of_types = match &case.refusal.reason {
            Reason::FutileComparison(_) => case.is_met_by(&self.validate_with_embedded).is_some(),
            Reason::Fault(fault) if matches!(fault.problem, Problem::BadArgument(_)) => false,
            Reason::Fault(fault) | Reason::Misfit(fault) => fault.is_of_types(),
            Reason::Null | Reason::FailedCondition(..) => false,
            Reason::ProviderRule(breach) => matches!(breach.kind, BreachKind::Value(..)),
            _ => true,
        };
        let is_likely = is_of_types || case.is_met_by(&self.validate_with_embedded) == Some(true);
        is_likely.then(|| Verdict::new(false, self.exact.meet(case).is_none()))
    }

    /// Whether the check of a called module's own folder reports it.
    fn is_found_alone(&self, case: &Case) -> bool {
        let calls = self.unit.tree().calls_to(case.scope);
        let outermost = calls.first().map_or(case.scope, |call| call.callee);
        let new_run = || {
            let alone = Some(outermost);
            Values::checking(
                self.unit,
                Vantage {
                    alone,
                    ..Vantage::FULL
                },
            )
        };

        // Where a relative path leads, only the root can tell.
        if matches!(&case.refusal.reason, Reason::Fault(fault) if matches!(fault.problem, Problem::MissingFile(_)))
        {
            let alone = new_run();
            return case.is_met_by(&alone) == Some(true) && alone.used_module_path();
        }

        let mut runs = self.alone.borrow_mut();
        let found = case.is_met_by(runs.entry(outermost).or_insert_with(new_run));
        match case.refusal.reason {
            Reason::FailedCondition(..) | Reason::DroppedKey(_) => found.is_some(),
            _ => found == Some(true),
        }
    }

    fn with_inputs<'c>(&self, case: &Case<'c>) -> Verdict<'c> {
        let unit = case.values.unit;
        let automatic = self.automatic.get_or_init(|| {
            self.unit
                .with_inputs(self.workspace.automatic_inputs(self.unit.root()))
        });
        let is_proven = self.meet_exactly(automatic, case) == Some(true);

        let fresh = Values::checking(unit, Vantage::FULL);
        case.is_met_by(&fresh);
        self.budget.charge(&fresh);

        let mut variables = Vec::new();
        for variable in fresh.used_variables() {
            if self.needs(case, |inputs| forget(inputs, variable)) {
                variables.push(self.given(unit.inputs(), variable));
            }
        }

        let mut workspace = fresh.used_workspace();
        if workspace.is_some() && !self.needs(case, |inputs| inputs.assumed.workspace = None) {
            workspace = None;
        }

        Verdict {
            assumes_root: true,
            variables,
            workspace,
            ..Verdict::new(is_proven, self.meet_exactly(unit, case).is_none())
        }
    }

    /// Whether the refusal is no longer sure once the inputs are changed.
    fn needs(&self, case: &Case, change: impl FnOnce(&mut Inputs)) -> bool {
        self.trials.set(self.trials.get() + 1);
        if self.trials.get() > MAX_TRIALS || self.budget.is_exhausted() {
            return false;
        }

        let mut inputs = case.values.unit.inputs().clone();
        change(&mut inputs);

        let unit = self.unit.with_inputs(inputs);
        let trial = Values::checking(&unit, Vantage::FULL);
        let found = case.is_met_by(&trial);

        self.budget.charge(&trial);
        found != Some(case.refusal.is_sure)
    }

    fn given<'c>(&self, inputs: &Inputs, variable: Declaration<'c>) -> Given<'c> {
        let is_default = !inputs.variables.contains_key(variable.name());
        let place = if is_default {
            variable
                .get(Slot::Default)
                .map(|default| default.value().location())
        } else {
            self.workspace.assigned_at(inputs, variable.name())
        };

        Given {
            variable,
            place,
            is_default,
        }
    }
}

impl<'a> ExactRuns<'a> {
    fn new(unit: &'a Unit, stage: Stage) -> Self {
        let run = |witness| {
            Values::checking(
                unit,
                Vantage {
                    stage,
                    witness,
                    ..EXACT
                },
            )
        };
        Self([Witness::Primary, Witness::Oldest, Witness::Newest].map(run))
    }

    /// As [`Case::is_met_by`], for all of them.
    fn meet(&self, case: &Case) -> Option<bool> {
        let mut is_sure = true;
        for run in &self.0 {
            is_sure &= case.is_met_by(run)?;
        }
        Some(is_sure)
    }
}

impl Verdict<'_> {
    fn new(is_proven: bool, is_unseen_without_schema: bool) -> Self {
        Self {
            severity: Severity::error_if(is_proven),
            rests_on_embedded_schema: !is_proven && is_unseen_without_schema,
            assumes_root: false,
            variables: Vec::new(),
            workspace: None,
        }
    }
}

fn forget(inputs: &mut Inputs, variable: Declaration) {
    let unknown = Value::unknown(Type::Any, Cause::NoValue(variable.name().into()));
    inputs.variables.insert(variable.name().into(), unknown);
}
