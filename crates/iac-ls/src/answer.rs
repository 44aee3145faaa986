//! The JSON of a targeting answer, which `target` prints and the editors request.

use iac_graph::{Affected, Gap, Impact, Mode};
use iac_model::{Engine, Kind, Location};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Answer<'a, P> {
    mode: Mode,
    engine: Engine,
    targets: Vec<String>,
    resources: Vec<Resource<'a, P>>,
    excluded: Vec<Resource<'a, P>>,
    outputs: &'a [String],
    incomplete: Vec<serde_json::Value>,
    notes: Vec<serde_json::Value>,
    unmatched: Vec<serde_json::Value>,
    command: &'a str,
}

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
    instances_unknown_because: Option<&'a String>,
    pulled_by: Option<&'a str>,
    through: Vec<&'a str>,
    via: Vec<Via<'a, P>>,
}

#[derive(Serialize)]
struct Via<'a, P> {
    address: &'a str,
    argument: &'a str,
    #[serde(flatten)]
    place: P,
}

#[derive(Serialize)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) line: u32,
}

impl<'a, P> Resource<'a, P> {
    pub(crate) fn new(block: &'a Affected, mode: Mode, place: &dyn Fn(&Location) -> P) -> Self {
        Self {
            address: &block.address,
            module: &block.module,
            kind: if block.kind == Kind::Data {
                "data"
            } else {
                "managed"
            },
            requested: block.requested,
            uncertain: block.is_uncertain,
            place: place(&block.location),
            instances: block.instances.as_ref().ok(),
            instances_unknown_because: block.instances.as_ref().err(),
            pulled_by: block.pulled_by.as_deref(),
            through: block.through(mode),
            via: block
                .via
                .iter()
                .map(|hop| Via {
                    address: &hop.address,
                    argument: &hop.argument,
                    place: place(&hop.location),
                })
                .collect(),
        }
    }
}

pub(crate) fn gaps(gaps: &[Gap]) -> Vec<serde_json::Value> {
    gaps.iter()
        .map(|gap| serde_json::json!({ "address": gap.address, "reason": gap.reason }))
        .collect()
}

impl<'a, P> Answer<'a, P> {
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
        Self {
            mode: impact.mode,
            engine: impact.engine,
            targets: impact.targets.iter().map(ToString::to_string).collect(),
            resources: list(&impact.resources),
            excluded: list(&impact.excluded),
            outputs: &impact.outputs,
            incomplete: gaps(&impact.incomplete),
            notes: impact
                .notes
                .iter()
                .map(|note| serde_json::json!({ "code": note.code, "message": note.message }))
                .collect(),
            unmatched: impact
                .unmatched
                .iter()
                .map(|each| serde_json::json!({ "address": each.address, "suggestions": each.suggestions }))
                .collect(),
            command,
        }
    }
}
