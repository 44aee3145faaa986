//! Keeping sensitive values out of what is printed about a file.

use iac_lint::{Diagnostic, Fix};
use iac_model::{Location, Source};
use iac_syntax::Span;
use iac_workspace::{SensitiveFinder, SensitiveSpans};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What stands for a sensitive value in a sentence.
const PLACEHOLDER: &str = "(sensitive)";

/// The sensitive stretches of the texts that are shown. Its clones share them, since thousands of
/// roots may point into one module.
#[derive(Clone, Default)]
pub(super) struct Secrets(Arc<Mutex<BySource>>);

/// By the address of a text, which is held so that no other can take that address.
type BySource = FxHashMap<usize, (Arc<Source>, Arc<SensitiveSpans>)>;

impl Secrets {
    /// Looks into a text, unless that has been done.
    pub(super) fn add(&self, source: &Arc<Source>, finder: &mut SensitiveFinder) {
        let address = Arc::as_ptr(source).addr();
        if self.0.lock().contains_key(&address) {
            return;
        }

        let spans = Arc::new(finder.spans_in(source));
        self.0.lock().insert(address, (source.clone(), spans));
    }

    /// Looks into every text that a finding points at or would change.
    pub(super) fn add_finding(&self, finding: &Diagnostic, finder: &mut SensitiveFinder) {
        self.add(&finding.location.source, finder);
        for (location, _) in &finding.related {
            self.add(&location.source, finder);
        }
        for source in finding.fixes.iter().flat_map(|fix| fix.change.sources()) {
            self.add(source, finder);
        }
    }

    /// A part of a text that was added, with asterisks for what is sensitive.
    pub(super) fn mask(&self, source: &Arc<Source>, span: Span) -> String {
        self.spans(source).mask(&source.text, span)
    }

    /// Takes the sensitive values at a finding's places out of its message, notes and fix titles.
    pub(super) fn conceal_finding(&self, finding: &mut Diagnostic) {
        let mut places = vec![finding.location.clone()];
        places.extend(finding.related.iter().map(|(place, _)| place.clone()));

        let mut values = Vec::new();
        for place in &places {
            values.extend(self.values_at(&place.source, place.span));
        }
        if values.is_empty() {
            return;
        }

        finding.message = conceal(&finding.message, &values);
        for (_, note) in &mut finding.related {
            *note = conceal(note, &values);
        }
        for fix in &mut finding.fixes {
            fix.title = conceal(&fix.title, &values);
        }
    }

    /// A sentence about a place, without the sensitive values that are there.
    pub(super) fn conceal(&self, sentence: &str, location: &Location) -> String {
        conceal(sentence, &self.values_at(&location.source, location.span))
    }

    /// Whether the edits of a fix would repeat a sensitive value that they, or `location`, touch.
    pub(super) fn is_revealed_by(&self, fix: &Fix, location: &Location) -> bool {
        let edits = fix.change.edits();

        let mut values = self.values_at(&location.source, location.span);
        for edit in &edits {
            let spans = self.spans(&edit.source);
            let touched = spans.meeting(edit.edit.span);
            let rewrites_part = touched.iter().any(|value| value.covers(edit.edit.span));
            if rewrites_part && edit.edit.text.contains(char::is_alphanumeric) {
                return true;
            }
            values.extend(self.values_at(&edit.source, edit.edit.span));
        }

        edits
            .iter()
            .any(|edit| values.iter().any(|value| has_whole(&edit.edit.text, value)))
    }

    /// The sensitive text at a place, line by line, since a copy may be indented differently.
    fn values_at<'s>(&self, source: &'s Arc<Source>, span: Span) -> Vec<&'s str> {
        let spans = self.spans(source);

        let stretches = spans.meeting(span).iter();
        stretches
            .flat_map(|&stretch| source.text[stretch].lines())
            .map(str::trim)
            .filter(|line| line.contains(|character: char| !"{}[](),".contains(character)))
            .collect()
    }

    fn spans(&self, source: &Arc<Source>) -> Arc<SensitiveSpans> {
        let by_source = self.0.lock();
        let entry = by_source.get(&Arc::as_ptr(source).addr());
        entry.expect("a text is added before it is shown").1.clone()
    }
}

/// Replaces each piece of code, between backticks, that holds one of `values` or is a part of one.
fn conceal(sentence: &str, values: &[&str]) -> String {
    let mut pieces: Vec<&str> = sentence.split('`').collect();

    for code in pieces.iter_mut().skip(1).step_by(2) {
        let bare = code.trim_matches('"');
        let is_sensitive = bare.contains(char::is_alphanumeric)
            && values
                .iter()
                .any(|value| has_whole(code, value) || is_part_of(bare, value));
        if is_sensitive {
            *code = PLACEHOLDER;
        }
    }
    pieces.join("`")
}

/// The name of an attribute does not count: it is needed to say what is wrong with an object.
fn is_part_of(code: &str, value: &str) -> bool {
    after_whole(value, code).any(|rest| {
        let is_name = rest.starts_with("\":")
            || (rest.starts_with(' ') && rest.trim_start().starts_with('='));
        !is_name
    })
}

fn has_whole(text: &str, part: &str) -> bool {
    after_whole(text, part).next().is_some()
}

/// What follows each place where `part` is in `text` without being inside a longer word.
fn after_whole<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = &'a str> {
    let joins = |left: &str, right: &str| {
        left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
    };

    text.match_indices(part).filter_map(move |(start, _)| {
        let rest = &text[start + part.len()..];
        if joins(&text[..start], part) || joins(part, rest) {
            return None;
        }
        Some(rest)
    })
}

#[cfg(test)]
mod tests {
    use super::conceal;

    #[test]
    fn a_sentence_keeps_names_and_loses_values() {
        let object = "{ password = \"my-dbs secret\", port = 1 }";

        for (sentence, value, expected) in [
            ("`port` of `db`", object, "`port` of `db`"),
            ("found `secret`", object, "found `(sensitive)`"),
            ("Write `[\"abc\"]`", "abc", "Write `(sensitive)`"),
            ("Expected `=`", "abc=", "Expected `=`"),
        ] {
            assert_eq!(conceal(sentence, &[value]), expected);
        }
    }
}
