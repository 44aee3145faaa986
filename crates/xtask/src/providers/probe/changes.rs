//! Which arguments force a replacement, as the provider's own plans show.

use super::states::{add_required, sample, with_computed};
use super::subject::{Path, Subject};
use crate::mock_cloud::Mock;
use crate::providers::plugin::{Config, Plan, Setting, value_at};
use iac_schema::{Change, DraftField};
use std::collections::BTreeMap;

/// If a type cannot be planned with everything set, this many of its fields are tried singly.
const MAX_SINGLES: usize = 120;

/// A provider takes seconds to start again, so a type is given up after this many crashes.
const MAX_CRASHES: usize = 16;

/// To plan one of these, the provider looks it up in its service, unless its name is unknown.
const LOOKED_UP_BY_NAME: [&str; 1] = ["aws_dynamodb_table"];

/// Fields that change along with any other of their type: the keys without which a table is
/// refused, and the switches that make another argument force a replacement.
const COMPANIONS: [(&str, &str); 4] = [
    ("aws_dynamodb_table", "hash_key"),
    ("aws_dynamodb_table", "attribute.name"),
    ("aws_instance", "user_data_replace_on_change"),
    ("aws_spot_instance_request", "user_data_replace_on_change"),
];

/// The plans of one type, and what they have shown so far.
struct Trial<'t, 'a> {
    subject: &'t mut Subject<'a>,
    mock: &'t Mock,
    crashes: usize,
    verdicts: BTreeMap<Path, Change>,
}

/// What a field is set to on one side of a plan.
#[derive(Clone, Copy)]
enum Side {
    Absent,
    Sample(usize),
    Unknown,
}

/// Up, down, and to what only the apply will tell.
const VALUE_STEPS: [(Side, Side); 3] = [
    (Side::Sample(0), Side::Sample(1)),
    (Side::Sample(1), Side::Sample(0)),
    (Side::Sample(0), Side::Unknown),
];

const BLOCK_STEPS: [(Side, Side); 2] = [
    (Side::Absent, Side::Sample(0)),
    (Side::Sample(0), Side::Absent),
];

type Target<'a> = (Path, &'a DraftField);

pub(super) fn learn(subject: &mut Subject, mock: &Mock) -> BTreeMap<Path, Change> {
    let mut targets = subject.fields.clone();
    targets.retain(|(path, field)| path[0] != "timeouts" && !field.is_write_only);
    let (blocks, arguments): (Vec<Target>, Vec<Target>) = targets
        .into_iter()
        .partition(|(_, field)| field.block().is_some());

    let mut trial = Trial {
        subject,
        mock,
        crashes: 0,
        verdicts: BTreeMap::new(),
    };
    let mut is_planned_whole = true;
    for step in VALUE_STEPS {
        is_planned_whole &= trial.take(step, &arguments);
    }

    // Another field's change may be what makes one force a replacement, so each is tried alone.
    let mut singles = Vec::new();
    for target in arguments {
        let may_replace = trial
            .verdicts
            .get(&target.0)
            .is_some_and(|&change| change != Change::Updates);
        if may_replace || (!is_planned_whole && singles.len() < MAX_SINGLES) {
            singles.push((target, &VALUE_STEPS[..]));
        }
    }
    for target in blocks
        .into_iter()
        .filter(|(_, field)| !field.is_required)
        .take(MAX_SINGLES)
    {
        singles.push((target, &BLOCK_STEPS[..]));
    }

    for (target, steps) in singles {
        for &step in steps {
            trial.take(step, std::slice::from_ref(&target));
        }
    }

    // What was seen only with all fields changed at once has not been confirmed.
    if trial.crashes == MAX_CRASHES {
        eprintln!(
            "  {} crashes too often to be planned",
            trial.subject.key(&[])
        );
        trial.verdicts.clear();
    }
    trial.verdicts
}

impl Trial<'_, '_> {
    /// Takes the step with all the targets at once. Gives whether the provider planned it.
    fn take(&mut self, (from, to): (Side, Side), targets: &[Target]) -> bool {
        let block = self.subject.block;
        let applied = config_with(self.subject, targets, from);
        let mut wanted = config_with(self.subject, targets, to);
        if LOOKED_UP_BY_NAME.contains(&self.subject.name) {
            wanted.0.insert("name".into(), Setting::Unknown);
        }

        let Some(plan) = self.plan(&applied, &wanted) else {
            return false;
        };

        let prior = with_computed(&applied, block).to_value(block);
        for (path, _) in targets {
            let is_changed = value_at(&prior, path) != value_at(&plan.planned, path);
            // The provider may hold the two values to be the same.
            if !is_changed {
                continue;
            }

            let change = outcome(&plan, path);

            let verdict = self.verdicts.entry(path.clone()).or_insert(change);
            if *verdict != change {
                *verdict = Change::MayReplace;
            }
        }
        true
    }

    /// `None` also for a plan that called the service, whose real answer might have changed it.
    fn plan(&mut self, applied: &Config, wanted: &Config) -> Option<Plan> {
        if self.crashes == MAX_CRASHES {
            return None;
        }

        let requests_before = self.mock.requests();
        let outcome = self.subject.plan(applied, wanted);
        self.crashes += usize::from(outcome.is_err());

        if self.mock.requests() != requests_before {
            return None;
        }
        outcome.ok()?
    }
}

/// A plan may blame the block around a field, or a field inside a block.
fn outcome(plan: &Plan, path: &[String]) -> Change {
    let is_blamed = |blamed: &Path| blamed.starts_with(path) || path.starts_with(blamed);
    if plan.replace_paths.iter().any(is_blamed) {
        Change::Replaces
    } else {
        Change::Updates
    }
}

fn config_with(subject: &Subject, targets: &[Target], side: Side) -> Config {
    let mut config = Config::default();
    for (path, field) in &subject.fields {
        if COMPANIONS.contains(&(subject.name, &path.join("."))) {
            let variant = usize::from(matches!(side, Side::Sample(1)));
            config.set(path, sample("", field, variant));
        }
    }

    for (path, field) in targets {
        let Some((name, parent)) = path.split_last() else {
            continue;
        };

        let siblings = &mut config.block_at(parent).0;
        match side {
            Side::Absent => None,
            Side::Sample(variant) => siblings.insert(name.clone(), sample(name, field, variant)),
            Side::Unknown => siblings.insert(name.clone(), Setting::Unknown),
        };
    }

    add_required(&mut config, subject.block);
    config
}
