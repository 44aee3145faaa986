//! Native syntax. `structure` reads blocks and arguments, `grammar` reads their expressions, and
//! `reuse` spares both the items that an edit left alone.

mod grammar;
mod reuse;
mod structure;
mod unexpected;
mod unquote;

use crate::error::SyntaxError;
use crate::lexer::{EndOf, Lexer};
use crate::span::Span;
use crate::tree::{Expr, Tree};
use reuse::EarlierParse;

/// Parses a file. Damage costs the items that it touches, and leaves the others in the tree.
pub fn parse(text: &str) -> Tree {
    reparse(text, "", &Tree::default())
}

/// Gives what [`parse`] would, taking from the tree of an earlier text every top-level item that
/// has not changed.
pub fn reparse(text: &str, old_text: &str, old: &Tree) -> Tree {
    structure::parse_file(text, &EarlierParse::new(text, old_text, old))
}

/// Parses text that should hold one expression and nothing else.
pub fn parse_expression(text: &str) -> (Expr, Vec<SyntaxError>) {
    let mut lexer = Lexer::new(text);
    lexer.scan(text, 0, EndOf::Text);
    parse_scanned(text, lexer)
}

/// Parses a template that has no quotes around it.
pub fn parse_template(text: &str) -> (Expr, Vec<SyntaxError>) {
    parse_scanned(text, Lexer::bare_template(text))
}

fn parse_scanned(text: &str, lexer: Lexer) -> (Expr, Vec<SyntaxError>) {
    let mut errors = Vec::new();
    let expr = grammar::parse_tokens(text, &lexer.tokens, Span::empty(0), &mut errors);

    match lexer.fault {
        // Whatever else was found follows from the fault.
        Some(fault) => (expr, vec![fault]),
        None => (expr, errors),
    }
}
