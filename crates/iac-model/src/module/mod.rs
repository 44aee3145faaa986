//! A module: the declarations of a folder's files, with overrides applied.

mod damage;
mod declaration;
mod moves;
mod overrides;
mod providers;
mod resolved;

pub use declaration::{Declaration, Repetition};
pub use moves::Move;
pub use resolved::{ModuleRead, ReferenceId, Resolved};

use crate::address::Address;
use crate::definition::Definition;
use crate::engine::Engine;
use crate::file::{Located, SourceFile};
use crate::file_kind::FileKind;
use crate::kind::Kind;
use crate::requirement::{Requirement, requirements};
use crate::section::Section;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The configuration files of one folder, as one engine reads them.
#[derive(Debug)]
pub struct Module {
    pub folder: PathBuf,
    pub engine: Engine,
    /// The kind of its files. A module of query files has those of the configuration too.
    pub file_kind: FileKind,
    /// In the order of reading: by name, with override files last.
    pub files: Vec<Arc<SourceFile>>,
    pub unreadable: Vec<UnreadableFile>,
    /// Files that Terragrunt supplies, and of which we cannot tell all that they declare.
    pub unknown_files: Vec<UnreadableFile>,
    /// The folder of the Terragrunt unit that it was put together for.
    pub unit_folder: Option<PathBuf>,
    /// By declaration, the definition that overrides build on.
    bases: Vec<DefinitionId>,
    /// Beside `bases`, so that asking for a kind reads nothing else.
    kinds: Vec<Kind>,
    by_kind: FxHashMap<Kind, Vec<DeclarationId>>,
    overrides: FxHashMap<DeclarationId, Vec<DefinitionId>>,
    requirements: FxHashMap<SmolStr, Requirement>,
    index: FxHashMap<Address, DeclarationId>,
    rejected: Vec<DefinitionId>,
    words_in_damage: OnceLock<FxHashSet<SmolStr>>,
    used_providers: OnceLock<FxHashSet<Address>>,
    undeclared: OnceLock<Vec<Address>>,
}

/// A configuration file, or the folder itself, that could not be read.
#[derive(Clone, Debug, PartialEq)]
pub struct UnreadableFile {
    pub path: PathBuf,
    pub reason: String,
}

/// A declaration's place in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DeclarationId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
struct DefinitionId {
    file: u32,
    definition: u32,
}

impl Module {
    /// `files` are all those of the folder, by name.
    pub fn new(
        folder: PathBuf,
        engine: Engine,
        files: &[Arc<SourceFile>],
        unreadable: Vec<UnreadableFile>,
    ) -> Self {
        Self::of_files(FileKind::Configuration, folder, engine, files, unreadable)
    }

    /// The same, for the files of any kind that [declares](FileKind::declares).
    pub fn of_files(
        file_kind: FileKind,
        folder: PathBuf,
        engine: Engine,
        files: &[Arc<SourceFile>],
        unreadable: Vec<UnreadableFile>,
    ) -> Self {
        let files = read_by(engine, file_kind, files);
        let count = files.iter().map(|file| file.definitions.len()).sum();
        let mut module = Self {
            folder,
            engine,
            file_kind,
            files: Vec::new(),
            unreadable,
            bases: Vec::with_capacity(count),
            kinds: Vec::with_capacity(count),
            by_kind: FxHashMap::default(),
            overrides: FxHashMap::default(),
            requirements: requirements(&files),
            index: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            rejected: Vec::new(),
            words_in_damage: OnceLock::new(),
            used_providers: OnceLock::new(),
            undeclared: OnceLock::new(),

            unknown_files: Vec::new(),
            unit_folder: None,
        };

        for (file_index, file) in (0..).zip(&files) {
            for (index, definition) in (0..).zip(&file.definitions) {
                module.add(
                    DefinitionId {
                        file: file_index,
                        definition: index,
                    },
                    file,
                    &definition.address,
                );
            }
        }

        module.files = files;
        module
    }

