//! The keys that a resource gives a map, indexed so that no entry has to read them all.

use iac_sema::{MapEntry, MapOrigins};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;

/// The keys that a map is sure to have.
#[derive(Default)]
pub(super) struct KeyIndex {
    entries: BTreeMap<SmolStr, MapEntry>,
    by_lower_case: OnceCell<FxHashMap<String, SmolStr>>,
}

impl KeyIndex {
    pub(super) fn new(origins: MapOrigins) -> Self {
        Self {
            entries: origins.entries,
            by_lower_case: OnceCell::new(),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&MapEntry> {
        self.entries.get(key)
    }

    pub(super) fn contains(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// The keys that start with `prefix`, in order.
    pub(super) fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.entries
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .map(|(key, _)| key.as_str())
            .take_while(move |key| key.starts_with(prefix))
    }

    /// The first key that equals this one when case is left aside.
    pub(super) fn in_any_case(&self, key: &str) -> Option<&str> {
        let by_lower_case = self.by_lower_case.get_or_init(|| {
            let mut index = FxHashMap::default();
            for key in self.entries.keys() {
                index
                    .entry(key.to_lowercase())
                    .or_insert_with(|| key.clone());
            }
            index
        });
        by_lower_case.get(&key.to_lowercase()).map(SmolStr::as_str)
    }
}
