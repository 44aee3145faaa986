use crate::declaration::{Declaration, DeclarationId, Located, Part};
use crate::providers::{Requirement, requirements};
use crate::{Address, Definition, Engine, FileKind, Kind, Reference, SourceFile};
use iac_syntax::{Item, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The configuration files of one folder, as one engine reads them.
#[derive(Debug)]
pub struct Module {
    pub folder: PathBuf,
    pub engine: Engine,
    /// In the order of reading: by name, with override files last.
    pub files: Vec<Arc<SourceFile>>,
    /// Configuration files that could not be read, each with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    pub(crate) bases: Vec<Part>,
    /// Beside `bases`, so that picking by kind reads nothing else.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) overrides: FxHashMap<DeclarationId, Vec<Part>>,
    pub(crate) requirements: FxHashMap<SmolStr, Requirement>,
    index: FxHashMap<Address, DeclarationId>,
    rejected: Vec<Part>,
    words_in_damage: OnceLock<FxHashSet<SmolStr>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReferenceId {
    pub(crate) part: Part,
    pub(crate) index: u32,
}

impl Module {
    /// `files` are all those of the folder, by name.
    pub fn new(
        folder: PathBuf,
        engine: Engine,
        files: &[Arc<SourceFile>],
        unreadable: Vec<(PathBuf, String)>,
    ) -> Self {
        let files = read_by(engine, files);
        let count = files.iter().map(|file| file.definitions.len()).sum();
        let mut module = Self {
            folder,
            engine,
            unreadable,
            bases: Vec::with_capacity(count),
            kinds: Vec::with_capacity(count),
            overrides: FxHashMap::default(),
            requirements: requirements(&files),
            index: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            rejected: Vec::new(),
            words_in_damage: OnceLock::new(),
            files: Vec::new(),
        };
        for (file, source) in (0..).zip(&files) {
            for (definition, found) in (0..).zip(&source.definitions) {
                module.add(
                    Part { file, definition },
                    &found.address,
                    source.is_override,
                );
            }
        }
        module.files = files;
        module
    }

    fn add(&mut self, part: Part, address: &Address, is_override: bool) {
        let is_default_provider = address.kind == Kind::Provider && address.name.is_empty();
        match self.index.get(address) {
            Some(&base) if is_override => self.overrides.entry(base).or_default().push(part),
            Some(_) => self.rejected.push(part),
            None if is_override && !is_default_provider && address.kind != Kind::Unnamed => {
                self.rejected.push(part)
            }
            None => {
                if address.kind != Kind::Unnamed {
                    self.index
                        .insert(address.clone(), DeclarationId(self.bases.len() as u32));
                }
                self.bases.push(part);
                self.kinds.push(address.kind);
            }
        }
    }

    pub fn declarations(&self) -> impl ExactSizeIterator<Item = Declaration<'_>> + Clone {
        (0..self.bases.len() as u32).map(|id| self.declaration(DeclarationId(id)))
    }

    pub fn declaration(&self, id: DeclarationId) -> Declaration<'_> {
        Declaration { module: self, id }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Declaration<'_>> + Clone {
        self.declarations()
            .filter(move |declaration| declaration.kind() == kind)
    }

    /// The blocks of a kind that has no name, such as `moved`.
    pub fn unnamed<'a>(&'a self, keyword: &str) -> impl Iterator<Item = Declaration<'a>> {
        self.of_kind(Kind::Unnamed)
            .filter(move |declaration| declaration.address().ty == keyword)
    }

    pub fn get(&self, address: &Address) -> Option<Declaration<'_>> {
        self.index.get(address).map(|&id| self.declaration(id))
    }

    pub fn named(&self, kind: Kind, name: &str) -> Option<Declaration<'_>> {
        self.get(&Address::named(kind, name))
    }

    /// Second declarations of an address, and overrides of nothing.
    pub fn rejected(&self) -> impl Iterator<Item = Located<'_, Definition>> {
        self.rejected.iter().map(|&part| self.definition(part))
    }

    pub(crate) fn definition(&self, part: Part) -> Located<'_, Definition> {
        let file = &self.files[part.file as usize];
        Located {
            file,
            node: &file.definitions[part.definition as usize],
        }
    }

    pub fn reference(&self, id: ReferenceId) -> Located<'_, Reference> {
        let definition = self.definition(id.part);
        definition.with(&definition.node.references[id.index as usize])
    }

    pub fn is_damaged(&self) -> bool {
        !self.unreadable.is_empty() || self.files.iter().any(|file| !file.tree.errors.is_empty())
    }

    /// Whether damage to a file could be hiding a declaration with this name.
    pub fn may_hide(&self, name: &str) -> bool {
        let words = self.words_in_damage.get_or_init(|| {
            self.files
                .iter()
                .flat_map(|file| words_in_damage(file))
                .collect()
        });
        !self.unreadable.is_empty() || words.contains(name)
    }
}

fn read_by(engine: Engine, files: &[Arc<SourceFile>]) -> Vec<Arc<SourceFile>> {
    let configuration = files
        .iter()
        .filter(|file| file.kind == FileKind::Configuration);
    let replaced: FxHashSet<String> = (configuration.clone().filter(|file| file.is_tofu()))
        .filter_map(|file| {
            file.source
                .name()
                .rsplit_once(".tofu")
                .map(|(stem, json)| format!("{stem}.tf{json}"))
        })
        .collect();
    let is_read = |file: &&Arc<SourceFile>| match engine {
        _ if replaced.is_empty() => true,
        Engine::Terraform => !file.is_tofu(),
        Engine::Tofu => !replaced.contains(&*file.source.name()),
    };
    let mut read: Vec<_> = configuration.filter(is_read).cloned().collect();
    read.sort_by_key(|file| file.is_override);
    read
}

/// The words that could be names of declarations in the parts of a file that are not understood.
fn words_in_damage(file: &SourceFile) -> Vec<SmolStr> {
    let is_misshapen = |item: &&Item| match item {
        Item::Attribute(_) => true,
        Item::Block(block) => {
            let shape = iac_schema::language_block(&block.kind.text);
            shape.is_none_or(|shape| shape.labels().count() != block.labels.len())
        }
    };
    let misshapen = file
        .tree
        .body
        .items
        .iter()
        .filter(is_misshapen)
        .map(Item::span);
    let mut words = Vec::new();
    for span in file
        .tree
        .gaps
        .iter()
        .copied()
        .chain(misshapen)
        .collect::<Vec<Span>>()
    {
        let dotted =
            file.text()[span].split(|each: char| !each.is_alphanumeric() && !"_-.".contains(each));
        words.extend(dotted.filter(|word| !word.contains('.')).map(SmolStr::from));
    }
    words
}
