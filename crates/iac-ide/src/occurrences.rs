//! The places where a declaration's name is written. Navigation and rename both rest on this.

mod finder;
pub(crate) mod flow;

use crate::document::Document;
use iac_model::{Address, FileKind, Location, Module, SourceFile};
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
    let mut found = None;
    finder::visit_names(
        document,
        Span::empty(offset),
        &mut |span, module, address, _| {
            if span.touches(offset) && !span.is_empty() {
                let symbol = Symbol {
                    module: module.clone(),
                    address: address.clone(),
                };
                found = Some((span, symbol));
            }
        },
    );
    found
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
            if *address == symbol.address && module.folder == symbol.module.folder {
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
    let folders = with_callers(workspace, &module.folder);
    let mut files = Vec::new();

    for folder in &folders {
        for file in &workspace.folder(folder).files {
            if file.kind == FileKind::Configuration {
                files.push(file.clone());
            }
        }
        files.extend(workspace.companions(&workspace.module(folder)));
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
