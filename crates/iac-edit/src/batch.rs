//! Checking and applying many changes with few parses.
//!
//! Changes that stay clear of each other are tried together. Only if that fails are they halved,
//! until the ones at fault are found.

use crate::change::{Change, Part};
use crate::error::EditError;
use crate::footprint::Footprint;
use crate::trial::Trials;
use iac_model::Source;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::sync::Arc;

/// A file as it was, and its new text.
#[derive(Clone, Debug)]
pub struct Rewritten {
    pub source: Arc<Source>,
    pub text: Arc<str>,
}

/// What came of [`apply_all`].
#[derive(Debug)]
pub struct Applied {
    /// The files that changed, in order of path.
    pub files: Vec<Rewritten>,
    /// For each change, whether it is in those texts.
    pub outcomes: Vec<Result<(), EditError>>,
}

impl Change {
    /// Whether this change does what it intends, and nothing else. It costs two parses of each
    /// file, so use [`check_all`] for many changes.
    pub fn check(&self) -> Result<(), EditError> {
        self.apply().map(drop)
    }

    /// Checks this change, and gives the new texts.
    pub fn apply(&self) -> Result<Vec<Rewritten>, EditError> {
        let mut files = Vec::new();
        for part in &self.parts {
            let text = Trials::new(&part.source).run(&[part])?;
            files.push(Rewritten {
                source: part.source.clone(),
                text: text.into(),
            });
        }
        Ok(files)
    }
}

/// Checks each of the changes, which may be alternatives to one another.
///
/// They must all have been made from the same version of each file.
pub fn check_all(changes: &[&Change]) -> Vec<Result<(), EditError>> {
    let mut by_file: BTreeMap<&OsStr, Vec<Candidate>> = BTreeMap::new();
    for (change, whole) in changes.iter().enumerate() {
        for part in &whole.parts {
            let candidates = by_file.entry(path_of(part)).or_default();
            candidates.push(Candidate { change, part });
        }
    }

    let mut outcomes = vec![Ok(()); changes.len()];
    for mut waiting in by_file.into_values() {
        let first = waiting[0].part;
        let mut trials = Trials::new(&first.source);
        while !waiting.is_empty() {
            let together = take_compatible(&mut waiting);
            if check_together(&mut trials, &together, &mut outcomes) == Progress::Stopped {
                for candidate in waiting.drain(..) {
                    outcomes[candidate.change] = Err(EditError::TooMany);
                }
            }
        }
    }
    outcomes
}

/// One file's part of the change with this index.
struct Candidate<'a> {
    change: usize,
    part: &'a Part,
}

#[derive(PartialEq)]
enum Progress {
    Going,
    /// The file has had all its trials.
    Stopped,
}

fn take_compatible<'a>(waiting: &mut Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
    let mut footprint = Footprint::default();
    let mut together = Vec::new();
    for candidate in std::mem::take(waiting) {
        if footprint.admits(candidate.part) {
            footprint.take(candidate.part);
            together.push(candidate);
        } else {
            waiting.push(candidate);
        }
    }
    together
}

fn check_together(
    trials: &mut Trials,
    candidates: &[Candidate],
    outcomes: &mut [Result<(), EditError>],
) -> Progress {
    let parts: Vec<&Part> = candidates.iter().map(|candidate| candidate.part).collect();
    match (trials.run(&parts), candidates) {
        (Ok(_), _) => Progress::Going,
        (Err(EditError::TooMany), _) => {
            for candidate in candidates {
                outcomes[candidate.change] = Err(EditError::TooMany);
            }
            Progress::Stopped
        }
        (Err(error), [only]) => {
            outcomes[only.change] = Err(error);
            Progress::Going
        }
        (Err(_), _) => {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            check_together(trials, first, outcomes);
            check_together(trials, second, outcomes)
        }
    }
}

/// Applies as many of the changes as can be applied together, each wholly or not at all.
///
/// Of two that touch the same place the earlier wins, and the other gets [`EditError::Conflict`]:
/// make it again from the new text. They must all have been made from the same version of each file.
pub fn apply_all(changes: &[&Change]) -> Applied {
    let mut application = Application {
        changes,
        files: BTreeMap::new(),
        outcomes: vec![Ok(()); changes.len()],
    };

    let mut footprints: BTreeMap<&OsStr, Footprint> = BTreeMap::new();
    let mut compatible = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let mut parts = change.parts.iter();
        if !parts.all(|part| footprints.entry(path_of(part)).or_default().admits(part)) {
            application.outcomes[index] = Err(EditError::Conflict);
            continue;
        }
        for part in &change.parts {
            footprints.entry(path_of(part)).or_default().take(part);
        }
        compatible.push(index);
    }

    application.accept_or_halve(&compatible);
    let files = application.files.into_values();
    Applied {
        files: files.filter_map(|file| file.rewritten).collect(),
        outcomes: application.outcomes,
    }
}

struct Application<'a> {
    changes: &'a [&'a Change],
    files: BTreeMap<&'a OsStr, EditedFile<'a>>,
    outcomes: Vec<Result<(), EditError>>,
}

struct EditedFile<'a> {
    trials: Trials<'a>,
    accepted: Vec<&'a Part>,
    rewritten: Option<Rewritten>,
}

impl<'a> Application<'a> {
    fn accept_or_halve(&mut self, indices: &[usize]) {
        let Err(error) = self.accept(indices) else {
            return;
        };
        if indices.len() == 1 || error == EditError::TooMany {
            for &index in indices {
                self.outcomes[index] = Err(error.clone());
            }
            return;
        }

        let (first, second) = indices.split_at(indices.len() / 2);
        self.accept_or_halve(first);
        self.accept_or_halve(second);
    }

    /// Adds the changes to those accepted so far, if every file then passes.
    fn accept(&mut self, indices: &[usize]) -> Result<(), EditError> {
        let changes = self.changes;
        let mut by_file: BTreeMap<&'a OsStr, Vec<&'a Part>> = BTreeMap::new();
        for part in indices.iter().flat_map(|&index| &changes[index].parts) {
            by_file.entry(path_of(part)).or_default().push(part);
        }

        let mut passed = Vec::new();
        for new_parts in by_file.values() {
            let file = self.file_of(new_parts[0]);
            let parts = [file.accepted.as_slice(), new_parts].concat();
            passed.push((file.trials.run(&parts)?, parts));
        }

        for (text, parts) in passed {
            let file = self.file_of(parts[0]);
            file.rewritten = Some(Rewritten {
                source: parts[0].source.clone(),
                text: text.into(),
            });
            file.accepted = parts;
        }
        Ok(())
    }

    fn file_of(&mut self, part: &'a Part) -> &mut EditedFile<'a> {
        let entry = self.files.entry(path_of(part));
        entry.or_insert_with(|| EditedFile {
            trials: Trials::new(&part.source),
            accepted: Vec::new(),
            rewritten: None,
        })
    }
}

fn path_of(part: &Part) -> &OsStr {
    part.source.path.as_os_str()
}
