//! What the grammar allows at the end of half-typed text. The tokens tell that even where the tree
//! cannot.

use crate::lexer::Lexer;
use crate::lexer::token::{Kind, Token};

/// What a word would be if it were typed next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// The start of an expression.
    Operand,
    /// The name after a dot.
    Member,
    /// Text between quotes.
    Quoted,
    /// Any other name: of an item, a label, an object's key, an iterator, or a keyword.
    Name,
    /// A part of a comment, a heredoc or a number.
    Prose,
}

/// What a word would be after `before`, which is the start of a file in native syntax.
pub fn what_is_next(before: &str) -> Next {
    let text = format!("{before}x");
    let tokens = Lexer::whole_file(&text);

    // What is still open is closed by empty tokens, the innermost first.
    let Some(place) = tokens.iter().rposition(|token| !token.span.is_empty()) else {
        return Next::Prose;
    };
    let word = tokens[place];
    let closer = tokens.get(place + 1).map(|token| token.kind);

    match word.kind {
        Kind::Text if closer == Some(Kind::CloseQuote) => Next::Quoted,
        Kind::Identifier if word.span.start as usize == before.len() => {
            after_tokens(&text, &tokens[..place], closer)
        }
        _ => Next::Prose,
    }
}

fn after_tokens(text: &str, tokens: &[Token], closer: Option<Kind>) -> Next {
    let is_at_line_start = tokens.last().is_none_or(|last| last.kind == Kind::Newline);
    let is_in_braces = matches!(closer, None | Some(Kind::CloseBrace));

    let mut earlier = tokens
        .iter()
        .rev()
        .filter(|token| !matches!(token.kind, Kind::Newline | Kind::Comment));
    let Some(previous) = earlier.next() else {
        return Next::Name;
    };

    match (previous.kind, &text[previous.span]) {
        (Kind::Equal | Kind::Dot, _) if is_at_line_start && is_in_braces => Next::Name,
        (Kind::Dot, _) => Next::Member,
        (Kind::Comma, _) => {
            let is_in_loop_head = earlier.nth(1).is_some_and(|word| &text[word.span] == "for");
            if is_in_braces || is_in_loop_head {
                Next::Name
            } else {
                Next::Operand
            }
        }
        (Kind::OpenSequence, opener) if opener.starts_with('$') => Next::Operand,
        (Kind::Identifier, "in" | "if") => match earlier.next() {
            Some(token) if token.kind == Kind::Dot => Next::Name,
            _ => Next::Operand,
        },
        (
            Kind::Equal
            | Kind::Colon
            | Kind::Question
            | Kind::Arrow
            | Kind::Bang
            | Kind::Minus
            | Kind::Star
            | Kind::Operator
            | Kind::OpenParen
            | Kind::OpenBracket,
            _,
        ) => Next::Operand,
        _ => Next::Name,
    }
}

#[cfg(test)]
mod tests {
    use super::{Next, what_is_next};

    #[track_caller]
    fn check(expected: Next, texts: &[&str]) {
        for text in texts {
            assert_eq!(what_is_next(text), expected, "{text}");
        }
    }

    #[test]
    fn the_last_tokens_tell_what_a_word_would_be() {
        check(
            Next::Operand,
            &[
                "a = ",
                "a = [\n  1, # one\n  ",
                "a = \"${",
                "a = <<E\n${f(",
                "a = { for k, v in ",
                "a = { for k in b : k =>\n",
            ],
        );
        check(Next::Member, &["a = var.", "a = \"${b[0]."]);
        check(Next::Quoted, &["resource \"", "a = \"${b}-"]);
        check(
            Next::Name,
            &[
                "",
                "a =\n",
                "a = true ",
                "a = \"b\"",
                "a = { b = 1, ",
                "a = [for k, ",
                "a = var.if ",
            ],
        );
        check(
            Next::Prose,
            &["# ", "/* a\n", "a = <<", "a = <<-E\n  b = var."],
        );
    }
}
