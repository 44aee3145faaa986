//! The rules that evaluate: what `validate` or a plan would refuse in the values of a unit.
//!
//! The unit is evaluated with its inputs unknown, and then with each set of values that it is
//! likely to be planned with. `verdict` finds out what a refusal rests on, `placement` where it is
//! shown, and each rule's file words it.

mod case;
mod dropped_key;
mod duplicate_key;
mod ephemeral_value;
mod failed_condition;
mod input_readers;
mod invalid_count;
mod invalid_for_each;
mod invalid_function_argument;
mod invalid_index;
mod invalid_template;
mod missing_file;
mod never_equal;
mod null_value;
mod placement;
mod sensitive_value;
#[cfg(test)]
mod tests;
mod type_mismatch;
mod unknown_attribute;
mod unknown_until_apply;
mod verdict;

pub(super) use dropped_key::finding as dropped_key_finding;
pub(super) use type_mismatch::misfit_finding;

use super::not_analysed;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use case::Case;
use iac_model::{Declaration, Kind, Slot};
use iac_sema::{Inputs, Reason, ScopeId, Unit, Values};
use iac_syntax::{Attribute, Span};
use iac_value::{Fault, Problem, Purpose};
use input_readers::InputReaders;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use verdict::{Judge, SURE};

/// Of variable files that are each tried.
const MAX_INPUT_SETS: usize = 64;

register!(check: Check::Unit(check));

/// The places that have a finding already: the argument, the span, and any span in a template.
type Reported = FxHashSet<(*const Attribute, Span, Option<Span>)>;

fn check(cx: &mut Context) {
    let open = cx.workspace.with_files(cx.unit);
    let planned = planned_units(cx, &open);

    let judge = Judge::new(cx.workspace, &open);
    let mut reported = Reported::default();

    // What a called module does with unknown inputs, it does with known ones too.
    let is_wanted = |scope, _: Declaration| scope == ScopeId::ROOT || planned.is_empty();
    run(cx, &judge, judge.open(), &is_wanted, &mut reported);
    if planned.is_empty() {
        return;
    }

    // What reads no input is the same in every run, so it is worked out and checked once.
    let readers = InputReaders::of(cx.tree, planned[0].inputs().assumed.workspace.is_some());
    for (position, unit) in planned.iter().enumerate() {
        let values = Values::checking(unit, SURE);
        values.borrow_from(judge.open(), |id| readers.has_value_of(id));

        let is_wanted = |scope, block: Declaration| {
            readers.has_block(scope, block) || (position == 0 && scope != ScopeId::ROOT)
        };
        run(cx, &judge, &values, &is_wanted, &mut reported);
    }
}

/// The unit with each set of inputs that tells more than none.
fn planned_units(cx: &mut Context, open: &Unit) -> Vec<Unit> {
    let module = cx.module;
    if module.declarations().len() == 0 || cx.workspace.is_library(module) {
        return Vec::new();
    }

    let has_default = module
        .of_kind(Kind::Variable)
        .any(|variable| variable.get(Slot::Default).is_some());
    let tells_more = |inputs: &Inputs| {
        has_default || !inputs.variables.is_empty() || inputs.assumed.workspace.is_some()
    };

    let mut sets = cx.workspace.input_sets(module);
    sets.retain(tells_more);

    if sets.len() > MAX_INPUT_SETS
        && let Some(variable) = module.of_kind(Kind::Variable).next()
    {
        let message = format!("Only the first {MAX_INPUT_SETS} variable files were tried");
        cx.warning(&not_analysed::RULE, variable.location(), message);
    }

    sets.into_iter()
        .take(MAX_INPUT_SETS)
        .map(|inputs| open.with_inputs(inputs))
        .collect()
}

fn run(
    cx: &mut Context,
    judge: &Judge,
    values: &Values,
    is_wanted: &dyn Fn(ScopeId, Declaration) -> bool,
    reported: &mut Reported,
) {
    // The modules in which a variable fails its validation. No plan gets past that, and whatever
    // else fails with that value would only repeat it.
    let mut stopped = Vec::new();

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
        for block in module
            .of_kind(Kind::Variable)
            .chain(others)
            .filter(|&block| is_wanted(scope, block))
        {
            if block.kind() != Kind::Variable && stopped.last() == Some(&scope) {
                break;
            }
            iac_value::checkpoint();

            for refusal in values.refusals(scope, block) {
                let case = Case {
                    values,
                    scope,
                    block,
                    refusal,
                };
                if case.is_failed_validation() && case.refusal.is_sure {
                    stopped.push(scope);
                }

                if !reported.contains(&case.identity()) && report(cx, judge, &case) {
                    reported.insert(case.identity());
                }
            }

            if values.is_exhausted() {
                let own = values
                    .tree
                    .calls_to(scope)
                    .first()
                    .map_or(block, |call| call.block);
                let message =
                    "Working out the values takes too long, so those from here on were not checked";
                cx.warning(&not_analysed::RULE, own.location(), message);
                return;
            }
        }
    }
}

