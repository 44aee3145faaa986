//! The number of a block's instances, shown after its `count` or `for_each`.

use crate::document::Document;
use iac_model::{Definition, FileKind, Repetition, plural};
use iac_sema::{InstanceId, Values};
use iac_syntax::Span;

/// The offset and the label of each hint in a part of the file. An unknown number gets none.
pub fn instance_counts(document: Document, within: Span) -> Vec<(u32, String)> {
    if document.file.kind != FileKind::Configuration {
        return Vec::new();
    }
    let Some(module) = document.module() else {
        return Vec::new();
    };

    document.with_values(&module, |values, instance| {
        let definitions = document.file.definitions.iter();
        definitions
            .filter(|definition| definition.span().meets(within))
            .filter_map(|definition| hint(document, definition, within, values, instance))
            .collect()
    })
}

fn hint(
    document: Document,
    definition: &Definition,
    within: Span,
    values: &Values,
    instance: InstanceId,
) -> Option<(u32, String)> {
    let module = values.tree.module(values.scope(instance))?;
    let block = module.get(&definition.address)?;
    let (Repetition::Count(argument) | Repetition::ForEach(argument)) = block.repetition() else {
        return None;
    };

    // The argument in force may be that of an override, or of another block with this address.
    let end = argument.node.value.span.end;
    let is_here = argument.file.path() == document.file.path() && definition.span().touches(end);
    if !is_here || !within.touches(end) {
        return None;
    }

    Some((end, plural(values.count(instance, block)?, "instance")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn known_counts_are_shown_and_unknown_ones_are_not() {
        let fixture = Fixture::new(
            r#"
variable "n" {}
locals { count = 3 }
resource "t_a" "a" { for_each = toset(["x", "y"]) }
resource "t_a" "b" { count = var.n }
"#,
        );
        let document = fixture.document();

        let hints = instance_counts(document, document.file.tree.body.span);

        let labels: Vec<&str> = hints.iter().map(|(_, label)| label.as_str()).collect();
        assert_eq!(labels, ["2 instances"]);
    }
}
