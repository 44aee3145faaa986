//! Growing and shrinking a selection along the tree.

use iac_model::{Site, SourceFile};
use iac_syntax::Span;

/// Clients parse the chain recursively.
const MAX_LEVELS: usize = 48;

/// Ever smaller spans around an offset, each inside the one before.
pub fn selections(file: &SourceFile, offset: u32) -> Vec<Span> {
    let mut outer = file.tree.body.span;
    let mut chain = vec![outer];

    for span in candidates(&Site::new(file, offset)) {
        if span.touches(offset) && span != outer && outer.covers(span) {
            chain.push(span);
            outer = span;
        }
    }
    chain.split_off(chain.len().saturating_sub(MAX_LEVELS))
}

/// The pieces that may be around the site, outermost first.
fn candidates(site: &Site) -> Vec<Span> {
    let mut spans = Vec::new();

    for outer in &site.blocks {
        spans.extend([outer.block.span(), outer.block.body.span]);
    }
    if let Some(innermost) = site.blocks.last() {
        spans.extend(innermost.block.labels.iter().map(|label| label.span));
        spans.push(innermost.block.kind.span);
    }

    if let Some(argument) = site.attribute {
        spans.extend([argument.span(), argument.name.span]);
    }

    spans.extend(site.exprs.iter().map(|expr| expr.span));
    if let Some((root, steps)) = site.exprs.last().and_then(|expr| expr.as_path()) {
        spans.extend(steps.iter().map(|step| step.span));
        spans.push(root.span);
    }
    spans
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn selection_grows_from_the_name_to_the_file() {
        let fixture = Fixture::new("x { y = f(var.$0a) }\n");

        let spans = super::selections(fixture.document().file, fixture.offset);

        let texts: Vec<&str> = spans[2..].iter().map(|&span| fixture.text(span)).collect();
        assert_eq!(
            texts,
            ["{ y = f(var.a) }", "y = f(var.a)", "f(var.a)", "var.a", "a"]
        );
    }
}