    fn add(&mut self, id: DefinitionId, file: &SourceFile, address: &Address) {
        // A provider has a default configuration to override even when no block declares one.
        let is_default_provider = address.kind == Kind::Provider && address.name.is_empty();
        let needs_base = file.is_override && !is_default_provider && address.kind != Kind::Unnamed;

        match self.index.get(address) {
            Some(&base) if file.is_override => self.overrides.entry(base).or_default().push(id),
            Some(_) => self.rejected.push(id),
            None if needs_base => self.rejected.push(id),
            None => {
                let declaration = DeclarationId(self.bases.len() as u32);
                if address.kind != Kind::Unnamed {
                    self.index.insert(address.clone(), declaration);
                }

                self.by_kind
                    .entry(address.kind)
                    .or_default()
                    .push(declaration);
                self.bases.push(id);
                self.kinds.push(address.kind);
            }
        }
    }

    /// The folder in which one plans it: that of its Terragrunt unit, or else its own.
    pub fn run_folder(&self) -> &std::path::Path {
        self.unit_folder.as_deref().unwrap_or(&self.folder)
    }

    /// All of them, in the order of reading.
    pub fn declarations(&self) -> impl ExactSizeIterator<Item = Declaration<'_>> + Clone {
        (0..self.bases.len() as u32).map(|id| self.declaration(DeclarationId(id)))
    }

    /// The declaration with an id from this module.
    pub fn declaration(&self, id: DeclarationId) -> Declaration<'_> {
        Declaration { module: self, id }
    }

    /// The declarations of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Declaration<'_>> + Clone {
        let ids = self.by_kind.get(&kind).map_or(&[][..], Vec::as_slice);
        ids.iter().map(|&id| self.declaration(id))
    }

    /// The top-level blocks of a section that has no name, such as `moved`.
    pub fn unnamed(&self, section: Section) -> impl Iterator<Item = Declaration<'_>> + Clone {
        self.of_kind(Kind::Unnamed)
            .filter(move |declaration| declaration.section() == section)
    }

    /// The declaration with this address.
    pub fn get(&self, address: &Address) -> Option<Declaration<'_>> {
        self.index.get(address).map(|&id| self.declaration(id))
    }

    /// The declaration with this name, of a kind that has no types.
    pub fn named(&self, kind: Kind, name: &str) -> Option<Declaration<'_>> {
        self.get(&Address::named(kind, name))
    }

    /// Second declarations of an address, and overrides of nothing.
    pub fn rejected(&self) -> impl Iterator<Item = Located<'_, Definition>> {
        self.rejected.iter().map(|&id| self.definition(id))
    }

    fn definition(&self, id: DefinitionId) -> Located<'_, Definition> {
        let file = &self.files[id.file as usize];
        Located {
            file,
            node: &file.definitions[id.definition as usize],
        }
    }
}

/// The configuration files that an engine reads, in its order.
fn read_by(engine: Engine, kind: FileKind, files: &[Arc<SourceFile>]) -> Vec<Arc<SourceFile>> {
    let mut read: Vec<Arc<SourceFile>> = files
        .iter()
        .filter(|file| {
            file.kind == kind || (kind, file.kind) == (FileKind::Query, FileKind::Configuration)
        })
        .cloned()
        .collect();

    // OpenTofu reads `x.tofu` instead of `x.tf`.
    let mut replaced = FxHashSet::default();
    for file in &read {
        if file.is_tofu()
            && let Some((stem, json)) = file.source.name().rsplit_once(".tofu")
        {
            replaced.insert(format!("{stem}.tf{json}"));
        }
    }
    if !replaced.is_empty() {
        read.retain(|file| match engine {
            Engine::Terraform => !file.is_tofu(),
            Engine::Tofu => !replaced.contains(&*file.source.name()),
        });
    }

    read.sort_by_key(|file| (file.kind == FileKind::Query, file.is_override));
    read
}

#[cfg(test)]
mod tests;
