//! How a block of the language, or of Terragrunt, can differ from the shape that it must have.

use iac_schema::{Block as Shape, Nesting};
use iac_syntax::{Block, Body, Name};

/// For an item whose name has no place in a `keyword` block, or without that, in a file.
pub(crate) fn out_of_place(name: &str, keyword: Option<&str>) -> String {
    match keyword {
        Some(keyword) => format!("`{name}` does not belong in `{keyword}`"),
        None => format!("`{name}` does not belong at the top of a file"),
    }
}

/// Says how the block must start, unless it has the right number of labels.
pub(crate) fn wrong_labels(block: &Block, shape: Shape) -> Option<String> {
    if shape.labels().count() == block.labels.len() {
        return None;
    }

    let mut start = block.kind.text.to_string();
    for label in shape.labels() {
        start += &format!(" \"{}\"", label.to_uppercase());
    }
    Some(format!("This block must start `{start} {{`"))
}

/// The keywords of the blocks that repeat one of which there may be only one.
pub(crate) fn repeated_blocks<'a>(body: &'a Body, shape: Shape) -> Vec<&'a Name> {
    let mut repeats = Vec::new();
    if body.blocks().nth(1).is_none() {
        return repeats;
    }

    for field in shape.fields() {
        if field.is_block() && field.nesting() == Nesting::Single {
            let namesakes = body
                .blocks()
                .filter(|block| block.kind.text == field.name());
            repeats.extend(namesakes.skip(1).map(|block| &block.kind));
        }
    }
    repeats
}

/// Says that the block lacks `name`, if it does. An argument in place of a block, or the reverse,
/// has a finding of its own.
pub(crate) fn lack_of(block: &Block, name: &str) -> Option<String> {
    if block.body.items.iter().any(|item| item.name().text == name) {
        return None;
    }
    Some(format!("This `{}` block needs `{name}`", block.kind.text))
}
