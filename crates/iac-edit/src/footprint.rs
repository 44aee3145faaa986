//! Which changes can be applied at the same time.

use crate::change::Part;
use crate::intent::{Intent, Node};
use iac_syntax::Span;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// What some changes to one file have taken for themselves.
#[derive(Default)]
pub(crate) struct Footprint<'a> {
    /// The end of each stretch by its start. They neither overlap nor meet.
    stretches: BTreeMap<u32, u32>,
    /// Places where whole lines are inserted, which any number of changes may do.
    line_insertions: BTreeMap<u32, u32>,
    names: FxHashSet<(Node, &'a str)>,
}

/// A place that a change needs.
enum Need {
    Stretch(Span),
    LineInsertion(Span),
}

impl<'a> Footprint<'a> {
    /// Whether the part stays clear of all that is taken.
    pub(crate) fn admits(&self, part: &'a Part) -> bool {
        let is_free = |need| match need {
            Need::LineInsertion(span) => !meets(&self.stretches, span),
            Need::Stretch(span) => {
                !meets(&self.stretches, span) && !meets(&self.line_insertions, span)
            }
        };
        needs(part).all(is_free) && added_names(part).all(|name| !self.names.contains(&name))
    }

    pub(crate) fn take(&mut self, part: &'a Part) {
        for need in needs(part) {
            match need {
                Need::Stretch(span) => merge(&mut self.stretches, span),
                Need::LineInsertion(span) => merge(&mut self.line_insertions, span),
            }
        }
        self.names.extend(added_names(part));
    }
}

fn needs(part: &Part) -> impl Iterator<Item = Need> {
    let edited = part.edits.iter().map(|edit| {
        if edit.span.is_empty() && edit.text.ends_with('\n') {
            Need::LineInsertion(edit.span)
        } else {
            Need::Stretch(edit.span)
        }
    });

    // Nothing else may happen inside a node that is replaced, however small the edits are.
    let replaced = part.intents.iter().filter_map(|intent| match intent {
        Intent::Replace(node, _) => Some(Need::Stretch(node.span())),
        _ => None,
    });
    edited.chain(replaced)
}

fn added_names(part: &Part) -> impl Iterator<Item = (Node, &str)> {
    let additions = part.intents.iter().filter_map(|intent| match intent {
        Intent::Add(addition) => Some(addition),
        _ => None,
    });
    additions.flat_map(|addition| {
        let names = addition.names.iter();
        names.map(|name| (addition.parent, name.as_str()))
    })
}

fn meets(taken: &BTreeMap<u32, u32>, span: Span) -> bool {
    last_that_meets(taken, span).is_some()
}

fn last_that_meets(taken: &BTreeMap<u32, u32>, span: Span) -> Option<Span> {
    let (&start, &end) = taken.range(..=span.end).next_back()?;
    (end >= span.start).then_some(Span { start, end })
}

fn merge(taken: &mut BTreeMap<u32, u32>, mut span: Span) {
    while let Some(other) = last_that_meets(taken, span) {
        taken.remove(&other.start);
        span.start = span.start.min(other.start);
        span.end = span.end.max(other.end);
    }
    taken.insert(span.start, span.end);
}
