//! What to say about a token that is out of place.

use crate::error::SyntaxError;
use crate::escape::printable;
use crate::lexer::token::{Kind, Token};

/// The error for finding `token` where `expected` should be.
pub(super) fn unexpected(text: &str, token: Token, expected: &str) -> SyntaxError {
    let found = &text[token.span];
    let message = if let Some(advice) = advice_for(found) {
        advice.to_owned()
    } else if token.kind == Kind::OpenQuote {
        format!("Expected {expected}, but found a string")
    } else {
        format!("Expected {expected}, but found `{}`", printable(found))
    };
    SyntaxError::new(token.span, message)
}

/// For characters that come from another language, a word processor or a wrong encoding.
fn advice_for(found: &str) -> Option<&'static str> {
    let advice = match found {
        "'" | "“" | "”" | "‘" | "’" | "`" => {
            "Strings are written in straight double quotes"
        }
        ";" => "A semicolon separates nothing here; start a new line instead",
        "$" => "`${ }` belongs only inside a string; write the expression on its own",
        "\u{a0}" => "This is a no-break space; replace it with an ordinary one",
        "\r" => {
            "This line ends in a lone carriage return; save the file with LF or CRLF line endings"
        }
        "\0" => "This is a null character; if the file is UTF-16, save it as UTF-8",
        _ => return None,
    };
    Some(advice)
}
