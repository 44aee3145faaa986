//! Explaining a real plan, from the output of `show -json`.

use crate::gap::{Gap, GapReason, GapSubject};
use crate::json_size::{TooLarge, check_size};
use crate::targeting::Impact;
use iac_model::{Engine, Kind, Target};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

/// The changes of a plan, each tied to its block. No value from the plan is passed on, since any
/// may be sensitive.
pub struct ExplainedPlan {
    pub changes: Vec<PlannedChange>,
    /// Why the plan may lack changes.
    pub incomplete: Vec<Gap>,
}

/// What a plan does to one object.
pub struct PlannedChange {
    pub address: String,
    /// As the plan spells them. A move or an import may have only `no-op`.
    pub actions: Vec<String>,
    /// Where it is moved from.
    pub previous_address: Option<String>,
    pub is_import: bool,
    /// The key of a deposed object, which an interrupted replacement left beside the current one.
    pub deposed: Option<String>,
    /// Whether a target names it, at either address.
    pub requested: bool,
    pub is_managed: bool,
    /// Its block's place in [`Impact::explained`], unless the configuration does not account for it.
    pub block: Option<usize>,
    /// The change made outside Terraform that the plan undoes.
    pub reverts: Option<Drift>,
}

/// A change made outside Terraform.
pub enum Drift {
    Deleted,
    /// The names of the attributes.
    Changed(Vec<String>),
}

/// Why a text is no plan. It never quotes the text, which may hold secrets.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("it is not valid JSON, from line {line}, column {column}")]
    NotJson { line: usize, column: usize },
    #[error("it holds the progress messages of `plan -json`, which lack the plan's details")]
    Messages,
    #[error("it holds a state, not a plan")]
    State,
    #[error("it is an encrypted plan or state")]
    Encrypted,
    #[error("it holds no plan")]
    NotAPlan,
    #[error("{0}")]
    TooLarge(#[from] TooLarge),
}

/// The names of a JSON object's members.
type Members = FxHashMap<String, IgnoredAny>;

#[derive(Deserialize)]
struct Plan<'a> {
    // A state has no planned values, and must not pass for a plan with no changes.
    #[serde(rename = "planned_values")]
    _planned_values: IgnoredAny,
    #[serde(default, borrow)]
    resource_changes: Vec<ResourceChange<'a>>,
    #[serde(default, borrow)]
    resource_drift: Vec<ResourceChange<'a>>,
    #[serde(default)]
    deferred_changes: Vec<IgnoredAny>,
    #[serde(default)]
    errored: bool,
}

#[derive(Deserialize)]
struct ResourceChange<'a> {
    address: String,
    previous_address: Option<String>,
    deposed: Option<String>,
    #[serde(borrow)]
    change: Change<'a>,
}

#[derive(Deserialize)]
struct Change<'a> {
    actions: Vec<String>,
    importing: Option<IgnoredAny>,
    // These are most of a plan, and are parsed only for an object that has drifted.
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    #[serde(borrow)]
    after: Option<&'a RawValue>,
    #[serde(borrow)]
    after_unknown: Option<&'a RawValue>,
}

/// Ties each change of a plan to the targets and chains of an answer.
pub fn explain_plan(json: &str, impact: &Impact) -> Result<ExplainedPlan, PlanError> {
    let plan: Plan = read_plan(json)?;

    let drifts: FxHashMap<_, _> = plan
        .resource_drift
        .iter()
        .map(|drift| (drift.object(), &drift.change))
        .collect();
    let blocks: FxHashMap<&str, usize> = impact
        .explained()
        .iter()
        .enumerate()
        .map(|(place, block)| (block.address.as_str(), place))
        .collect();
    let is_requested = |instance: &Target| {
        impact
            .targets
            .iter()
            .any(|target| target.contains(instance))
    };

    let mut changes = Vec::new();
    for planned in &plan.resource_changes {
        if planned.does_nothing() {
            continue;
        }

        let instance = parse_instance(&planned.address);
        let previous = planned.previous_address.as_deref().map(parse_instance);
        changes.push(PlannedChange {
            address: planned.address.clone(),
            actions: planned.change.actions.clone(),
            previous_address: planned.previous_address.clone(),
            is_import: planned.change.importing.is_some(),
            deposed: planned.deposed.clone(),
            requested: is_requested(&instance) || previous.as_ref().is_some_and(is_requested),
            is_managed: instance
                .resource
                .as_ref()
                .is_none_or(|resource| resource.address.kind == Kind::Resource),
            block: blocks
                .get(instance.without_keys().to_string().as_str())
                .copied(),
            reverts: match drifts.get(&planned.object()) {
                Some(drift) => reverted(drift, &planned.change)?,
                None => None,
            },
        });
    }

    let mut incomplete = Vec::new();
    if plan.errored {
        incomplete.push(Gap {
            subject: GapSubject::RootModule,
            reason: GapReason::PlanFailed,
        });
    }
    if !plan.deferred_changes.is_empty() {
        incomplete.push(Gap {
            subject: GapSubject::RootModule,
            reason: GapReason::PlanDeferred(plan.deferred_changes.len()),
        });
    }
    Ok(ExplainedPlan {
        changes,
        incomplete,
    })
}

