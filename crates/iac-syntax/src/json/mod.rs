//! JSON syntax, lowered to the same tree as native syntax.

mod lower;
mod reader;

use crate::Tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonDialect {
    /// `.tf.json`: properties may be blocks, and strings are templates.
    Configuration,
    /// `.tfvars.json`: only literal values.
    Values,
}

pub fn parse_json(text: &str, dialect: JsonDialect) -> Tree {
    let mut tree = Tree::default();
    let whole = crate::Span::new(0, text.len());
    match reader::read(text) {
        Ok(root) => {
            tree.body = lower::Lowering {
                text,
                errors: &mut tree.errors,
            }
            .file(&root, dialect)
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
