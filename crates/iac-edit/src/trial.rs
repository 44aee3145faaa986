//! Trying edits on one file, to see whether they do what was intended.

use crate::change::Part;
use crate::error::EditError;
use crate::outline;
use crate::syntax::Syntax;
use iac_model::Source;
use iac_syntax::{Edit, Tree, apply_edits};
use rustc_hash::FxHashMap;

/// Every trial parses the file, so their number is bounded, and more tightly in a large file.
const MAX_PARSED_BYTES: usize = 32 << 20;
const MIN_TRIALS: usize = 64;

/// A file on which edits are tried.
pub(crate) struct Trials<'a> {
    source: &'a Source,
    syntax: Syntax,
    tree: Tree,
    trials_left: usize,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        let syntax = Syntax::of(source);
        Self {
            source,
            syntax,
            tree: syntax.parse(&source.text),
            trials_left: (MAX_PARSED_BYTES / source.text.len().max(1)).max(MIN_TRIALS),
        }
    }

    /// The text with all the parts applied, if that does just what they intend.
    pub(crate) fn run(&mut self, parts: &[&Part]) -> Result<String, EditError> {
        if self.source.is_lossy {
            return Err(EditError::NotUtf8);
        }
        self.trials_left = self.trials_left.checked_sub(1).ok_or(EditError::TooMany)?;

        let text = self.edited_text(parts)?;
        if self.syntax == Syntax::Toml {
            return Ok(text);
        }

        let intents = parts.iter().flat_map(|part| &part.intents);
        let intended = outline::intended(&self.tree.body, intents)?;
        let tree = self.syntax.parse(&text);
        self.refuse_new_errors(&tree)?;
        if !outline::agree(&intended, &outline::of_body(&tree.body)) {
            return Err(EditError::Misread);
        }
        Ok(text)
    }

    fn edited_text(&self, parts: &[&Part]) -> Result<String, EditError> {
        let mut edits: Vec<&Edit> = parts.iter().flat_map(|part| &part.edits).collect();
        edits.sort_by_key(|edit| edit.span);

        let text = &self.source.text;
        let mut edited_up_to = 0;
        for edit in &edits {
            if text.get(edit.span.range()).is_none() {
                return Err(EditError::WrongNode);
            }
            if edit.span.start < edited_up_to {
                return Err(EditError::Overlap);
            }
            edited_up_to = edit.span.end;
        }
        Ok(apply_edits(text, edits))
    }

    /// Errors move with the text, so they are told apart by their messages.
    fn refuse_new_errors(&self, new: &Tree) -> Result<(), EditError> {
        let mut allowed: FxHashMap<&str, usize> = FxHashMap::default();
        for error in &self.tree.errors {
            *allowed.entry(&error.message).or_default() += 1;
        }

        for error in &new.errors {
            match allowed.get_mut(error.message.as_str()) {
                Some(count) if *count > 0 => *count -= 1,
                _ => return Err(EditError::NewSyntaxError(error.message.clone())),
            }
        }
        Ok(())
    }
}
