//! The rewrites that `terraform fmt` makes beyond spacing.

use crate::lexer::{EndOf, Kind, Lexer, Token};
use crate::{Block, Body, Edit, Expr, Item, Span, quote};

pub(super) fn edits(text: &str, file: &Body) -> Vec<Edit> {
    let mut edits = Vec::new();
    for item in &file.items {
        item_edits(text, item, false, true, &mut edits);
    }
    edits
}

fn item_edits(text: &str, item: &Item, in_variable: bool, at_top: bool, edits: &mut Vec<Edit>) {
    match item {
        Item::Attribute(attribute) if in_variable && attribute.name.text == "type" => {
            edits.extend(modern_type(text, &attribute.value));
        }
        Item::Attribute(attribute) => edits.extend(unwrap_interpolation(text, &attribute.value)),
        Item::Block(block) => {
            edits.extend(quote_labels(text, block));
            for inner in &block.body.items {
                item_edits(
                    text,
                    inner,
                    at_top && block.kind.text == "variable",
                    false,
                    edits,
                );
            }
        }
    }
}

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

/// Comments before and between the labels go too.
fn quote_labels(text: &str, block: &Block) -> Option<Edit> {
    let last = block.labels.last()?.span.end;
    let end = last
        + u32::from(
            text[last as usize..].starts_with('"')
                && text[..block.labels.last()?.span.start as usize].ends_with('"'),
        );
    let labels: String = block
        .labels
        .iter()
        .map(|label| format!(" {}", quote(&label.text)))
        .collect();
    Some(Edit::replace(
        Span {
            start: block.kind.span.end,
            end,
        },
        labels,
    ))
}

fn unwrap_interpolation(text: &str, value: &Expr) -> Option<Edit> {
    value.sole_interpolation()?;
    let mut lexer = Lexer::new(text);
    lexer.keeps_comments = true;
    lexer.scan(
        &text[..value.span.end as usize],
        value.span.start as usize,
        EndOf::Text,
    );
    let [quote, open, inner @ .., close, _] = &lexer.tokens[..] else {
        return None;
    };
    if (quote.kind, open.kind, close.kind)
        != (Kind::OpenQuote, Kind::OpenSequence, Kind::CloseSequence)
    {
        return None;
    }
    let first = inner.iter().position(|token| token.kind != Kind::Newline)?;
    let last = inner
        .iter()
        .rposition(|token| token.kind != Kind::Newline)?;
    let (head, tail) = (inner[first], inner[last]);
    // A line comment or a heredoc needs the newline after it.
    let is_line_comment =
        |token: Token| token.kind == Kind::Comment && !text[token.span].starts_with("/*");
    let needs_newline = tail.kind == Kind::CloseHeredoc || is_line_comment(tail);
    let kept = &inner[first..=last + usize::from(needs_newline)];
    let source = &text[head.span.to(kept[kept.len() - 1].span)];
    let is_multiline = kept
        .windows(2)
        .any(|pair| pair[1].kind == Kind::Newline && !is_line_comment(pair[0]));
    let is_enclosed = (head.kind, tail.kind) == (Kind::OpenParen, Kind::CloseParen);
    let unwrapped = if is_multiline && !is_enclosed {
        format!("({source})")
    } else {
        source.to_owned()
    };
    // Two groups in parentheses, as in `(a) +⏎(b)`, look enclosed but would no longer parse.
    let still_parses = !source.contains('\n')
        || crate::parse(&format!("a = {unwrapped}\n"))
            .errors
            .is_empty();
    still_parses.then(|| Edit::replace(value.span, unwrapped))
}
