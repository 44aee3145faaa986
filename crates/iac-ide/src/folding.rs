//! The stretches that an editor can fold: blocks, values and runs of comments.

use iac_model::SourceFile;
use iac_syntax::{Expr, ExprKind, Item, Span, comment_spans, line_span};

/// Lines that fold into the first of them. They are counted from 0.
pub struct Fold {
    pub first_line: u32,
    /// A closing bracket's line stays in view, so this is the one before it.
    pub last_line: u32,
    pub is_comment: bool,
}

/// The folds of a file in order, with at most one starting on a line.
pub fn folds(file: &SourceFile) -> Vec<Fold> {
    let mut folds = code_folds(file);
    if !file.is_json {
        folds.extend(comment_folds(file));
    }

    folds.retain(|fold| fold.first_line < fold.last_line);
    folds.sort_by_key(|fold| fold.first_line);
    folds.dedup_by_key(|fold| fold.first_line);
    folds
}

fn code_folds(file: &SourceFile) -> Vec<Fold> {
    let lines = file.source.lines();
    let mut folds = Vec::new();
    let mut add = |span: Span| {
        folds.push(Fold {
            first_line: lines.line(span.start),
            last_line: lines.line(span.end).saturating_sub(1),
            is_comment: false,
        });
    };

    file.tree.body.walk(&mut |item| match item {
        Item::Block(block) => add(block.body.span),
        Item::Attribute(argument) => argument.value.walk(&mut |expr| {
            if is_foldable(expr) {
                add(expr.span);
            }
        }),
    });
    folds
}

/// What has no closing mark of its own folds only by its parts.
fn is_foldable(expr: &Expr) -> bool {
    !matches!(
        expr.kind,
        ExprKind::Path(..) | ExprKind::Access(..) | ExprKind::Binary(..) | ExprKind::Conditional(_)
    )
}

fn comment_folds(file: &SourceFile) -> Vec<Fold> {
    let (text, lines) = (file.text(), file.source.lines());

    let mut comments = comment_spans(text);
    comments.retain(|comment| {
        let line_start = line_span(text, comment.start).start;
        text[line_start as usize..comment.start as usize]
            .trim()
            .is_empty()
    });

    comments
        .chunk_by(|above, below| lines.line(above.end) + 1 == lines.line(below.start))
        .map(|run| Fold {
            first_line: lines.line(run[0].start),
            last_line: lines.line(run[run.len() - 1].end),
            is_comment: true,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn blocks_values_and_runs_of_comments_fold() {
        let fixture = Fixture::new("# a\n# b\nx {\n  y = [\n    1,\n  ]\n  z = <<E\ntext\nE\n}\n");

        let folds = super::folds(fixture.document().file);

        let lines: Vec<_> = folds
            .iter()
            .map(|fold| (fold.first_line, fold.last_line))
            .collect();
        assert_eq!(lines, [(0, 1), (2, 8), (3, 4), (6, 7)]);
    }
}
