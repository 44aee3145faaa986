//! What can be typed at the cursor. The slot and the section that it is in choose the kind of list.

mod bodies;
mod ignore_changes;
mod item;
mod labels;
mod module_paths;
mod references;

pub use item::{Item, ItemKind};

use crate::cursor::with_placeholder;
use crate::document::Document;
use crate::matching::{closeness, matches};
use iac_model::{FileKind, Site, Slot};
use iac_syntax::{ExprKind, Span, comment_spans, line_span};

/// More than anyone scrolls through; typing narrows the list.
const MAX_ITEMS: usize = 200;

/// What can be typed at one place.
#[derive(Default)]
pub struct Completions {
    /// In the order in which to show them.
    pub items: Vec<Item>,
    /// What an item replaces.
    pub span: Span,
    /// Whether there are more, so that the client must ask again as the user types.
    pub is_incomplete: bool,
}

/// The items that fit at an offset and match what is typed before it.
pub fn complete(document: Document, offset: u32) -> Completions {
    let file = document.file;
    let text = file.text();
    let line = &text[line_span(text, offset).start as usize..offset as usize];
    if file.kind == FileKind::Generic || file.is_json || is_in_comment(text, line, offset) {
        return Completions::default();
    }

    let head = line.trim_end_matches(|character: char| {
        character.is_alphanumeric() || "_-".contains(character)
    });
    let word = Span {
        start: offset - (line.len() - head.len()) as u32,
        end: offset,
    };

    let edited = with_placeholder(file, offset);
    let site = Site::new(&edited, offset + 1);
    let all = candidates(document, &site, head, word).unwrap_or(Candidates {
        items: Vec::new(),
        span: word,
    });

    let typed = &text[all.span.start as usize..offset as usize];
    narrowed(all, typed)
}

/// The items that fit at a place, whatever is typed there.
struct Candidates {
    items: Vec<Item>,
    /// What an item replaces.
    span: Span,
}

/// `word` is what is being typed, and `head` is its line up to there.
fn candidates(document: Document, site: &Site, head: &str, word: Span) -> Option<Candidates> {
    let starts_item = head.trim().is_empty() || head.trim_end().ends_with('{');

    let items = match (site.slot(), site.exprs.last()) {
        (Some(Slot::IgnoreChanges), Some(_)) => {
            return ignore_changes::candidates(document, site, word);
        }
        (Some(Slot::Source), Some(expr)) if let Some(source) = expr.as_str() => {
            return module_paths::candidates(document, source, word.end);
        }
        (_, Some(expr)) if matches!(expr.kind, ExprKind::String(_) | ExprKind::Template(_)) => None,
        (Some(slot), Some(expr)) => references::items(document, site, slot, expr),
        (_, None) if starts_item => bodies::items(document, site),
        (None, _) => labels::items(document, site, head, &document.file.text()[word]),
        (Some(_), None) => None,
    };
    Some(Candidates {
        items: items?,
        span: word,
    })
}

/// `line` is the offset's line up to there.
fn is_in_comment(text: &str, line: &str, offset: u32) -> bool {
    // Finding the comments means reading the whole file, which is seldom needed.
    let after_opener = text[..offset as usize].rsplit_once("/*");
    let may_be = line.contains('#')
        || line.contains("//")
        || after_opener.is_some_and(|(_, rest)| !rest.contains("*/"));

    may_be
        && comment_spans(text)
            .iter()
            .any(|comment| comment.start < offset && offset <= comment.end)
}

fn narrowed(Candidates { mut items, span }: Candidates, typed: &str) -> Completions {
    items.retain(|item| matches(typed, &item.label));
    items.sort_by_cached_key(|item| (closeness(typed, &item.label), item.rank, item.label.clone()));
    items.dedup_by(|left, right| left.label == right.label);

    let is_incomplete = items.len() > MAX_ITEMS;
    items.truncate(MAX_ITEMS);
    Completions {
        items,
        span,
        is_incomplete,
    }
}

/// The items at the cursor of a fixture.
#[cfg(test)]
fn items(fixture: &str) -> Vec<Item> {
    let fixture = crate::testing::Fixture::new(fixture);
    complete(fixture.document(), fixture.offset).items
}

/// The labels of those.
#[cfg(test)]
fn labels(fixture: &str) -> Vec<String> {
    items(fixture).into_iter().map(|item| item.label).collect()
}
