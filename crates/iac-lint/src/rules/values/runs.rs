//! The runs of one check: with the inputs unknown, and then with each set of them.

use super::case::Case;
use super::verdict::{Judge, SURE};
use super::written_files::WrittenFiles;
use super::{placement, wording};
use crate::context::Context;
use crate::rules::not_analysed;
use crate::value_history::{Eventful, History, OtherStates, Readers, RecordedFiles};
use iac_model::{Declaration, Kind, Slot};
use iac_sema::{Inputs, ScopeId, Values};
use iac_workspace::MAX_INPUT_SETS;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::sync::Arc;

/// One check of a folder's values.
struct Runs<'c, 'a, 'j> {
    cx: &'c mut Context<'a>,
    judge: &'c Judge<'j>,
    /// The refusals that have a finding already.
    reported: FxHashSet<super::case::Identity>,
    eventful: Eventful,
    has_left_out_blocks: bool,
    /// Whether a budget is spent, and that is reported.
    is_cut_short: bool,
    /// `None` until a finding needs to know.
    is_library: Option<bool>,
}

pub(super) fn check(cx: &mut Context) {
    if cx.skips_values {
        return;
    }

    let files = Arc::new(RecordedFiles::new(cx.workspace.files_for(cx.folder)));
    let open = cx.unit.with(Inputs::default(), files.clone());
    let input_sets = input_sets(cx);

    let other_states = OtherStates::of(cx.unit);
    let tree = cx.tree;
    let history = cx.value_history.clone();
    let stale = history
        .as_ref()
        .and_then(|history| history.stale(tree, &input_sets, &other_states, &files));
    let is_stale =
        |scope, block: Declaration| stale.as_ref().is_none_or(|stale| stale.has(scope, block));

    let judge = Judge::new(cx.workspace, &open);
    let mut runs = Runs {
        cx,
        judge: &judge,
        reported: FxHashSet::default(),
        eventful: Eventful::default(),
        has_left_out_blocks: false,
        is_cut_short: false,
        is_library: None,
    };

    // What a called module does with unknown inputs, it does with known ones too. Only its
    // variables are validated even where it has no instance.
    runs.run(judge.open(), &|scope, block| {
        let is_due =
            scope == ScopeId::ROOT || input_sets.is_empty() || block.kind() == Kind::Variable;
        is_due && is_stale(scope, block)
    });

    if let Some(first) = input_sets.first() {
        // What reads no input is the same in every run, so it is worked out and checked once.
        let readers = Readers::of_inputs(tree, first.assumed.workspace.is_some());

        for (position, inputs) in input_sets.iter().enumerate() {
            let unit = open.with_inputs(inputs.clone());
            let values = Values::checking(&unit, SURE);
            values.borrow_from(judge.open(), |id| readers.has_value_of(id));

            runs.run(&values, &|scope, block| {
                let is_new =
                    (position == 0 && scope != ScopeId::ROOT) || readers.has_block(scope, block);
                is_new && is_stale(scope, block)
            });

            judge.budget.charge(&values);
            if runs.is_cut_short {
                break;
            }
        }
    }

    let Runs {
        eventful,
        has_left_out_blocks,
        ..
    } = runs;
    let history = History {
        tree: tree.clone(),
        input_sets,
        files: files.answers().clone(),
        other_states,
        eventful,
    };
    cx.value_history = (!has_left_out_blocks).then(|| Arc::new(history));
}

/// Each set of inputs that tells more than none.
fn input_sets(cx: &mut Context) -> Vec<Inputs> {
    let module = cx.module;
    if module.declarations().len() == 0 || cx.workspace.is_library(module) {
        return Vec::new();
    }

    let has_default = module
        .of_kind(Kind::Variable)
        .any(|variable| variable.get(Slot::Default).is_some());
    let mut sets = cx.workspace.input_sets(module);
    sets.retain(|inputs| {
        has_default || !inputs.variables.is_empty() || inputs.assumed.workspace.is_some()
    });

    if sets.len() > MAX_INPUT_SETS
        && let Some(variable) = module.of_kind(Kind::Variable).next()
    {
        let message = format!("Only the first {MAX_INPUT_SETS} variable files were tried");
        cx.warning(&not_analysed::RULE, variable.location(), message);
    }

    sets.truncate(MAX_INPUT_SETS);
    sets
}

impl Runs<'_, '_, '_> {
    fn run(&mut self, values: &Values, is_wanted: &dyn Fn(ScopeId, Declaration) -> bool) {
        // The modules in which a variable fails its validation. No plan gets past that, and
        // whatever else fails with that value would only repeat it.
        let mut stopped = Vec::new();
        let written_files = OnceCell::new();

        for (scope, module) in values.tree.modules() {
            if values
                .tree
                .ancestry(scope)
                .any(|outer| stopped.contains(&outer))
            {
                continue;
            }

            let others = module
                .declarations()
                .filter(|block| block.kind() != Kind::Variable);
            for block in module.of_kind(Kind::Variable).chain(others) {
                if block.kind() != Kind::Variable && stopped.last() == Some(&scope) {
                    break;
                }
                if !is_wanted(scope, block) {
                    continue;
                }

                let was_limited = values.passed_limit().is_some();
                if self.check_block(values, scope, block, &written_files) {
                    stopped.push(scope);
                    self.has_left_out_blocks = true;
                }
                if values.is_exhausted() || self.judge.budget.is_exhausted() {
                    self.is_cut_short = true;
                    let message = "Working out the values takes too long, so those from here on were not checked";
                    return self.report_limit(scope, block, message);
                }
                if !was_limited && values.passed_limit().is_some() {
                    let message = "This has too many instances or too large a value, so only its types were checked";
                    self.report_limit(scope, block, message);
                }
            }
        }
    }

    /// Tells whether the block is a variable that is sure to fail its validation.
    fn check_block(
        &mut self,
        values: &Values,
        scope: ScopeId,
        block: Declaration,
        written_files: &OnceCell<WrittenFiles>,
    ) -> bool {
        iac_value::checkpoint();

        let mut fails_validation = false;
        for refusal in values.refusals(scope, block) {
            let prefix = values.tree.scope(scope).prefix.clone();
            self.eventful
                .entry(prefix)
                .or_default()
                .insert(block.address().clone());

            let case = Case {
                values,
                scope,
                block,
                refusal,
                written_files,
            };
            fails_validation |= case.is_failed_validation() && case.refusal.is_sure;

            if !self.reported.contains(&case.identity()) && self.report(&case) {
                self.reported.insert(case.identity());
            }
        }
        fails_validation
    }

    /// Tells whether the case is dealt with, so that no later run need bring it up.
    fn report(&mut self, case: &Case) -> bool {
        let cx = &mut *self.cx;
        let Some(verdict) = self.judge.verdict(case) else {
            return false;
        };
        let Some(mut finding) = wording::finding(cx, case) else {
            return true;
        };

        finding.severity = finding.severity.min(verdict.severity);
        finding.assumes_root |= verdict.assumes_root;
        if finding.assumes_root
            && *self
                .is_library
                .get_or_insert_with(|| cx.workspace.is_library(cx.module))
        {
            return true;
        }

        placement::add_circumstances(&mut finding, case, &verdict);
        placement::relocate(cx, &mut finding, case);
        cx.add(finding);
        true
    }

    fn report_limit(&mut self, scope: ScopeId, block: Declaration, message: &str) {
        not_analysed::report_at(self.cx, scope, block, message);
        self.has_left_out_blocks = true;
    }
}
