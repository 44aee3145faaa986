//! The tokens of native syntax.

use crate::span::Span;

/// A piece of the text. Spaces and tabs between tokens have none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    /// The index after this token or, for an opener, after its closer.
    pub(crate) next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Any word: HCL reserves none, not even `for` or `true`.
    Identifier,
    Number,
    Newline,
    /// Without its line ending.
    Comment,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    OpenQuote,
    CloseQuote,
    /// `<<NAME` or `<<-NAME`, with its line ending.
    OpenHeredoc,
    /// The closing line, without its line ending.
    CloseHeredoc,
    /// `${` or `%{`, with any `~`.
    OpenSequence,
    CloseSequence,
    /// Literal template text; in a heredoc, at most one line.
    Text,
    Equal,
    Comma,
    Dot,
    Colon,
    DoubleColon,
    Question,
    Ellipsis,
    Arrow,
    Bang,
    Minus,
    Star,
    /// Any other binary operator.
    Operator,
    /// What belongs nowhere, for the parser to report.
    Unknown,
}

impl Kind {
    /// The kind that closes this opener.
    pub(super) fn closer(self) -> Kind {
        match self {
            Kind::OpenBrace => Kind::CloseBrace,
            Kind::OpenBracket => Kind::CloseBracket,
            Kind::OpenParen => Kind::CloseParen,
            Kind::OpenQuote => Kind::CloseQuote,
            Kind::OpenHeredoc => Kind::CloseHeredoc,
            _ => Kind::CloseSequence,
        }
    }
}
