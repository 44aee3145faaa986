//! A set of edits to one or more files, with what they are meant to do.

use crate::intent::Intent;
use iac_model::Source;
use iac_syntax::Edit;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Operations that are applied together or not at all. The default changes nothing.
///
/// A change holds the texts of its files but not their trees, so it is cheap to keep.
/// Two changes are equal if they make the same edits at the same paths.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Change {
    pub(crate) parts: Vec<Part>,
}

/// What a change does to one file.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) source: Arc<Source>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) intents: Vec<Intent>,
}

/// A plain replacement of text in one file.
#[derive(Clone, Debug)]
pub struct FileEdit {
    pub source: Arc<Source>,
    pub edit: Edit,
}

impl Change {
    pub(crate) fn new(source: &Arc<Source>, edits: Vec<Edit>, intents: Vec<Intent>) -> Self {
        let part = Part {
            source: source.clone(),
            edits,
            intents,
        };
        Self { parts: vec![part] }
    }

    /// This change and another as one. They may be to different files.
    #[must_use]
    pub fn and(mut self, other: Change) -> Self {
        for part in other.parts {
            // Operations mostly come file by file, so the last part is the likely one.
            let mut own_parts = self.parts.iter_mut().rev();
            match own_parts.find(|own| own.is_to_file_of(&part)) {
                Some(own) => {
                    own.edits.extend(part.edits);
                    own.intents.extend(part.intents);
                }
                None => self.parts.push(part),
            }
        }
        self
    }

    /// Whether it edits nothing.
    pub fn is_empty(&self) -> bool {
        self.edit_count() == 0
    }

    /// How many edits [`Change::edits`] gives.
    pub fn edit_count(&self) -> usize {
        self.parts.iter().map(|part| part.edits.len()).sum()
    }

    /// The files that it changes, each once.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.parts.iter().map(|part| &part.source)
    }

    /// Its edits, file by file and in the order of the text.
    pub fn edits(&self) -> Vec<FileEdit> {
        let mut edits = Vec::with_capacity(self.edit_count());
        for part in &self.parts {
            let first = edits.len();
            edits.extend(part.edits.iter().map(|edit| FileEdit {
                source: part.source.clone(),
                edit: edit.clone(),
            }));
            edits[first..].sort_by_key(|file_edit| file_edit.edit.span);
        }
        edits
    }
}

impl FromIterator<Change> for Change {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        changes.into_iter().fold(Self::default(), Self::and)
    }
}

impl Part {
    fn is_to_file_of(&self, other: &Part) -> bool {
        self.source.path.as_os_str() == other.source.path.as_os_str()
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.is_to_file_of(other) && self.edits == other.edits
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.path.as_os_str().hash(state);
        for edit in &self.edits {
            edit.span.hash(state);
            edit.text.hash(state);
        }
    }
}

impl PartialEq for FileEdit {
    fn eq(&self, other: &Self) -> bool {
        self.edit == other.edit && self.source.path == other.source.path
    }
}
