//! Whether a change is to anything that a root is made from, or reads.

use super::listing::ListedRoot;
use crate::comparison::Depth;
use crate::earlier::EarlierVersion;
use crate::root::Root;
use crate::workspace::Workspace;
use crate::workspace::backends::is_backend_file;
use iac_graph::FileReach;
use iac_graph::{Blind, Difference, DifferenceKind, History};
use iac_model::{AutomaticVariables, FileKind, Kind, Module, Site, Slot, SourceFile};
use iac_sema::{ModuleTree, normalize_path};
use iac_terragrunt::{Role, UnitConfig, role_at};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A change, sorted by who may be reading each file.
pub(super) struct Change<'a> {
    pub(super) earlier: &'a EarlierVersion,
    pub(super) present: &'a Workspace,
    root_folders: FxHashSet<&'a Path>,
    variable_files: Vec<VariableFile>,
    /// The files that are neither configuration nor variables nor documentation.
    data_files: Vec<&'a Path>,
    /// These are data only to a root that spells such a name.
    documentation: Vec<&'a Path>,
}

/// A changed file of variables.
struct VariableFile {
    path: PathBuf,
    /// The roots that it belongs to, or did. With none, a command may give it to any.
    owners: Vec<PathBuf>,
    /// The variables that it sets differently. `None` if it does not parse.
    names: Option<BTreeSet<SmolStr>>,
}

impl<'a> Change<'a> {
    pub(super) fn new(
        earlier: &'a EarlierVersion,
        present: &'a Workspace,
        roots: &'a [ListedRoot],
    ) -> Self {
        let mut change = Self {
            earlier,
            present,
            root_folders: roots
                .iter()
                .filter(|root| root.is_planned())
                .map(|root| root.folder.as_path())
                .collect(),
            variable_files: Vec::new(),
            data_files: Vec::new(),
            documentation: Vec::new(),
        };

        for path in earlier.changed_paths() {
            match FileKind::of(path) {
                Some(FileKind::Variables) => change
                    .variable_files
                    .push(change.variable_file(path, roots)),
                Some(FileKind::Generic) => change.data_files.push(path),
                None if is_documentation(path) => change.documentation.push(path),
                None => change.data_files.push(path),
                _ => {}
            }
        }

        change
    }

    /// A changed path that bears on a root, if there is one.
    pub(super) fn reaching(&self, listed: &ListedRoot) -> Option<PathBuf> {
        let root = Root::new(self.present.tree(&listed.folder));
        let config = self.present.unit_config(&listed.folder);

        self.in_modules(&root.tree)
            .or_else(|| self.in_unit(config.as_deref()?, &root.tree))
            .or_else(|| self.in_variables(root.tree.root()))
            .or_else(|| self.in_backend(root.tree.root()))
            .or_else(|| self.in_files_read(&root))
    }