fn read_plan(json: &str) -> Result<Plan<'_>, PlanError> {
    match serde_json::from_str(json) {
        // Serde also takes an array for the fields of a struct.
        Ok(_) if json.trim_start().starts_with('[') => Err(PlanError::NotAPlan),
        Ok(plan) => Ok(plan),
        Err(error) => Err(identify(json, &error)),
    }
}

/// Tells what was given instead of a plan, by the members of its first object.
fn identify(json: &str, error: &serde_json::Error) -> PlanError {
    let mut objects = serde_json::Deserializer::from_str(json).into_iter::<Members>();
    let members = objects.next().and_then(Result::ok).unwrap_or_default();
    let has = |name: &str| members.contains_key(name);

    // All that `show -json` prints where there is no state yet.
    let is_empty_state = has("format_version") && members.len() == 1;

    if has("@level") {
        PlanError::Messages
    } else if has("encrypted_data") {
        PlanError::Encrypted
    } else if has("lineage") || has("values") || is_empty_state {
        PlanError::State
    } else if error.is_data() {
        PlanError::NotAPlan
    } else {
        PlanError::NotJson {
            line: error.line(),
            column: error.column(),
        }
    }
}

impl PlannedChange {
    /// Whether `target` names its instance, at either address.
    pub fn is_within(&self, target: &Target) -> bool {
        let mut addresses = std::iter::once(&self.address).chain(&self.previous_address);
        addresses.any(|address| target.contains(&parse_instance(address)))
    }

    /// Whether it is to a managed resource that nobody asked for.
    pub fn is_surprise(&self) -> bool {
        self.is_managed && !self.requested
    }

    /// Whether it is only moved or imported, and the real object stays as it is.
    pub fn is_no_op(&self) -> bool {
        self.actions == ["no-op"]
    }
}

impl ResourceChange<'_> {
    /// An instance may have deposed objects beside its current one.
    fn object(&self) -> (&str, Option<&str>) {
        (&self.address, self.deposed.as_deref())
    }

    fn does_nothing(&self) -> bool {
        self.change.actions == ["no-op"]
            && self.previous_address.is_none()
            && self.change.importing.is_none()
    }
}

/// OpenTofu's syntax takes every address that either engine prints.
fn parse_instance(address: &str) -> Target {
    Target::parse(address, Engine::Tofu).unwrap_or_default()
}

fn reverted(drift: &Change, planned: &Change) -> Result<Option<Drift>, PlanError> {
    if drift.actions == ["delete"] {
        let is_made_again = planned.actions.iter().any(|action| action == "create");
        return Ok(is_made_again.then_some(Drift::Deleted));
    }

    let (recorded, drifted) = (parsed(drift.before)?, parsed(drift.after)?);
    let unknown = parsed(planned.after_unknown)?;

    let mut undone = Vec::new();
    for (name, after) in parsed(planned.after)?.as_object().into_iter().flatten() {
        if unknown[name] != true && undoes(&recorded[name], &drifted[name], after) {
            undone.push(name.clone());
        }
    }

    Ok((!undone.is_empty()).then_some(Drift::Changed(undone)))
}

fn parsed(raw: Option<&RawValue>) -> Result<Value, PlanError> {
    let text = raw.map_or("null", RawValue::get);
    check_size(text)?;

    serde_json::from_str(text).map_err(|_| PlanError::NotAPlan)
}

/// Whether the plan overwrites some part that was changed outside.
fn undoes(recorded: &Value, drifted: &Value, planned: &Value) -> bool {
    if recorded.is_object() || drifted.is_object() {
        let maps = recorded.as_object().into_iter().chain(drifted.as_object());
        return maps
            .flat_map(|map| map.keys())
            .any(|key| undoes(&recorded[key], &drifted[key], &planned[key]));
    }

    // Providers often read a null back as an empty list.
    let is_blank = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    recorded != drifted && drifted != planned && !(is_blank(recorded) && is_blank(drifted))
}

#[cfg(test)]
mod tests {
    use super::read_plan;

    #[test]
    fn what_is_no_plan_is_named_and_never_quoted() {
        for (json, expected) in [
            (
                "{\"@level\": \"info\"}\n{\"@level\": \"secret\"}\n",
                "progress messages",
            ),
            (r#"{"version": 4, "lineage": "secret"}"#, "a state"),
            (r#"{"format_version": "1.0", "values": {}}"#, "a state"),
            (r#"{"format_version": "1.0"}"#, "a state"),
            (
                r#"{"lineage": "", "encrypted_data": "secret"}"#,
                "encrypted",
            ),
            (r#"{"planned_values": {}, "errored": "secret"}"#, "no plan"),
            (r#"["secret"]"#, "no plan"),
            ("secret", "line 1, column 1"),
        ] {
            let message = read_plan(json).err().unwrap().to_string();

            assert!(message.contains(expected), "{json}: {message}");
            assert!(!message.contains("secret"), "{message}");
        }
    }
}
