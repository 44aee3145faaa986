//! The modules and providers that the check of a folder cannot look into.

use crate::describe;
use iac_model::{Declaration, Kind, Location, Module, ModuleSource, Slot, UnreadableFile};
use iac_sema::{ModuleSchemas, ScopeId, Trust, Unit, provider_name};
use iac_terragrunt::UnitConfig;
use iac_workspace::Workspace;
use std::collections::BTreeSet;
use std::path::Path;

/// Something that was not checked.
pub struct Skipped {
    pub kind: SkippedKind,
    /// Its source, without any credentials.
    pub name: String,
    /// The call, or the first block that needs the provider.
    pub location: Location,
    pub reason: String,
}

/// What was not checked, and so what would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkippedKind {
    /// A module that `iac-ls fetch` can download.
    FetchableModule,
    OtherModule,
    Provider,
}

/// What the check of a folder leaves out, also in the modules that it calls. `is_checked` tells
/// the files that the user asked about.
pub fn skipped(
    workspace: &Workspace,
    folder: &Path,
    is_checked: &dyn Fn(&Path) -> bool,
) -> Vec<Skipped> {
    let mut all = Vec::new();

    if let Some(stack) = workspace.stack_config(folder)
        && stack.file.is_some_and(|file| is_checked(file.path()))
    {
        for component in stack.components {
            match component.folder {
                Some(made) if component.source.folder.is_some() => {
                    all.extend(skipped(workspace, &made, &|_| true))
                }
                _ => all.push(of_source(
                    &component.source,
                    "the template of this block is not at hand",
                )),
            }
        }
    }

    let unit = workspace.module_unit(folder);
    let config = unit
        .root()
        .unit_folder
        .as_ref()
        .and_then(|folder| workspace.unit_config(folder));

    // Whoever asks about a unit asks about the files that it takes from other folders.
    let is_unit_checked = config
        .as_ref()
        .is_some_and(|config| is_checked(config.file.path()));
    let is_checked = &|path: &Path| is_unit_checked || is_checked(path);

    if let Some(config) = config.filter(|config| is_checked(config.file.path())) {
        all.extend(unknown_parts(workspace, &config, unit.root()));
    }

    all.extend(modules(workspace, &unit, is_checked));
    for side in workspace
        .side_modules(folder)
        .iter()
        .filter(|side| side.file_kind == iac_model::FileKind::Components)
    {
        all.extend(modules(
            workspace,
            &workspace.unit_of_module(side),
            is_checked,
        ));
    }

    let schemas = unit.schemas(ScopeId::ROOT);
    let mut seen = BTreeSet::new();
    for block in unit.root().declarations() {
        if let Some((name, reason)) = provider_gap(schemas, block)
            && is_checked(block.location().path())
            && seen.insert((name.clone(), reason.clone()))
        {
            all.push(Skipped {
                kind: SkippedKind::Provider,
                name,
                location: block.location(),
                reason,
            });
        }
    }
    all
}

/// The parts of a Terragrunt unit's module that are not at hand.
fn unknown_parts(workspace: &Workspace, config: &UnitConfig, module: &Module) -> Vec<Skipped> {
    if let (Some(source), Some(reason)) = (&config.source, workspace.missing_source(config)) {
        return vec![of_source(source, &reason.to_string())];
    }

    let of_file = |unknown: &UnreadableFile| Skipped {
        kind: SkippedKind::OtherModule,
        name: unknown
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        location: config.location(),
        reason: unknown.reason.clone(),
    };
    module.unknown_files.iter().map(of_file).collect()
}

fn of_source(source: &iac_terragrunt::Source, reason: &str) -> Skipped {
    let remote = source
        .chosen
        .as_ref()
        .and_then(iac_terragrunt::ModuleSource::remote)
        .map(|(source, _)| source);
    let is_fetchable = remote.is_some_and(ModuleSource::can_be_fetched);

    Skipped {
        kind: if is_fetchable {
            SkippedKind::FetchableModule
        } else {
            SkippedKind::OtherModule
        },
        name: remote.map_or_else(|| "source".to_owned(), iac_model::without_credentials),
        location: source.location.clone(),
        reason: reason.to_owned(),
    }
}

fn modules(workspace: &Workspace, unit: &Unit, is_checked: &dyn Fn(&Path) -> bool) -> Vec<Skipped> {
    let tree = unit.tree();
    let mut all = Vec::new();

    for scope in tree.ids() {
        let Err(reason) = &tree.scope(scope).module else {
            continue;
        };
        let calls = tree.calls_to(scope);
        let (Some(outermost), Some(own)) = (calls.first(), calls.last()) else {
            continue;
        };
        if !is_checked(outermost.block.location().path()) {
            continue;
        }

        let source = own.block.text(Slot::Source);
        let is_fetchable = reason.is_remote() && source.is_some_and(ModuleSource::can_be_fetched);

        all.push(Skipped {
            kind: if is_fetchable {
                SkippedKind::FetchableModule
            } else {
                SkippedKind::OtherModule
            },
            name: source.map_or_else(
                || own.block.address().to_string(),
                iac_model::without_credentials,
            ),
            location: workspace
                .own_call(tree, scope)
                .unwrap_or(outermost.block)
                .location(),
            reason: module_gap(reason, source),
        });
    }
    all
}

/// Why the module with this `source` is not looked into.
pub fn module_gap(reason: &iac_sema::Unavailable, source: Option<&str>) -> String {
    if reason.is_remote() && !source.is_some_and(ModuleSource::can_be_fetched) {
        return "the module is not installed, and only `init` can get it from such a source"
            .to_owned();
    }
    reason.to_string()
}

/// The source of a block's provider, and why the block is not checked against it.
pub fn provider_gap(schemas: &ModuleSchemas, block: Declaration) -> Option<(String, String)> {
    let name = provider_name(block)?;
    let is_described = schemas
        .block(block)
        .is_some_and(|(schema, _)| !schema.is_open() || block.kind() == Kind::Provider);

    let reason = match schemas.provider(&name).map(|(_, trust)| trust) {
        None => "iac-ls has no schema of this provider".to_owned(),
        Some(Trust::OtherVersion) => {
            "iac-ls has no schema of the version that is in use".to_owned()
        }
        Some(Trust::Admitted | Trust::Close) if !is_described => {
            let release = describe::release(schemas.releases(&name)?.primary);
            format!(
                "what iac-ls knows of {release} does not describe `{}`",
                block.address().ty
            )
        }
        Some(_) => return None,
    };
    Some((schemas.source(&name).to_string(), reason))
}
