//! A bound on the work of a regular expression, since a search cannot be stopped half way.

use crate::budget::Budget;
use crate::value::outcome::{Outcome, Stop};
use regex_lite::Regex;
use regex_syntax::ast::{Ast, RepetitionKind, RepetitionRange, parse::Parser};

/// Of a pattern whose counted repetitions are written out.
const MAX_STATES: usize = 20_000;

/// How many states can be tried on one byte in the time of a step.
const STATES_PER_STEP: usize = 16;

/// In a text as short as this, searching it anew from each match costs too little to count.
const SHORT_TEXT: usize = 256;

/// What a pattern costs to run.
pub(super) struct PatternCost {
    /// `None` for the few patterns that only the library which runs them can read.
    tree: Option<Ast>,
    states: usize,
    groups: usize,
}

impl PatternCost {
    /// Fails for a pattern that is too large to compile.
    pub(super) fn of(pattern: &str) -> Outcome<Self> {
        if pattern.len() > MAX_STATES {
            return Err(Stop::OverBudget);
        }
        let tree = Parser::new().parse(pattern).ok();
        let states = tree.as_ref().map_or(MAX_STATES / 10, length_once);
        if states > MAX_STATES {
            return Err(Stop::OverBudget);
        }

        Ok(Self {
            tree,
            states,
            groups: pattern.matches('(').count(),
        })
    }

    /// Pays for compiling it, and for one pass over a text.
    pub(super) fn pay_once(&self, text: &str, budget: &Budget) -> Outcome<()> {
        budget.spend(self.states / 4 + self.steps_over(text.len()))
    }

    /// Pays for finding every match. A search may read on past its match, and the next reads that
    /// part again.
    pub(super) fn pay_for_all(&self, regex: &Regex, text: &str, budget: &Budget) -> Outcome<()> {
        self.pay_once(text, budget)?;
        if text.len() <= SHORT_TEXT {
            return Ok(());
        }

        let longest_run = |repeated: &Ast| longest_run(regex.as_str(), repeated, text);
        let reach = self
            .tree
            .as_ref()
            .map_or(text.len(), |tree| length(tree, &longest_run));
        for found in regex.find_iter(text) {
            budget.spend(2 + self.steps_over(reach.min(text.len() - found.end())))?;
        }
        Ok(())
    }

    fn steps_over(&self, bytes: usize) -> usize {
        // Each state carries the places of all groups.
        let per_byte = (self.states + 4) * (1 + self.groups / 8);
        bytes.saturating_mul(per_byte) / STATES_PER_STEP
    }
}

fn length_once(tree: &Ast) -> usize {
    length(tree, &length_once)
}

/// The characters that a pattern spells with all of its branches. `unbounded` gives that number for
/// what is repeated without limit.
fn length(tree: &Ast, unbounded: &dyn Fn(&Ast) -> usize) -> usize {
    let sum = |parts: &[Ast]| {
        let lengths = parts.iter().map(|part| length(part, unbounded));
        lengths.fold(0, usize::saturating_add)
    };

    match tree {
        Ast::Group(group) => length(&group.ast, unbounded).saturating_add(1),
        Ast::Alternation(branches) => sum(&branches.asts),
        Ast::Concat(parts) => sum(&parts.asts),
        Ast::Repetition(repetition) => {
            let times =
                |count: u32| length(&repetition.ast, unbounded).saturating_mul(count as usize);

            match repetition.op.kind {
                RepetitionKind::ZeroOrOne => times(1),
                RepetitionKind::ZeroOrMore | RepetitionKind::OneOrMore => {
                    unbounded(&repetition.ast)
                }
                RepetitionKind::Range(RepetitionRange::AtLeast(least)) => {
                    times(least).saturating_add(unbounded(&repetition.ast))
                }
                RepetitionKind::Range(
                    RepetitionRange::Exactly(most) | RepetitionRange::Bounded(_, most),
                ) => times(most),
            }
        }
        _ => 1,
    }
}

/// How much of `text` a repetition of this part of `pattern` can take at once.
fn longest_run(pattern: &str, repeated: &Ast, text: &str) -> usize {
    // Flags change what a character matches.
    let has_flags = pattern.contains("(?i") || pattern.contains("(?s") || pattern.contains("(?m");
    if has_flags || matches!(repeated, Ast::Group(_) | Ast::Repetition(_)) {
        return text.len();
    }

    let span = repeated.span();
    let Ok(run) = Regex::new(&format!(
        "{}+",
        &pattern[span.start.offset..span.end.offset]
    )) else {
        return text.len();
    };

    let lengths = run.find_iter(text).map(|found| found.len());
    lengths.max().unwrap_or(0)
}
