//! Having iac-edit check fixes before anyone sees them.

use crate::diagnostic::{Diagnostic, Fix, Withdrawn};
use iac_edit::{Change, EditError, check_all};
use rustc_hash::FxHashMap;
use std::sync::Arc;

type Verdict = Result<(), EditError>;

/// Removes the fixes that are choices and do not pass their check. Call it on findings whose fixes
/// are about to be shown: it parses each file that they change, but checks its fixes together.
///
/// The findings must come from the same version of each file.
pub fn check_choices(found: &mut [Diagnostic]) {
    let mut distinct = DistinctChanges::default();
    for fix in found.iter().flat_map(|finding| &finding.fixes) {
        if !fix.is_safe {
            distinct.add(&fix.change);
        }
    }

    let verdicts = check_all(&distinct.changes());
    for finding in found {
        let passes = |fix: &Fix| fix.is_safe || verdicts[distinct.position(&fix.change)].is_ok();
        finding.fixes.retain(passes);
    }
}

/// What came of checking the safe fixes last time, so that only those of edited files cost a parse.
#[derive(Default)]
pub(crate) struct Verdicts {
    earlier: FxHashMap<Arc<Change>, Verdict>,
}

impl Verdicts {
    /// Withdraws the safe fixes that do not pass their check.
    pub(crate) fn check_safe_fixes(&mut self, mut found: Vec<&mut Diagnostic>) {
        let mut distinct = DistinctChanges::default();
        for finding in &mut found {
            // A file that is not UTF-8 is never written, which is no news about any one fix.
            let is_writable = |fix: &Fix| fix.change.sources().all(|source| !source.is_lossy);
            finding.fixes.retain(is_writable);

            for fix in finding.fixes.iter().filter(|fix| fix.is_safe) {
                distinct.add(&fix.change);
            }
        }

        let verdicts = self.verdicts_on(&distinct.changes);
        for finding in found {
            finding.fixes.retain(|fix| {
                if !fix.is_safe {
                    return true;
                }
                let Err(reason) = &verdicts[distinct.position(&fix.change)] else {
                    return true;
                };
                finding.withdrawn = Some(Box::new(Withdrawn {
                    title: fix.title.clone(),
                    reason: reason.clone(),
                }));
                false
            });
        }

        self.earlier = distinct.changes.into_iter().zip(verdicts).collect();
    }

    fn verdicts_on(&self, changes: &[Arc<Change>]) -> Vec<Verdict> {
        let mut verdicts = vec![Ok(()); changes.len()];
        let mut unknown = Vec::new();
        for (position, change) in changes.iter().enumerate() {
            match self.earlier.get_key_value(change) {
                Some((old, verdict)) if has_same_texts(old, change) => {
                    verdicts[position] = verdict.clone();
                }
                _ => unknown.push(position),
            }
        }

        let to_check: Vec<&Change> = unknown
            .iter()
            .map(|&position| &*changes[position])
            .collect();
        for (position, verdict) in unknown.into_iter().zip(check_all(&to_check)) {
            verdicts[position] = verdict;
        }
        verdicts
    }
}

fn has_same_texts(left: &Change, right: &Change) -> bool {
    let mut pairs = left.sources().zip(right.sources());
    pairs.all(|(left, right)| Arc::ptr_eq(left, right))
}

/// Changes without repeats. One that thousands of findings share is read only once.
#[derive(Default)]
pub(crate) struct DistinctChanges {
    changes: Vec<Arc<Change>>,
    by_address: FxHashMap<usize, usize>,
    by_edits: FxHashMap<Arc<Change>, usize>,
}

impl DistinctChanges {
    /// Gives the position of the change, or of an equal one that is there already.
    pub(crate) fn add(&mut self, change: &Arc<Change>) -> usize {
        let known = self.by_address.entry(Arc::as_ptr(change).addr());
        *known.or_insert_with(|| {
            *self.by_edits.entry(change.clone()).or_insert_with(|| {
                self.changes.push(change.clone());
                self.changes.len() - 1
            })
        })
    }

    /// The position of a change that was added.
    fn position(&self, change: &Arc<Change>) -> usize {
        self.by_address[&Arc::as_ptr(change).addr()]
    }

    pub(crate) fn changes(&self) -> Vec<&Change> {
        self.changes.iter().map(Arc::as_ref).collect()
    }
}
