//! Two blocks, or two instances of one, that claim the same setting of a remote object.
//!
//! `table` says what can be claimed, `objects` which object is meant, `claims` what an instance
//! claims, and `matching` which claims overlap.

mod candidates;
pub(crate) mod claims;
mod families;
pub(crate) mod family;
pub(crate) mod matching;
mod naming;
pub(crate) mod objects;
mod page;
mod report;
mod split;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub(crate) use page::claims_section;

use crate::check_budget::CheckBudget;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::{Check, register};
use crate::rule::Reach;
use crate::rules::not_analysed;
use candidates::Entrants;
use claims::Reader;
use family::{Family, Verdict};
use iac_model::{Declaration, DeclarationId};
use iac_sema::{Inputs, ScopeId, Values};
use iac_workspace::MAX_INPUT_SETS;
use iac_workspace::Workspace;
use matching::{Fight, Standard};
use objects::Objects;
use rustc_hash::FxHashSet;
use std::path::Path;

register!(check: Check::Unit(check));

/// The fights of the unit in `folder` over the kinds of setting that a block could claim, whether
/// or not it has a part in them. It may be of a called module.
pub fn fights_of(workspace: &Workspace, folder: &Path, block: Declaration) -> Vec<Diagnostic> {
    let (folder, settings) = (workspace.folder(folder), workspace.settings(folder));
    let unit = workspace.module_unit(&folder.path);
    let values = Values::new(&unit);
    let mut cx = Context::new(workspace, &folder, &settings, &unit, &values);

    let mut contests = candidates::entrants(&unit, unit.tree());
    contests.retain(|entrants| {
        let mut blocks = entrants.blocks.iter();
        blocks.any(|entrant| entrant.block.location() == block.location())
    });

    cx.collect(Reach::Unit, |cx| check_contests(cx, &contests))
}

fn check(cx: &mut Context) {
    if !cx.skips_values {
        let contests = candidates::entrants(cx.unit, cx.tree);
        check_contests(cx, &contests);
    }
}

/// One check of a folder's fights.
struct Runs<'c, 'a> {
    cx: &'c mut Context<'a>,
    is_library: bool,
    /// By code, and by the block and the inline argument that hold the setting.
    reported: FxHashSet<(&'static str, ScopeId, DeclarationId, Option<&'static str>)>,
    budget: CheckBudget,
}

/// What a run takes its module for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its inputs are unknown, and only what holds for all of them counts. Callers judge the rest.
    Called,
    Root,
}

fn check_contests<'a>(cx: &mut Context<'a>, contests: &[Entrants<'a>]) {
    if contests.is_empty() {
        return;
    }

    let (workspace, module) = (cx.workspace, cx.module);
    let mut runs = Runs {
        cx,
        is_library: workspace.is_library(module),
        reported: FxHashSet::default(),
        budget: CheckBudget::default(),
    };

    let is_of_tags = |entrants: &&Entrants| matches!(entrants.family.verdict, Verdict::OfTags(_));
    let (of_tags, others): (Vec<_>, Vec<_>) = contests.iter().partition(is_of_tags);
    if workspace.is_surely_root(module.run_folder()) {
        runs.run(Inputs::default(), Role::Called, &of_tags);
    } else {
        runs.run(
            Inputs::default(),
            Role::Called,
            &[of_tags, others.clone()].concat(),
        );
    }

    if others.is_empty() || runs.is_library {
        return;
    }
    for inputs in workspace
        .input_sets(module)
        .into_iter()
        .take(MAX_INPUT_SETS)
    {
        if !runs.run(inputs, Role::Root, &others) {
            break;
        }
    }
}

impl<'a> Runs<'_, 'a> {
    /// Says whether other inputs could show more.
    fn run(&mut self, inputs: Inputs, role: Role, contests: &[&Entrants<'a>]) -> bool {
        let unit = self.cx.unit.with_inputs(inputs);
        let objects = Objects::default();
        let values = Values::symbolic(&unit, &objects);

        for entrants in contests {
            let reader = Reader {
                values: &values,
                objects: &objects,
                contest: entrants.contest,
            };

            let mut claims = Vec::new();
            for &entrant in &entrants.blocks {
                reader.add_claims(entrant, &mut claims);
            }

            let standard = match entrants.family.verdict {
                Verdict::Effect(_) => Standard::Strict,
                Verdict::OfTags(_) => Standard::AnyPart,
            };
            for fight in matching::fights(&reader, standard, claims) {
                self.report(&values, entrants.family, &fight, role);
            }
        }
        self.budget.charge(&values);
        if values.is_exhausted() || self.budget.is_exhausted() {
            if let Some(entrant) = contests.iter().find_map(|entrants| entrants.blocks.first()) {
                let message = "Working out the values takes too long, so some fights may be missed";
                not_analysed::report_at(self.cx, entrant.scope, entrant.block, message);
            }
            return false;
        }

        !values.used_variables().is_empty()
    }

    fn report(&mut self, values: &Values, family: &Family, fight: &Fight<'a>, role: Role) {
        let effect = match family.verdict {
            Verdict::Effect(effect) => effect,
            Verdict::OfTags(report) => return report(self.cx, values, fight),
        };
        if role == Role::Called && fight.is_conditional {
            return;
        }

        let holder = &fight.holder;
        let inline = holder.claimant.inline_argument();
        if self
            .reported
            .insert((family.rule.code, holder.scope, holder.block.id, inline))
        {
            let mut finding = report::finding(
                self.cx,
                values,
                fight,
                (family.rule, effect),
                self.is_library,
            );
            finding.assumes_root = role == Role::Root;
            self.cx.add(finding);
        }
    }
}
