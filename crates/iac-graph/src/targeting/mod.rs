//! What a targeted plan takes. The rules are in `fixtures/target/README.md`; comments cite them by
//! number.

mod answer;
mod chains;
mod destroy;
mod gaps;
mod modes;
mod notes;
mod request;
mod selectors;
mod suggestions;
mod whole;

pub use answer::{
    Affected, ClosedModule, Impact, Mode, Note, Unaddressed, UnknownInstances, Unmatched,
};
pub use selectors::{BlockTargets, Widening, matching_targets, targets_for};
pub use whole::{WholeGraph, dependencies_among, whole_graph};

use crate::graph::Graph;
use chains::Outcome;
use iac_sema::{Keep, Narrowing, Values};
use request::Request;

/// What a plan with these targets takes. `values` are those of the whole unit.
pub fn impact(
    graph: &Graph,
    values: &Values,
    mode: Mode,
    blocks: BlockTargets,
    widening: Widening,
) -> Impact {
    let (targets, mut notes) = blocks.settle(mode, widening);
    notes.truncate(notes::MAX_NOTES);
    let targets = &targets;

    // Rule 28: a resource of which only some instances are planned shows only those to its readers.
    let narrowing = Narrowing::new(
        targets,
        if mode == Mode::Exclude {
            Keep::Others
        } else {
            Keep::Selected
        },
    );
    let targeted = Values::targeted(values.unit, &narrowing);

    let whole = Request::new(graph, values, mode, targets);
    let request = match mode {
        Mode::Target | Mode::Exclude if whole.selects_partly() => whole.with_values(&targeted),
        _ => whole.with_values(values),
    };

    let mut outcome = match mode {
        Mode::Target => modes::target(&request),
        Mode::Destroy => destroy::destroy(&request),
        Mode::Exclude => modes::exclude(&request),
    };
    if mode == Mode::Target && targeted.was_narrowed() {
        mark_narrowed(&mut outcome, &whole);
    }

    notes.extend(notes::notes(&request, &outcome));
    let explained = match mode {
        Mode::Exclude => &outcome.excluded,
        Mode::Target | Mode::Destroy => &outcome.resources,
    };

    Impact {
        mode,
        assumed: values.unit.inputs().assumed.clone(),
        closed: outcome.reached.closed_modules(graph, explained),
        engine: graph.tree.root().engine,
        root: graph.tree.root().run_folder().to_owned(),
        targets: targets.to_vec(),
        notes,
        incomplete: gaps::gaps(graph, request.values, mode, &outcome.reached),
        unmatched: suggestions::unmatched(graph, &request.unmatched),
        resources: outcome.resources,
        excluded: outcome.excluded,
        outputs: outcome.outputs,
    }
}

/// Instances in the state are read although they are not planned, so a block may get more than it
/// does from an empty state.
fn mark_narrowed(outcome: &mut Outcome, whole: &Request) {
    for resource in &mut outcome.resources {
        let Ok(narrowed) = &resource.instances else {
            continue;
        };

        let with_state = whole.addresses(resource.node, whole.planned_instances(resource.node));
        resource.depends_on_state = with_state.as_ref() != Ok(narrowed);
    }
}
