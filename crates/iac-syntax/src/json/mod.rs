//! JSON syntax, lowered to the same tree as native syntax.
//!
//! `reader` reads the JSON, and `lower` makes blocks and arguments of it by the tables in
//! `dialect`.

mod dialect;
mod lower;
mod reader;
mod string;

use crate::span::Span;
use crate::tree::Tree;
use lower::Lowering;

pub use dialect::JsonDialect;

/// Parses a file in JSON syntax. Text that is not valid JSON gives one error and no items.
pub fn parse_json(text: &str, dialect: JsonDialect) -> Tree {
    let whole = Span::new(0, text.len());
    let mut tree = Tree::default();
    tree.body.span = whole;

    match reader::read(text) {
        Ok(root) => {
            let mut lowering = Lowering {
                text,
                dialect,
                errors: &mut tree.errors,
            };
            tree.body.items = lowering.file(&root);
        }
        Err(error) => {
            tree.errors.push(error);
            tree.gaps.push(whole);
        }
    }

    tree.errors.sort_by_key(|error| error.span.start);
    tree
}
