//! The places where a declaration's name is written. Navigation and rename both rest on this.

mod across_roots;
mod finder;
pub(crate) mod flow;

use crate::document::Document;
use iac_model::{Address, FileKind, Kind, Location, Module, SourceFile};
use iac_syntax::Span;
use iac_workspace::Workspace;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many folders above a module a test that runs it is looked for.
const MAX_TEST_DISTANCE: usize = 3;

/// An address in a module, which may or may not declare it.
pub(crate) struct Symbol {
    pub(crate) module: Arc<Module>,
    pub(crate) address: Address,
}

/// One place where a symbol's name is written.
pub(crate) struct Occurrence {
    pub(crate) location: Location,
    pub(crate) usage: Usage,
}

/// What a name does where it is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Definition,
    Reference,
    /// In a `moved` block, which records a past name.
    History,
}

/// The symbol whose name is at `offset`, with the span of that name.
pub(crate) fn symbol_at(document: Document, offset: u32) -> Option<(Span, Symbol)> {
    let mut all = symbols_at(document, offset);

    // Of the units that share a file, one whose module has the name says most.
    let declared = all
        .iter()
        .rposition(|(_, symbol)| symbol.module.get(&symbol.address).is_some());
    match declared {
        Some(position) if document.file.kind.is_foreign() => Some(all.swap_remove(position)),
        _ => all.pop(),
    }
}

/// Every symbol that it stands for. There are several only in a file that several roots share.
pub(crate) fn symbols_at(document: Document, offset: u32) -> Vec<(Span, Symbol)> {
    let mut found: Vec<(Span, Symbol)> = Vec::new();

    finder::visit_names(
        document,
        Span::empty(offset),
        &mut |span, module, address, _| {
            if span.touches(offset) && !span.is_empty() {
                let symbol = Symbol {
                    module: module.clone(),
                    address: address.clone(),
                };
                found.retain(|(earlier, other)| *earlier == span && !symbol.is_of(&other.module));
                found.push((span, symbol));
            }
        },
    );

    found
}

impl Symbol {
    /// Whether it is of this module, be that put together for any unit.
    fn is_of(&self, module: &Module) -> bool {
        // A query sees the declarations of the configuration.
        let kind = |module: &Module| {
            if module.file_kind == FileKind::Query {
                FileKind::Configuration
            } else {
                module.file_kind
            }
        };
        module.folder == self.module.folder && kind(module) == kind(&self.module)
    }
}

/// The places in other roots that name an output, or may.
pub(crate) fn readers_of_output(
    workspace: &Workspace,
    symbol: &Symbol,
) -> Vec<iac_workspace::OutputReader> {
    let mut readers = Vec::new();

    if symbol.address.kind == Kind::Output && symbol.module.file_kind == FileKind::Configuration {
        for root in workspace.roots_running(&symbol.module) {
            readers.extend(iac_workspace::output_readers(workspace, &root));
        }
    }

    readers.retain(|reader| reader.output.as_ref() == Some(&symbol.address.name));
    readers
}

/// Each place in one file that names the symbol, in order.
pub(crate) fn occurrences_in(document: Document, symbol: &Symbol) -> Vec<Occurrence> {
    let file = document.file;
    // JSON may spell a name with escapes.
    if !file.is_json && !file.text().contains(&*symbol.address.name) {
        return Vec::new();
    }

    let mut found = Vec::new();
    finder::visit_names(
        document,
        file.tree.body.span,
        &mut |span, module, address, usage| {
            if *address == symbol.address && symbol.is_of(module) {
                let location = file.at(span);
                found.push(Occurrence { location, usage });
            }
        },
    );

    found.sort_by_key(|occurrence| occurrence.location.span);
    found.dedup_by_key(|occurrence| occurrence.location.span);
    found
}

/// Every file that could name something of this module: its own, its callers' at any height, and
/// their tests and variable files.
pub(crate) fn files_in_reach(workspace: &Workspace, module: &Module) -> Vec<Arc<SourceFile>> {
    let mut folders = with_callers(workspace, &module.folder);
    let roots = workspace.roots_running(module);
    folders.extend(roots.iter().cloned());
    let mut files = Vec::new();

    for folder in &folders {
        for file in &workspace.folder(folder).files {
            if file.kind.declares() {
                files.push(file.clone());
            }
        }
        files.extend(workspace.companions(&workspace.module(folder)));
    }

    // The units that run it give it inputs, and those that wait for them read its outputs.
    let waiting = roots
        .iter()
        .flat_map(|root| workspace.tied_to(iac_workspace::Tie::Needs, root));
    let mut seen = BTreeSet::new();

    for unit in folders
        .iter()
        .cloned()
        .chain(waiting)
        .filter_map(|folder| workspace.unit_config(&folder))
    {
        files.extend(
            unit.files
                .iter()
                .filter(|file| seen.insert(file.path().to_owned()))
                .cloned(),
        );
    }

    // A test of a module above may run this one without calling it.
    for above in module.folder.ancestors().skip(1).take(MAX_TEST_DISTANCE) {
        if !folders.contains(above) && workspace.folder(above).has_configuration() {
            let companions = workspace.companions(&workspace.module(above));
            files.extend(
                companions
                    .into_iter()
                    .filter(|file| file.kind == FileKind::Test),
            );
        }
    }
    files
}

fn with_callers(workspace: &Workspace, folder: &Path) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from([folder.to_owned()]);
    let mut pending = vec![folder.to_owned()];

    while let Some(called) = pending.pop() {
        for caller in workspace.callers(&called) {
            if folders.insert(caller.clone()) {
                pending.push(caller);
            }
        }
    }
    folders
}
