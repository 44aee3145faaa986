//! The sentences that open and close an answer.

use crate::instances::unasked_summary;
use iac_graph::{Affected, Impact, Mode};
use iac_model::plural;

/// What leads the list of an answer's gaps.
pub const MAY_BE_INCOMPLETE: &str = "This list may be incomplete:";

/// "`-target` pulls in 3 other resources"
pub fn headline(impact: &Impact) -> String {
    let verb = match impact.mode {
        Mode::Target => "`-target` pulls in",
        Mode::Destroy => "Destroying also destroys",
        Mode::Exclude => "`-exclude` also leaves out",
    };
    format!("{verb} {}", unasked_summary(impact))
}

/// "-target pulls in 2 to 5 under 3 callers", in plain text. `impacts` are the answers for the first
/// of a module's `callers`; without any there is nothing to say.
pub fn short_headline(impacts: &[Impact], callers: usize) -> Option<String> {
    let counts = impacts.iter().map(|impact| impact.unasked().count());
    let least = counts.clone().min()?;
    let most = counts.max()?;

    let range = if least == most {
        least.to_string()
    } else {
        format!("{least} to {most}")
    };
    let amount = if impacts.iter().any(|impact| !impact.incomplete.is_empty()) {
        format!("{range} (list incomplete)")
    } else if most == 0 {
        "nothing else".to_owned()
    } else {
        range
    };

    let place = if callers == 1 {
        String::new()
    } else if callers > impacts.len() {
        format!(" under the first {} of {callers} callers", impacts.len())
    } else {
        format!(" under {}", plural(callers, "caller"))
    };
    Some(format!("-target pulls in {amount}{place}"))
}

/// What leads the list of the other resources in an answer about destroying one block.
pub fn also_destroyed(impact: &Impact) -> String {
    let count = plural(impact.unasked().count(), "resource");

    if impact.incomplete.is_empty() {
        format!("Destroying this also destroys {count}:")
    } else {
        format!("Destroying this also destroys at least {count}:")
    }
}

/// The warning for a targeted plan that may change resources which nobody asked for.
pub fn drift_warning(impact: &Impact) -> Option<&'static str> {
    if impact.mode != Mode::Target || !impact.resources.iter().any(Affected::is_surprise) {
        return None;
    }

    Some(
        "Applying also reverts outside edits to the resources above. \
         Ways out: `-refresh=false`, or `ignore_changes` on them.",
    )
}
