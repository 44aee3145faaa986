//! What the last check of a folder's values saw, so that the next can skip most of them.
//!
//! No finding is kept. A block is skipped only if nothing in it was refused, and nothing that it
//! reads has changed.

mod readers;

pub(crate) use readers::Readers;

use iac_model::{Address, Declaration, Kind, Module, Section, SourceFile};
use iac_sema::{Files, Inputs, ModuleTree, ScopeId};
use iac_value::FileError;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A check that went through every block.
pub(crate) struct History {
    pub(crate) tree: Arc<ModuleTree>,
    pub(crate) input_sets: Vec<Inputs>,
    pub(crate) files: Answers,
    pub(crate) other_states: OtherStates,
    /// The blocks in which anything was refused, by the prefix of their module.
    pub(crate) eventful: Eventful,
}

pub(crate) type Eventful = FxHashMap<String, FxHashSet<Address>>;

/// What is read of other roots, which may change while nothing here does.
#[derive(PartialEq)]
pub(crate) struct OtherStates(Vec<(iac_sema::StateRead, Option<iac_value::Type>)>);

impl OtherStates {
    pub(crate) fn of(unit: &iac_sema::Unit) -> Self {
        let mut reads = Vec::new();

        if let Some(states) = unit.states() {
            for read in states.reads() {
                let outputs = read
                    .writer
                    .as_ref()
                    .and_then(|writer| states.outputs(writer));
                reads.push((read.clone(), outputs));
            }
        }
        Self(reads)
    }
}

/// The blocks that have to be checked again.
pub(crate) struct Stale<'a> {
    tree: &'a ModuleTree,
    readers: Readers<'a>,
    eventful: &'a Eventful,
}

impl History {
    /// `None` if all are. The caller sees to it that the engine and the schemas are the same.
    pub(crate) fn stale<'a>(
        &'a self,
        tree: &'a ModuleTree,
        input_sets: &[Inputs],
        other_states: &OtherStates,
        files: &RecordedFiles,
    ) -> Option<Stale<'a>> {
        if self.input_sets != input_sets
            || self.other_states != *other_states
            || !calls_the_same(&self.tree, tree)
        {
            return None;
        }

        let (old, new) = (self.tree.root(), tree.root());
        let (old_texts, new_texts) = (texts_only_in(old, new)?, texts_only_in(new, old)?);

        let differing = old_texts.symmetric_difference(&new_texts);
        let changed: FxHashSet<&Address> = differing.map(|written| written.address).collect();

        if !files.repeat(&self.files) {
            return None;
        }

        let lost: FxHashSet<&Address> = changed
            .iter()
            .copied()
            .filter(|address| new.get(address).is_none())
            .collect();
        let readers = Readers::of(tree, |block| {
            changed.contains(block.address())
                || (!lost.is_empty()
                    && block
                        .references()
                        .any(|reference| lost.contains(&reference.node.target)))
        });
        Some(Stale {
            tree,
            readers,
            eventful: &self.eventful,
        })
    }
}

impl Stale<'_> {
    pub(crate) fn has(&self, scope: ScopeId, block: Declaration) -> bool {
        // Whether a provider is evaluated depends on who uses it.
        let is_never_skipped =
            scope == ScopeId::ROOT && matches!(block.kind(), Kind::Provider | Kind::Unnamed);
        let eventful = self.eventful.get(&self.tree.scope(scope).prefix);

        is_never_skipped
            || eventful.is_some_and(|blocks| blocks.contains(block.address()))
            || self.readers.has_block(scope, block)
    }
}

/// A definition, as far as its values go.
#[derive(PartialEq, Eq, Hash)]
struct Written<'a> {
    address: &'a Address,
    text: &'a str,
    /// The file, if it has a syntax error. That can change what the same text means.
    damaged_file: Option<*const SourceFile>,
    is_json: bool,
}

/// The definitions in the files that `other` lacks. `None` if one bears on every resource.
fn texts_only_in<'a>(module: &'a Module, other: &'a Module) -> Option<FxHashSet<Written<'a>>> {
    let mut texts = FxHashSet::default();

    for file in files_only_in(module, other) {
        for definition in &file.definitions {
            // It bears on what a first plan knows.
            if definition.section == Section::Import {
                return None;
            }

            texts.insert(Written {
                address: &definition.address,
                text: &file.text()[definition.span()],
                damaged_file: (!file.tree.errors.is_empty()).then_some(Arc::as_ptr(file)),
                is_json: file.is_json,
            });
        }
    }
    Some(texts)
}

fn files_only_in<'a>(
    module: &'a Module,
    other: &'a Module,
) -> impl Iterator<Item = &'a Arc<SourceFile>> {
    let shared: FxHashSet<*const SourceFile> = other.files.iter().map(Arc::as_ptr).collect();

    module
        .files
        .iter()
        .filter(move |file| !shared.contains(&Arc::as_ptr(file)))
}

fn calls_the_same(old: &ModuleTree, new: &ModuleTree) -> bool {
    let is_same = |(old_id, new_id)| {
        let (old, new) = (old.scope(old_id), new.scope(new_id));
        let address = |scope: &iac_sema::Scope| scope.module.as_ref().ok().map(Arc::as_ptr);

        old.prefix == new.prefix && address(old) == address(new)
    };

    old.ids().len() == new.ids().len() && old.ids().zip(new.ids()).skip(1).all(is_same)
}

/// Files that remember what they were asked, and a hash of each answer.
pub(crate) struct RecordedFiles {
    files: Arc<dyn Files>,
    answers: Mutex<Answers>,
}

pub(crate) type Answers = FxHashMap<Question, u64>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    Read(PathBuf),
    List(PathBuf, Option<usize>),
}

impl RecordedFiles {
    pub(crate) fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            answers: Mutex::default(),
        }
    }

    /// Asks all that was asked earlier, and tells whether the answers are the same. That also has
    /// the files of skipped blocks count as read.
    fn repeat(&self, earlier: &Answers) -> bool {
        earlier.iter().all(|(question, answer)| {
            match question {
                Question::Read(path) => drop(self.read(path)),
                Question::List(folder, max_depth) => drop(self.list(folder, *max_depth)),
            }
            self.answers().get(question) == Some(answer)
        })
    }

    fn record<T: std::hash::Hash>(
        &self,
        question: Question,
        answer: Result<T, FileError>,
    ) -> Result<T, FileError> {
        let hash = FxBuildHasher.hash_one(answer.as_ref().map_err(std::mem::discriminant));
        self.answers().insert(question, hash);
        answer
    }

    pub(crate) fn answers(&self) -> std::sync::MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for RecordedFiles {
    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.record(Question::Read(path.to_owned()), self.files.read(path))
    }

    fn list(&self, folder: &Path, max_depth: Option<usize>) -> Result<Vec<String>, FileError> {
        self.record(
            Question::List(folder.to_owned(), max_depth),
            self.files.list(folder, max_depth),
        )
    }
}
