use iac_model::SourceFile;
use iac_syntax::{ExprKind, Item, Span, comment_spans, line_span};

pub struct Fold {
    /// Counted from 0. A closing bracket's line stays in view.
    pub lines: (u32, u32),
    pub is_comment: bool,
}

pub fn folds(file: &SourceFile) -> Vec<Fold> {
    let (text, lines) = (file.text(), file.source.lines());
    let mut folds = Vec::new();
    let mut add = |span: Span| {
        folds.push(Fold {
            lines: (
                lines.line(span.start),
                lines.line(span.end).saturating_sub(1),
            ),
            is_comment: false,
        })
    };
    file.tree.body.walk(&mut |item| match item {
        Item::Block(block) => add(block.body.span),
        Item::Attribute(attribute) => attribute.value.walk(&mut |expr| {
            if !matches!(
                expr.kind,
                ExprKind::Path(..)
                    | ExprKind::Access(..)
                    | ExprKind::Binary(..)
                    | ExprKind::Conditional(_)
            ) {
                add(expr.span);
            }
        }),
    });
    let is_alone = |comment: &Span| {
        !file.is_json
            && text[line_span(text, comment.start).start as usize..comment.start as usize]
                .trim()
                .is_empty()
    };
    let alone: Vec<Span> = comment_spans(text).into_iter().filter(is_alone).collect();
    for run in alone.chunk_by(|above, below| lines.line(above.end) + 1 == lines.line(below.start)) {
        folds.push(Fold {
            lines: (lines.line(run[0].start), lines.line(run[run.len() - 1].end)),
            is_comment: true,
        });
    }
    folds.retain(|fold| fold.lines.0 < fold.lines.1);
    folds.sort_by_key(|fold| fold.lines.0);
    folds.dedup_by_key(|fold| fold.lines.0);
    folds
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_values_and_runs_of_comments_fold() {
        let fixture = crate::testing::Fixture::new(
            "# a\n# b\nx {\n  y = [\n    1,\n  ]\n  z = <<E\ntext\nE\n}\n",
        );
        let lines: Vec<_> = super::folds(fixture.document().file)
            .iter()
            .map(|fold| fold.lines)
            .collect();
        assert_eq!(lines, [(0, 1), (2, 8), (3, 4), (6, 7)]);
    }
}
