//! The stack of open brackets and quotes, and what is done when the text does not pair them.

use super::Lexer;
use super::token::{Kind, Token};
use crate::error::SyntaxError;
use crate::span::Span;

/// How far down the stack a closer looks for its opener. Without a bound, many stray closers in
/// deep nesting would take quadratic time.
const MAX_SEARCHED_OPENERS: usize = 8;

impl Lexer<'_> {
    pub(super) fn innermost(&self) -> Option<Token> {
        self.open.last().map(|&index| self.tokens[index as usize])
    }

    /// Makes an opener of the next `length` bytes.
    pub(super) fn open_with(&mut self, kind: Kind, length: usize) {
        self.open.push(self.tokens.len() as u32);
        self.push(kind, length);
    }

    /// Makes the next `length` bytes the closer of the innermost opener.
    pub(super) fn close_with(&mut self, length: usize) {
        let Some(opener) = self.open.pop() else {
            return;
        };

        let opener = opener as usize;
        self.push(self.tokens[opener].kind.closer(), length);
        self.tokens[opener].next = self.tokens.len() as u32;
    }

    /// Takes a closer that is written in the text, and that fits any of `openers`.
    ///
    /// In `[f(1]` the `]` closes the `[`, and the `(` in between is blamed for never being closed.
    pub(super) fn close_one_of(&mut self, openers: &[Kind], length: usize) {
        let mut innermost_first = self.open.iter().rev().take(MAX_SEARCHED_OPENERS);
        let fits = |&index: &u32| openers.contains(&self.tokens[index as usize].kind);
        let Some(skipped) = innermost_first.position(fits) else {
            self.stray_closer(length);
            return;
        };

        for _ in 0..skipped {
            self.close_unclosed();
        }
        self.close_with(length);
    }

    fn stray_closer(&mut self, length: usize) {
        let span = self.span_ahead(length);
        let found = &self.text[span];
        let message = match self.innermost() {
            Some(opener) => {
                let opener = &self.text[opener.span];
                format!("This `{found}` does not match the `{opener}` before it")
            }
            None => format!("This `{found}` closes nothing"),
        };

        self.record_fault(SyntaxError::new(span, message));
        self.push(Kind::Unknown, length);
    }

    /// Closes the innermost opener with an empty token, since the text does not close it.
    pub(super) fn close_unclosed(&mut self) {
        let Some(opener) = self.innermost() else {
            return;
        };

        // The opener of a bare template is empty, and is meant to end this way.
        let written = self.text[opener.span].trim_end();
        if self.fault.is_none() && !written.is_empty() {
            let start = opener.span.start as usize;
            let span = Span::new(start, start + written.len());
            let message = unclosed_message(opener.kind, written);
            self.fault = Some(SyntaxError::new(span, message));
        }
        self.close_with(0);
    }
}

fn unclosed_message(opener: Kind, written: &str) -> String {
    match opener {
        Kind::OpenQuote => {
            "This string is not closed on its line; for several lines, use a heredoc".to_owned()
        }
        Kind::OpenHeredoc => {
            let marker = written.trim_start_matches(['<', '-']);
            format!(
                "This heredoc never ends: it needs a line with only `{marker}`, \
                 and a newline after that"
            )
        }
        _ => format!("This `{written}` is never closed"),
    }
}
