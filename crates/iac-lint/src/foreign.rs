//! Findings that the check of one folder makes in another: in a module that it calls, a template or
//! a variable file.

use crate::diagnostic::Diagnostic;
use std::cmp::Reverse;

/// A thousand units may run one module.
const MAX_RELATED: usize = 10;

/// Leaves one finding of a rule at each place that several folders lead to: the gravest, and of
/// those the folder's own. It points to the others' origins. The result is in order of place.
pub fn merge_foreign(found: &mut Vec<Diagnostic>) {
    if found.iter().all(|finding| finding.origin.is_none()) {
        return;
    }

    let rank = |finding: &Diagnostic| (Reverse(finding.severity), finding.origin.is_some());
    found.sort_by(|left, right| {
        let by_place = place(left).cmp(&place(right));
        by_place.then_with(|| rank(left).cmp(&rank(right)))
    });

    found.dedup_by(|later, kept| {
        // One folder may have several things to say about one place.
        if place(later) != place(kept) || later.origin == kept.origin {
            return false;
        }

        if let Some(origin) = later.origin.clone()
            && kept.related.len() < MAX_RELATED
        {
            kept.see(origin, "It also fails from here");
        }
        true
    });
}

fn place(finding: &Diagnostic) -> impl Ord {
    let path = finding.location.path();
    (
        path.parent(),
        path.file_name(),
        finding.location.span,
        finding.rule.code,
    )
}
