//! A rename that misses one use changes what the configuration means, so where one may be missed, we refuse.

use crate::Document;
use crate::cursor::Cursor;
use crate::occurrences::{Symbol, Usage, symbol_at};
use iac_model::{Address, Kind, Location, Reference, SourceFile};
use iac_syntax::{Expr, ExprKind, Span, Step, StepKind};
use iac_workspace::Workspace;
use std::sync::Arc;

pub(super) fn hidden_use(
    workspace: &Workspace,
    file: &SourceFile,
    symbol: &Symbol,
    found: &[(Location, Usage)],
) -> Result<(), String> {
    let name = symbol.address.name.as_str();
    if let Some(unreadable) = file
        .path()
        .parent()
        .and_then(|folder| workspace.folder(folder).unreadable.first().cloned())
    {
        return Err(format!(
            "{} cannot be read, and may use `{name}`",
            unreadable.path.display()
        ));
    }
    if let Some((odd, _)) = found
        .iter()
        .find(|(location, _)| file.source.is_lossy || file.text()[location.span] != *name)
    {
        return Err(format!(
            "The name cannot be edited safely in {}, because of escapes or the file's encoding",
            odd.describe()
        ));
    }
    let is_word = |each: char| each.is_alphanumeric() || "_-".contains(each);
    let limit = file
        .tree
        .errors
        .iter()
        .any(|error| error.is_limit)
        .then_some(file.tree.body.span);
    for gap in file.tree.gaps.iter().copied().chain(limit) {
        let mut places = file.text()[gap]
            .match_indices(name)
            .map(|(at, _)| gap.start as usize + at);
        let is_missed = |&at: &usize| {
            !file.text()[..at].ends_with(is_word)
                && !file.text()[at + name.len()..].starts_with(is_word)
                && found
                    .iter()
                    .all(|(location, _)| location.span.start as usize != at)
        };
        if let Some(at) = places.find(is_missed) {
            return Err(format!(
                "A syntax error may be hiding a use of `{name}` in {}",
                file.at(Span::new(at, at)).describe()
            ));
        }
    }
    Ok(())
}

/// A module that is passed around whole has its outputs read in ways that the text does not tie to it.
pub(super) fn indirect_read(
    workspace: &Workspace,
    symbol: &Symbol,
    files: &[Arc<SourceFile>],
) -> Result<(), String> {
    let passes_whole = |file: &Arc<SourceFile>| {
        let Some(caller) = workspace.module_of(file) else {
            return false;
        };
        let calls_it = |target: &Address| {
            caller
                .get(target)
                .and_then(|call| workspace.local_source(call))
                .is_some_and(|path| path == symbol.module.folder)
        };
        let mut calls = file
            .definitions
            .iter()
            .flat_map(|each| &each.references)
            .filter(|each| each.target.kind == Kind::Module);
        calls.any(|each| {
            each.is_dependency()
                && each.argument != "depends_on"
                && calls_it(&each.target)
                && !reads_an_output(file, each)
        })
    };
    if !files.iter().any(passes_whole) {
        return Ok(());
    }
    let name = symbol.address.name.as_str();
    for file in files
        .iter()
        .filter(|file| file.path().parent() != Some(&symbol.module.folder))
    {
        let mut suspects = Vec::new();
        file.tree.body.walk(&mut |item| {
            _ = item.as_attribute().map(|attribute| {
                attribute.value.walk(&mut |expr| {
                    suspects.extend(reads_of(name, expr, &resource_test(workspace, file)))
                })
            })
        });
        if let Some(&span) = suspects.iter().find(|span| {
            symbol_at(Document { workspace, file }, span.start + 2.min(span.len())).is_none()
        }) {
            return Err(format!(
                "A caller passes the module around whole, so `{name}` in {} may or may not be this output",
                file.at(span).describe()
            ));
        }
    }
    Ok(())
}

/// Tells the addresses whose attributes are a provider's, and so cannot be a module's outputs.
fn resource_test<'a>(
    workspace: &'a Workspace,
    file: &'a SourceFile,
) -> impl Fn(&Address) -> bool + 'a {
    move |address| {
        address.kind.is_resource()
            && workspace
                .module_of(file)
                .is_some_and(|module| module.get(address).is_some())
    }
}

fn reads_of(name: &str, expr: &Expr, is_resource: &dyn Fn(&Address) -> bool) -> Vec<Span> {
    let names_it = |step: &&Step| {
        step.name().is_some_and(|each| each == name)
            || matches!(&step.kind, StepKind::Index(key) if key.as_str() == Some(name))
    };
    match &expr.kind {
        ExprKind::Path(root, steps)
            if steps.iter().any(|step| names_it(&step))
                && is_resource(&Address::of_path(&root.text, steps, false).0) =>
        {
            Vec::new()
        }
        ExprKind::Path(_, steps) | ExprKind::Access(_, steps) => steps
            .iter()
            .filter(names_it)
            .map(|step| step.span)
            .collect(),
        ExprKind::Call(call) if call.name.text == "lookup" => call
            .arguments
            .get(1)
            .filter(|key| key.as_str() == Some(name))
            .map(|key| key.span)
            .into_iter()
            .collect(),
        _ => Vec::new(),
    }
}

fn reads_an_output(file: &SourceFile, reference: &Reference) -> bool {
    let cursor = Cursor::new(file, reference.span.start);
    cursor
        .exprs
        .last()
        .and_then(|expr| expr.as_path())
        .is_some_and(|(_, steps)| steps.iter().skip(1).any(|step| step.name().is_some()))
}
