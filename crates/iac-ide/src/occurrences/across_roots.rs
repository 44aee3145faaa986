//! The names that one root writes for the variables and outputs of another: the inputs, mocks and
//! reads of a Terragrunt unit, and the outputs of a `terraform_remote_state`.

use crate::document::Document;
use iac_model::{Address, Kind, Location, Module};
use iac_sema::state_uses;
use iac_syntax::Span;
use iac_terragrunt::UnitConfig;
use std::sync::Arc;

/// A name in a file, with the module that declares it.
pub(super) type Named = (Span, Arc<Module>, Address);

/// Those that a unit writes in the document, as far as they meet `within`.
pub(super) fn of_unit(document: Document, unit: &UnitConfig, within: Span) -> Vec<Named> {
    let workspace = document.workspace;
    let is_here =
        |place: &&Location| place.path() == document.file.path() && place.span.meets(within);
    let mut found = Vec::new();

    for (name, entry) in &unit.inputs.known {
        for key in entry.keys.iter().filter(is_here) {
            found.push((
                key.span,
                workspace.module_of_unit(unit),
                Address::named(Kind::Variable, name.clone()),
            ));
        }
    }

    for dependency in unit
        .dependencies
        .iter()
        .filter(|dependency| dependency.name.is_some())
    {
        let mocks = dependency
            .mocks
            .known
            .iter()
            .flat_map(|(name, mock)| mock.keys.iter().map(move |key| (name, key)));
        let reads = unit
            .output_reads
            .iter()
            .filter(|read| read.dependency == dependency.name);
        let reads = reads.filter_map(|read| Some((read.output.as_ref()?, &read.location)));

        let names: Vec<_> = mocks
            .chain(reads)
            .filter(|(_, place)| is_here(place))
            .collect();
        if !names.is_empty()
            && let Some(other) = dependency
                .folder
                .as_ref()
                .and_then(|folder| workspace.unit_config(folder))
        {
            let module = workspace.module_of_unit(&other);
            found.extend(names.into_iter().map(|(name, place)| {
                (
                    place.span,
                    module.clone(),
                    Address::named(Kind::Output, name.clone()),
                )
            }));
        }
    }

    found
}

/// The outputs that the document reads from other states. `module` is its own.
pub(super) fn of_states(document: Document, module: &Module, within: Span) -> Vec<Named> {
    let mut uses = state_uses(module);
    uses.retain(|used| {
        Arc::ptr_eq(used.reference.file, document.file)
            && used.output.is_some_and(|step| step.span.meets(within))
    });
    if uses.is_empty() {
        return Vec::new();
    }

    let workspace = document.workspace;
    let (unit, scope) = match &workspace.usages(module.run_folder())[..] {
        [(root, scope)] => (workspace.module_unit(root.folder()), *scope),
        _ => (
            workspace.module_unit(module.run_folder()),
            iac_sema::ScopeId::ROOT,
        ),
    };

    let mut found = Vec::new();
    for used in uses {
        let block = unit
            .tree()
            .module(scope)
            .and_then(|module| module.get(&used.reference.node.target));
        let writers =
            block.and_then(|block| unit.states()?.writers(scope, block.id, used.key.as_ref()));
        let name = used.output.and_then(|step| step.name()).unwrap_or_default();

        for writer in writers.unwrap_or_default() {
            found.push((
                used.location().span,
                workspace.module(writer),
                Address::named(Kind::Output, name),
            ));
        }
    }

    found
}