/// Tells whether the case was worth a finding.
fn report(cx: &mut Context, judge: &Judge, case: &Case) -> bool {
    let Some(verdict) = judge.verdict(case) else {
        return false;
    };
    let Some(mut finding) = word(cx, case) else {
        return true;
    };

    finding.severity = finding.severity.min(verdict.severity);
    finding.assumes_root |= verdict.assumes_root;
    if finding.assumes_root && cx.workspace.is_library(cx.module) {
        return true;
    }

    placement::add_circumstances(&mut finding, case, &verdict);
    placement::relocate(cx, &mut finding, case);
    cx.add(finding);
    true
}

/// The finding for a case, as grave as its kind can be.
fn word(cx: &mut Context, case: &Case) -> Option<Diagnostic> {
    let finding = match &case.refusal.reason {
        Reason::Fault(fault) => return word_fault(cx, case, fault),
        Reason::Misfit(fault) if case.refusal.slot == Slot::Count => {
            invalid_count::misfit(case, fault)
        }
        Reason::Misfit(fault) => type_mismatch::misfit(cx, case, fault),
        Reason::MissingInstanceKey(resource, slot) => {
            invalid_index::missing_key(case, *resource, *slot)
        }
        Reason::NeedlessInstanceKey(resource) => invalid_index::needless_key(case, *resource),
        Reason::Null => null_value::argument(case),
        Reason::NotACount => invalid_count::not_a_count(case),
        Reason::NotIterable(ty) => invalid_for_each::wrong_type(case, ty),
        Reason::NullKey => invalid_for_each::null_key(case),
        Reason::Sensitive => sensitive_value::finding(case),
        Reason::Ephemeral => ephemeral_value::finding(case),
        Reason::UnknownUntilApply(computed) => unknown_until_apply::finding(case, computed),
        Reason::FailedCondition(section, message) => {
            failed_condition::finding(cx, case, *section, message.as_deref())
        }
        Reason::DroppedKey(key) => {
            let argument = case.refusal.argument;
            return dropped_key::finding(argument.value(), &argument.node.name.text, key);
        }
        Reason::FutileComparison(comparison) => never_equal::finding(case, comparison),
    };

    Some(finding)
}

fn word_fault(cx: &mut Context, case: &Case, fault: &Fault) -> Option<Diagnostic> {
    let template = invalid_template::place(case, fault);
    let site = case.site_of(fault, template.as_ref());

    let mut finding = match (&fault.problem, &fault.purpose) {
        (Problem::MissingFile(path), _) => missing_file::finding(case, path)?,
        (
            Problem::MissingVariable(..) | Problem::UnknownFunction(_) | Problem::TemplateSyntax(_),
            _,
        ) => invalid_template::finding(cx, case, fault)?,
        (Problem::DuplicateKey(key), _) => duplicate_key::in_loop(case, key),
        (_, Some(Purpose::Argument { .. } | Purpose::Call(_) | Purpose::Expansion)) => {
            invalid_function_argument::finding(case, &site, fault)
        }
        (Problem::Null, _) => null_value::operand(case, &site, fault),
        (
            _,
            Some(Purpose::Step {
                subject,
                value,
                key: None,
            }),
        ) => unknown_attribute::finding(cx, case, &site, *subject, value),
        (
            _,
            Some(Purpose::Step {
                subject,
                value,
                key: Some(key),
            }),
        ) => invalid_index::finding(cx, case, &site, fault, (*subject, value), key),
        _ => type_mismatch::operand(case, &site, fault),
    };

    if fault.template.is_none() {
        return Some(finding);
    }

    if finding.rule.code != invalid_template::RULE.code {
        finding.message = format!("In the template: {}", finding.message);
        finding.fixes.clear();
    }
    if let Some(place) =
        template.filter(|place| !Arc::ptr_eq(&place.source, &finding.location.source))
    {
        finding.see(place.clone(), "The place in the template");
        finding.echo = Some(place);
    }
    Some(finding)
}
