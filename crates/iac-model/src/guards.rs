//! What stands between an expression and its evaluation.

use iac_syntax::{BinaryOperator, Expr, ExprKind, Name, TemplatePart};

bitflags::bitflags! {
    /// Everything that may keep an expression from being evaluated, or hide its errors.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Guards: u16 {
        /// Inside `try` or `can`.
        const TRY = 1;
        /// In a branch of a conditional or of a template, or beside `&&` or `||`.
        const BRANCH = 1 << 1;
        /// In the body of a `for`, or the content of a `dynamic` block.
        const LOOP = 1 << 2;
        /// In the body of a `for` that has an `if`.
        const FILTER = 1 << 3;
        /// In a condition or a connection, which only some runs evaluate.
        const DEFERRED = 1 << 4;
        /// Where Terraform may not even look for undeclared names: in a `dynamic` block that may be
        /// empty, a connection with no provisioner, or a `provider` block that nothing uses.
        const DORMANT = 1 << 5;
        /// It may be no expression at all: it was saved from text that does not parse, or stands
        /// where bare words are more likely.
        const DOUBTFUL = 1 << 6;
        /// In a block whose `count`, `for_each` or `enabled` may leave it with no instance.
        const REPEATED = 1 << 7;
    }
}

/// Whether Terraform would report an error in an expression, in a block that has an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// It would not, or we cannot tell what the text means.
    Caught,
    /// It would in some runs.
    Conditional,
    Certain,
}

impl Guards {
    /// What they mean for an error behind them.
    pub fn exposure(self) -> Exposure {
        if self.intersects(Self::TRY | Self::DOUBTFUL) {
            Exposure::Caught
        } else if self.intersects(Self::BRANCH | Self::LOOP | Self::DEFERRED | Self::DORMANT) {
            Exposure::Conditional
        } else {
            Exposure::Certain
        }
    }

    /// What `parent` adds for its child at this position. `None` if the child is a type, not a value.
    pub(crate) fn of_child(parent: &Expr, position: usize) -> Option<Self> {
        let guards = match &parent.kind {
            ExprKind::Invalid(_) => Self::DOUBTFUL,
            ExprKind::Call(call) => match iac_value::plain_name(&call.name.text) {
                "try" | "can" => Self::TRY,
                "convert" if position > 0 => return None,
                _ => Self::empty(),
            },
            ExprKind::Conditional(parts) => {
                let is_always_taken = parts[0].kind == ExprKind::Bool(position == 1);
                if position == 0 || is_always_taken {
                    Self::empty()
                } else {
                    Self::BRANCH
                }
            }
            ExprKind::For(clause) if position > 0 => {
                // The children are the collection, any key, the value and then the filter.
                let last_of_body = if clause.key.is_some() { 2 } else { 1 };
                if clause.condition.is_some() && position <= last_of_body {
                    Self::LOOP | Self::FILTER
                } else {
                    Self::LOOP
                }
            }
            ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _) => Self::BRANCH,
            _ => Self::empty(),
        };
        Some(guards)
    }

    /// What a template adds for all that is in it.
    pub(crate) fn of_template(parent: &Expr) -> Self {
        let ExprKind::Template(parts) = &parent.kind else {
            return Self::empty();
        };

        let mut guards = Self::empty();
        for part in parts {
            match part {
                TemplatePart::If(..) => guards |= Self::BRANCH,
                TemplatePart::For(..) => guards |= Self::LOOP,
                TemplatePart::Text(_) | TemplatePart::Interpolation(_) => {}
            }
        }
        guards
    }
}

/// Visits an expression and every value within it, parents first, each with its guards and the
/// iterators that are in scope there. `iterators` starts with those from outside the expression.
pub fn walk_expression<'a>(
    expr: &'a Expr,
    guards: Guards,
    iterators: &mut Vec<&'a Name>,
    visit: &mut impl FnMut(&'a Expr, Guards, &[&'a Name]),
) {
    visit(expr, guards, iterators);

    let guards = guards | Guards::of_template(expr);
    let mut position = 0;
    expr.for_each_child(iterators, &mut |child, iterators| {
        if let Some(added) = Guards::of_child(expr, position) {
            walk_expression(child, guards | added, iterators, visit);
        }
        position += 1;
    });
}
