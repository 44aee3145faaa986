//! What can be typed at the cursor. The slot and the section that it is in choose the kind of list.
//!
//! While a list shows, Enter and Tab pick from it. So there is none unless the user may be in the
//! middle of one of its words.

mod allowed_values;
mod bodies;
mod fit;
mod ignore_changes;
mod item;
mod keys;
mod labels;
mod module_paths;
mod references;
mod templates;
mod terragrunt;

pub use item::{Item, ItemKind};

use crate::cursor::with_placeholder;
use crate::document::Document;
use crate::matching::closeness;
use iac_model::{FileKind, Site, Slot};
use iac_syntax::{Next, Span, line_span, what_is_next};

/// More than anyone scrolls through; typing narrows the list.
const MAX_ITEMS: usize = 200;

/// Words that are whole wherever they stand in an expression.
const KEYWORDS: [&str; 4] = ["for", "true", "false", "null"];

/// Why the editor asks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// The user asked, or began a word. Editors do not say which.
    Invoked,
    /// The character before the cursor was just typed.
    Character,
    /// A list is showing, and the user typed on.
    Narrowing,
}

/// What can be typed at one place. It holds only for what is typed so far.
#[derive(Default)]
pub struct Completions {
    /// In the order in which to show them.
    pub items: Vec<Item>,
    /// What an item replaces.
    pub span: Span,
}

/// What is being typed.
#[derive(Clone, Copy)]
struct Typing<'a> {
    word: Span,
    /// The word's line, up to the word.
    head: &'a str,
    role: Next,
    /// Whether only a punctuation mark led to the request.
    is_unasked: bool,
}

/// The items that fit at an offset and match what is typed before it.
pub fn complete(document: Document, offset: u32, trigger: Trigger) -> Completions {
    let file = document.file;
    if file.is_json || (file.kind == FileKind::Generic && !document.is_of_terragrunt()) {
        return Completions::default();
    }

    let text = file.text();
    let typing = Typing::at(text, offset, trigger);
    let edited = with_placeholder(file, offset);
    let site = Site::new(&edited, offset + 1);
    let Some(mut all) = candidates(document, &site, typing) else {
        return Completions::default();
    };

    // Only a label is followed by Tab but never by Enter, so there it is safe to answer a request.
    let typed = &text[all.span.start as usize..offset as usize];
    let is_asked_in_label = trigger == Trigger::Invoked && site.attribute.is_none();
    let is_mid_word = text[offset as usize..].starts_with(is_in_word);
    if !is_asked_in_label && !is_mid_word && is_finished(typed, &all.items, typing) {
        return Completions::default();
    }

    narrow(&mut all.items, typed);
    all
}

impl<'a> Typing<'a> {
    fn at(text: &'a str, offset: u32, trigger: Trigger) -> Self {
        let line = &text[line_span(text, offset).start as usize..offset as usize];
        let with_signs = &line[line.trim_end_matches(is_in_word).len()..];
        let typed = with_signs.trim_start_matches('-');
        let start = offset - typed.len() as u32;

        let mut role = what_is_next(&text[..start as usize]);
        if role != Next::Quoted && typed.starts_with(|first: char| first.is_ascii_digit()) {
            role = Next::Prose;
        }

        Self {
            word: Span { start, end: offset },
            head: &line[..line.len() - typed.len()],
            role,
            is_unasked: typed.is_empty() && trigger != Trigger::Invoked,
        }
    }

    /// Whether the user asked, began a word, or typed one of these marks.
    fn is_prompted_by(self, marks: &[char]) -> bool {
        !self.is_unasked || self.head.ends_with(marks)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_-".contains(character)
}

/// The items that fit at a place, whatever is typed there.
fn candidates(document: Document, site: &Site, typing: Typing) -> Option<Completions> {
    let Typing { word, head, .. } = typing;
    let starts_item = head.trim().is_empty() || head.trim_end().ends_with('{');

    if site.file.kind.is_foreign() {
        return terragrunt::candidates(document, site, typing, starts_item);
    }

    let items = match (typing.role, site.slot(), site.exprs.last()) {
        (Next::Operand | Next::Member | Next::Quoted, Some(Slot::IgnoreChanges), Some(_)) => {
            return ignore_changes::candidates(document, site, typing);
        }
        (Next::Quoted, Some(Slot::Source), Some(expr)) if typing.is_prompted_by(&['"', '/']) => {
            return module_paths::candidates(document, expr.as_str()?, word.end);
        }
        (Next::Quoted, Some(Slot::ProviderArgument), Some(_)) if typing.is_prompted_by(&['"']) => {
            return allowed_values::in_quotes(document, site, word.end);
        }
        (Next::Operand | Next::Member, Some(slot), Some(expr)) if typing.is_prompted_by(&['.']) => {
            let mut items = references::items(document, site, slot, expr)?;
            items.extend(allowed_values::as_operands(document, site));
            items
        }
        (Next::Name, Some(_), Some(_)) if !typing.is_unasked => {
            keys::items(document, site, word.end, &|site| {
                fit::type_of_argument(document, site, &*document.module()?)
            })?
        }
        (Next::Name, _, None) if starts_item && !typing.is_unasked => {
            bodies::items(document, site)?
        }
        (Next::Name | Next::Quoted, None, None) if typing.is_prompted_by(&['"']) => {
            labels::items(document, site, head, &document.file.text()[word])?
        }
        _ => return None,
    };
    Some(Completions { items, span: word })
}

/// Whether what is typed is whole, so that picking an item could only make it something else.
fn is_finished(typed: &str, items: &[Item], typing: Typing) -> bool {
    let is_whole = |item: &Item| item.label == typed && item.snippet.is_none();
    items.iter().any(is_whole) || (typing.role == Next::Operand && KEYWORDS.contains(&typed))
}

fn narrow(items: &mut Vec<Item>, typed: &str) {
    items.retain(|item| item.is_meant_by(typed));
    items.sort_by_cached_key(|item| (closeness(typed, &item.label), item.rank, item.label.clone()));
    items.dedup_by(|left, right| left.label == right.label);
    items.truncate(MAX_ITEMS);
}

/// The items at the cursor of a fixture.
#[cfg(test)]
fn items(fixture: &str) -> Vec<Item> {
    let fixture = crate::testing::Fixture::new(fixture);
    complete(fixture.document(), fixture.offset, Trigger::Invoked).items
}

/// The labels of those.
#[cfg(test)]
fn labels(fixture: &str) -> Vec<String> {
    items(fixture).into_iter().map(|item| item.label).collect()
}

#[cfg(test)]
mod tests;
