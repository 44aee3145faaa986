//! The attributes, indexes and splats that follow an operand.

use super::ExpressionParser;
use crate::lexer::token::Kind;
use crate::span::Span;
use crate::tree::{Step, StepKind};
use std::ops::Range;

impl ExpressionParser<'_> {
    /// Takes all the steps at the front of `rest`.
    pub(super) fn steps(&mut self, rest: &mut Range<usize>) -> Vec<Step> {
        // An exact capacity spares a second allocation when the list is boxed.
        let mut steps = Vec::with_capacity(self.count_steps(rest.clone()));
        let mut is_in_attribute_splat = false;

        loop {
            if let Some(opener) = self.take(rest, Kind::OpenBracket) {
                steps.push(self.bracketed_step(opener));
                is_in_attribute_splat = false;
            } else if let Some(dot) = self.take(rest, Kind::Dot) {
                let step = self.dotted_step(dot, rest);
                if step.kind == StepKind::AttributeSplat {
                    if is_in_attribute_splat {
                        let message = "`.*` cannot follow another `.*`; write `[*]` instead";
                        self.error(step.span, message);
                    }
                    is_in_attribute_splat = true;
                }
                steps.push(step);
            } else {
                return steps;
            }
        }
    }

    /// How many steps `range` starts with, up to the first newline.
    fn count_steps(&self, range: Range<usize>) -> usize {
        let mut count = 0;
        for (index, kind) in self.outer(range) {
            if matches!(kind, Kind::Dot | Kind::OpenBracket) {
                count += 1;
            } else if self.kind(index - 1) != Kind::Dot {
                break;
            }
        }
        count
    }

    fn bracketed_step(&mut self, opener: usize) -> Step {
        let mut inside = self.inside(opener);
        let is_splat = self.take(&mut inside, Kind::Star).is_some() && self.first(inside).is_none();
        let kind = if is_splat {
            StepKind::FullSplat
        } else {
            StepKind::Index(Box::new(self.enclosed(opener)))
        };

        let span = self.group_span(opener);
        Step { kind, span }
    }

    fn dotted_step(&mut self, dot: usize, rest: &mut Range<usize>) -> Step {
        let (index, kind) = match self.first(rest.clone()) {
            Some((index, Kind::Identifier)) => {
                (index, StepKind::Attribute(self.source(index).into()))
            }
            Some((index, Kind::Star)) => (index, StepKind::AttributeSplat),
            Some((index, Kind::Number)) => (index, self.legacy_index(index)),
            _ => return self.dangling_dot(dot),
        };

        rest.start = index + 1;
        let span = self.span(index);
        Step { kind, span }
    }

    fn legacy_index(&mut self, index: usize) -> StepKind {
        // The lexer reads the `0.1` of `a.0.1` as one number.
        let text = self.source(index);
        if text.contains('.') {
            let message = "Two indexes in a row need brackets, as in `[0][1]`";
            self.error(self.span(index), message);
        }
        StepKind::LegacyIndex(text.parse::<f64>().unwrap_or(0.0) as u64)
    }

    /// A step with an empty name, which gives completion a place to work at.
    fn dangling_dot(&mut self, dot: usize) -> Step {
        let span = self.span(dot);
        self.error(span, "A name must follow this dot");
        Step {
            kind: StepKind::Attribute("".into()),
            span: Span::empty(span.end),
        }
    }
}
