use crate::Document;
use iac_model::{FileKind, plural};
use iac_syntax::Span;

/// The number of instances after each `count` and `for_each` whose value is known.
pub fn instance_counts(document: Document, within: Span) -> Vec<(u32, String)> {
    let Some(module) = document
        .module()
        .filter(|_| document.file.kind == FileKind::Configuration)
    else {
        return Vec::new();
    };
    document.with_values(&module, |values, instance| {
        let hint = |definition: &iac_model::Definition| {
            let block = values
                .tree
                .module(values.scope(instance))?
                .get(&definition.address)?;
            let argument = block
                .attribute("count")
                .or(block.attribute("for_each"))
                .filter(|each| each.file.path() == document.file.path())?;
            let end = Some(argument.node.value.span.end)
                .filter(|&end| within.touches(end) && definition.span().touches(end))?;
            Some((end, plural(values.count(instance, block)?, "instance")))
        };
        document
            .file
            .definitions
            .iter()
            .filter(|each| each.span().meets(within))
            .filter_map(hint)
            .collect()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn known_counts_are_shown_and_unknown_ones_are_not() {
        let fixture = crate::testing::Fixture::new(
            "variable \"n\" {}\nresource \"t_a\" \"a\" { for_each = toset([\"x\", \"y\"]) }\nresource \"t_a\" \"b\" { count = var.n }\n",
        );
        let hints =
            super::instance_counts(fixture.document(), fixture.document().file.tree.body.span);
        assert_eq!(
            hints
                .into_iter()
                .map(|(_, label)| label)
                .collect::<Vec<_>>(),
            ["2 instances"]
        );
    }
}
