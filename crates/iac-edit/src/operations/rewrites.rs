//! The last resort: plain edits, which say which one node they may change.

use crate::change::Change;
use crate::error::EditError;
use crate::intent::{Intent, Node, Token};
use iac_model::SourceFile;
use iac_syntax::{Edit, Span};

impl Change {
    /// Edits the argument or block whose span is `item`, which must stay exactly one item.
    pub fn rewrite_item(
        file: &SourceFile,
        item: Span,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Result<Self, EditError> {
        rewrite(file, Node::Item(item), edits.into_iter().collect())
    }

    /// Edits the expression at `span`, which must stay exactly one expression.
    pub fn rewrite_expression(
        file: &SourceFile,
        span: Span,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Result<Self, EditError> {
        rewrite(file, Node::Expression(span), edits.into_iter().collect())
    }
}

fn rewrite(file: &SourceFile, node: Node, edits: Vec<Edit>) -> Result<Change, EditError> {
    if !edits.iter().all(|edit| node.span().covers(edit.span)) {
        return Err(EditError::WrongNode);
    }

    let intent = Intent::Replace(node, vec![Token::Anything]);
    Ok(Change::new(&file.source, edits, vec![intent]))
}
