//! Working out all that the flags ask about, before any of it is printed.

use super::selection::select;
use crate::cli::arguments::TargetOptions;
use crate::cli::root::ChosenRoot;
use crate::cli::terminal::WorkingFolder;
use anyhow::Result;
use iac_graph::{Affected, Impact, Mode, PlannedChange, Unmatched, Widening, explain_plan, impact};
use iac_model::Target;
use iac_sema::Values;
use iac_wording::Shell;
use iac_workspace::read_json;
use std::collections::BTreeSet;

/// The answer, with what further flags add to it.
pub(super) struct Findings {
    pub(super) impact: Impact,
    /// The command that runs this plan.
    pub(super) command: String,
    /// Whether a pattern or a file chose nothing.
    pub(super) has_empty_selector: bool,
    /// With `--changed-since`, the addresses that exist only in the earlier version.
    pub(super) removed: Option<BTreeSet<String>>,
    pub(super) why: Option<Why>,
    /// With `--plan`.
    pub(super) changes: Option<Vec<PlannedChange>>,
    /// Whether that plan itself may lack changes.
    pub(super) is_plan_partial: bool,
}

/// What `--why` asks about.
pub(super) struct Why {
    pub(super) target: Target,
    /// The place in [`Impact::explained`] of the nearest block that it names.
    place: Option<usize>,
    unmatched: Vec<Unmatched>,
}

impl Findings {
    pub(super) fn gather(
        chosen: &ChosenRoot,
        options: &TargetOptions,
        here: &WorkingFolder,
    ) -> Result<Self> {
        let values = Values::new(&chosen.planned.unit);
        let selection = select(chosen, &values, options, here)?;
        let graph = chosen.root.graph();
        let mut impact = impact(
            graph,
            &values,
            mode(options),
            selection.blocks,
            Widening::Allowed,
        );

        let mut removed = None;
        if let Some(changes) = selection.changes {
            // What was removed is in the state, and so it is no mistake to target it.
            impact
                .unmatched
                .retain(|unmatched| !changes.explains(&unmatched.address));
            impact.incomplete.extend(changes.incomplete);
            removed = Some(changes.removed);
        }

        let mut changes = None;
        let mut is_plan_partial = false;
        if let Some(path) = &options.plan {
            let plan = read_json(path, "show -json PLAN", |json| explain_plan(json, &impact))?;
            is_plan_partial = !plan.incomplete.is_empty();
            impact.incomplete.extend(plan.incomplete);
            changes = Some(plan.changes);
        }

        let mut why = None;
        if let Some(address) = &options.why {
            let target = chosen.parse(address)?;
            let planned = changes.as_deref().unwrap_or_default();
            why = Some(Why::find(target, chosen, &values, &impact, planned));
        }

        let command = iac_ide::targeting::command(
            &chosen.workspace,
            &chosen.root,
            &impact,
            options.shell.unwrap_or_else(Shell::from_environment),
            &chosen.variable_flags(),
        );

        Ok(Self {
            impact,
            command,
            has_empty_selector: selection.has_empty_selector,
            removed,
            why,
            changes,
            is_plan_partial,
        })
    }

    /// Whether anything was understood of the question. "Nothing else" would mislead if not.
    pub(super) fn has_answer(&self) -> bool {
        let impact = &self.impact;
        if impact.targets.is_empty() {
            return !self.has_empty_selector;
        }

        impact.mode == Mode::Exclude || impact.unmatched.len() < impact.targets.len()
    }

    /// The addresses that name no block, that of `--why` included.
    pub(super) fn unmatched(&self) -> impl Iterator<Item = &Unmatched> {
        let asked_why = self.why.iter().flat_map(|why| &why.unmatched);
        self.impact.unmatched.iter().chain(asked_why)
    }
}

impl Why {
    fn find(
        target: Target,
        chosen: &ChosenRoot,
        values: &Values,
        answer: &Impact,
        planned: &[PlannedChange],
    ) -> Self {
        let block = target.without_keys();
        let address = block.to_string();
        let inside = format!("{address}.");
        let place = answer
            .explained()
            .iter()
            .position(|listed| listed.address == address || listed.address.starts_with(&inside));

        // A plan may hold objects that are only in the state.
        let is_planned = planned.iter().any(|change| change.is_within(&target));
        let mut unmatched = Vec::new();
        if place.is_none() && !is_planned {
            let (graph, blocks) = (chosen.root.graph(), vec![block].into());
            unmatched = impact(graph, values, Mode::Target, blocks, Widening::Refused).unmatched;
        }

        Self {
            target,
            place,
            unmatched,
        }
    }

    /// From a requested block to this one. It is empty if this one does not come along.
    pub(super) fn chain<'a>(&self, impact: &'a Impact) -> Vec<&'a Affected> {
        match self.place {
            Some(place) => impact.chain(place),
            None => Vec::new(),
        }
    }
}

fn mode(options: &TargetOptions) -> Mode {
    if options.destroy {
        Mode::Destroy
    } else if options.exclude {
        Mode::Exclude
    } else {
        Mode::Target
    }
}
