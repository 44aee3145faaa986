//! What syntax errors and unreadable files could be hiding.

use super::{Declaration, Module};
use crate::file::SourceFile;
use iac_syntax::Item;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

impl Module {
    /// Whether any of its files does not parse or cannot be read.
    pub fn is_damaged(&self) -> bool {
        !self.unreadable.is_empty() || self.files.iter().any(|file| !file.tree.errors.is_empty())
    }

    /// Whether damage to a file could be hiding a declaration with this name.
    pub fn may_hide(&self, name: &str) -> bool {
        let words = self.words_in_damage.get_or_init(|| {
            let mut words = FxHashSet::default();
            for file in &self.files {
                add_words_in_damage(file, &mut words);
            }
            words
        });

        !self.unreadable.is_empty() || !self.unknown_files.is_empty() || words.contains(name)
    }
}

impl Declaration<'_> {
    /// Whether a syntax error could be hiding some of its arguments.
    pub fn is_damaged(self) -> bool {
        for definition in self.definitions() {
            let tree = &definition.file.tree;
            if tree.gaps.is_empty() {
                continue;
            }

            let span = definition.node.span();
            let overlaps_gap = tree
                .gaps
                .iter()
                .any(|gap| gap.start < span.end && span.start < gap.end);
            // A stray `}` ends a block early, and leaves its other arguments outside.
            let has_strays = tree.body.attributes().next().is_some();
            if overlaps_gap || has_strays {
                return true;
            }
        }
        false
    }
}

/// The words that could be names of declarations, in the parts of a file that are not understood.
fn add_words_in_damage(file: &SourceFile, words: &mut FxHashSet<SmolStr>) {
    let misshapen = file
        .tree
        .body
        .items
        .iter()
        .filter(|item| is_misshapen(file, item))
        .map(Item::span);
    let is_separator = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);

    for span in file.tree.gaps.iter().copied().chain(misshapen) {
        for word in file.text()[span].split(is_separator) {
            // A word with a dot is a reference, which declares nothing.
            if !word.contains('.') {
                words.insert(word.into());
            }
        }
    }
}

fn is_misshapen(file: &SourceFile, item: &Item) -> bool {
    let Item::Block(block) = item else {
        return true;
    };

    match file
        .kind
        .schema()
        .and_then(|top| top.field(&block.kind.text)?.block())
    {
        Some(shape) => shape.labels().count() != block.labels.len(),
        None => true,
    }
}
