//! A rule of a provider's that is broken, as data.

use iac_schema::{Bounds, ValueRule};
use smol_str::SmolStr;

/// A rule of the provider's that a block breaks.
#[derive(Clone, Debug)]
pub struct Breach {
    /// The argument or nested block that the rule is about.
    pub name: SmolStr,
    pub kind: BreachKind,
}

/// How it is broken.
#[derive(Clone, Debug, PartialEq)]
pub enum BreachKind {
    /// With the value, unless that is sensitive.
    Value(ValueRule, Option<SmolStr>),
    Count {
        found: usize,
        bounds: Bounds,
        is_block: bool,
    },
    /// This other one is set too.
    Conflict(SmolStr),
    /// These others are not set.
    Needs(Vec<SmolStr>),
    /// None of these is set.
    NoneOf(Vec<SmolStr>),
}
