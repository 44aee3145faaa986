//! One entry of a completion list.

use crate::matching::{starts_with, starts_words};

/// What an item stands for, which decides its icon.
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
    Snippet,
}

/// Something that can be typed.
#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    /// A few words beside the label, such as its type.
    pub detail: String,
    pub description: String,
    /// What to insert if not the label, with tab stops as in LSP.
    pub snippet: Option<String>,
    pub is_deprecated: bool,
    pub(super) rank: Rank,
    /// Whether it is one of names to which the user may be about to add. A new name must not bring
    /// up those that merely contain it.
    pub(super) is_of_open_set: bool,
}

/// The order of items that match what is typed equally well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    First,
    Usual,
    Later,
    Last,
}

impl Item {
    pub(super) fn new(label: impl Into<String>, kind: ItemKind, detail: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: detail.into(),
            description: String::new(),
            snippet: None,
            is_deprecated: false,
            rank: Rank::Usual,
            is_of_open_set: false,
        }
    }

    pub(super) fn is_meant_by(&self, typed: &str) -> bool {
        if self.is_of_open_set {
            starts_with(&self.label, typed)
        } else {
            starts_words(typed, &self.label)
        }
    }

    pub(super) fn described(mut self, description: &str) -> Self {
        description.clone_into(&mut self.description);
        self
    }

    pub(super) fn inserting(mut self, snippet: impl Into<String>) -> Self {
        self.snippet = Some(snippet.into());
        self
    }

    pub(super) fn ranked(mut self, rank: Rank) -> Self {
        self.rank = rank;
        self
    }

    /// The same, said to be required and put first.
    pub(super) fn required(mut self) -> Self {
        self.detail.insert_str(0, "required ");
        self.ranked(Rank::First)
    }
}
