//! Which instances of a resource a targeted plan has, and so lets other blocks read.

use iac_model::Target;
use rustc_hash::FxHashSet;

/// The targets of a plan from an empty state.
pub struct Narrowing {
    keep: Keep,
    targets: FxHashSet<Target>,
    /// The targets without their keys.
    blocks: FxHashSet<Target>,
}

/// Which instances of a matched block are planned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// As with `-target`.
    Selected,
    /// As with `-exclude`.
    Others,
}

impl Narrowing {
    /// Indexes the targets, so that a question costs the same however many there are.
    pub fn new(targets: &[Target], keep: Keep) -> Self {
        Self {
            keep,
            targets: targets.iter().cloned().collect(),
            blocks: targets.iter().map(Target::without_keys).collect(),
        }
    }

    /// Whether some target matches this resource when keys are left aside. Any other keeps all of
    /// its instances.
    pub(crate) fn matches(&self, resource: &Target) -> bool {
        any_contains(&self.blocks, resource.without_keys())
    }

    /// Whether this instance of a matched resource is planned.
    pub(crate) fn plans(&self, instance: Target) -> bool {
        any_contains(&self.targets, instance) == (self.keep == Keep::Selected)
    }
}

/// Looks up each address that [contains](Target::contains) `inner`, from the narrowest up.
fn any_contains(targets: &FxHashSet<Target>, mut inner: Target) -> bool {
    while !targets.contains(&inner) {
        if let Some(resource) = &mut inner.resource {
            if resource.key.take().is_none() {
                inner.resource = None;
            }
        } else if let Some(call) = inner.modules.last_mut() {
            if call.key.take().is_none() {
                inner.modules.pop();
            }
        } else {
            return false;
        }
    }
    true
}
