//! What the features share for Terragrunt's own files: the units that see a file, and where its
//! paths lead.

use crate::document::Document;
use iac_model::{FileKind, Location, Module, Site, SourceFile};
use iac_syntax::{Expr, Span};
use iac_terragrunt::{Evaluation, Role, UnitConfig, role_at};
use iac_workspace::Tie;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

impl Document<'_> {
    /// Whether Terragrunt reads the file.
    pub(crate) fn is_of_terragrunt(self) -> bool {
        self.file.kind.is_foreign() && self.workspace.is_of_terragrunt(self.file.path())
    }

    /// The folders of the units that the file is a part of, its own first.
    pub(crate) fn unit_folders(self) -> Vec<PathBuf> {
        let path = self.file.path();
        let Some(folder) = path.parent() else {
            return Vec::new();
        };

        // A template sees less than a unit that is planned.
        let mut folders = self.workspace.tied_to(Tie::Reads, path);
        folders.sort_by_cached_key(|folder| {
            self.workspace.first_tied_to(Tie::Copies, folder).is_some()
        });
        if self.file.kind == FileKind::Terragrunt {
            // A template is seen best in a unit that is made from it.
            let made = self.workspace.units_made_from(folder);
            let position = if self.workspace.module(folder).unit_folder.is_some() {
                0
            } else {
                folders.len()
            };
            folders.splice(
                position..position,
                made.into_iter().chain([folder.to_owned()]),
            );
        }

        folders
    }

    /// Those units.
    pub(crate) fn units(self) -> impl Iterator<Item = Arc<UnitConfig>> {
        let folders = self.unit_folders().into_iter();
        folders.filter_map(move |folder| self.workspace.unit_config(&folder))
    }

    /// The module of a dependency of the first of those units that has it.
    pub(crate) fn dependency_module(self, label: &str) -> Option<Arc<Module>> {
        let folder = self
            .units()
            .find_map(|unit| unit.dependency(label)?.folder.clone())?;
        let unit = self.workspace.unit_config(&folder)?;
        Some(self.workspace.module_of_unit(&unit))
    }

    /// Runs `work` with the file as its first unit sees it, or its stack.
    pub(crate) fn evaluate<T>(
        self,
        work: impl FnOnce(&Evaluation, &Rc<iac_terragrunt::Document>) -> Option<T>,
    ) -> Option<T> {
        let path = self.file.path();
        let folder = self
            .unit_folders()
            .into_iter()
            .next()
            .or_else(|| Some(path.parent()?.to_owned()))?;

        self.workspace.evaluate_terragrunt(&folder, |evaluation| {
            UnitConfig::read(evaluation);
            work(evaluation, &evaluation.document(path)?)
        })
    }
}

/// Where the name or the path at a site of a Terragrunt file is declared, or leads.
pub(crate) fn destination(document: Document, site: &Site) -> Option<Location> {
    let innermost = site.exprs.last()?;

    if let Some(path) = path_up_to(innermost, site.offset)
        && path
            .as_path()
            .is_some_and(|(root, _)| site.iterator(&root.text).is_none())
    {
        return document.evaluate(|evaluation, file| evaluation.declaration(file, &path));
    }

    let whole = (role_at(site) == Role::Path)
        .then(|| site.exprs.iter().find(|expr| expr.as_tuple().is_none()))
        .flatten();
    let calls = site
        .exprs
        .iter()
        .rev()
        .filter_map(|expr| Some((expr, expr.as_call()?)));
    let read = calls
        .flat_map(|(expr, call)| [Some(*expr), call.arguments.first()])
        .flatten();

    let exprs: Vec<&Expr> = whole.copied().into_iter().chain(read).collect();

    let (_, file) = files_named(document, &exprs).next()?;
    Some(file.at(Span::default()))
}

/// The expressions that name a file, each by its span and with that file.
pub(crate) fn files_named(
    document: Document,
    exprs: &[&Expr],
) -> impl Iterator<Item = (Span, Arc<SourceFile>)> {
    let mut paths = Vec::new();

    if !exprs.is_empty() {
        document.evaluate(|evaluation, file| {
            for expr in exprs {
                paths.extend(
                    evaluation
                        .source(file, expr)
                        .folder
                        .map(|path| (expr.span, path)),
                );
            }
            Some(())
        });
    }
    paths
        .into_iter()
        .filter_map(move |(span, path)| Some((span, file_at(document, path)?)))
}

/// The file at a path, or else that of the unit there, or the first of the module.
fn file_at(document: Document, path: PathBuf) -> Option<Arc<SourceFile>> {
    let workspace = document.workspace;
    if let Some(file) = workspace.file(&path) {
        return Some(file);
    }

    let own = |folder: &Path| workspace.unit_config(folder).map(|unit| unit.file.clone());
    let of_stack = || workspace.stack_config(&path)?.file;
    let of_module = || crate::entry_files::entry_file(&workspace.plain_module(&path)).cloned();

    own(&path)
        .filter(|file| file.path() != document.file.path())
        .or_else(of_stack)
        .or_else(of_module)
}

/// A path without the steps after the name at `offset`. Its first word takes one step along.
pub(crate) fn path_up_to(expr: &Expr, offset: u32) -> Option<Expr> {
    let (root, steps) = expr.as_path()?;
    let count = steps
        .iter()
        .position(|step| offset <= step.span.end)
        .map_or(steps.len(), |last| last + 1);
    let steps = &steps[..count];

    let span = root
        .span
        .to(steps.last().map_or(root.span, |last| last.span));
    Some(Expr {
        span,
        ..crate::members::Path { root, steps }.to_expr()
    })
}

/// Each place in a Terragrunt file that names the local value, dependency, include or feature at
/// `offset`, and whether that declares it.
pub(crate) fn namesakes(file: &SourceFile, offset: u32) -> Vec<(Span, bool)> {
    let mut all = Vec::new();

    for block in file.tree.body.blocks() {
        let keyword = block.kind.text.as_str();
        if keyword == iac_model::Kind::Local.keyword() {
            all.extend(block.body.attributes().map(|local| {
                (
                    iac_model::Kind::Local.prefix(),
                    &local.name.text,
                    local.name.span,
                    true,
                )
            }));
        } else if let Some(label) = block.labels.first() {
            all.push((keyword, &label.text, label.span, true));
        }
    }

    file.tree.body.walk(&mut |item| {
        let Some(argument) = item.as_attribute() else {
            return;
        };

        argument.value.walk(&mut |expr| {
            if let Some((root, [step, ..])) = expr.as_path()
                && let Some(name) = step.key()
                && iac_terragrunt::FIRST_WORDS.contains(&root.text.as_str())
            {
                all.push((root.text.as_str(), name, step.key_span(), false));
            }
        });
    });

    let Some(&(prefix, name, ..)) = all.iter().find(|(_, _, span, _)| span.touches(offset)) else {
        return Vec::new();
    };

    all.retain(|other| (other.0, other.1) == (prefix, name));
    all.into_iter()
        .map(|(_, _, span, is_declaration)| (span, is_declaration))
        .collect()
}
