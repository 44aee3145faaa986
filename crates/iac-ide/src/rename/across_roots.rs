//! What a rename means for other roots: a name that they write may stand for several modules' own.

use super::doubts::{Doubt, Reason};
use crate::document::Document;
use crate::occurrences::{Symbol, readers_of_output, symbols_at};
use iac_edit::Change;
use iac_model::{Kind, Location, Site};
use iac_terragrunt::{Role, role_at};
use iac_workspace::Workspace;

/// Why an occurrence in a Terragrunt file cannot simply get the new name, if it cannot.
pub(super) fn doubt_about(document: Document, symbol: &Symbol, place: &Location) -> Option<Reason> {
    if !document.file.kind.is_foreign() {
        return None;
    }

    let is_of_another = |(_, other): &(_, Symbol)| {
        other.module.folder != symbol.module.folder
            && (other.module.get(&other.address).is_some()
                || other.module.may_hide(&other.address.name))
    };
    if symbols_at(document, place.span.start)
        .iter()
        .any(is_of_another)
    {
        return Some(Reason::SharedByUnits);
    }

    // The key of a local value may be read under its name as well.
    let site = Site::new(document.file, place.span.start);
    let is_key = site.exprs.iter().any(|expr| {
        expr.as_object()
            .is_some_and(|entries| entries.iter().any(|(key, _)| key.name_span() == place.span))
    });
    (is_key && role_at(&site) == Role::Other).then_some(Reason::SharedByUnits)
}

/// Whether the joins tell whose name it is, where the text alone could not.
pub(super) fn is_joined(workspace: &Workspace, doubt: &Doubt) -> bool {
    let Some(file) = workspace.file(doubt.place.path()) else {
        return false;
    };

    let is_about_roots =
        doubt.reason == Reason::State || (doubt.reason == Reason::Script && file.kind.is_foreign());
    if !is_about_roots {
        return false;
    }

    // A unit whose module is not at hand may run any.
    let document = Document {
        workspace,
        file: &file,
    };
    let symbols = symbols_at(document, doubt.place.span.start);
    let mut is_declared = false;
    for (_, symbol) in symbols {
        if symbol.module.get(&symbol.address).is_some() {
            is_declared = true;
        } else if symbol.module.may_hide(&symbol.address.name) {
            return false;
        }
    }

    is_declared
}

/// The inputs that set a variable, or may, under a name which is not written out.
pub(super) fn computed_inputs(workspace: &Workspace, symbol: &Symbol) -> Vec<Doubt> {
    let mut doubts: Vec<Doubt> = Vec::new();
    if symbol.address.kind != Kind::Variable {
        return doubts;
    }

    for unit in workspace
        .roots_running(&symbol.module)
        .iter()
        .filter_map(|folder| workspace.unit_config(folder))
    {
        let place = match unit.inputs.known.get(&symbol.address.name) {
            Some(entry) if !entry.is_whole_expression || entry.keys.is_empty() => {
                entry.written.clone()
            }
            None if unit.inputs.unknown_part.is_some() => unit.location(),
            _ => continue,
        };

        if doubts.iter().all(|known| known.place != place) {
            doubts.push(Doubt {
                place,
                reason: Reason::ComputedInput,
            });
        }
    }

    doubts
}

/// Renames the reads of an output through the state of its root, where nothing else is read there.
pub(super) fn through_states(
    workspace: &Workspace,
    symbol: &Symbol,
    name: &str,
) -> (Change, Vec<Doubt>) {
    let mut readers = readers_of_output(workspace, symbol);
    readers.retain(|reader| {
        iac_model::FileKind::of(reader.location.path()) == Some(iac_model::FileKind::Configuration)
    });

    let mut change = Change::default();
    let mut doubts = Vec::new();
    let mut seen: Vec<Location> = Vec::new();

    for reader in readers {
        if seen.contains(&reader.location) {
            continue;
        }
        seen.push(reader.location.clone());

        // Text in a module, or behind a link, is that of other roots too.
        let path = reader.location.path();
        let is_roots_own = path.parent() == Some(&reader.root) && !path.is_symlink();
        let reads_only_this = reader
            .sources
            .iter()
            .all(|root| workspace.module(root).folder == symbol.module.folder);

        if reader.is_certain && reads_only_this && is_roots_own {
            change = change.and(Change::replace_name(&reader.location, name));
        } else {
            doubts.push(Doubt {
                place: reader.location,
                reason: Reason::State,
            });
        }
    }

    (change, doubts)
}
