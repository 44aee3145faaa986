//! The number of a block's instances, shown after its `count` or `for_each`.

use crate::document::Document;
use iac_model::{Definition, FileKind, Repetition, plural};
use iac_sema::{InstanceId, Values};
use iac_syntax::Span;

/// A label that is shown at an offset.
pub struct Hint {
    pub offset: u32,
    pub label: String,
    /// What the label assumes.
    pub tooltip: String,
}

/// The hints in a part of the file. An unknown number gets none.
pub fn instance_counts(document: Document, within: Span) -> Vec<Hint> {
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
) -> Option<Hint> {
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

    let assumed = &values.unit.inputs().assumed;
    Some(Hint {
        offset: end,
        label: plural(values.count(instance, block)?, "instance"),
        tooltip: iac_wording::describe_assumptions(assumed, values.tree.root().run_folder()),
    })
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

        let labels: Vec<&str> = hints.iter().map(|hint| hint.label.as_str()).collect();
        assert_eq!(labels, ["2 instances"]);
    }
}
