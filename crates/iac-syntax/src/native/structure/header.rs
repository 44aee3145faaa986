//! The start of an item: what stands before an argument's `=` or a block's `{`.

use super::FileParser;
use crate::error::SyntaxError;
use crate::escape::{Quoting, unescape};
use crate::lexer::EndOf;
use crate::lexer::token::{Kind, Token};
use crate::native::unexpected::unexpected;
use crate::span::Span;
use crate::tree::Name;

pub(super) enum Header {
    Attribute(Name),
    Block { kind: Name, labels: Vec<Name> },
}

impl FileParser<'_> {
    /// Reads up to, but not including, the `=` or `{`.
    pub(super) fn header(&mut self) -> Result<Header, SyntaxError> {
        self.scan(EndOf::Header);
        let name = self.item_name()?;
        if let Some(fault) = self.lexer.fault.take() {
            return Err(fault);
        }
        let labels = labels(self.text, &self.lexer.tokens[1..])?;

        match self.next_byte() {
            Some(b'{') => Ok(Header::Block { kind: name, labels }),
            Some(b'=') if labels.is_empty() => Ok(Header::Attribute(name)),
            Some(b'=') => {
                let message = "A block's labels are followed by `{`, not `=`";
                Err(SyntaxError::new(self.next_character(), message))
            }
            _ => Err(unfinished(&name, &labels)),
        }
    }

    /// The first of the tokens just scanned, which must be a name.
    fn item_name(&self) -> Result<Name, SyntaxError> {
        let Some(&first) = self.lexer.tokens.first() else {
            let message = match self.next_byte() {
                Some(b'}') => "This `}` closes nothing",
                _ => "The name of an argument or block is missing here",
            };
            return Err(SyntaxError::new(self.next_character(), message));
        };

        if first.kind != Kind::Identifier {
            let expected = "the name of an argument or block";
            return Err(unexpected(self.text, first, expected));
        }
        Ok(bare_name(self.text, first))
    }
}

fn labels(text: &str, mut tokens: &[Token]) -> Result<Vec<Name>, SyntaxError> {
    // Labels are nearly always quoted, and the tree keeps whatever capacity this has.
    let quotes = tokens.iter().filter(|token| token.kind == Kind::OpenQuote);
    let mut labels = Vec::with_capacity(quotes.count());

    while let Some((&token, rest)) = tokens.split_first() {
        tokens = rest;
        let label = match token.kind {
            Kind::Identifier => bare_name(text, token),
            Kind::OpenQuote => {
                let after_text = rest
                    .iter()
                    .position(|token| token.kind != Kind::Text)
                    .unwrap_or(0);
                tokens = &rest[after_text + 1..];
                quoted_label(text, token, rest[after_text])?
            }
            _ => return Err(unexpected(text, token, "`=`, `{` or a label")),
        };
        labels.push(label);
    }
    Ok(labels)
}

fn bare_name(text: &str, token: Token) -> Name {
    Name {
        text: text[token.span].into(),
        span: token.span,
    }
}

/// The label between the quote `open` and `end`, the first token after it that is not literal text.
fn quoted_label(text: &str, open: Token, end: Token) -> Result<Name, SyntaxError> {
    let span = Span {
        start: open.span.end,
        end: end.span.start,
    };
    if end.kind == Kind::CloseQuote
        && let Ok(value) = unescape(&text[span], Quoting::Quotes)
    {
        return Ok(Name {
            text: value.into(),
            span,
        });
    }

    let message = "A label must be plain text";
    Err(SyntaxError::new(open.span.to(end.span), message))
}

/// The error for a header that neither `=` nor `{` follows.
fn unfinished(name: &Name, labels: &[Name]) -> SyntaxError {
    let word = &name.text;
    let message = if labels.is_empty() {
        format!("`{word}` needs `=` and a value, or `{{` to open a block, on this line")
    } else {
        format!("Expected `=` after `{word}`, or `{{` at the end of this line")
    };
    SyntaxError::new(name.span, message)
}
