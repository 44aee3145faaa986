//! Whether two neighbouring tokens have a space between them.

use crate::lexer::token::Kind::{self, *};

/// Whether a space goes between `left` and `right`. The first rule that fits decides.
///
/// `earlier` is the token before `left`, unless `left` starts its cell.
pub(super) fn has_space(earlier: Option<Kind>, left: Kind, left_text: &str, right: Kind) -> bool {
    match (left, right) {
        (_, Newline) | (Identifier, OpenParen | DoubleColon) | (DoubleColon, Identifier) => false,
        (Dot, _) | (_, Dot | Comma | Ellipsis) => false,
        (Comma, _) => true,
        (Text | OpenQuote | OpenHeredoc, _) | (_, Text | CloseQuote | CloseHeredoc) => false,
        // The keyword of `for x in [...]`, rather than something indexed.
        (Identifier, _) if left_text == "in" && earlier == Some(Identifier) => true,
        (
            Identifier | Number | CloseBrace | CloseBracket | CloseParen | CloseSequence,
            OpenBracket,
        ) => false,
        (Bang, _) => false,
        (Minus, _) => !starts_operand_after(earlier),
        (OpenBrace, CloseBrace) => false,
        (OpenBrace, _)
        | (_, CloseBrace)
        | (OpenSequence, OpenBrace)
        | (CloseBrace, CloseSequence) => true,
        (CloseSequence, OpenSequence) => false,
        // Otherwise there is a space everywhere but just inside a bracket.
        _ => bracket_change(left) <= 0 && bracket_change(right) >= 0,
    }
}

/// How a token changes the number of open brackets. Quotes and heredocs do not count.
pub(super) fn bracket_change(kind: Kind) -> i32 {
    match kind {
        OpenBrace | OpenBracket | OpenParen | OpenSequence => 1,
        CloseBrace | CloseBracket | CloseParen | CloseSequence => -1,
        _ => 0,
    }
}

/// Whether a `-` that follows `earlier` is a sign rather than a subtraction.
fn starts_operand_after(earlier: Option<Kind>) -> bool {
    earlier.is_none_or(|kind| {
        matches!(
            kind,
            OpenParen
                | OpenBrace
                | OpenBracket
                | Equal
                | Colon
                | Comma
                | Question
                | Operator
                | Star
                | Minus
                | Bang
        )
    })
}
