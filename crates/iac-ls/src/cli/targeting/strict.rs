//! What `--strict` refuses.

use super::findings::Findings;
use iac_model::plural;

/// Why the answer does not pass, if it does not. A real plan is judged in place of the
/// configuration.
pub(super) fn breach(findings: &Findings) -> Option<String> {
    let impact = &findings.impact;
    let surprises = match &findings.changes {
        Some(changes) => changes.iter().filter(|change| change.is_surprise()).count(),
        None => {
            let blocks = impact.explained().iter();
            blocks.filter(|block| block.is_surprise()).count()
        }
    };

    if surprises > 0 {
        let resources = plural(surprises, "managed resource");
        return Some(format!("{resources} would come along unasked"));
    }
    if findings.is_plan_partial {
        return Some("the plan is incomplete, so more may come along".to_owned());
    }
    if findings.changes.is_none() && !impact.incomplete.is_empty() {
        return Some("the answer is incomplete, so more may come along".to_owned());
    }
    None
}
