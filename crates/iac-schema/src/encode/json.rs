//! The JSON of `providers schema -json`, which `data/language.json` extends.

use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(super) struct SchemaFile {
    pub(super) provider_schemas: BTreeMap<String, ProviderJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ProviderJson {
    pub(super) provider: NestedBlock,
    pub(super) resource_schemas: BTreeMap<String, NestedBlock>,
    pub(super) data_source_schemas: BTreeMap<String, NestedBlock>,
    pub(super) ephemeral_resource_schemas: BTreeMap<String, NestedBlock>,
    pub(super) action_schemas: BTreeMap<String, NestedBlock>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NestedBlock {
    pub(super) block: BlockJson,
    pub(super) nesting_mode: String,
    pub(super) min_items: u32,
    pub(super) max_items: u32,
    pub(super) labels: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct BlockJson {
    pub(super) attributes: BTreeMap<String, AttributeJson>,
    pub(super) block_types: BTreeMap<String, NestedBlock>,
    /// Set only on an attribute's `nested_type`.
    pub(super) nesting_mode: String,
    pub(super) description: String,
    pub(super) deprecated: bool,
    pub(super) open: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AttributeJson {
    pub(super) r#type: Value,
    pub(super) nested_type: Option<Box<BlockJson>>,
    pub(super) description: String,
    pub(super) required: bool,
    pub(super) optional: bool,
    pub(super) computed: bool,
    pub(super) sensitive: bool,
    pub(super) write_only: bool,
    pub(super) deprecated: bool,
}
