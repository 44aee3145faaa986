//! What a plan of one version of a unit would do, if another is what was applied.
//!
//! Both are evaluated symbolically, so that a value which only the state has is equal to itself.
//! `applied` gives the old version's resources their values, and `planner` the new one's.

mod answer;
mod applied;
mod arguments;
mod attributes;
mod chain;
mod differences;
mod focus;
mod ignoring;
mod inventory;
mod moves;
mod planner;
mod provider_settings;
mod report;
mod shape;
mod shifts;
mod spelling;
mod state;
mod stateful;
mod ways_out;

pub use answer::{
    Action, Change, Difference, Doubt, DoubtKind, Effect, Link, Obstacle, ObstacleKind, Preview,
    Shift, WayOut,
};
pub use arguments::written_values;
pub use focus::{Extent, Version, calls_impure_function};
pub use state::{State, StateError};

use crate::gap::{Gap, GapReason, GapSubject};
use crate::history::{History, Unchanged};
use applied::Applied;
use focus::Focus;
use iac_model::{Location, Target};
use iac_sema::Values;
use inventory::Object;
use moves::Statement;
use planner::Planner;
use report::{Report, orphans, pending_instances};
use rustc_hash::FxHashSet;
use ways_out::{Matches, Pair};

/// A renamed resource matches its old self only once those that it reads have been matched.
const MAX_MATCHING_ROUNDS: usize = 8;

/// Of each version. A planned object takes some kilobytes.
const MAX_INSTANCES: usize = 50_000;

/// What is compared.
pub struct Question<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
    pub history: &'a dyn History,
    pub state: Option<&'a State>,
    pub extent: Extent,
    /// Tells where the value of a variable of the root is written, outside its declaration.
    pub assigned_at: &'a dyn Fn(&str) -> Option<Location>,
}

/// Plans the step from the old version to the new.
pub fn preview(question: &Question) -> Preview {
    let applied = Applied::new(question.state);
    let old = Values::symbolic(question.old.unit, &applied).with_instances(MAX_INSTANCES);
    let statements = moves::statements(question.new.unit.tree());

    let (mut preview, matches) = question.plan(
        &old,
        &applied,
        &statements,
        &[],
        |planner, values, objects| {
            let mut preview = Report::of(planner, values, objects, question.assigned_at);
            question.add_gaps(&mut preview, &old, values);
            if question.extent != Extent::Whole {
                return (preview, Matches::default());
            }

            preview.obstacles.extend(pending_instances(values));
            preview.shifts = shifts::shifts(&old, values, &preview.changes);
            (preview, matches_in(planner, values, objects))
        },
    );
    if question.extent != Extent::Whole {
        return preview;
    }

    question.add_ways_out(&mut preview, &old, &applied, &statements, matches);
    preview
}

/// What every plan of a unit changes, even right after an apply.
pub fn standing_changes(version: Version) -> Preview {
    let question = Question {
        old: version,
        new: version,
        history: &Unchanged,
        state: None,
        extent: Extent::Impure,
        assigned_at: &|_| None,
    };
    preview(&question)
}

fn matches_in(planner: &Planner, values: &Values, objects: &[Object]) -> Matches {
    let is_created = |object: &&Object| {
        object.address.resource.is_some()
            && planner.plan(values, object).action == Some(Action::Create)
    };
    let created: Vec<&Object> = objects.iter().filter(is_created).collect();
    ways_out::matches(planner, values, &orphans(planner, objects), &created)
}

impl Question<'_> {
    fn plan<T>(
        &self,
        old: &Values,
        applied: &Applied,
        statements: &[Statement],
        supposed_moves: &[Pair],
        read: impl FnOnce(&Planner, &Values, &[Object]) -> T,
    ) -> T {
        let focus = Focus::new(self.extent, self.old, self.new);
        let mut priors = applied.priors(old, &focus);
        moves::apply(
            self.new.unit.tree(),
            statements,
            supposed_moves,
            &mut priors,
        );

        // A closed module may be fed from its own outputs, so those cannot wait for its plan. They
        // are taken to stay, and all is planned again for as long as that turns out wrong.
        let mut changed = FxHashSet::default();
        loop {
            let planner = Planner::new(old, applied, self.new, self.history, &priors, changed);
            let values = Values::symbolic(self.new.unit, &planner).with_instances(MAX_INSTANCES);
            let objects = inventory::objects(&values, |scope, block| focus.has_new(scope, block));

            if planner.settle_closed_modules(&values, &objects) {
                return read(&planner, &values, &objects);
            }
            changed = planner.changed_modules.take();
        }
    }

    fn add_gaps(&self, preview: &mut Preview, old: &Values, new: &Values) {
        let old_version = crate::changes::Version {
            graph: self.old.graph,
            values: old,
        };
        let new_version = crate::changes::Version {
            graph: self.new.graph,
            values: new,
        };
        preview.incomplete.extend(crate::changes::blind_spots(
            old_version,
            new_version,
            self.history,
        ));

        for tree in [new.tree, old.tree] {
            for scope in tree.ids().map(|id| tree.scope(id)) {
                let subject = GapSubject::module(scope.address());
                if let Err(reason) = &scope.module
                    && !preview.incomplete.iter().any(|gap| gap.subject == subject)
                {
                    let is_old = std::ptr::eq(tree, old.tree) && reason.is_remote();
                    let reason = if is_old {
                        GapReason::EarlierModule
                    } else {
                        GapReason::Module(reason.clone())
                    };
                    preview.incomplete.push(Gap { subject, reason });
                }
            }
        }

        if let Some(limit) = new.passed_limit().or(old.passed_limit()) {
            preview.incomplete.push(Gap {
                subject: GapSubject::Instances,
                reason: GapReason::Limit(limit),
            });
        }
    }

    fn add_ways_out(
        &self,
        preview: &mut Preview,
        old: &Values,
        applied: &Applied,
        written: &[Statement],
        mut matches: Matches,
    ) {
        let tree = self.new.unit.tree();

        let mut pairs = Vec::new();
        for _ in 0..MAX_MATCHING_ROUNDS {
            if matches.pairs.is_empty() {
                break;
            }

            pairs.append(&mut matches.pairs);
            matches = self.plan(old, applied, written, &pairs, matches_in);
        }
        pairs.append(&mut matches.pairs);

        if !pairs.is_empty() {
            preview.ways_out = self.plan(old, applied, written, &[], |planner, _, objects| {
                let stored: Vec<&Target> =
                    planner.priors.iter().map(|prior| &prior.moved).collect();
                let declared: Vec<&Target> = objects.iter().map(|object| &object.address).collect();
                ways_out::moved_blocks(tree, &pairs, &stored, &declared)
            });
        }

        // What may only have been renamed must not be given up with a `removed` block.
        let moved: FxHashSet<&Target> = pairs.iter().map(|(from, _)| from).collect();
        let (mut unmatched, mut uncompared) = (Vec::new(), Vec::new());
        for change in &preview.changes {
            if change.action != Action::Delete || moved.contains(&change.address) {
                continue;
            }

            let resource = change.address.resource.as_ref();
            if resource.is_some_and(|own| matches.crowded_types.contains(&own.address.ty)) {
                uncompared.push(&change.address);
            } else {
                unmatched.push(change.address.clone());
            }
        }

        let removals = ways_out::removed_blocks(tree, unmatched, &uncompared);
        preview.ways_out.extend(removals);

        for ty in matches.crowded_types {
            preview.incomplete.push(Gap {
                subject: GapSubject::Instances,
                reason: GapReason::TooManyToMatch(ty),
            });
        }
    }
}
