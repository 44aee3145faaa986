//! A map whose entries each keep the place where they are written.

use crate::merging::{deep_merge, mixed};
use iac_model::Location;
use iac_value::Value;
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// The inputs of a unit, or the mocks of a dependency.
#[derive(Clone, Default)]
pub struct Entries {
    pub known: BTreeMap<SmolStr, Entry>,
    /// Stands for the parts whose keys are unknown, if there are any.
    pub unknown_part: Option<Value>,
}

/// One key's value.
#[derive(Clone)]
pub struct Entry {
    pub value: Value,
    /// Whether another environment or feature flag could change it.
    pub may_vary: bool,
    /// Each place that writes the key out, the weakest first. There is none for a computed one.
    pub keys: Vec<Location>,
    /// The expression that gives the value.
    pub written: Location,
    /// False if that gives more than this value, or only a part of it.
    pub is_whole_expression: bool,
}

impl Entries {
    /// Adds an entry that wins over those so far.
    pub(crate) fn add(&mut self, name: SmolStr, mut entry: Entry) {
        if let Some(earlier) = self.known.remove(&name) {
            entry.keys.splice(..0, earlier.keys);
        }
        self.known.insert(name, entry);
    }

    /// Adds a part that may set any key.
    pub(crate) fn add_unknown(&mut self, part: &Value) {
        for entry in self.known.values_mut() {
            entry.value = mixed(&entry.value, part);
        }

        self.unknown_part = Some(match &self.unknown_part {
            Some(earlier) => mixed(earlier, part),
            None => mixed(part, part),
        });
    }

    /// Merges the entries of a child into these.
    pub(crate) fn under(mut self, child: Self, is_deep: bool) -> Self {
        let own_unknown_part = self.unknown_part.clone();
        if let Some(part) = &child.unknown_part {
            self.add_unknown(part);
        }

        for (name, mut entry) in child.known {
            let earlier = self.known.get(&name);
            let parent = earlier
                .map(|earlier| &earlier.value)
                .or(own_unknown_part.as_ref());
            if is_deep && let Some(parent) = parent {
                let merged = deep_merge(parent, &entry.value);
                entry.is_whole_expression &= merged == entry.value;
                entry.may_vary |= earlier.is_some_and(|earlier| earlier.may_vary);
                entry.value = merged;
            }
            self.add(name, entry);
        }
        self
    }

    /// The value for a key, unless it is sure to have none.
    pub fn value(&self, name: &str) -> Option<Value> {
        match self.known.get(name) {
            Some(entry) => Some(entry.value.clone()),
            None => Some(mixed(self.unknown_part.as_ref()?, &Value::string(name))),
        }
    }

    pub(crate) fn into_value(self) -> Value {
        let known = Value::object(
            self.known
                .into_iter()
                .map(|(name, entry)| (name, entry.value)),
        );
        match self.unknown_part {
            Some(part) => mixed(&known, &part),
            None => known,
        }
    }
}
