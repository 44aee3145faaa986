//! The rewrites that `terraform fmt` makes beyond spacing.

use crate::edit::Edit;
use crate::escape::quote;
use crate::lexer::token::{Kind, Token};
use crate::lexer::{EndOf, Lexer};
use crate::native::parse;
use crate::span::Span;
use crate::tree::{Block, Body, Expr, Item};

/// Which body is being rewritten.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    File,
    /// A top-level `variable` block, where `type` is a type.
    Variable,
    OtherBlock,
}

/// The rewrites for a file. None overlaps another.
pub(super) fn edits(text: &str, file: &Body) -> Vec<Edit> {
    let mut edits = Vec::new();
    add_edits(text, file, Place::File, &mut edits);
    edits
}

fn add_edits(text: &str, body: &Body, place: Place, edits: &mut Vec<Edit>) {
    for item in &body.items {
        let edit = match item {
            Item::Attribute(attribute)
                if place == Place::Variable && attribute.name.text == "type" =>
            {
                modern_type(text, &attribute.value)
            }
            Item::Attribute(attribute) => unwrap_interpolation(text, &attribute.value),
            Item::Block(block) => quote_labels(text, block),
        };
        if let Some(edit) = edit {
            edits.push(edit);
        }

        if let Item::Block(block) = item {
            let is_variable = place == Place::File && block.kind.text == "variable";
            let inside = if is_variable {
                Place::Variable
            } else {
                Place::OtherBlock
            };
            add_edits(text, &block.body, inside, edits);
        }
    }
}

/// Turns `"list"` into `list(string)`, and so on.
fn modern_type(text: &str, value: &Expr) -> Option<Edit> {
    let modern = match &text[value.span] {
        "\"string\"" => "string",
        "\"list\"" => "list(string)",
        "\"map\"" => "map(string)",
        "list" => "list(any)",
        "map" => "map(any)",
        "set" => "set(any)",
        _ => return None,
    };
    Some(Edit::replace(value.span, modern))
}

/// Writes every label in quotes. Comments before and between the labels are dropped.
fn quote_labels(text: &str, block: &Block) -> Option<Edit> {
    let last = block.labels.last()?.span;
    let is_last_quoted =
        text[last.end as usize..].starts_with('"') && text[..last.start as usize].ends_with('"');
    let written = Span {
        start: block.kind.span.end,
        end: last.end + u32::from(is_last_quoted),
    };

    let mut labels = String::new();
    for label in &block.labels {
        labels.push(' ');
        labels += &quote(&label.text);
    }
    Some(Edit::replace(written, labels))
}

/// Turns `"${x}"` into `x`, with parentheses if it takes several lines.
fn unwrap_interpolation(text: &str, value: &Expr) -> Option<Edit> {
    value.sole_interpolation()?;

    let mut lexer = Lexer::new(text);
    lexer.keeps_comments = true;
    let up_to_end = &text[..value.span.end as usize];
    lexer.scan(up_to_end, value.span.start as usize, EndOf::Text);
    let inner = interpolated_tokens(&lexer.tokens)?;

    let is_content = |token: &Token| token.kind != Kind::Newline;
    let first = inner.iter().position(is_content)?;
    let last = inner.iter().rposition(is_content)?;
    let (head, tail) = (inner[first], inner[last]);

    // A line comment or a heredoc needs the newline after it.
    let needs_newline = tail.kind == Kind::CloseHeredoc || is_line_comment(text, tail);
    let last_kept = if needs_newline { last + 1 } else { last };
    let source = &text[head.span.to(inner[last_kept].span)];

    let is_multiline = inner[first..=last_kept]
        .windows(2)
        .any(|pair| pair[1].kind == Kind::Newline && !is_line_comment(text, pair[0]));
    let is_enclosed = head.kind == Kind::OpenParen && tail.kind == Kind::CloseParen;
    let unwrapped = if is_multiline && !is_enclosed {
        format!("({source})")
    } else {
        source.to_owned()
    };

    // Two groups in parentheses, as in `(a) +⏎(b)`, look enclosed but would no longer parse.
    if source.contains('\n') && !parse(&format!("a = {unwrapped}\n")).errors.is_empty() {
        return None;
    }
    Some(Edit::replace(value.span, unwrapped))
}

/// The tokens between `"${` and `}"`.
fn interpolated_tokens(tokens: &[Token]) -> Option<&[Token]> {
    let [quote, open, inner @ .., close, _] = tokens else {
        return None;
    };
    match (quote.kind, open.kind, close.kind) {
        (Kind::OpenQuote, Kind::OpenSequence, Kind::CloseSequence) => Some(inner),
        _ => None,
    }
}

fn is_line_comment(text: &str, token: Token) -> bool {
    token.kind == Kind::Comment && !text[token.span].starts_with("/*")
}
