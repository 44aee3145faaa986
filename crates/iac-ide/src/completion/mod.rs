mod bodies;
mod ignore_changes;
mod labels;
mod module_paths;
mod references;

use crate::Document;
use crate::cursor::{Cursor, PLACEHOLDER, with_placeholder};
use iac_model::FileKind;
use iac_syntax::{ExprKind, Span, comment_spans, line_span};

/// More than anyone scrolls through; typing narrows the list.
const MAX_ITEMS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Block,
    Type,
    Argument,
    Value,
    Module,
    Function,
    Keyword,
    Folder,
}

#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: String,
    pub description: String,
    /// What to insert if not the label, with tab stops as in LSP.
    pub snippet: Option<String>,
    pub is_deprecated: bool,
    /// Lower comes first.
    rank: u8,
}

#[derive(Default)]
pub struct Completions {
    /// In the order in which to show them.
    pub items: Vec<Item>,
    /// What an item replaces.
    pub span: Span,
    pub is_incomplete: bool,
}

impl Item {
    fn new(label: impl Into<String>, kind: ItemKind, detail: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: detail.into(),
            description: String::new(),
            snippet: None,
            is_deprecated: false,
            rank: 1,
        }
    }

    fn described(self, description: &str) -> Self {
        Self {
            description: description.to_owned(),
            ..self
        }
    }

    fn inserting(self, snippet: String) -> Self {
        Self {
            snippet: Some(snippet),
            ..self
        }
    }

    fn ranked(self, rank: u8) -> Self {
        Self { rank, ..self }
    }
}

pub fn complete(document: Document, offset: u32) -> Completions {
    let (file, text) = (document.file, document.file.text());
    let line = &text[line_span(text, offset).start as usize..offset as usize];
    let may_be_comment = line.contains('#')
        || line.contains("//")
        || text[..offset as usize]
            .rsplit_once("/*")
            .is_some_and(|(_, rest)| !rest.contains("*/"));
    if file.kind == FileKind::Generic
        || file.is_json
        || (may_be_comment
            && comment_spans(text)
                .iter()
                .any(|comment| comment.start < offset && offset <= comment.end))
    {
        return Completions::default();
    }
    let head = line.trim_end_matches(|each: char| each.is_alphanumeric() || "_-".contains(each));
    let mut span = Span {
        start: offset - (line.len() - head.len()) as u32,
        end: offset,
    };
    let edited = with_placeholder(file, offset);
    let cursor = Cursor::new(&edited, offset + 1);
    let items = match (cursor.attribute, cursor.exprs.last()) {
        (Some(attribute), Some(_)) if attribute.name.text == "ignore_changes" => {
            ignore_changes::items(document, &cursor, &mut span)
        }
        (Some(attribute), Some(expr))
            if attribute.name.text == "source"
                && let Some(typed) = expr.as_str() =>
        {
            module_paths::items(
                document,
                &cursor,
                typed.split(PLACEHOLDER).next().unwrap_or_default(),
                &mut span,
            )
        }
        (Some(_), Some(expr))
            if !matches!(expr.kind, ExprKind::String(_) | ExprKind::Template(_)) =>
        {
            references::items(document, &cursor, expr)
        }
        (_, None) if head.trim().is_empty() || head.trim_end().ends_with('{') => {
            bodies::items(document, &cursor)
        }
        (None, _) => labels::items(document, &cursor, head, &text[span]),
        _ => None,
    };
    narrowed(
        items.unwrap_or_default(),
        &text[span.start as usize..offset as usize],
        span,
    )
}

/// Whether the label holds the typed letters in order. Punctuation is left out, so that `tags.N` finds `tags["Name"]`.
pub(crate) fn matches(typed: &str, label: &str) -> bool {
    let mut letters = label.chars();
    typed
        .chars()
        .filter(|each| each.is_alphanumeric())
        .all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

fn closeness(typed: &str, label: &str) -> (bool, bool) {
    (!label.starts_with(typed), !label.contains(typed))
}

fn narrowed(mut items: Vec<Item>, typed: &str, span: Span) -> Completions {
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

#[cfg(test)]
fn labels(fixture: &str) -> Vec<String> {
    let fixture = crate::testing::Fixture::new(fixture);
    complete(fixture.document(), fixture.offset)
        .items
        .into_iter()
        .map(|item| item.label)
        .collect()
}
