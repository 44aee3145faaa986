//! JSON syntax, lowered to the same tree as native syntax.

mod dialect;
mod lower;
mod reader;

use crate::Tree;

pub use dialect::JsonDialect;

pub fn parse_json(text: &str, dialect: JsonDialect) -> Tree {
    let mut tree = Tree::default();
    let whole = crate::Span::new(0, text.len());
    match reader::read(text) {
        Ok(root) => {
            tree.body = lower::Lowering {
                text,
                dialect,
                errors: &mut tree.errors,
            }
            .file(&root)
        }
        Err(error) => {
            tree.errors.push(error);
            tree.gaps.push(whole);
        }
    }
    tree.body.span = whole;
    tree.errors.sort_by_key(|error| error.span.start);
    tree
}