    /// The variables of a root that a changed file may set differently.
    pub(super) fn changed_variables<'m>(&self, module: &'m Module) -> Vec<&'m str> {
        let mut names = Vec::new();

        for file in self
            .variable_files
            .iter()
            .filter(|file| self.may_be_given(file, module))
        {
            let declared = module
                .of_kind(Kind::Variable)
                .map(|variable| variable.name());
            names.extend(
                declared
                    .filter(|&name| file.names.as_ref().is_none_or(|names| names.contains(name))),
            );
        }

        names
    }

    /// A changed file in a unit's own folder, all of which Terragrunt copies into the module.
    pub(super) fn in_unit_folder(&self, config: &UnitConfig) -> Option<PathBuf> {
        let own = config.own_folder();
        let is_copied = |path: &Path| {
            path.starts_with(own)
                && self
                    .owner_of(path)
                    .is_none_or(|owner| !owner.starts_with(own) || owner == own)
        };

        config.source.as_ref()?;
        self.first_data_file(&config.folder, is_copied)
    }

    fn in_modules(&self, tree: &ModuleTree) -> Option<PathBuf> {
        let root = tree.root();
        let mut folders = BTreeSet::from([root.run_folder().to_owned(), root.folder.clone()]);

        for (_, module) in tree
            .modules()
            .filter(|(_, module)| !self.present.is_installed(&module.folder))
        {
            folders.insert(module.folder.clone());

            // As it is spelt, it also leads to a folder that is gone, and through a link that moved.
            let local = module
                .of_kind(Kind::Module)
                .filter_map(|call| call.local_source());
            folders.extend(local.map(|source| normalize_path(&module.folder.join(source))));
        }

        folders.iter().find_map(|folder| {
            let is_root = folder == root.run_folder() || *folder == root.folder;

            self.first_difference(Depth::Entries, folder, |path| {
                let is_for_root = AutomaticVariables::of(path).is_some()
                    || path.ends_with(crate::folder::reading::LOCK_FILE);
                let is_loaded =
                    FileKind::of(path) == Some(FileKind::Configuration) || (is_root && is_for_root);
                path == folder || (is_loaded && path.parent() == Some(folder))
            })
        })
    }

    fn in_unit(&self, config: &UnitConfig, tree: &ModuleTree) -> Option<PathBuf> {
        let read =
            config.reads.files.iter().find_map(|file| {
                self.first_difference(Depth::Entries, file, |path| path == &**file)
            });
        let listed = || {
            config
                .reads
                .listings
                .iter()
                .find_map(|folder| self.first_difference(Depth::Any, folder, |_| true))
        };

        let own = config.own_folder();
        let beside = || {
            self.first_difference(Depth::Entries, own, |path| {
                path.parent() == Some(own)
                    && matches!(
                        FileKind::of(path),
                        Some(FileKind::Configuration | FileKind::Variables)
                    )
            })
        };

        let unknown = || {
            let leaves_its_folders = config.files.iter().any(|file| climbs(file));
            config
                .reads
                .has_unknown
                .then(|| self.within_reach(tree, leaves_its_folders))?
        };

        read.or_else(listed)
            .or_else(beside)
            .or_else(|| self.in_unit_folder(config))
            .or_else(unknown)
    }

    fn in_variables(&self, module: &Module) -> Option<PathBuf> {
        let folder = module.run_folder();
        let configured = self.present.configured_var_files(folder);
        let earlier = self.earlier.workspace.configured_var_files(folder);
        if configured != earlier {
            return configured.into_iter().chain(earlier).next();
        }

        // These may have any name, or be links.
        let sets = self.present.input_sets(module);
        let mut loaded = sets
            .iter()
            .flat_map(|inputs| &inputs.assumed.variable_files);
        if let Some(path) =
            loaded.find_map(|file| self.first_difference(Depth::Entries, file, |_| true))
        {
            return Some(path);
        }

        let is_given = |file: &&VariableFile| {
            let sets_any = |names: &BTreeSet<SmolStr>| {
                names.iter().any(|name| {
                    module.named(Kind::Variable, name).is_some() || module.may_hide(name)
                })
            };
            self.may_be_given(file, module)
                && (!file.owners.is_empty() || file.names.as_ref().is_none_or(sets_any))
        };
        self.variable_files
            .iter()
            .find(is_given)
            .map(|file| file.path.clone())
    }

    fn in_backend(&self, module: &Module) -> Option<PathBuf> {
        module.backend()?;

        let variable_files = self.variable_files.iter().map(|file| file.path.as_path());
        let mut files = self
            .data_files
            .iter()
            .copied()
            .chain(variable_files)
            .filter(|path| is_backend_file(path));

        let is_its = |path: &&Path| {
            self.owner_of(path)
                .is_none_or(|owner| owner == module.run_folder())
        };
        files.find(is_its).map(Path::to_owned)
    }

    fn in_files_read(&self, root: &Root) -> Option<PathBuf> {
        let module = root.tree.root();
        let unit = self.present.unit(root, &[]).unit;
        let earlier_files = self.earlier.workspace.files();

        // A command may set any variable, so what is read with none known counts too.
        let mut sets = self.present.input_sets(module);
        sets.push(iac_sema::Inputs::default());

        let mut is_possible = false;
        for inputs in sets {
            match iac_graph::file_reach(
                root.graph(),
                &unit.with_inputs(inputs),
                &earlier_files,
                self.earlier,
            ) {
                FileReach::Changed(location) => return Some(location.path().to_owned()),
                FileReach::Possible => is_possible = true,
                FileReach::None => {}
            }
        }

        let mut files = root.tree.modules().flat_map(|(_, module)| &module.files);
        is_possible.then(|| self.within_reach(&root.tree, files.any(|file| climbs(file))))?
    }

    /// A changed file that a root may read by a path which is unknown. One in the folder of another
    /// root is out of its reach, unless a path in it `leaves_its_folders`.
    fn within_reach(&self, tree: &ModuleTree, leaves_its_folders: bool) -> Option<PathBuf> {
        let is_in_reach = |path: &Path| {
            leaves_its_folders
                || self
                    .owner_of(path)
                    .is_none_or(|owner| owner == tree.root().run_folder())
                || tree
                    .modules()
                    .any(|(_, module)| path.starts_with(&module.folder))
        };

        self.first_data_file(tree.root().run_folder(), is_in_reach)
    }

    /// The first changed file that `counts`, of those that the root in a folder may take for data.
    fn first_data_file(&self, root: &Path, counts: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let first_of = |files: &[&Path]| files.iter().find(|path| counts(path)).map(PathBuf::from);
        if let Some(path) = first_of(&self.data_files) {
            return Some(path);
        }
        let page = first_of(&self.documentation)?;

        let (tree, config) = (self.present.tree(root), self.present.unit_config(root));
        let of_modules = tree.modules().flat_map(|(_, module)| &module.files);
        let mut files = of_modules.chain(config.iter().flat_map(|config| &config.files));
        files.any(|file| names_markdown(file)).then_some(page)
    }

    /// The innermost root whose folder holds a path.
    fn owner_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors()
            .skip(1)
            .find(|folder| self.root_folders.contains(folder))
    }

    fn may_be_given(&self, file: &VariableFile, module: &Module) -> bool {
        file.owners.is_empty() || file.owners.iter().any(|owner| owner == module.run_folder())
    }

    fn first_difference(
        &self,
        depth: Depth,
        path: &Path,
        counts: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        // What git ignores or does not cover is the same for every version that CI compares.
        let is_in_history = |difference: &Difference| {
            !matches!(
                difference.kind,
                DifferenceKind::Unknown(Blind::Ignored | Blind::OutsideRepository)
            )
        };

        if !self.earlier.covers(path) {
            return None;
        }

        let mut differences = self.earlier.differences_to(depth, path).into_iter();
        differences
            .find(|found| is_in_history(found) && counts(&found.path))
            .map(|found| found.path)
    }

    fn variable_file(&self, path: &Path, roots: &[ListedRoot]) -> VariableFile {
        let versions = [self.present, &self.earlier.workspace];
        let files = versions.map(|version| version.file(path));

        let mut owners = Vec::new();
        for (version, file) in versions.iter().zip(&files) {
            let owner = file.as_ref().and_then(|file| version.module_of(file));
            owners.extend(owner.map(|module| module.run_folder().to_owned()));
        }

        let reads_it = |root: &&ListedRoot| {
            self.present
                .unit_config(&root.folder)
                .is_some_and(|unit| unit.reads.files.iter().any(|read| **read == *path))
        };
        owners.extend(
            roots
                .iter()
                .filter(reads_it)
                .map(|root| root.folder.clone()),
        );
        owners.retain(|owner| self.root_folders.contains(owner.as_path()));

        let [now, before] = files.each_ref().map(|file| {
            let lines = file.iter().flat_map(|file| {
                file.tree
                    .body
                    .attributes()
                    .map(|line| (line.name.text.clone(), &file.text()[line.value.span]))
            });
            lines.collect::<BTreeSet<_>>()
        });

        let is_damaged = files
            .iter()
            .flatten()
            .any(|file| !file.tree.errors.is_empty());
        let names = now
            .symmetric_difference(&before)
            .map(|(name, _)| name.clone());

        VariableFile {
            path: path.to_owned(),
            owners,
            names: (!is_damaged).then(|| names.collect()),
        }
    }
}

fn is_documentation(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
}

fn names_markdown(file: &SourceFile) -> bool {
    file.text().match_indices(".md\"").any(|(offset, _)| {
        let slot = Site::new(file, offset as u32).slot();
        !matches!(slot, Some(Slot::Description | Slot::ErrorMessage))
    })
}

/// Whether a file has a path that leads upwards, other than to a module or a unit.
fn climbs(file: &SourceFile) -> bool {
    let text = file.text();
    let mut steps_up = text.match_indices("../").chain(text.match_indices("/.."));

    steps_up.any(|(offset, _)| {
        let site = Site::new(file, offset as u32);
        if !file.kind.is_foreign() {
            return site.slot() != Some(Slot::Source);
        }

        // An include whose path is unknown may be any file.
        let is_include = site
            .attribute
            .is_some_and(|argument| argument.name.text == "path");
        let is_in_call = site.exprs.iter().any(|expr| expr.as_call().is_some());
        is_include || is_in_call || role_at(&site) != Role::Path
    })
}
