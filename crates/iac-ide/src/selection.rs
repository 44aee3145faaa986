use crate::cursor::Cursor;
use iac_model::SourceFile;
use iac_syntax::Span;

/// Clients parse the chain recursively.
const MAX_LEVELS: usize = 48;

/// Ever smaller spans around an offset, each inside the one before.
pub fn selections(file: &SourceFile, offset: u32) -> Vec<Span> {
    let cursor = Cursor::new(file, offset);
    let mut spans: Vec<Span> = cursor
        .blocks
        .iter()
        .flat_map(|block| [block.span(), block.body.span])
        .collect();
    spans.extend(
        cursor
            .blocks
            .last()
            .into_iter()
            .flat_map(|block| block.labels.iter().chain([&block.kind]))
            .map(|name| name.span),
    );
    spans.extend(
        cursor
            .attribute
            .into_iter()
            .flat_map(|attribute| [attribute.span(), attribute.name.span]),
    );
    spans.extend(cursor.exprs.iter().map(|expr| expr.span));
    if let Some((root, steps)) = cursor.exprs.last().and_then(|expr| expr.as_path()) {
        spans.extend(steps.iter().map(|step| step.span).chain([root.span]));
    }
    let mut chain = vec![file.tree.body.span];
    for span in spans {
        if span.touches(offset)
            && chain
                .last()
                .is_some_and(|&outer| outer != span && outer.covers(span))
        {
            chain.push(span);
        }
    }
    chain.split_off(chain.len().saturating_sub(MAX_LEVELS))
}

#[cfg(test)]
mod tests {
    #[test]
    fn selection_grows_from_the_name_to_the_file() {
        let fixture = crate::testing::Fixture::new("x { y = f(var.$0a) }\n");
        let texts: Vec<&str> = super::selections(fixture.document().file, fixture.offset)
            .into_iter()
            .skip(2)
            .map(|span| fixture.text(span))
            .collect();
        assert_eq!(
            texts,
            ["{ y = f(var.a) }", "y = f(var.a)", "f(var.a)", "var.a", "a"]
        );
    }
}
