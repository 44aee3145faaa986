//! Where a finding is shown, and what it says of the run in which it holds.

use super::case::Case;
use super::verdict::{Given, Verdict};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use iac_sema::Reason;
use iac_syntax::printable;

const MAX_VARIABLES_NAMED: usize = 3;

/// Names the instance, the values and the schema that the finding rests on.
pub(super) fn add_circumstances(finding: &mut Diagnostic, case: &Case, verdict: &Verdict) {
    let mut circumstances = Vec::new();
    circumstances.extend(instance(case).map(|address| format!("in `{address}`")));

    let mut values = Vec::new();
    for given in verdict.variables.iter().take(MAX_VARIABLES_NAMED) {
        values.push(origin_of(given));

        if let Some(place) = given
            .place
            .clone()
            .filter(|place| *place != finding.location)
        {
            finding.see(
                place,
                format!("`{}` gets its value here", given.variable.address()),
            );
        }
    }
    if verdict.variables.len() > MAX_VARIABLES_NAMED {
        values.push("other values".to_owned());
    }
    if !values.is_empty() {
        circumstances.push(format!("with {}", values.join(" and ")));
    } else if verdict.assumes_root && verdict.workspace.is_none() {
        circumstances.push("with the values that the variables have here".to_owned());
    }

    circumstances.extend(
        verdict
            .workspace
            .map(|name| format!("in the workspace `{name}`")),
    );
    if verdict.rests_on_embedded_schema {
        circumstances.push(going_by(case));
    }

    if !circumstances.is_empty() {
        finding.message += &format!(" ({})", printable(&circumstances.join(", ")));
    }
}

/// Names the embedded release that a finding rests on. One about what is read from another block
/// may rest on any of the unit's providers.
fn going_by(case: &Case) -> String {
    let is_about_own_block = matches!(
        case.refusal.reason,
        Reason::ProviderRule(_) | Reason::Misfit(_) | Reason::Null
    );
    let read = case
        .declaration_behind(case.refusal.span)
        .filter(|source| source.kind().is_typed());
    let is_of_other_state = read.map_or(
        case.values.used_other_state() && !is_about_own_block,
        |source| source.is_remote_state(),
    );
    if is_of_other_state {
        return "going by the outputs of the root that writes the state".to_owned();
    }

    let block = if is_about_own_block && case.block.kind().is_typed() {
        Some(case.block)
    } else {
        read
    };

    let schemas = case.values.unit.schemas(case.scope);
    match block.and_then(|block| schemas.releases(&iac_sema::provider_name(block)?)) {
        Some(releases) => format!("going by {}", crate::describe::release(releases.primary)),
        None => "going by the embedded provider schema".to_owned(),
    }
}

fn origin_of(given: &Given) -> String {
    let address = given.variable.address();

    match &given.place {
        _ if given.is_default => format!("the default of `{address}`"),
        Some(place) => {
            let file = iac_sema::relative_path(given.variable.module.run_folder(), place.path());
            format!("`{address}` from {file}")
        }
        None => format!("`{address}` from the environment"),
    }
}

/// The instance in which the refusal was met, where another might do better.
fn instance(case: &Case) -> Option<String> {
    let prefix = case.values.prefix(case.refusal.module);
    let holds_for_all = match &case.refusal.reason {
        Reason::Fault(fault) | Reason::Misfit(fault) => fault.is_of_types() && !fault.is_certain,
        _ => false,
    };

    match &case.refusal.key {
        Some(key) if !holds_for_all => Some(format!("{prefix}{}{key}", case.block.address())),
        _ => prefix.strip_suffix('.').map(str::to_owned),
    }
}

/// Ties a finding outside the checked folder to the place in it that leads there.
pub(super) fn relocate(cx: &Context, finding: &mut Diagnostic, case: &Case) {
    if finding.location.path().parent() == Some(&cx.folder.path) {
        return;
    }

    // Other callers may rely on the module as it is.
    finding.fixes.clear();

    let calls = case.values.tree.calls_to(case.scope);
    let Some(outermost) = calls.first() else {
        finding.origin = Some(case.block.location());
        return;
    };
    let call = outermost.block.location();

    if cx.workspace.is_installed(finding.location.path()) {
        finding.move_out_to(call);
        return;
    }

    finding
        .related
        .insert(0, (call.clone(), "The module is called here".to_owned()));
    finding.origin = Some(call);
}
