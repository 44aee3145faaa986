//! Finding one's way in the paired tokens of an expression. Tokens are named by their index.

use super::ExpressionParser;
use crate::lexer::token::Kind;
use crate::span::Span;
use crate::tree::Name;
use std::iter::successors;
use std::ops::Range;

impl<'a> ExpressionParser<'a> {
    pub(super) fn kind(&self, index: usize) -> Kind {
        self.tokens[index].kind
    }

    pub(super) fn span(&self, index: usize) -> Span {
        self.tokens[index].span
    }

    pub(super) fn source(&self, index: usize) -> &'a str {
        &self.text[self.span(index)]
    }

    pub(super) fn name(&self, index: usize) -> Name {
        Name {
            text: self.source(index).into(),
            span: self.span(index),
        }
    }

    /// The span of the token just before `range`: for a `rest`, of the one last taken from it.
    pub(super) fn span_before(&self, range: &Range<usize>) -> Span {
        self.span(range.start - 1)
    }

    /// The token at `index` and, if it opens something, all up to its closer.
    pub(super) fn group_span(&self, index: usize) -> Span {
        self.span(index).to(self.span(self.after(index) - 1))
    }

    /// The index after a token or, for an opener, after its closer.
    pub(super) fn after(&self, index: usize) -> usize {
        self.tokens[index].next as usize
    }

    /// The tokens between an opener and its closer.
    pub(super) fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.after(opener) - 1
    }

    /// The first token of `range` that is not a newline.
    pub(super) fn first(&self, mut range: Range<usize>) -> Option<(usize, Kind)> {
        let index = range.find(|&index| self.kind(index) != Kind::Newline)?;
        Some((index, self.kind(index)))
    }

    /// The last token of `range` that is not a newline.
    pub(super) fn last(&self, mut range: Range<usize>) -> Option<usize> {
        range.rfind(|&index| self.kind(index) != Kind::Newline)
    }

    /// The tokens of `range` that are outside its brackets. An opener stands for its whole group.
    pub(super) fn outer(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (usize, Kind)> + use<'a> {
        let tokens = self.tokens;
        let next = move |&index: &usize| tokens.get(index).map(|token| token.next as usize);
        successors(Some(range.start), next)
            .take_while(move |&index| index < range.end)
            .map(move |index| (index, tokens[index].kind))
    }

    /// Takes the next token or group from `rest`, past any newlines, if it is of this kind.
    pub(super) fn take(&self, rest: &mut Range<usize>, kind: Kind) -> Option<usize> {
        let (index, found) = self.first(rest.clone())?;
        if found != kind {
            return None;
        }

        rest.start = self.after(index);
        Some(index)
    }
}
