//! The real objects, from a state file or from `show -json` of one.

use crate::json_size::{TooLarge, check_size};
use iac_model::{Engine, Key, Target};
use iac_value::{Marks, Type, Value};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The instances of resources and data sources that a state records.
#[derive(Default)]
pub struct State(pub(super) BTreeMap<Target, Recorded>);

pub(super) struct Recorded {
    pub(super) attributes: Value,
    pub(super) is_tainted: bool,
}

/// Why a text is no state. It quotes nothing of it.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("it is not JSON (line {0})")]
    NotJson(usize),
    #[error("it is encrypted; pass the output of `tofu show -json`")]
    Encrypted,
    #[error("it is neither a state of format 4 nor the output of `show -json` for one")]
    OtherFormat,
    #[error("a resource in it has no valid address")]
    BadAddress,
    #[error("{0}")]
    TooLarge(#[from] TooLarge),
}

impl State {
    /// Reads either form.
    pub fn parse(text: &str) -> Result<Self, StateError> {
        check_size(text)?;

        let json: Json =
            serde_json::from_str(text).map_err(|error| StateError::NotJson(error.line()))?;
        let mut state = Self::default();

        if json["version"] == 4 {
            for resource in items(&json["resources"]) {
                state.add_stored(resource)?;
            }
        } else if json["format_version"].is_string()
            && json["planned_values"].is_null()
            && json["provider_schemas"].is_null()
        {
            state.add_shown(&json["values"]["root_module"])?;
        } else if json["encrypted_data"].is_string() {
            return Err(StateError::Encrypted);
        } else {
            return Err(StateError::OtherFormat);
        }
        Ok(state)
    }

    fn add_stored(&mut self, resource: &Json) -> Result<(), StateError> {
        let mode = Some("data").filter(|&mode| resource["mode"] == mode);
        let parts = [
            resource["module"].as_str(),
            mode,
            resource["type"].as_str(),
            resource["name"].as_str(),
        ];
        let block = parts.into_iter().flatten().collect::<Vec<_>>().join(".");

        for instance in
            items(&resource["instances"]).filter(|instance| instance["deposed"].is_null())
        {
            let key = match &instance["index_key"] {
                Json::String(name) => Key::Name(name.into()).to_string(),
                index => index
                    .as_u64()
                    .map(|index| Key::Index(index).to_string())
                    .unwrap_or_default(),
            };

            let is_sensitive = |name: &str| {
                items(&instance["sensitive_attributes"]).any(|path| path[0]["value"] == name)
            };
            let attributes = object(&instance["attributes"], true, is_sensitive);
            self.add(
                &(block.clone() + &key),
                attributes,
                instance["status"] == "tainted",
            )?;
        }
        Ok(())
    }

    fn add_shown(&mut self, module: &Json) -> Result<(), StateError> {
        for resource in
            items(&module["resources"]).filter(|resource| resource["deposed_key"].is_null())
        {
            let is_sensitive = |name: &str| holds_true(&resource["sensitive_values"][name]);
            let attributes = object(&resource["values"], false, is_sensitive);
            self.add(
                resource["address"].as_str().unwrap_or_default(),
                attributes,
                resource["tainted"] == true,
            )?;
        }
        items(&module["child_modules"]).try_for_each(|child| self.add_shown(child))
    }

    fn add(
        &mut self,
        address: &str,
        attributes: Value,
        is_tainted: bool,
    ) -> Result<(), StateError> {
        let address =
            Target::parse(address, Engine::Terraform).map_err(|_| StateError::BadAddress)?;
        self.0.insert(
            address,
            Recorded {
                attributes,
                is_tainted,
            },
        );
        Ok(())
    }
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn holds_true(json: &Json) -> bool {
    match json {
        Json::Object(members) => members.values().any(holds_true),
        other => *other == true || items(other).any(holds_true),
    }
}

/// A state file wraps an attribute that may have any type, to record the one that it has.
fn object(json: &Json, has_wrappers: bool, is_sensitive: impl Fn(&str) -> bool) -> Value {
    let mut attributes = Vec::new();
    for (name, member) in json.as_object().into_iter().flatten() {
        let is_wrapped = has_wrappers
            && member.as_object().is_some_and(|wrapper| {
                wrapper.keys().len() == 2
                    && ["type", "value"]
                        .iter()
                        .all(|key| wrapper.contains_key(*key))
            });
        let value = value_of(if is_wrapped { &member["value"] } else { member });

        let marks = if is_sensitive(name) {
            Marks::SENSITIVE
        } else {
            Marks::empty()
        };
        attributes.push((name.into(), value.marked(marks)));
    }
    Value::object(attributes)
}

/// JSON does not tell a tuple from a list, so collections are loose.
fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => Value::null(Type::Any),
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => Value::string(number.to_string())
            .convert(&Type::Number)
            .unwrap_or(Value::null(Type::Number)),
        Json::String(text) => Value::string(text),
        Json::Array(items) => Value::tuple(items.iter().map(value_of)).loose_if(true),
        Json::Object(members) => Value::object(
            members
                .iter()
                .map(|(key, value)| (key.into(), value_of(value))),
        )
        .loose_if(true),
    }
}
