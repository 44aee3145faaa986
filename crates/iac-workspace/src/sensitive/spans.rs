//! Sensitive stretches of a text, and masking them.

use iac_syntax::Span;

/// What stands for each character of a sensitive value, so that columns stay right.
const MASK: char = '*';

/// The sensitive stretches of one text.
#[derive(Debug, Default)]
pub struct SensitiveSpans {
    /// In order, apart from one another, and none empty.
    spans: Vec<Span>,
}

impl SensitiveSpans {
    pub(super) fn new(mut found: Vec<Span>) -> Self {
        found.retain(|span| span.start < span.end);
        found.sort();

        let mut spans: Vec<Span> = Vec::new();
        for span in found {
            match spans.last_mut() {
                Some(last) if last.meets(span) => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        Self { spans }
    }

    /// The stretches that overlap or touch `span`.
    pub fn meeting(&self, span: Span) -> &[Span] {
        let first = self.spans.partition_point(|own| own.end < span.start);
        let last = self.spans.partition_point(|own| own.start <= span.end);
        &self.spans[first..last]
    }

    /// The part of `text` at `span`, with an asterisk for each sensitive character. Line ends stay.
    pub fn mask(&self, text: &str, span: Span) -> String {
        let mut masked = String::new();
        let mut hidden = self.meeting(span).iter().peekable();

        for (index, character) in text[span].char_indices() {
            let offset = span.start + index as u32;
            while hidden.next_if(|stretch| stretch.end <= offset).is_some() {}

            let is_hidden = hidden.peek().is_some_and(|stretch| stretch.start <= offset);
            if is_hidden && !matches!(character, '\r' | '\n') {
                masked.push(MASK);
            } else {
                masked.push(character);
            }
        }
        masked
    }
}
