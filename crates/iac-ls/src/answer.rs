//! The JSON of a targeting answer, which `target` prints and the editors request.

use iac_graph::{Affected, ClosedModule, Gap, Impact, Mode};
use iac_model::{Engine, Kind, Location};
use iac_sema::{Assumptions, WorkspaceOrigin, relative_path};
use iac_wording::{
    GapText, NoteText, describe_assumptions, describe_gap, describe_note, opening_command,
    why_unknown,
};
use serde::Serialize;
use std::path::Path;

/// A whole answer. `P` is how it gives a place, whose members stand beside the others.
#[derive(Serialize)]
pub(crate) struct Answer<'a, P> {
    mode: Mode,
    engine: Engine,
    targets: Vec<String>,
    resources: Vec<Resource<'a, P>>,
    excluded: Vec<Resource<'a, P>>,
    closed_modules: Vec<Closed<'a, P>>,
    assumed: Assumed<'a>,
    outputs: &'a [String],
    incomplete: Vec<GapText>,
    notes: Vec<NoteText>,
    unmatched: Vec<Unmatched<'a>>,
    command: &'a str,
}

/// A resource or data source, with the chain that brings it in.
#[derive(Serialize)]
pub(crate) struct Resource<'a, P> {
    address: &'a str,
    module: &'a str,
    kind: &'static str,
    requested: bool,
    uncertain: bool,
    #[serde(flatten)]
    place: P,
    instances: Option<&'a Vec<String>>,
    instances_unknown_because: Option<String>,
    depends_on_state: bool,
    pulled_by: Option<&'a str>,
    behind: Option<&'a str>,
    through: Vec<&'a str>,
    via: Vec<Via<'a, P>>,
}

/// A module that we cannot see into.
#[derive(Serialize)]
pub(crate) struct Closed<'a, P> {
    #[serde(flatten)]
    call: Resource<'a, P>,
    reason: String,
    opened_by: Option<String>,
}

/// The workspace and the variable files that an answer is for.
#[derive(Serialize)]
pub(crate) struct Assumed<'a> {
    workspace: Option<&'a str>,
    workspace_from: &'static str,
    var_files: Vec<String>,
    message: String,
}

#[derive(Serialize)]
struct Via<'a, P> {
    address: &'a str,
    argument: &'a str,
    #[serde(flatten)]
    place: P,
}

#[derive(Serialize)]
struct Unmatched<'a> {
    address: &'a str,
    suggestions: &'a [String],
}

/// A place as the command line gives it.
#[derive(Serialize)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) line: u32,
}

impl<'a, P> Answer<'a, P> {
    /// `command` is the one that runs this plan.
    pub(crate) fn new(
        impact: &'a Impact,
        command: &'a str,
        place: &dyn Fn(&Location) -> P,
    ) -> Self {
        let list = |blocks: &'a [Affected]| {
            blocks
                .iter()
                .map(|block| Resource::new(block, impact.mode, place))
                .collect()
        };
        let closed = impact
            .closed
            .iter()
            .map(|module| Closed::new(module, impact.mode, impact.engine, place));
        let notes = impact.notes.iter().map(|note| describe_note(note, impact));
        let unmatched = impact.unmatched.iter().map(|unmatched| Unmatched {
            address: &unmatched.address,
            suggestions: &unmatched.suggestions,
        });

        Self {
            mode: impact.mode,
            engine: impact.engine,
            targets: impact.targets.iter().map(ToString::to_string).collect(),
            resources: list(&impact.resources),
            excluded: list(&impact.excluded),
            closed_modules: closed.collect(),
            assumed: Assumed::new(&impact.assumed, &impact.root),
            outputs: &impact.outputs,
            incomplete: describe_gaps(&impact.incomplete, &impact.root),
            notes: notes.collect(),
            unmatched: unmatched.collect(),
            command,
        }
    }
}

impl<'a, P> Resource<'a, P> {
    /// One block of an answer in this mode.
    pub(crate) fn new(block: &'a Affected, mode: Mode, place: &dyn Fn(&Location) -> P) -> Self {
        let kind = match block.kind {
            Kind::Data => "data",
            Kind::Module => "module",
            _ => "managed",
        };
        let via = block.via.iter().map(|hop| Via {
            address: &hop.address,
            argument: &hop.argument,
            place: place(&hop.location),
        });

        Self {
            address: &block.address,
            module: &block.module,
            kind,
            requested: block.requested,
            uncertain: block.is_uncertain,
            place: place(&block.location),
            instances: block.instances.as_ref().ok(),
            instances_unknown_because: block.instances.as_ref().err().map(why_unknown),
            depends_on_state: block.depends_on_state,
            pulled_by: block.pulled_by.as_deref(),
            behind: block.behind.as_deref(),
            through: block.through(mode),
            via: via.collect(),
        }
    }
}

impl<'a, P> Closed<'a, P> {
    /// One closed module of an answer in this mode.
    pub(crate) fn new(
        module: &'a ClosedModule,
        mode: Mode,
        engine: Engine,
        place: &dyn Fn(&Location) -> P,
    ) -> Self {
        Self {
            call: Resource::new(&module.call, mode, place),
            reason: module.reason.to_string(),
            opened_by: opening_command(module, engine),
        }
    }
}

impl<'a> Assumed<'a> {
    /// Paths are given relative to `root`.
    pub(crate) fn new(assumed: &'a Assumptions, root: &Path) -> Self {
        let workspace_from = match assumed.workspace_origin {
            WorkspaceOrigin::Chosen => "chosen",
            WorkspaceOrigin::Environment => "environment",
            WorkspaceOrigin::Selected => "selected",
            WorkspaceOrigin::Default => "default",
        };
        let files = assumed.variable_files.iter();

        Self {
            workspace: assumed.workspace.as_deref(),
            workspace_from,
            var_files: files.map(|path| relative_path(root, path)).collect(),
            message: describe_assumptions(assumed, root),
        }
    }
}

/// The gaps in words, with paths that are relative to `root`.
pub(crate) fn describe_gaps(gaps: &[Gap], root: &Path) -> Vec<GapText> {
    gaps.iter().map(|gap| describe_gap(gap, root)).collect()
}
