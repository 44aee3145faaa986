//! What `validate` or `plan` would refuse in the values of one declaration.
//!
//! Each argument is evaluated in every instance that it has. Where the instances are unknown, or
//! there are none, it is evaluated once for any of them, and what is found is not sure to be met.

mod arguments;
mod breach;
mod conditions;
mod entry;
mod fit;
mod mistake;
mod provider_rules;
mod references;
mod repetition;
mod walk;

pub use breach::{Breach, BreachKind};
pub use fit::{DroppedKey, dropped_keys, written_part};
pub(super) use mistake::Mistake;

use super::{InstanceId, Values};
use crate::tree::ScopeId;
use iac_model::{Declaration, Key, Kind, Section, Slot, SourceFile};
use iac_syntax::{Attribute, Span};
use iac_value::{Computed, Fault, FutileComparison, Type};
use smol_str::SmolStr;
use std::rc::Rc;
use std::sync::Arc;
use walk::Walk;

/// Something wrong with the value of an argument, or with what a body sets.
#[derive(Clone)]
pub struct Refusal<'a> {
    pub file: &'a Arc<SourceFile>,
    /// `None` only for a [`Reason::ProviderRule`] about a body.
    pub argument: Option<&'a Attribute>,
    pub slot: Slot,
    /// The part of the argument's value that is at fault, or a name in the body.
    pub span: Span,
    pub reason: Reason,
    /// Whether the run meets it, whatever the values that are unknown turn out to be.
    pub is_sure: bool,
    /// The first instance in which it was found: that of the module, and the block's key.
    pub module: InstanceId,
    pub key: Option<Key>,
}

/// What is wrong with a value.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Its expression fails.
    Fault(Box<Fault>),
    /// It does not convert to the type of what it is given for.
    Misfit(Box<Fault>),
    /// An attribute is read from a resource that has `count` or `for_each`. With the resource's
    /// name, as it is written.
    MissingInstanceKey(Span, Slot),
    /// A resource that has neither is indexed.
    NeedlessInstanceKey(Span),
    Null,
    /// A `count` that is negative or has a fraction.
    NotACount,
    /// A `for_each` of this type.
    NotIterable(Type),
    /// A `for_each` over a set that holds null.
    NullKey,
    Sensitive,
    Ephemeral,
    UnknownUntilApply(Arc<Computed>),
    /// With the block's own message, if that is known and may be shown.
    FailedCondition(Section, Option<SmolStr>),
    ProviderRule(Box<Breach>),
    /// Accepted, though hardly meant.
    DroppedKey(DroppedKey),
    /// Accepted, though hardly meant.
    FutileComparison(FutileComparison),
}

/// An instance of a module in which declarations are checked.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    module: InstanceId,
    /// False if it stands for instances that may not exist.
    is_sure: bool,
}

impl<'a> Values<'a> {
    /// What is refused in a declaration, in any instance of its module. It gives one for each
    /// place: a sure one, if there is any.
    pub fn refusals(&self, scope: ScopeId, block: Declaration<'a>) -> Vec<Refusal<'a>> {
        let has_nothing_to_evaluate =
            block.kind() == Kind::Variable && !block.has_section(Section::Validation);
        if has_nothing_to_evaluate || block.is_damaged() {
            return Vec::new();
        }

        let mut walk = Walk::new(self, scope, block);
        for &visit in self.visits(scope).iter() {
            walk.declaration(visit);
        }

        if self.includes_doubts(scope) {
            walk.references();
        }
        walk.found
    }

    /// Whether this run is sure of a refusal that another has made, if it finds that at all.
    pub fn meets(&self, scope: ScopeId, block: Declaration<'a>, refusal: &Refusal) -> Option<bool> {
        let key = (scope, block.id);

        if !self.sureness.borrow().contains_key(&key) {
            let found = self.refusals(scope, block);
            let sureness = found
                .iter()
                .map(|own| (Mistake::of(own), own.is_sure))
                .collect();
            self.sureness.borrow_mut().insert(key, sureness);
        }

        self.sureness.borrow()[&key]
            .get(&Mistake::of(refusal))
            .copied()
    }

    fn visits(&self, scope: ScopeId) -> Rc<[Visit]> {
        if let Some(known) = self.visits.borrow().get(&scope) {
            return known.clone();
        }

        let visits: Rc<[Visit]> = self.find_visits(scope).into();
        self.visits.borrow_mut().insert(scope, visits.clone());
        visits
    }

    fn find_visits(&self, scope: ScopeId) -> Vec<Visit> {
        let any = |is_sure| Visit {
            module: self.any_instance(scope),
            is_sure,
        };
        let call = match self.tree.call(scope) {
            Some(call) if !self.hides_inputs(scope) => call,
            _ => return vec![any(true)],
        };

        let mut visits = Vec::new();
        let mut needs_stand_in = false;
        for parent in self.visits(call.caller).iter() {
            let Ok(children) = self.children(parent.module, scope) else {
                needs_stand_in = true;
                continue;
            };

            // `validate` tries the inputs of a call that has no instance. Further down it does not
            // know what a caller gives.
            needs_stand_in |= children.is_empty() && self.includes_doubts(call.caller);

            let is_sure = parent.is_sure;
            visits.extend(children.iter().map(|&module| Visit { module, is_sure }));
        }

        if needs_stand_in {
            visits.push(any(false));
        }
        visits
    }
}
