//! Explaining a real plan, from the output of `show -json`.

use crate::{Impact, Target};
use iac_model::Engine;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Plan {
    // A state has no planned values, and must not pass for a plan with no changes.
    #[serde(rename = "planned_values")]
    _planned_values: serde::de::IgnoredAny,
    #[serde(default)]
    resource_changes: Vec<ResourceChange>,
    #[serde(default)]
    resource_drift: Vec<ResourceChange>,
}

#[derive(Deserialize)]
struct ResourceChange {
    address: String,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    actions: Vec<String>,
    #[serde(default)]
    before: Value,
    #[serde(default)]
    after: Value,
    #[serde(default)]
    after_unknown: Value,
}

pub struct PlannedChange {
    pub address: String,
    pub actions: Vec<String>,
    pub requested: bool,
    pub is_managed: bool,
    /// Its block's place in [`Impact::explained`], unless the configuration does not account for it.
    pub block: Option<usize>,
    /// If the plan undoes a change made outside Terraform: the attributes, or none when the object was deleted.
    pub reverts: Option<Vec<String>>,
}

/// No value from the plan is passed on, since any may be sensitive.
pub fn explain_plan(json: &str, impact: &Impact) -> serde_json::Result<Vec<PlannedChange>> {
    let plan: Plan = serde_json::from_str(json)?;
    let drift: FxHashMap<&str, &Change> = plan
        .resource_drift
        .iter()
        .map(|each| (each.address.as_str(), &each.change))
        .collect();
    let blocks: FxHashMap<&str, usize> = impact
        .explained()
        .iter()
        .enumerate()
        .map(|(place, block)| (block.address.as_str(), place))
        .collect();
    let changes = plan
        .resource_changes
        .iter()
        .filter(|each| each.change.actions != ["no-op"])
        .map(|ResourceChange { address, change }| {
            let instance = Target::parse(address, Engine::Tofu).unwrap_or_default();
            PlannedChange {
                address: address.clone(),
                actions: change.actions.clone(),
                requested: impact
                    .targets
                    .iter()
                    .any(|target| target.contains(&instance)),
                is_managed: instance
                    .resource
                    .as_ref()
                    .is_none_or(|(block, _)| block.kind == iac_model::Kind::Resource),
                block: blocks
                    .get(instance.without_keys().to_string().as_str())
                    .copied(),
                reverts: drift
                    .get(address.as_str())
                    .and_then(|drift| reverted(drift, change)),
            }
        });
    Ok(changes.collect())
}

fn reverted(drift: &Change, planned: &Change) -> Option<Vec<String>> {
    if drift.actions == ["delete"] {
        return planned
            .actions
            .iter()
            .any(|action| action == "create")
            .then(Vec::new);
    }
    let undone = planned.after.as_object()?.iter().filter(|&(name, after)| {
        planned.after_unknown[name] != true
            && undoes(&drift.before[name], &drift.after[name], after)
    });
    Some(undone.map(|(name, _)| name.clone()).collect::<Vec<_>>()).filter(|names| !names.is_empty())
}

/// Whether the plan overwrites some part that was changed outside.
fn undoes(recorded: &Value, drifted: &Value, planned: &Value) -> bool {
    let is_blank = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    match (recorded.as_object(), drifted.as_object()) {
        (None, None) => {
            recorded != drifted && drifted != planned && !(is_blank(recorded) && is_blank(drifted))
        }
        (old, new) => old
            .into_iter()
            .chain(new)
            .flat_map(|map| map.keys())
            .any(|key| undoes(&recorded[key], &drifted[key], &planned[key])),
    }
}
